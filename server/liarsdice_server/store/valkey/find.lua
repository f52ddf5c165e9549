-- Reads the game that holds a unique key. Returns its id, the fields of its hash, and 1 if its log
-- is whole.
local unique_keys = KEYS[1]
local unique_key, games, logs = unpack(ARGV)
local holder = redis.call('HGET', unique_keys, unique_key)
if not holder or redis.call('EXISTS', games .. holder) == 0 then return false end
local fields = redis.pcall('HGETALL', games .. holder)
if fields.err then return {holder, {}, 0} end
local stored = redis.call('HMGET', games .. holder, 'version', 'events')
local is_whole = redis.pcall('LLEN', logs .. holder) == log_length(stored[1] or '', stored[2])
return {holder, fields, is_whole and 1 or 0}
