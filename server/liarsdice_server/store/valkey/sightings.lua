-- Records sightings of one partition. KEYS has a game and its presence for each.
local sightings, live, keep = unpack(cmsgpack.unpack(ARGV[1]))

local function is_watching_elsewhere(presence, seat, arrival)
  for _, replica in ipairs(live) do
    local value = redis.call('HGET', presence, seat .. ' ' .. replica) or ''
    if string.match(value, '^(%d+) %d+ 1 1$') == arrival then return true end
  end
end

for n, sighting in ipairs(sightings) do
  local game, presence = KEYS[2 * n - 1], KEYS[2 * n]
  local seat, replica, arrival, time, connected, watched, notification = unpack(sighting)
  if is_live(game) then
    local field = seat .. ' ' .. replica
    local stored = redis.pcall('HGET', presence, field) or ''
    if stored.err then redis.call('DEL', presence) stored = '' end
    local was, had_watched = string.match(stored, '^(%d+) %d+ %d (%d)$')
    if tonumber(was or 0) <= tonumber(arrival) then
      local is_news = watched == '1' or not is_watching_elsewhere(presence, seat, arrival)
      if was == arrival and had_watched == '1' then watched = '1' end
      redis.call('HSET', presence, field, table.concat({arrival, time, connected, watched}, ' '))
      redis.call('EXPIRE', presence, keep)
      if is_news then notify(redis.call('HGET', game, 'watchers'), notification) end
    end
  end
end
