-- Sets and deletes replicas' heartbeats, and returns them all.
local heartbeats = KEYS[1]
local own, forget, keep = unpack(cmsgpack.unpack(ARGV[1]))
if redis.call('TYPE', heartbeats).ok ~= 'hash' then redis.call('DEL', heartbeats) end
for _, replica in ipairs(forget) do redis.call('HDEL', heartbeats, replica) end
for replica, time in pairs(own) do
  redis.call('HSET', heartbeats, replica, time)
  redis.call('EXPIRE', heartbeats, keep)
end
return redis.call('HGETALL', heartbeats)
