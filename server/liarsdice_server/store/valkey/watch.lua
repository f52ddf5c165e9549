-- Adds a replica to the watchers of each game in KEYS that exists, or removes it.
local replica, watching = ARGV[1], ARGV[2] == '1'
for _, game in ipairs(KEYS) do
  local stored = redis.pcall('HMGET', game, 'version', 'watchers') -- it may have the wrong type
  if stored[1] then
    local before = stored[2] or ''
    local after = string.gsub(before, replica .. ' ', '')
    if watching then after = after .. replica .. ' ' end
    if #after ~= #before then redis.call('HSET', game, 'watchers', after) end
  end
end
