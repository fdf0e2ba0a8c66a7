-- Usage: love . [KEYS]. With a file of keys, it plays that and prints the result.
local Game = require("game")

local COLORS = {
  ground = { 86, 112, 92 },
  plank = { 176, 137, 94 },
  crate = { 201, 123, 60 },
  ferry = { 104, 160, 214 },
  spikes = { 226, 84, 84 },
  coin = { 245, 205, 66 },
  exit = { 92, 201, 130 },
  hero = { 240, 240, 240 },
}
local KEYS = { left = "left", right = "right", down = "down", jump = "space", rewind = "r" }
local HELP = "arrows: run, drop    space: jump    R: rewind"

local game, script
local lag = 0

function love.load(arguments)
  game = Game.new(love.filesystem.getSource() .. "/../level.csv")
  script = arguments[1] and Game.read_keys(arguments[1])
  love.graphics.setBackgroundColor(love.math.colorFromBytes(24, 28, 38))
  love.graphics.setFont(love.graphics.newFont(16))
  love.graphics.setLineWidth(2)
end

local function held()
  local keys = {}
  for name, key in pairs(KEYS) do
    keys[name] = love.keyboard.isDown(key)
  end
  return keys
end

function love.update(seconds)
  lag = math.min(lag + seconds, 0.25)
  while lag >= Game.DT do
    if script and #script == 0 then
      print(game:result())
      return love.event.quit()
    end
    game:frame(script and table.remove(script, 1) or held())
    lag = lag - Game.DT
  end
end

function love.draw()
  game:each(function(role, geometry)
    if not COLORS[role] then
      return
    end
    love.graphics.setColor(love.math.colorFromBytes(COLORS[role]))
    local points = {}
    for k = 0, geometry.vertex_count - 1 do
      points[2 * k + 1], points[2 * k + 2] = geometry.vertices[k].x, geometry.vertices[k].y
    end
    if geometry.radius > 0 then
      love.graphics.circle("fill", points[1], points[2], geometry.radius)
    elseif geometry.vertex_count == 2 then
      love.graphics.line(points)
    else
      love.graphics.polygon("fill", points)
    end
  end)
  love.graphics.setColor(1, 1, 1)
  love.graphics.print(game:status(), 12, 10)
  love.graphics.print(HELP, 560, 10)
end
