-- Commits or deletes one game. Returns 1 on success, 0 on a conflict, and -1 if the game's log is
-- damaged. Valkey does not roll a script back, so nothing after the first write may fail.
local game, events, due, other_due, unique_keys, entries, chat, presence = unpack(KEYS)
local request = cmsgpack.unpack(ARGV[1]) -- WriteRequest in scripts.py
local record = ARGV[2] -- nil for a deletion; the remaining arguments are the events
local WRITE_ID_LENGTH, WRITE_IDS_KEPT = 8, 16

local stored = redis.pcall('HMGET', game, 'version', 'stamps', 'watchers', 'events')
if stored.err then return 0 end -- loading the game will set it aside
local write_ids = stored[2] or ''
if (stored[1] or '') ~= request.expected then
  -- The client resends a command if its connection broke before the reply came. A resent deletion
  -- finds no write id and reports a conflict, as if another replica had deleted the game first.
  return string.find(write_ids, request.write_id, 1, true) and 1 or 0
end

local length = 0
if record and stored[1] then
  length = log_length(stored[1], stored[4])
  if redis.pcall('LLEN', events) ~= length then return -1 end
end

local index = request.index
if index then
  -- These fail on a key of the wrong type. For `due`, so does the first write.
  redis.call('ZCARD', other_due)
  redis.call('ZCARD', entries)
  redis.call('HLEN', unique_keys)
  for _, key in ipairs(index.added_keys) do
    -- A game that was evicted or deleted manually must not block a quick-match pool forever.
    local holder = redis.call('HGET', unique_keys, key)
    if holder and holder ~= request.game_id and is_live(index.games .. holder) then return 0 end
  end
end

if request.due_at == '0' then
  redis.call('ZREM', due, request.game_id)
else
  redis.call('ZADD', due, request.due_at, request.game_id)
end

if index then
  for _, key in ipairs(index.removed_keys) do
    if redis.call('HGET', unique_keys, key) == request.game_id then
      redis.call('HDEL', unique_keys, key)
    end
  end
  for _, key in ipairs(index.added_keys) do
    redis.call('HSET', unique_keys, key, request.game_id)
  end
  for _, entry in ipairs(index.removed_entries) do redis.call('ZREM', entries, entry) end
  for _, entry in ipairs(index.added_entries) do redis.call('ZADD', entries, 0, entry) end
  redis.call('ZREM', other_due, request.game_id)
end

-- A rematch's id can be used again, and its first game may have left a log behind.
if not record or not stored[1] then redis.call('DEL', game, events, chat, presence) end
if record then
  write_ids = string.sub(write_ids .. request.write_id, -WRITE_ID_LENGTH * WRITE_IDS_KEPT)
  redis.call(
    'HSET', game, 'version', request.version, 'stamps', write_ids, 'record', record,
    'checksum', request.checksum, 'events', length + #ARGV - 2
  )
  for n = 3, #ARGV do redis.call('RPUSH', events, ARGV[n]) end
end

notify(stored[3], request)
return 1
