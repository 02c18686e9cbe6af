#!lua flags=no-writes
-- Returns each player's account and their rating, or nothing while Redis is not filled.
-- KEYS: the deployment, the ratings, each account. ARGV: each player.
-- include: is_filled
if not is_filled(KEYS[1]) then return end
local found = {}
for i, player in ipairs(ARGV) do
  found[i] = {redis.call('HGETALL', KEYS[i + 2]), redis.call('HGET', KEYS[2], player)}
end
return found
