"""Brings booked rooms and their webhooks back, and ends the games that another past has played.

The lobby stays the only writer of its own state, so recovery sends it messages.
"""

from collections.abc import Iterator, Sequence

import orjson
from pydantic import BaseModel

from wordle_shared.accounts.room_results import precedence_of
from wordle_shared.archive.lobby_log import LobbyLog
from wordle_shared.archive.logs import parse
from wordle_shared.game.cups.results import result_of
from wordle_shared.game.events import Event
from wordle_shared.game.lobby.seating import Seating
from wordle_shared.game.tournament import fold
from wordle_shared.journal.events import RoomBooked, TournamentEnded, time_of
from wordle_shared.journal.transaction import Transaction
from wordle_shared.protocol.messages import Finish, Placed, Released, RoomIsOver, RoomRestored
from wordle_shared.protocol.rooms import ROOM_KEPT_SECONDS, WEBHOOK_RETRY_MS, Result
from wordle_shared.ratings.ledger import results_of
from wordle_shared.recovery.cups import end_of_cup
from wordle_shared.recovery.merge import Found, Merge
from wordle_shared.recovery.running import drop_tournament, running_tournaments
from wordle_shared.runtime.unread import unread_messages
from wordle_shared.store import keys
from wordle_shared.store.deployment import join_deployment


async def restore_games(merge: Merge) -> None:
    store, seating = merge.stores.store, Seating()
    await LobbyLog().replay(store, seating)
    unended = await _logs_without_an_end(merge)
    played = await _played_though_called_off(merge, unended)
    # An earlier recovery may have asked for rooms that the lobby has yet to open.
    reopened = {
        message["room"]["tournament"]
        async for message in unread_messages(store, keys.LOBBY, keys.RECOVERED)
        if message.get("type") == "room_restored"
    }
    reopened |= await _restore_rooms(merge, seating, {*seating.booked, *reopened}, played)
    running = await running_tournaments(store)
    waiting = (lobby.tournament for lobby in seating.lobbies.values())
    for tournament in sorted({*running, *seating.started, *waiting, *reopened, *unended}):
        await _end_if_played(merge, tournament)
    await _restore_webhooks(merge)


async def _logs_without_an_end(merge: Merge) -> set[str]:
    """Return the tournaments whose logs reached the archive, though their ends are in no store."""
    found = {
        tournament
        async for tournament in merge.archived.tournaments()
        if not _of_type(merge.about("tournaments", tournament), "tournament_ended")
    }
    if found:
        await join_deployment(merge.stores.store, max(keys.match_of(t).number for t in found) + 1)
    return found


async def _played_though_called_off(merge: Merge, unended: set[str]) -> set[str]:
    """Return the rooms that were called off because their logs could not be read at the time."""
    return {
        tournament
        for tournament, found in merge.groups("tournaments")
        if (ended := _result_in(found)) and ended[1]["outcome"] == "called_off"
        if tournament in unended or _of_type(found, "tournament_ended")
        if await merge.archived.events(tournament)
    }


def _of_type(found: list[Found], kind: str) -> list[Found]:
    return [each for each in found if each.event["type"] == kind]


def _result_in(found: list[Found]) -> tuple[int, Result] | None:
    """Return a room's result with its number in the feed."""
    ends = [
        (each.event.get("number", each.position), each.event["result"])
        for each in _of_type(found, "room_ended")
    ]
    return min(ends, key=lambda end: precedence_of(end[1]["outcome"], end[0]), default=None)


async def _restore_rooms(
    merge: Merge, seating: Seating, held: set[str], played: set[str]
) -> set[str]:
    """Open the rooms again that are not among those `held`, and return their tournaments.

    The rooms in `played` are opened again too, so that the lobby can give them their true result.
    """
    reopened: set[str] = set()
    lately = merge.now - ROOM_KEPT_SECONDS * 1000

    async def restore(rooms: Sequence[tuple[RoomBooked, Result | None]], tx: Transaction) -> None:
        for booked, result in rooms:
            room = booked["room"]
            answer = orjson.dumps({"room": room["room"], "tournament": room["tournament"]})
            seconds_left = (time_of(booked["id"]) - lately) // 1000
            if booked["request"] and seconds_left > 0:
                tx.write("SET", keys.booking_request(booked["request"]), answer, "EX", seconds_left)
            holder = seating.rooms.get(room["room"])
            if result is None and booked["tournament"] not in held:
                reopened.add(booked["tournament"])
                tx.send(
                    keys.RECOVERED, RoomRestored.model_validate(booked | {"type": "room_restored"})
                )
            elif result is None or result["finished_at"] <= lately + 1000:
                continue
            if holder is None or holder.tournament == booked["tournament"]:
                _show_room(tx, booked, result, lately)

    rooms = (
        (booked[0].event, ended[1] if (ended := _result_in(found)) and name not in played else None)
        for name, found in merge.groups("tournaments")
        if (booked := _of_type(found, "room_booked"))
        if name in played or any(each.is_missing for each in found)
    )
    await merge.write_each(rooms, restore)
    if reopened:
        partitions = max(keys.match_of(tournament).number for tournament in reopened) + 1
        await join_deployment(merge.stores.store, partitions)
    return reopened


