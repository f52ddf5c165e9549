-- Returns a range of a game's events, or nil if its log is not as its last commit left it.
local game, events = unpack(KEYS)
local stored = redis.pcall('HMGET', game, 'version', 'events')
if stored.err or stored[1] == SET_ASIDE then return false end
if not stored[1] then return {} end
if redis.pcall('LLEN', events) ~= log_length(stored[1], stored[2]) then return false end
return redis.call('LRANGE', events, ARGV[1], ARGV[2])
