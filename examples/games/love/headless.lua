-- Usage: luajit headless.lua KEYS. Plays a file of keys with no window.
local here = arg[0]:match("(.*)/") or "."
package.path = here .. "/?.lua"
local Game = require("game")

local game = Game.new(here .. "/../level.csv")
for _, keys in ipairs(Game.read_keys(assert(arg[1], "expected a file of keys"))) do
  game:frame(keys)
end
print(game:result())
