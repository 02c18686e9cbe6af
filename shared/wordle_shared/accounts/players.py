"""Reads players' accounts, and carries out the commands that change them.

Each command reads the accounts, lets `decisions` say what happens, and commits that with the
journal's events if nothing that it read has changed.
"""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from wordle_shared.accounts import decisions, subjects
from wordle_shared.accounts.account import ERASED_NAME, Account, User
from wordle_shared.accounts.records import GUEST_SECONDS, AccountRecords, reads_for
from wordle_shared.journal.events import AccountCreated, ReportMoved
from wordle_shared.journal.transaction import Transaction, transact
from wordle_shared.protocol.ids import is_id
from wordle_shared.protocol.moderation import ModeratorAction
from wordle_shared.protocol.refusal import Refusal
from wordle_shared.store import Script, Store, keys
from wordle_shared.store.deployment import being_filled

ACCOUNTS_A_READ = 200

_READ = Script.load("read_accounts")
_FIELD_OF_EACH = Script.load("read_field_of_each")

T = TypeVar("T")


async def field_of_each(store: Store, hashes: list[str], field: str) -> list[bytes | None]:
    """Read one field of several hashes. This fails while Redis is empty or being filled."""
    values: list[bytes | None] | None = []
    if hashes:
        values = await store.script(_FIELD_OF_EACH, [keys.DEPLOYMENT, *hashes], [field])
    if values is None:
        raise being_filled()
    return values


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def get(self, player: str) -> Account | None:
        return (await self.get_all([player])).get(player)

    async def get_all(self, players: Iterable[str]) -> dict[str, Account]:
        """Return the accounts of those players who have one, in the order given."""
        ids, accounts = list(filter(is_id, players)), {}
        for first in range(0, len(ids), ACCOUNTS_A_READ):
            some = ids[first : first + ACCOUNTS_A_READ]
            names = [keys.DEPLOYMENT, keys.RECORDS, *map(keys.player, some)]
            if (found := await self._store.script(_READ, names, some)) is None:
                raise being_filled()
            for player, stored in zip(some, found, strict=True):
                if account := Account.parse(player, *stored):
                    accounts[player] = account
        return accounts

    async def without_record(self, player: str) -> Account | None:
        """Read an account without its rating record.

        The code that keeps or checks ratings uses this, because it must cope with a damaged record.
        """
        return Account.parse(player, await self._store.call("HGETALL", keys.player(player)))

    async def stored_nicknames(self, players: list[str]) -> list[bytes | None]:
        return await field_of_each(self._store, [*map(keys.player, players)], "nickname")

    async def nicknames(self, players: list[str]) -> dict[str, str]:
        names = await self.stored_nicknames(players)
        return {
            p: name.decode() if name else ERASED_NAME
            for p, name in zip(players, names, strict=True)
        }

    async def subs(self, players: list[str]) -> dict[str, str | None]:
        """Return each player's `sub`.

        Guests, bots and erased players have none. Nor has a user who has not signed in since the
        server began to store `sub`s.
        """
        subs = await field_of_each(self._store, [*map(keys.player, players)], "sub")
        return {p: sub.decode() if sub else None for p, sub in zip(players, subs, strict=True)}

    async def of_sub(self, sub: str) -> Account | None:
        """Return a user's account. After an erasure that is the erased one, which keeps any ban."""
        return await self._of_subject(await self.digest_of(sub))

    async def find(self, name: str) -> Account | None:
        """Find a player by an id or `sub:SUB`, as operators name them."""
        return await (self.of_sub(name[4:]) if name.startswith("sub:") else self.get(name))

    async def current(self, player: str) -> Account | None:
        """Return the account, or for an erased user the one that they have now."""
        account = await self.get(player)
        if account and account.erased and account.subject:
            return await self._of_subject(account.subject) or account
        return account

    async def seated_at(self, player: str) -> int | None:
        """Return when the player last took a seat, or None if they never have."""
        at = await self._store.call("HGET", keys.SEATED_AT, player)
        return None if at is None else int(at)

    async def digest_of(self, sub: str) -> str:
        return await subjects.digest_of(self._store, sub)

    def note_visit(self, player: str) -> None:
        """Start a guest's time until expiry anew.

        The reply is not awaited, because a failure is no reason to turn the guest away.
        """
        self._store.call("EXPIRE", keys.player(player), GUEST_SECONDS, "XX")

    async def create_guest(self, player: str, nickname: str) -> Account:
        async def decide(records: AccountRecords) -> Account:
            await records.record(AccountCreated(type="account_created", player=player), nickname)
            return records.changed[player]

        return await self._change(decide)

    async def sign_in(
        self, sub: str, issued_at: int, anonymous: bool, new_player: str, nickname: str
    ) -> Account:
        """Note a user's token. If they have no player, they get one with this id and nickname."""
        subject = await self.digest_of(sub)

        async def decide(records: AccountRecords) -> Account:
            await records.transaction.read_ahead(reads_for([new_player], [subject]))
            account = was = await records.of_subject(subject)
            if was and issued_at < was.not_before:
                raise decisions.replaced()
            if account is None or account.erased:
                if was and was.banned:
                    raise decisions.banned(was)
                created = AccountCreated(type="account_created", player=new_player)
                await records.record(created, nickname)
                await _move_reports(records.transaction, was, new_player)
                account = records.changed[new_player]
            if is_news(account, anonymous):
                event = decisions.sign_in(account.id, subject, anonymous)
                await records.record(event, sub=_storable(sub))
            records.note_token_issued(account, issued_at)
            return records.changed[account.id]

        return await self._change(decide)

    async def link(
        self, player: str, generation: int, sub: str, issued_at: int, anonymous: bool
    ) -> None:
        """Make a guest the player of `sub`. A player of that user's who never sat is erased."""
        subject = await self.digest_of(sub)

        async def decide(records: AccountRecords) -> None:
            guest, was = await _living(records, player), await records.of_subject(subject)
            if guest.generation != generation or (was and issued_at < was.not_before):
                raise decisions.replaced()
            if was and was.id == guest.id:
                if is_news(guest, anonymous):
                    await records.record(decisions.sign_in(guest.id, subject, anonymous))
                return
            seated_at = was and await records.transaction.read("HGET", keys.SEATED_AT, was.id)
            for event in decisions.link(guest, was, bool(seated_at), subject, anonymous):
                await records.record(event, sub=_storable(sub))
            records.note_token_issued(guest, max(issued_at, was.last_issued if was else 0))
            await _move_reports(records.transaction, was, guest.id)

        await self._change(decide)

    async def rename(self, player: str, nickname: str) -> None:
        """Carry out a player's own change of nickname."""

        async def decide(records: AccountRecords) -> None:
            for event in decisions.rename(await _living(records, player), nickname):
                await records.record(event, nickname)

        await self._change(decide)

    async def replace_tokens(self, player: str, generation: int, request: str = "") -> None:
        """End this generation of tokens. A repeat of the same `request` changes nothing."""

        async def decide(records: AccountRecords) -> None:
            account, now = await _living(records, player), records.transaction.now
            if not (request and request == account.request):
                await records.record(decisions.replace_tokens(account, generation, request, now))

        await self._change(decide)

    async def erase(self, player: str) -> None:
        """Erase a player at their own wish. Their id stays in logs and in the ledger."""

        async def decide(records: AccountRecords) -> None:
            records.transaction.is_urgent = True
            account = await _living(records, player)
            await records.record(decisions.erase(account, records.transaction.now))
            await _erase_other_players(records, account)

        await self._change(decide)

    async def moderate(self, action: ModeratorAction, nickname: str = "") -> str:
        """Carry out and record a moderator's action. Return the id of the player that it reached.

        An action on an erased user reaches the player that they have now.
        """

        async def decide(records: AccountRecords) -> str:
            records.transaction.is_urgent = True
            if (account := await records.current(action["player"] or "")) is None:
                raise Refusal("unknown_player", f"There is no player {action['player']}.")
            for event in decisions.moderate(account, action, records.transaction.now):
                await records.record(event, nickname)
            if action["action"] == "erase":
                await _erase_other_players(records, account)
            return account.id

        return await self._change(decide)

    async def end_timed_ban(self, action: ModeratorAction) -> None:
        """Lift a ban that has run out, unless a longer one has been added meanwhile."""
        player = action["player"] or ""

        async def decide(records: AccountRecords) -> None:
            transaction, account = records.transaction, await records.current(player)
            transaction.is_urgent = True
            transaction.write("ZREM", keys.BAN_ENDS, player)
            if account and account.banned_until > transaction.now:
                transaction.write("ZADD", keys.BAN_ENDS, account.banned_until, account.id)
            elif account and account.banned_until:
                for event in decisions.moderate(account, action, transaction.now):
                    await records.record(event)

        await self._change(decide)

    async def _of_subject(self, subject: str) -> Account | None:
        player = User.parse(await self._store.call("GET", keys.user(subject))).player
        return await self.get(player) if player else None

    async def _change(self, decide: Callable[[AccountRecords], Awaitable[T]]) -> T:
        async def decide_and_save(transaction: Transaction) -> T:
            records = AccountRecords(transaction)
            outcome = await decide(records)
            records.save()
            return outcome

        return await transact(self._store, decide_and_save)


