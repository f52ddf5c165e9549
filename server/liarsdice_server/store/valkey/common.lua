-- Comes before every script.
local SET_ASIDE = 'damaged' -- the version of a game that was set aside

local function is_live(game)
  local version = redis.pcall('HGET', game, 'version')
  return type(version) == 'string' and version ~= SET_ASIDE
end

-- How many events a game should have, from its fields. Format 1 has only the version's revision.
local function log_length(version, events)
  return tonumber(events or string.match(version, '/(%d+)') or '')
end

local function notify(watchers, request)
  for replica in string.gmatch(watchers or '', '%x+') do
    if replica ~= request.replica then
      -- pcall, so that the write succeeds even if publishing is denied.
      local message = request.game_id .. ' ' .. request.version
      redis.pcall(request.publish, request.channels .. replica, message)
    end
  end
end
