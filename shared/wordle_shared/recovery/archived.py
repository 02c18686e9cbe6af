"""The archive's finished logs, as far as one recovery can read them."""

from collections.abc import AsyncIterator

from wordle_shared.archive import Archive, ArchiveError, DamagedError
from wordle_shared.archive.logs import parse
from wordle_shared.game.events import Event
from wordle_shared.game.tournament import fold


class ArchivedLogs:
    """An archive that has failed is not asked again, since each try may hold up play for long."""

    def __init__(self, archive: Archive | None = None) -> None:
        self.has_failed = False
        self._archive = archive

    async def tournaments(self) -> AsyncIterator[str]:
        try:
            if self._archive and not self.has_failed:
                async for tournament in self._archive.tournaments():
                    yield tournament
        except ArchiveError:
            self.has_failed = True

    async def events(self, tournament: str) -> list[Event]:
        """Return a tournament's whole log, or nothing if that cannot be read."""
        try:
            if self._archive and not self.has_failed:
                events = parse(await self._archive.lines(tournament))
                return events if events and fold(events).finished else []
        except (DamagedError, ValueError, LookupError, TypeError):
            pass
        except ArchiveError:
            self.has_failed = True
        return []
