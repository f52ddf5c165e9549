-- Deletes a game that was set aside. Returns 1 if there was one.
local game, events, moved_game, due_ended = unpack(KEYS)
if redis.pcall('HGET', game, 'version') ~= SET_ASIDE then return 0 end
redis.call('ZREM', due_ended, ARGV[1])
redis.call('DEL', game, events, moved_game)
return 1
