function love.conf(settings)
  settings.window.title, settings.window.width, settings.window.height = "rectlide in LÖVE", 960, 540
  settings.modules.audio, settings.modules.physics = false, false
end
