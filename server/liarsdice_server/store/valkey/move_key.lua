-- Renames a key that has the wrong type, and gives it a time to live. Returns 1 if it did.
local key, moved = unpack(KEYS)
local expected, keep = unpack(ARGV)
local kind = redis.call('TYPE', key).ok
if kind == 'none' or kind == expected then return 0 end
redis.call('RENAME', key, moved)
redis.call('EXPIRE', moved, keep)
return 1