def is_news(account: Account, anonymous: bool) -> bool:
    """Return whether a user's token says something that their account does not hold yet."""
    has_signed_in = account.anonymous is False
    return account.sub is None or (not has_signed_in and anonymous != bool(account.anonymous))


async def _living(records: AccountRecords, player: str) -> Account:
    account = await records.get(player)
    if account is None or account.erased:
        raise decisions.replaced()
    return account


async def _erase_other_players(records: AccountRecords, erased: Account) -> None:
    """Erase the user's other players, which they can have got while Redis had lost this one."""
    others = list((await records.user(erased.subject)).living) if erased.subject else []
    for player in others:
        account = await _living(records, player)
        await records.record(decisions.erase(account, records.transaction.now))


async def _move_reports(transaction: Transaction, was: Account | None, player: str) -> None:
    """Hand the open reports about a user's earlier player on to their new one."""
    reports = await transaction.read("ZRANGE", keys.reports_on(was.id), "0", "-1") if was else []
    for report in map(bytes.decode, reports):
        transaction.record(ReportMoved(type="report_moved", report=report, to=player))
        transaction.write("ZADD", keys.reports_on(player), 0, report)


def _storable(sub: str) -> str:
    """Escape what UTF-8 cannot encode. A token's JSON can hold half of a surrogate pair."""
    return sub.encode(errors="backslashreplace").decode()
