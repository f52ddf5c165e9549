-- Commits or deletes one game. Returns 1 on success and 0 on a conflict. Every check comes before
-- the first write, because Valkey does not roll a script back.
local game, events, due, other_due, unique_keys, entries = unpack(KEYS)
local request = cmsgpack.unpack(ARGV[1]) -- WriteRequest in scripts.py
local record = ARGV[2] -- nil for a deletion; the remaining arguments are the events
local WRITE_ID_LENGTH, WRITE_IDS_KEPT = 8, 16

local stored = redis.call('HMGET', game, 'version', 'stamps', 'watchers')
local write_ids = stored[2] or ''
if (stored[1] or '') ~= request.expected then
  -- The client resends a command if its connection broke before the reply came. A resent deletion
  -- finds no write id and reports a conflict, as if another replica had deleted the game first.
  return string.find(write_ids, request.write_id, 1, true) and 1 or 0
end

local index = request.index
if index then
  for _, key in ipairs(index.added_keys) do
    -- A game that was evicted or deleted manually must not block a quick-match pool forever.
    local holder = redis.call('HGET', unique_keys, key)
    if holder and redis.call('EXISTS', index.games .. holder) == 1 then return 0 end
  end
  for _, key in ipairs(index.removed_keys) do redis.call('HDEL', unique_keys, key) end
  for _, key in ipairs(index.added_keys) do
    redis.call('HSET', unique_keys, key, request.game_id)
  end
  for _, entry in ipairs(index.removed_entries) do redis.call('ZREM', entries, entry) end
  for _, entry in ipairs(index.added_entries) do redis.call('ZADD', entries, 0, entry) end
  redis.call('ZREM', other_due, request.game_id)
end

if record then
  write_ids = string.sub(write_ids .. request.write_id, -WRITE_ID_LENGTH * WRITE_IDS_KEPT)
  redis.call('HSET', game, 'version', request.version, 'stamps', write_ids, 'record', record)
  for n = 3, #ARGV do redis.call('RPUSH', events, ARGV[n]) end
else
  redis.call('DEL', game, events)
end

if request.due_at == '0' then
  redis.call('ZREM', due, request.game_id)
else
  redis.call('ZADD', due, request.due_at, request.game_id)
end

for replica in string.gmatch(stored[3] or '', '%x+') do
  if replica ~= request.replica then
    -- pcall, so that the write succeeds even if publishing is denied.
    local message = request.game_id .. ' ' .. request.version
    redis.pcall(request.publish, request.channels .. replica, message)
  end
end
return 1
