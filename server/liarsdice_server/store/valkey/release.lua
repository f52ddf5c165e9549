-- Takes a unique key from a game, unless the game has changed since it was read.
local unique_keys, game = unpack(KEYS)
local unique_key, game_id, version = unpack(ARGV)
local holds = redis.call('HGET', unique_keys, unique_key) == game_id
if holds and (redis.pcall('HGET', game, 'version') or '') == version then
  redis.call('HDEL', unique_keys, unique_key)
end
