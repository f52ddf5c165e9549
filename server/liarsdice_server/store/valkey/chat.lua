-- Replaces a game's chat. Returns 1, or 0 if its last number is another one or the game is gone.
local game, chat = unpack(KEYS)
local expected, last, log = ARGV[1], ARGV[2], ARGV[3]
if not is_live(game) then return 0 end

local stored = redis.pcall('HMGET', chat, 'last', 'log')
if stored.err then redis.call('DEL', chat) end
if stored[2] == log then return 1 end -- the client resent this command
if (string.match(stored[1] or '', '^[1-9]%d?%d?%d?%d?%d?%d?%d?%d?$') or '0') ~= expected then
  return 0
end
redis.call('HSET', chat, 'last', last, 'log', log)
notify(redis.call('HGET', game, 'watchers'), cmsgpack.unpack(ARGV[4]))
return 1
