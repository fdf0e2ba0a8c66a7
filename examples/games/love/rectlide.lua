-- rectlide's C library, through LuaJIT's FFI. RECTLIDE_PREFIX is where bindings/c/install put it.
local ffi = require("ffi")

local prefix = assert(os.getenv("RECTLIDE_PREFIX"), "set RECTLIDE_PREFIX to where bindings/c/install put rectlide")
local file = assert(io.open(prefix .. "/include/rectlide.h"))
-- The FFI has no preprocessor.
ffi.cdef((file:read("*a"):gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", "")))
file:close()

local C = ffi.load(prefix .. "/lib/librectlide.so")
local rectlide = { C = C }

local function check(status)
  if status ~= C.RECTLIDE_STATUS_OK then
    error(ffi.string(C.rectlide_last_error()), 3)
  end
end

-- Calls rectlide_NAME, and raises its error.
function rectlide.call(name, ...)
  check(C["rectlide_" .. name](...))
end

-- A struct that carries its size, with the defaults.
function rectlide.init(name, type)
  local struct = ffi.new(type)
  check(C["rectlide_" .. name .. "_init"](struct, ffi.sizeof(struct)))
  return struct
end

local function followed_by(arguments, ...)
  local all = { unpack(arguments) }
  for _, more in ipairs({ ... }) do
    all[#all + 1] = more
  end
  return unpack(all)
end

-- The answer that a call writes through its last argument.
function rectlide.get(name, type, ...)
  local place = ffi.new(type .. "[1]")
  check(C["rectlide_" .. name](followed_by({ ... }, place)))
  return place[0]
end

-- The array that a call fills, and its length.
function rectlide.list(name, type, ...)
  local count = ffi.new("size_t[1]")
  local capacity, items, status
  repeat
    capacity = tonumber(count[0])
    items = ffi.new(type .. "[?]", capacity)
    status = C["rectlide_" .. name](followed_by({ ... }, items, capacity, count))
  until status ~= C.RECTLIDE_STATUS_BUFFER_TOO_SMALL
  check(status)
  return items, capacity
end

return rectlide
