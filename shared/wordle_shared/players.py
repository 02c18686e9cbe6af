"""Players' accounts: a nickname, the right to play, and which of their tokens still count."""

from dataclasses import dataclass

import orjson

from wordle_shared import keys
from wordle_shared.game.rules import START_RATING
from wordle_shared.ids import is_id
from wordle_shared.messages import AccountNotice
from wordle_shared.protocol.resources import Profile
from wordle_shared.runtime import inbox
from wordle_shared.store import Arg, Script, Store

GUEST_SECONDS = 30 * 24 * 3600
"""How long a guest who never sat anywhere is kept after their last visit."""
ERASED_NAME = "Former player"

_NICKNAMES = Script("""#!lua flags=no-writes
local names = {}
for k, player in ipairs(KEYS) do names[k] = redis.call('HGET', player, 'nickname') end
return names
""")

_CREATE = Script("""#!lua
redis.call('HSET', KEYS[1], 'nickname', ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
""")

# Whoever comes first binds the subject; ARGV[1] is the player that the caller found there.
_BIND = Script("""#!lua
local bound = redis.call('GET', KEYS[1]) or ''
if bound ~= ARGV[1] then return bound end
redis.call('HSET', KEYS[2], 'nickname', ARGV[3], 'not_before', ARGV[4])
redis.call('SET', KEYS[1], ARGV[2])
return ARGV[2]
""")

_CHANGE = Script("""#!lua
if redis.call('HEXISTS', KEYS[1], 'nickname') == 0 then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV, 2))
redis.call('SPUBLISH', KEYS[1], ARGV[1])
return 1
""")

# Only from the generation that the caller holds, so a replaced token cannot replace its successor.
_REVOKE = Script("""#!lua
if redis.call('HEXISTS', KEYS[1], 'nickname') == 0 then return 0 end
if (redis.call('HGET', KEYS[1], 'generation') or '0') ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], 'not_before', ARGV[3])
redis.call('SPUBLISH', KEYS[1], ARGV[1])
return redis.call('HINCRBY', KEYS[1], 'generation', 1)
""")

_ERASE = Script("""#!lua flags=allow-oom
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
redis.call('HDEL', KEYS[1], 'nickname')
redis.call('HSET', KEYS[1], 'erased', 1, 'not_before', ARGV[3])
redis.call('ZREM', KEYS[2], ARGV[2])
redis.call('SPUBLISH', KEYS[1], ARGV[1])
return 1
""")

_NOTICE = orjson.dumps(AccountNotice(type="account"))


@dataclass(frozen=True, slots=True)
class Account:
    id: str
    nickname: str
    rating: int = START_RATING
    played: int = 0
    generation: int = 0
    """The server's own tokens count only if they name this one."""
    not_before: int = 0
    """A host site's tokens count only if issued at or after this Unix second."""
    last_issued: int = 0
    """When the newest host site's token that was seen had been issued."""
    banned: bool = False
    erased: bool = False

    @classmethod
    def parse(cls, player: str, flat: list[bytes]) -> "Account | None":
        fields = dict(zip(flat[::2], flat[1::2], strict=True))
        if not fields:
            return None
        numbers = ("rating", "played", "generation", "not_before", "last_issued")
        return cls(
            player,
            fields.get(b"nickname", ERASED_NAME.encode()).decode(),
            banned=fields.get(b"banned") == b"1",
            erased=b"nickname" not in fields,
            **{name: int(fields[name.encode()]) for name in numbers if name.encode() in fields},
        )

    @property
    def profile(self) -> Profile:
        return Profile(id=self.id, nickname=self.nickname, rating=self.rating, played=self.played)

    def cutoff(self, now: int) -> int:
        """The `not_before` that rules out every host site's token issued so far."""
        return max(now // 1000, self.last_issued + 1)


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def get(self, player: str) -> Account | None:
        if not is_id(player):
            return None
        return Account.parse(player, await self._store.call("HGETALL", keys.player(player)))

    async def nicknames(self, players: list[str]) -> dict[str, str]:
        records = [keys.player(player) for player in players]
        names = await self._store.script(_NICKNAMES, records, []) if records else []
        return {
            p: name.decode() if name else ERASED_NAME
            for p, name in zip(players, names, strict=True)
        }

    async def create_guest(self, player: str, nickname: str) -> Account:
        await self._write(_CREATE, [keys.player(player)], nickname, GUEST_SECONDS)
        return Account(player, nickname)

    async def behind(self, subject: str) -> Account | None:
        player = await self._store.call("GET", keys.subject(subject))
        return await self.get(player.decode()) if player else None

    async def bind(self, subject: str, was: Account | None, player: str, nickname: str) -> None:
        """Give a host site's user a player: their first, or a new one after an erasure."""
        await self._write(
            _BIND,
            [keys.subject(subject), keys.player(player)],
            was.id if was else "",
            player,
            nickname,
            was.not_before if was else 0,
        )

    def note_visit(self, player: str) -> None:
        """Not awaited: it is no reason to turn a player away."""
        self._store.call("EXPIRE", keys.player(player), GUEST_SECONDS, "XX")

    async def note_issued(self, player: str, issued_at: int) -> None:
        await self._store.call("HSET", keys.player(player), "last_issued", issued_at)

    async def rename(self, player: str, nickname: str) -> bool:
        if not await self._write(_CHANGE, [keys.player(player)], _NOTICE, "nickname", nickname):
            return False
        renamed = {"type": "rename", "player": player, "nickname": nickname}
        await inbox.append(self._store, keys.LOBBY, [renamed])
        return True

    async def revoke_tokens(self, account: Account, now: int) -> int | None:
        """The new generation, or None if the account has changed since it was read."""
        args = (_NOTICE, account.generation, account.cutoff(now))
        return await self._write(_REVOKE, [keys.player(account.id)], *args) or None

    async def set_banned(self, player: str, banned: bool) -> bool:
        changed = await self._write(_CHANGE, [keys.player(player)], _NOTICE, "banned", int(banned))
        if changed and banned:
            await inbox.append(self._store, keys.LOBBY, [{"type": "evict", "player": player}])
        return bool(changed)

    async def erase(self, account: Account, now: int) -> None:
        """The id stays in logs and the ledger, with nothing that ties it to a person."""
        player = account.id
        await self._write(
            _ERASE, [keys.player(player), keys.LEADERBOARD], _NOTICE, player, account.cutoff(now)
        )
        await inbox.append(self._store, keys.RATING, [{"type": "erase", "player": player}])
        await inbox.append(self._store, keys.LOBBY, [{"type": "evict", "player": player}])

    async def _write(self, script: Script, names: list[str], *args: Arg) -> int:
        reply = await self._store.script(script, names, args, durable=True)
        return reply if isinstance(reply, int) else 0
