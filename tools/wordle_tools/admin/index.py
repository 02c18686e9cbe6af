"""Finds the logs that a selection may match, for `admin list` and `export`.

The answer always comes from the logs. The history database serves only as an index, which rules
out logs that need not be read.
"""

import sys
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, NamedTuple

from wordle_shared import history
from wordle_shared.history import DatabaseError
from wordle_shared.journal.in_redis import events_after
from wordle_shared.moderation.tournaments import Catalogue, Found
from wordle_shared.recovery.running import tournaments_in_doubt
from wordle_tools.admin.deployment import Deployment
from wordle_tools.admin.selection import Selection
from wordle_tools.audit.terminal import printable

if TYPE_CHECKING:
    from sqlalchemy import Connection

QUERY_SECONDS = 600


class Candidates(NamedTuple):
    logs: AsyncIterator[Found]
    """The newest logs that match, and all those that the index knows nothing about."""
    more: int = 0
    """How many older tournaments match as well."""


async def candidates_for(
    deployment: Deployment, catalogue: Catalogue, selection: Selection, limit: int | None = None
) -> Candidates:
    narrowed = await _ask_index(deployment, catalogue, selection, limit)
    return narrowed or Candidates(catalogue.find_all())


async def _ask_index(
    deployment: Deployment, catalogue: Catalogue, selection: Selection, limit: int | None
) -> Candidates | None:
    """Return None if the database is missing, down or incomplete, and so can rule nothing out."""
    database = deployment.database
    if database is None or (database.file and not database.file.exists()):
        return None
    recent = set(await catalogue.running())

    def matching(sql: "Connection") -> Candidates:
        ids, total = history.tournaments.last_started(sql, limit, recent, **vars(selection))
        return Candidates(catalogue.find_each([*sorted(recent), *ids]), total - len(ids))

    try:
        saved = await database.read(lambda sql: history.progress.read(sql), QUERY_SECONDS)
        is_filled = "source" in saved and "refill:tournaments" not in saved
        if is_filled and await _add_unread(deployment, recent):
            return await database.read(matching, QUERY_SECONDS)
        why = "The database is not up to date"
    except DatabaseError as error:
        why = printable(str(error))
    print(f"{why}, so every log is read.", file=sys.stderr)
    return None


async def _add_unread(deployment: Deployment, ids: set[str]) -> bool:
    """Add the tournaments that the history service has yet to copy to `ids`.

    Return False if Redis can no longer say which they are.
    """
    stores = deployment.stores
    assert stores.database
    ids |= await tournaments_in_doubt(deployment.store)
    held, redis = await stores.database.extent(), await stores.redis.extent()
    position = redis.held_through(held)
    if not (redis.admits(held) and redis.covers(held) and (position or not redis.epochs)):
        return False
    async for events in events_after(deployment.store, position):
        ids.update(e["tournament"] for _, e in events if e["type"] == "tournament_ended")
    return True
