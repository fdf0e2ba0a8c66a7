-- The rules, with no window. All that changes is in the world, so its bytes are enough to rewind.
local bit = require("bit")
local ffi = require("ffi")
local rectlide = require("rectlide")
local C, call, get, list = rectlide.C, rectlide.call, rectlide.get, rectlide.list

-- Pixels and seconds, with y down.
local GRAVITY, RUN, JUMP = 1800, 200, -620
local REWIND_FRAMES = 600

local Game = { DT = 1 / 60 }
Game.__index = Game

local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

-- The keys of each frame. A line of the file is a count of frames, and the keys that are held.
function Game.read_keys(path)
  local frames = {}
  for count, names in read(path):gmatch("(%d+)([^\n]*)") do
    local keys = {}
    for name in names:gmatch("%a+") do
      keys[name] = true
    end
    for _ = 1, tonumber(count) do
      frames[#frames + 1] = keys
    end
  end
  return frames
end

function Game.new(level_path)
  local self = setmetatable({ roles = {}, history = {} }, Game)
  self.world = ffi.gc(get("world_new", "RectlideWorld*"), C.rectlide_world_free)
  self.body = rectlide.init("body", "RectlideBody")
  self.moved = rectlide.init("move", "RectlideMove")

  local text = read(level_path)
  local scene = get("read_scene", "RectlideScene*", level_path, text, #text)
  for index = 0, tonumber(get("scene_len", "size_t", scene)) - 1 do
    call("scene_body", scene, index, self.body)
    local handle = get("world_insert", "RectlideHandle", self.world, self.body, 0)
    local role = ffi.string((list("scene_id", "char", scene, index))):match("%a+")
    -- A 64-bit integer is boxed, and so no good as a key.
    self.roles[tostring(handle)] = role
    if role == "hero" then
      self.hero = handle
    end
  end
  call("scene_free", scene)

  self.walking = rectlide.init("move_options", "RectlideMoveOptions")
  self.walking.grip, self.walking.snap_distance, self.walking.push_mass = true, 6, 1
  self.options = rectlide.init("step_options", "RectlideStepOptions")
  self.options.gravity.y, self.options.character = GRAVITY, self.walking
  self.start, self.coins = self:save(), self:count("coin", "world_handles")
  return self
end

function Game:role(handle)
  return self.roles[tostring(handle)]
end

-- How many bodies of a role the call `name` lists.
function Game:count(role, name, ...)
  local handles, length = list(name, "RectlideHandle", self.world, ...)
  local count = 0
  for k = 0, length - 1 do
    count = count + (self:role(handles[k]) == role and 1 or 0)
  end
  return count
end

function Game:save()
  return ffi.string(list("world_to_bytes", "uint8_t", self.world))
end

function Game:restore(saved)
  call("world_restore", self.world, saved, #saved)
end

function Game:edit(handle, change)
  call("world_body", self.world, handle, self.body)
  change(self.body)
  call("world_edit", self.world, handle, self.body)
end

function Game:is_won()
  return self:count("exit", "world_contacts_of", self.hero) > 0
end

function Game:frame(keys)
  if keys.rewind then
    return #self.history > 0 and self:restore(table.remove(self.history))
  elseif self:is_won() then
    return
  end
  table.insert(self.history, self:save())
  if #self.history > REWIND_FRAMES then
    table.remove(self.history, 1)
  end

  call("world_last_move", self.world, self.hero, self.moved)
  self:edit(self.hero, function(body)
    body.velocity.x = (keys.right and RUN or 0) - (keys.left and RUN or 0)
    if keys.jump and self.moved.ground.body ~= 0 then
      body.velocity.y = JUMP
    end
  end)
  self.walking.drop_through = keys.down == true
  call("world_step", self.world, Game.DT, self.options, nil)

  local events, length = list("world_events", "RectlideEvent", self.world)
  for k = 0, length - 1 do
    local event = events[k]
    -- `a` is the one that comes first in the level.
    local pair = event.kind == C.RECTLIDE_EVENT_KIND_BEGIN and self:role(event.a) .. " " .. self:role(event.b)
    if pair == "coin hero" then
      call("world_remove", self.world, event.a)
    elseif pair == "ferry buffer" then
      self:edit(event.a, function(body)
        body.velocity.x = -body.velocity.x
      end)
    elseif pair == "spikes hero" then
      return self:restore(self.start)
    end
  end
end

-- Calls `visit` with each body's role and RectlideGeometry.
function Game:each(visit)
  local handles, length = list("world_handles", "RectlideHandle", self.world)
  local geometry = ffi.new("RectlideGeometry")
  for k = 0, length - 1 do
    call("world_body", self.world, handles[k], self.body)
    call("shape_geometry", self.body.shape, geometry)
    visit(self:role(handles[k]), geometry)
  end
end

function Game:status()
  local taken = self.coins - self:count("coin", "world_handles")
  return ("%s with %d of %d coins"):format(self:is_won() and "won" or "playing", taken, self.coins)
end

function Game:result()
  return self:status() .. ", checksum " .. bit.tohex(get("world_checksum", "uint64_t", self.world))
end

return Game
