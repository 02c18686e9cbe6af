"""A player as moderators see them."""

import asyncio

import orjson

from wordle_shared.accounts.account import Account
from wordle_shared.accounts.players import Players
from wordle_shared.protocol.moderation import ModeratedPlayer
from wordle_shared.protocol.refusal import Refusal
from wordle_shared.ratings.leaderboard import rank_of_player
from wordle_shared.store import Store, keys

_SEATS = {
    "seated": "lobby:{lobby}",
    "sent": "tournament:{tournament}",
    "placed": "out:{tournament}",
}


async def find_account(store: Store, player: str) -> Account:
    account = await Players(store).find(player)
    if account is None:
        message = f"There is no player {player[:100]!r}. Give an id, not a nickname."
        raise Refusal("unknown_player", message)
    return account


async def describe_all(store: Store, players: list[str]) -> list[ModeratedPlayer]:
    """Describe these players, in the order given. A guest who has expired is left out."""
    accounts = await Players(store).get_all(players)
    return await asyncio.gather(*(describe(store, account) for account in accounts.values()))


async def describe(store: Store, account: Account) -> ModeratedPlayer:
    seat = await store.call("GET", keys.seat(account.id))
    change = orjson.loads(seat) if seat else {"type": ""}
    return {
        **account.ranked(await rank_of_player(store, account)),
        "guest": account.is_guest,
        "banned": account.banned,
        "banned_until": account.banned_until or None,
        "hidden": account.hidden,
        "name_locked": account.name_locked,
        "erased": account.erased,
        "seat": _SEATS.get(change["type"], "").format_map(change) or None,
    }
