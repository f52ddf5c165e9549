-- Takes a damaged or missing game out of every index, and gives what is left of it a time to live.
-- Returns 1, or 0 if there was nothing to do.
local game, events, due_running, due_ended, unique_keys, entries, moved_game = unpack(KEYS)
local chat, presence = KEYS[8], KEYS[9]
local request = cmsgpack.unpack(ARGV[1]) -- SetAsideRequest in scripts.py
local game_id = request.game_id

local kind = redis.call('TYPE', game).ok
local stored = kind == 'hash' and redis.call('HMGET', game, 'version', 'watchers') or {}
if request.missing then
  -- Usually the game was just deleted, along with the entry that led here.
  local listed = redis.call('ZSCORE', entries, request.missing)
    or redis.call('ZSCORE', due_running, request.missing)
    or redis.call('ZSCORE', due_ended, request.missing)
  if kind ~= 'none' or not listed then return 0 end
elseif kind == 'none' or stored[1] == SET_ASIDE then
  return 0
elseif request.expected and request.expected ~= (stored[1] or '') then
  return 0 -- a commit has replaced the record
end

-- There is no record to say which entries and keys are the game's.
local function scan(command, key, pattern)
  local found, cursor = {}, '0'
  repeat
    local page = redis.call(command, key, cursor, 'MATCH', pattern, 'COUNT', 1000)
    for n = 1, #page[2], 2 do found[page[2][n]] = page[2][n + 1] end
    cursor = page[1]
  until cursor == '0'
  return found
end
local own_entries, holders = scan('ZSCAN', entries, '*' .. game_id), scan('HSCAN', unique_keys, '*')
redis.call('ZCARD', due_ended) -- it fails on the wrong type, which must be before any write

redis.call('ZREM', due_running, game_id)
for entry in pairs(own_entries) do redis.call('ZREM', entries, entry) end
for key, holder in pairs(holders) do
  if holder == game_id then redis.call('HDEL', unique_keys, key) end
end
redis.call('DEL', chat, presence)
redis.call('EXPIRE', events, request.keep, 'NX')
if kind == 'none' then
  redis.call('ZREM', due_ended, game_id)
  return 1
end

if kind ~= 'hash' then
  redis.call('RENAME', game, moved_game)
  redis.call('EXPIRE', moved_game, request.keep)
end
redis.call('HSET', game, 'version', SET_ASIDE, 'damage', request.why)
redis.call('EXPIRE', game, request.keep)
-- It stays due, so that the sweep will remove anything that still names it once it has expired.
redis.call('ZADD', due_ended, redis.call('PEXPIRETIME', game), game_id)
notify(stored[2], request)
return 1
