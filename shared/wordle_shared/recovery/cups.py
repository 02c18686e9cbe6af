"""Brings cups back: their logs, their notes, and the results of the tables that Redis has lost.

No worker runs during a recovery, and the lobby folds each cup's log anew afterwards.
"""

from collections.abc import Sequence

import orjson
import structlog

from wordle_shared.cups.lists import list_as_ended
from wordle_shared.cups.reading import fold_from_redis
from wordle_shared.cups.views import frame_of
from wordle_shared.cups.writing import append_event, keep_notes, keep_request
from wordle_shared.game.cups.cup import Cup, fold_cup
from wordle_shared.game.cups.events import CupEvent
from wordle_shared.game.cups.results import result_of
from wordle_shared.game.tournament import fold
from wordle_shared.journal.events import precedence_of_cup, time_of
from wordle_shared.journal.transaction import Transaction
from wordle_shared.protocol.messages import Released
from wordle_shared.protocol.rooms import ROOM_KEPT_SECONDS
from wordle_shared.recovery.merge import Found, Merge
from wordle_shared.recovery.running import drop_tournament
from wordle_shared.runtime.player_log import InCup
from wordle_shared.store import keys

EVENTS_A_TRANSACTION = 250

log = structlog.get_logger()


async def restore_cups(merge: Merge) -> None:
    for name, found in merge.groups("cups"):
        if not any(each.is_missing for each in found):
            continue
        end, held = end_of_cup(found), await fold_from_redis(merge.stores.store, name)
        is_old = end and time_of(end.event["id"]) < merge.now - ROOM_KEPT_SECONDS * 1000
        if is_old and merge.stores.database and not held:
            continue  # It is read from the database.
        if events := _lasting_log(found, end):
            await _restore(merge, events, found, held)
        else:
            log.warning("cup_not_restored", cup=name, why="No store has the start of its log.")


def end_of_cup(found: list[Found]) -> Found | None:
    ends = [each for each in found if each.event["type"] == "cup_over"]
    return min(ends, key=lambda end: precedence_of_cup(end.event["details"]), default=None)


def _lasting_log(found: list[Found], end: Found | None) -> list[CupEvent]:
    """Return the log that counts, without any events that follow a gap.

    If a cup went on after an older backup was put back, the stores hold two versions of its log.
    The one that has ended counts, or else the longer.
    """
    logged = [each.event for each in found if each.event["type"] == "cup_logged"]
    whole = {}
    for each in sorted(logged, key=lambda each: each["event"]["seq"]):
        if not each["previous"] or each["previous"] in whole:
            whole[each["event"]["receipt"]] = each
    receipt = end.event["last_receipt"] if end else None
    if receipt not in whole:
        receipt = next(reversed(whole), "")
    events = []
    while receipt:
        events.append(whole[receipt]["event"])
        receipt = whole[receipt]["previous"]
    return events[::-1]


async def _restore(
    merge: Merge, events: list[CupEvent], found: list[Found], held: Cup | None
) -> None:
    """Write a cup's log, notes and seats to Redis. `held` is the cup as Redis had it before."""
    cup, end = fold_cup(events), end_of_cup(found)
    notes = [each for each in found if each.event["type"] == "cup_noted"]
    if held and not held.end:
        await _let_go(merge, held, cup)

    async def append(some: Sequence[CupEvent], transaction: Transaction) -> None:
        if some[0]["seq"] == 1:
            transaction.write("DEL", keys.cup_log(cup.id))
        for event in some:
            append_event(transaction, event)

    async def keep_record(transaction: Transaction) -> None:
        for each in notes:
            keep_request(transaction, each.event, merge.now)
        if notes:
            latest = max(notes, key=lambda each: (time_of(each.event["id"]), each.position))
            keep_notes(transaction, latest.event)
        if cup.end and end:
            list_as_ended(transaction, end.event["details"])
            transaction.write("ZREM", keys.CUPS, cup.id)
        else:
            transaction.write("HSET", keys.cup(cup.id), "untold", 1)

    await merge.write_each(events, append, EVENTS_A_TRANSACTION)
    await merge.write(keep_record)
    await _give_back_seats(merge, cup)
    await _release_lost_tables(merge, cup)


async def _let_go(merge: Merge, held: Cup, cup: Cup) -> None:
    """Free the seats and drop the tables that the cup had in Redis, and no longer has."""

    async def free(players: Sequence[str], transaction: Transaction) -> None:
        for player in await _seated_in(cup, players, transaction):
            transaction.write("DEL", keys.seat(player))
            transaction.log_for(player, InCup(type="cup", cup=frame_of(cup, player, merge.now)))

    async def forget(tournaments: Sequence[str], transaction: Transaction) -> None:
        transaction.write("SREM", keys.STARTED, *tournaments)

    await merge.write_each((p for p in held.still_in if not cup.holds_seat(p)), free)
    tables = [table for table in held.running if cup.end or table not in cup.running]
    for table in tables:
        await drop_tournament(merge.stores.store, table, merge.now)
    await merge.write_each(tables, forget)


async def _give_back_seats(merge: Merge, cup: Cup) -> None:
    """Write the seats that the cup holds and that Redis has lost.

    The lobby writes them too, but a client can be back before that. A `welcome` that named no cup
    would tell it that its player is out.
    """

    async def give_back(players: Sequence[str], transaction: Transaction) -> None:
        seated = await _seated_in(cup, players, transaction)
        for player in players:
            if player not in seated:
                seat = InCup(type="cup", cup=frame_of(cup, player, merge.now))
                transaction.write("SET", keys.seat(player), orjson.dumps(seat))
                transaction.log_for(player, seat)

    await merge.write_each(() if cup.end else cup.still_in, give_back)


async def _seated_in(cup: Cup, players: Sequence[str], transaction: Transaction) -> list[str]:
    """Return those of the players whose seat's record in Redis names this cup."""
    await transaction.read_ahead(("GET", keys.seat(player)) for player in players)
    seats = {p: orjson.loads(await transaction.read("GET", keys.seat(p)) or b"{}") for p in players}
    return [p for p, seat in seats.items() if "cup" in seat and seat["cup"]["cup"] == cup.id]


async def _release_lost_tables(merge: Merge, cup: Cup) -> None:
    """Tell the lobby of each table that no worker runs. It counts if the archive has its end."""

    async def release(tournaments: Sequence[str], transaction: Transaction) -> None:
        for tournament in tournaments:
            if not await merge.stores.store.call("SISMEMBER", keys.STARTED, tournament):
                released = Released(tournament=tournament, started=False)
                if events := await merge.archived.events(tournament):
                    # The log does not say who had a socket, so nobody is taken to have been absent.
                    state = fold(events)
                    table = result_of(state, connected=state.players)
                    released = Released(tournament=tournament, started=True, table=table)
                transaction.send(keys.RECOVERED, released)

    await merge.write_each(() if cup.end else cup.running, release)
