"""Folds the accounts' events into Redis, together with the personal data from the database."""

from collections.abc import Sequence

from wordle_shared.accounts import decisions, subjects
from wordle_shared.accounts.account import read_names, with_personal_data
from wordle_shared.accounts.records import AccountRecords, reads_for
from wordle_shared.journal.events import SignedIn, time_of
from wordle_shared.journal.transaction import Transaction
from wordle_shared.recovery.merge import Found, Merge
from wordle_shared.store import keys

PERSONAL_DATA = "personal_data"
"""The type under which a row of the database stands among its player's events."""


async def restore_accounts(merge: Merge) -> None:
    key = await subjects.subject_key(merge.stores.store)

    async def restore(groups: Sequence[tuple[str, list[Found]]], transaction: Transaction) -> None:
        records = AccountRecords(transaction)
        missing = (each.event for _, found in groups for each in found if each.is_missing)
        digests = filter(None, (event.get("subject") for event in missing))
        await transaction.read_ahead(reads_for((player for player, _ in groups), digests))
        for player, found in groups:
            await _restore_account(records, player, found, key)
        for account in records.changed.values():
            if account.erased or account.banned or account.hidden:
                transaction.write("ZREM", keys.LEADERBOARD, account.id)
        records.save()

    wanted = (
        (player, found)
        for player, found in merge.groups("accounts")
        if any(each.is_missing or each.event["type"] == PERSONAL_DATA for each in found)
    )
    await merge.write_each(wanted, restore)


async def _restore_account(
    records: AccountRecords, player: str, found: list[Found], key: bytes
) -> None:
    events = [each.event for each in found if each.is_missing]
    row = next((each.event for each in found if each.event["type"] == PERSONAL_DATA), None)
    names, sub = (read_names(row["names"] or "[]"), row["sub"]) if row else ((), None)
    account = await records.get(player)
    # A row without an account or a missing event is that of a guest who has expired.
    if events or (account and with_personal_data(account, names, sub) != account):
        await records.fold(player, events, names, sub)
        account = records.changed[player]
    if account and not account.erased and row and row["names"] is None:
        # A row is copied from the account as it is then, so it can show an erasure whose event had
        # not yet left Redis.
        await records.record(decisions.erase(account, records.transaction.now))
        account = records.changed[player]
    for event in events:
        if event["type"] == "first_seated":
            records.transaction.write("HSETNX", keys.SEATED_AT, player, time_of(event["id"]))
    if account and account.sub and account.has_sub:
        # If the key of the digests was lost, the user is found under a new one from now on.
        subject = subjects.digest_with(key, account.sub)
        is_stored_exactly = "\\ud" not in account.sub  # Half a surrogate pair is kept escaped.
        if subject != account.subject and is_stored_exactly:
            moved = SignedIn(type="signed_in", player=player, subject=subject, anonymous=None)
            await records.record(moved)