def _show_room(tx: Transaction, booked: RoomBooked, result: Result | None, lately: int) -> None:
    """Write what the admin API reads of a room, so that it is right before the lobby runs."""
    room, key = booked["room"], keys.booking(booked["room"]["room"])
    tx.write("HSET", key, "meta", orjson.dumps(booked["meta"]))
    if result is None:
        tx.write(
            "HSET", key, "room", orjson.dumps(room), "invited", orjson.dumps(booked["invited"])
        )
        tx.write("ZADD", keys.BOOKED, 0, room["room"])
    else:
        players = [line["player"] for line in result["standings"] if not line["bot"]]
        ended = {**room, "status": result["outcome"], "players": players}
        tx.write("HSET", key, "room", orjson.dumps(ended))
        tx.write("EXPIRE", key, (result["finished_at"] - lately) // 1000)
        tx.write("ZREM", keys.BOOKED, room["room"])


async def _end_if_played(merge: Merge, tournament: str) -> None:
    """Free the seats of a tournament that has ended in a past which Redis had lost."""
    found = merge.about("tournaments", tournament)
    ended, was_rated = _result_in(found), bool(_of_type(found, "tournament_ended"))
    events = await merge.archived.events(tournament)
    was_played = bool(was_rated or events or (ended and ended[1]["outcome"] != "called_off"))
    if not was_played and (ended is None or await _outlives(merge, ended[1])):
        return
    results = _messages_for(events) or [Released(tournament=tournament, started=True)]

    async def tell_lobby(transaction: Transaction) -> None:
        is_settled = ended and (ended[1]["outcome"] != "called_off" or not events)
        message = RoomIsOver(result=ended[1]) if ended and is_settled else results[-1]
        transaction.send(keys.RECOVERED, message)

    await merge.write(tell_lobby)
    if events and not was_rated:
        await _rate(merge, tournament, [each for each in results if isinstance(each, Placed)])
    await drop_tournament(merge.stores.store, tournament, merge.now)


async def _outlives(merge: Merge, called_off: Result) -> bool:
    """Return whether Redis has a game of this room that counts for more than its call-off.

    That is one that was played to its end, or that began later, while the call-off was out of
    reach. An earlier one has only come back with a backup.
    """
    events = parse(await merge.stores.logs.in_redis(called_off["tournament"]))
    return bool(events) and (
        events[-1]["type"] == "tournament_finished" or events[0]["at"] > called_off["finished_at"]
    )


async def _rate(merge: Merge, tournament: str, places: list[Placed]) -> None:
    """Send the rating service the places that the ledger lacks. If there are none, note the end."""

    def is_due(placed: Placed) -> bool:
        lines = results_of(each.event for each in merge.about("ledger", placed.player))
        return placed.rated and tournament not in lines

    async def note_end(transaction: Transaction) -> None:
        await transaction.read_ahead()
        transaction.record(TournamentEnded(type="tournament_ended", tournament=tournament))

    if due := [placed.model_dump() for placed in places if is_due(placed)]:
        results = keys.results(keys.match_of(tournament))
        await merge.stores.store.call("XADD", results, "*", "inputs", orjson.dumps(due))
    else:
        await merge.write(note_end)


def _messages_for(events: list[Event]) -> list[BaseModel]:
    """Return the messages that a match worker sends for a whole log, with its end last."""
    if not events:
        return []
    state = fold(events)
    places: list[BaseModel] = [
        Placed.model_validate({**event, "type": "placed", "rated": state.rated})
        for event in events
        if event["type"] == "player_placed" and not state.players[event["player"]].bot
    ]
    bots = [player.id for player in state.players.values() if player.bot]
    finish = Finish(at=state.at, aborted=state.aborted, standings=state.standings(), bots=bots)
    table = result_of(state, connected=state.players) if "cup" in state.setup else None
    return [*places, Released(tournament=state.id, started=True, finish=finish, table=table)]


def _ends(merge: Merge) -> Iterator[tuple[str, list[Found], tuple[int, int] | None]]:
    """Yield each tournament and ended cup, with its events, and its result's number and time."""
    for tournament, found in merge.groups("tournaments"):
        ended = _result_in(found)
        yield tournament, found, (ended[0], ended[1]["finished_at"]) if ended else None
    for cup, found in merge.groups("cups"):
        if end := end_of_cup(found):
            finished_at = end.event["details"]["finished_at"]
            yield cup, [end, *merge.about("tournaments", cup)], (end.position, finished_at)


async def _restore_webhooks(merge: Merge) -> None:
    """Queue only those of the last day's webhooks that the journal does not show as settled."""
    store = merge.stores.store
    stored = await store.call("GET", keys.WEBHOOK_POSITION)
    members = map(bytes.decode, await store.call("ZRANGE", keys.WEBHOOKS_DUE, 0, -1))
    queued = {member.partition(" ")[0]: member for member in members}
    in_use, position = stored is not None, int(stored or 0)
    queued_through = position
    changes: list[tuple[str, bool]] = []
    for tournament, found, ended in _ends(merge):
        is_settled = bool(_of_type(found, "webhook_settled"))
        in_use |= is_settled
        position = max(position, ended[0] if ended else 0)
        if is_settled and tournament in queued:
            changes.append((queued[tournament], False))
        elif ended and not is_settled and tournament not in queued:
            is_new = ended[0] > queued_through or any(each.is_missing for each in found)
            if is_new and ended[1] > merge.now - WEBHOOK_RETRY_MS:
                changes.append((f"{tournament} {merge.now}", True))

    async def change(some: Sequence[tuple[str, bool]], transaction: Transaction) -> None:
        for member, is_due in some:
            if is_due:
                transaction.write("ZADD", keys.WEBHOOKS_DUE, merge.now, member)
            else:
                transaction.write("ZREM", keys.WEBHOOKS_DUE, member)

    async def save_position(transaction: Transaction) -> None:
        transaction.write("SET", keys.WEBHOOK_POSITION, position)

    if in_use:
        await merge.write_each(changes, change)
        await merge.write(save_position)
