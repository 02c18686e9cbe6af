"""Each command that the services use, less its key, with Redis's reply. One list is one key."""

from wordle_shared.store import ReplyError


def as_text(reply):
    if isinstance(reply, list):
        return [as_text(part) for part in reply]
    return reply.decode() if isinstance(reply, bytes) else reply


def _entries(*ids):
    return [[entry, ["e", "x"]] for entry in ids]


EXCHANGES = {
    "string": [
        ("GET", None),
        ("EXISTS", 0),
        ("INCR", 1),
        ("SET 41", "OK"),
        ("INCR", 42),
        ("GET", "42"),
        ("HSET a 1", ReplyError),
        ("XADD * e x", ReplyError),
        ("DEL", 1),
        ("DEL", 0),
    ],
    "expiry": [
        ("EXPIRE 600", 0),
        ("HSET a 1", 1),
        ("EXPIRE 600 XX", 0),
        ("PERSIST", 0),
        ("EXPIRE 600", 1),
        ("HSET b 1", 1),
        ("EXPIRE 600 XX", 1),
        ("PERSIST", 1),
        ("EXPIRE 600 XX", 0),
    ],
    "hash": [
        ("HGETALL", []),
        ("HMGET a b", [None, None]),
        ("HSET a 1 b 2", 2),
        ("HSET b 3 c 4", 1),
        ("HSETNX a 9", 0),
        ("HSETNX d 5", 1),
        ("HINCRBY d 2", 7),
        ("HGET d", "7"),
        ("HEXISTS d", 1),
        ("HDEL c d e", 2),
        ("HEXISTS d", 0),
        ("HLEN", 2),
        ("HKEYS", ["a", "b"]),
        ("HVALS", ["1", "3"]),
        ("HGETALL", ["a", "1", "b", "3"]),
        ("GET", ReplyError),
        ("HDEL a b", 2),
        ("EXISTS", 0),
    ],
    "set": [
        ("SMEMBERS", []),
        ("SADD a b a", 2),
        ("SADD a", 0),
        ("SCARD", 2),
        ("SREM a c", 1),
        ("SMEMBERS", ["b"]),
        ("SREM b", 1),
        ("EXISTS", 0),
    ],
    "scores": [
        ("ZADD 0 z 1800000000001 c 5 b 5 a", 4),
        ("ZADD -3 z", 0),
        ("ZCARD", 4),
        ("ZSCORE c", "1800000000001"),
        ("ZSCORE y", None),
        ("ZRANGE 0 -1", ["z", "a", "b", "c"]),
        ("ZRANGE 0 0 WITHSCORES", ["z", "-3"]),
        ("ZREVRANGE 1 2", ["b", "a"]),
        ("ZCOUNT (5 +inf", 1),
        ("ZCOUNT 5 +inf", 3),
        ("ZRANGEBYSCORE -inf 5 LIMIT 1 5", ["a", "b"]),
        ("ZREVRANGEBYSCORE (1800000000001 -inf WITHSCORES LIMIT 0 2", ["b", "5", "a", "5"]),
        ("ZREMRANGEBYSCORE -inf 5", 3),
        ("ZREM c d", 1),
        ("EXISTS", 0),
    ],
    "letters": [
        ("ZADD 0 a 0 b 0 b1 0 c", 4),
        ("ZRANGEBYLEX (a + LIMIT 0 2", ["b", "b1"]),
        ("ZRANGEBYLEX - [b", ["a", "b"]),
        ("ZREMRANGEBYLEX [b (c", 2),
        ("ZRANGE 0 -1", ["a", "c"]),
    ],
    "stream": [
        ("XRANGE - +", []),
        ("XLEN", 0),
        ("XTRIM MINID 5", 0),
        ("EXISTS", 0),
        ("XADD 1 e x", "1-0"),
        ("XADD 1 e x", ReplyError),
        ("XADD 2-0 e x", "2-0"),
        ("XADD 2-1 e x", "2-1"),
        ("XADD 10 e x", "10-0"),
        ("XRANGE 2 2", _entries("2-0", "2-1")),
        ("XRANGE (2-0 +", _entries("2-1", "10-0")),
        ("XRANGE (0-0 + COUNT 2", _entries("1-0", "2-0")),
        ("XREVRANGE + - COUNT 1", _entries("10-0")),
        ("XREVRANGE (2-1 -", _entries("2-0", "1-0")),
        ("XTRIM MINID 2-1", 2),
        ("XADD MAXLEN 2 11 e x", "11-0"),
        ("XDEL 11-0", 1),
        ("XDEL 11-0", 0),
        ("XRANGE - +", _entries("10-0")),
        ("XTRIM MINID 99", 1),
        ("EXISTS", 1),
        ("XADD 11 e x", ReplyError),
    ],
}
