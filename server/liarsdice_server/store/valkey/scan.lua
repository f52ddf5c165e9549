-- One step of SCAN, on the node that has KEYS[1].
return redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', 1000)
