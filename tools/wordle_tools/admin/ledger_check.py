"""The logs' results and the live ledger, read so that play meanwhile shows as no difference."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import islice

import orjson

from wordle_shared.accounts.players import Players
from wordle_shared.archive.logs import members_of, parse
from wordle_shared.errors import UserError
from wordle_shared.game.receipts import is_intact
from wordle_shared.journal.copies import Extent, runs_beyond
from wordle_shared.journal.events import Event
from wordle_shared.journal.in_redis import events_after
from wordle_shared.journal.scratch import Scratch
from wordle_shared.moderation.tournaments import Found
from wordle_shared.ratings.ledger import results_of
from wordle_shared.ratings.ranking import Ranking, ranking_in_force
from wordle_shared.runtime.unread import unread_results
from wordle_shared.store import Script, keys
from wordle_tools.admin.deployment import Deployment
from wordle_tools.admin.player_ledgers import Live, PlayerLedger, Result
from wordle_tools.admin.starting_ratings import Entered

_AT_ONCE = 200

_READ_STANDING = Script.load("read_standing")


class LedgerCheck:
    def __init__(self, deployment: Deployment) -> None:
        self.logs = 0
        self.players: set[str] = set()
        self.missing: set[str] = set()
        """Tournaments whose logs are gone or damaged."""
        self.unread: set[tuple[str, str]] = set()
        """Players and tournaments whose results may be on their way to the ledger."""
        self._scratch = Scratch()
        self._deployment = deployment
        self._read_to = 0
        self._ranking = Ranking()
        self._has_all_lines = True

    async def open(self) -> None:
        """In this order, each result that a log shows is either still unread or in the journal."""
        store = self._deployment.store
        self._ranking = await ranking_in_force(store) or Ranking()
        has_database = await store.call("HEXISTS", keys.JOURNAL_COPIED, "database")
        self._has_all_lines = not (has_database or self._deployment.database)
        async for found in self._deployment.catalogue.find_all():
            self.logs += 1
            results = self._results_in(found).items()
            self._scratch.add(("results", player, (found.id, *each)) for player, each in results)
            seats = found.state.players.values() if found.state else ()
            self._scratch.add(
                ("starts", s.id, (found.id, s.rating, s.played)) for s in seats if not s.bot
            )
        async for message in unread_results(store):
            if message.get("type") == "placed":
                self.unread.add((message["player"], message["tournament"]))
        await self._read_journal()
        await self._scratch.sort()
        self.players |= {player async for player in members_of(store, keys.LEADERBOARD)}

    def starts(self, player: str) -> list[Entered]:
        return [Entered(*start) for start in self._scratch.get("starts", player)]

    async def accounts(self, players: Iterable[str]) -> AsyncIterator[tuple[str, PlayerLedger]]:
        rest = iter(sorted(players))
        while batch := list(islice(rest, _AT_ONCE)):
            while batch:
                lives = await asyncio.gather(*map(self._read_player, batch))
                # Whoever has a new line may have got it before or after: they are read again.
                moved = await self._read_new_events()
                for player, live in zip(batch, lives, strict=True):
                    if player not in moved:
                        yield player, await self._account(player, live)
                batch = [player for player in batch if player in moved]

    async def _account(self, player: str, live: Live) -> PlayerLedger:
        results = {each[0]: Result(*each[1:]) for each in self._scratch.get("results", player)}
        entries = results_of(self._scratch.get("ledger", player))
        named = {tournament for tournament, line in entries.items() if line} | {*live.numbers}
        for tournament in named - results.keys() - self.missing:
            # It is newer than our reading of the logs, or there is no such result.
            if result := self._results_in(await self._deployment.catalogue.find(tournament)).get(
                player
            ):
                results[tournament] = result
        due = {t: r for t, r in results.items() if t in named or (player, t) not in self.unread}
        return PlayerLedger(player, live, entries, due)

    def _results_in(self, found: Found) -> dict[str, Result]:
        state = found.state
        # An unrated log has no results, but only event 1's receipt shows that it is unrated.
        lines = found.lines if state and state.rated else found.lines[:1]
        if state is None or not is_intact(lines):
            self.missing.add(found.id)
            return {}
        self.players.update(state.humans)
        return {
            event["player"]: Result(event["place"], event["delta"], event["at"])
            for event in parse(lines)
            if event["type"] == "player_placed" and not state.players[event["player"]].bot
        }

    async def _read_journal(self) -> None:
        stores = self._deployment.stores
        sources, are_all = await stores.sources()
        redis = sources[stores.redis] = await stores.redis.extent()
        reached = {}
        async for run in runs_beyond(Extent(), sources, skip_gaps=are_all):
            reached[run.epoch] = run.through
            self._note(run.events)
        if not Extent(epochs=reached).covers(redis):
            raise UserError("A part of the journal is in a store that cannot be read just now.")
        self._read_to = redis.sealed_through
        await self._read_new_events()

    async def _read_new_events(self) -> set[str]:
        """Read on to the journal's end, and return who has new lines."""
        moved: set[str] = set()
        async for events in events_after(self._deployment.store, self._read_to):
            self._read_to = events[-1][0] if events else self._read_to
            moved |= self._note(events)
        return moved

    def _note(self, events: list[tuple[int, Event]]) -> set[str]:
        results = [
            event
            for _, event in events
            if event["type"] == "result_rated" or event["type"] == "result_corrected"
        ]
        self._scratch.add(("ledger", event["player"], event) for event in results)
        self.players |= (players := {event["player"] for event in results})
        return players

    async def _read_player(self, player: str) -> Live:
        names = [keys.RECORDS, keys.history(player), keys.ledger_lines(player), keys.LEADERBOARD]
        store = self._deployment.store
        account, (record, numbers, lines, score) = await asyncio.gather(
            Players(store).without_record(player), store.script(_READ_STANDING, names, [player])
        )
        return Live(
            record=_text(record or b""),
            numbers={name: float(number) for name, number in _pairs(numbers)},
            lines={name: _parsed(line) for name, line in _pairs(lines)},
            ranked_at=score and float(score),
            account=account,
            ranking=self._ranking,
            has_all_lines=self._has_all_lines,
        )


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")


def _pairs(flat: list[bytes]) -> Iterable[tuple[str, bytes]]:
    return zip(map(_text, flat[::2]), flat[1::2], strict=True)


def _parsed(line: bytes) -> object:
    try:
        return orjson.loads(line)
    except ValueError:
        return _text(line)
