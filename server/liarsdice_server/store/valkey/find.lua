-- Returns the id and the record of the game that holds a unique key, read atomically.
local unique_keys, unique_key, games = KEYS[1], ARGV[1], ARGV[2]
local holder = redis.call('HGET', unique_keys, unique_key)
local record = holder and redis.call('HGET', games .. holder, 'record')
return record and {holder, record}
