-- Lists a game in its partition's indexes again. Returns 0 if it has changed since it was read.
local game, due, unique_keys, entries = unpack(KEYS)
local game_id, version, due_at, own_keys, own_entries = unpack(cmsgpack.unpack(ARGV[1]))
if redis.pcall('HGET', game, 'version') ~= version then return 0 end
redis.call('HLEN', unique_keys) -- these fail on the wrong type, which must be before any write
redis.call('ZCARD', entries)
if due_at ~= '0' then redis.call('ZADD', due, due_at, game_id) end
for _, key in ipairs(own_keys) do redis.call('HSETNX', unique_keys, key, game_id) end
for _, entry in ipairs(own_entries) do redis.call('ZADD', entries, 0, entry) end
return 1
