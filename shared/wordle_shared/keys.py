"""Every name in Redis. What one script touches shares a hash tag, and so a Cluster slot."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from wordle_shared.ids import partition_of

ServiceName = Literal["lobby", "match", "rating"]

_HUB = "wordle:{hub}"


@dataclass(frozen=True)
class Partition:
    """What one worker at a time may write."""

    service: ServiceName
    number: int = 0

    @cached_property
    def name(self) -> str:
        return f"match-{self.number}" if self.service == "match" else self.service

    @cached_property
    def prefix(self) -> str:
        return f"wordle:{{{self.name}}}" if self.service == "match" else f"{_HUB}:{self.name}"

    @cached_property
    def lease(self) -> str:
        """Hash: who owns it until when, its last commit, and its position in each input."""
        return f"{self.prefix}:lease"

    @cached_property
    def inbox(self) -> str:
        """Stream: commands. Like every input stream, it has a channel of its name as a doorbell."""
        return f"{self.prefix}:inbox"

    @cached_property
    def set_aside(self) -> str:
        """Stream: inputs that could not be decided."""
        return f"{self.prefix}:set-aside"

    def replies(self, gateway: str) -> str:
        """Channel: the answers to one gateway's commands."""
        return f"{self.prefix}:replies:{gateway}"


LOBBY = Partition("lobby")
RATING = Partition("rating")

DEPLOYMENT = f"{_HUB}:deployment"
"""Hash: the storage version, the number of match partitions, the token secret, the archive."""
WORD_LISTS = f"{_HUB}:word-lists"
"""Hash: each word list in Redis, with when the lobby stopped offering it, or 0."""
ROLL_CALL = f"{_HUB}:roll-call"
"""Channel: a match partition asks whether any gateway is up."""
LOBBIES = f"{LOBBY.prefix}:lobbies"
"""Hash: open lobbies, by id."""
TABLES = f"{LOBBY.prefix}:tables"
"""Hash: who was sent to each tournament that is not over."""
SEATS = f"{LOBBY.prefix}:seats"
"""Hash: by player, `lobby:<id>`, `tournament:<id>`, or `out:<id>` once placed."""
SEATS_VERSION = f"{LOBBY.prefix}:version"
"""Counter of the lobby's events, to order its notices against a read of the seats."""
LEDGER = f"{RATING.prefix}:ledger"
"""Stream: every ledger line, as entry `<number>-0`. It is never trimmed."""
LEDGER_LINES = f"{RATING.prefix}:lines"
"""Counter: the last line's number, so that none is used twice if lines are lost or restated."""
LEADERBOARD = f"{RATING.prefix}:leaderboard"
"""Sorted set: players by rating."""


@cache
def match(number: int) -> Partition:
    return Partition("match", number)


def match_of(tournament: str) -> Partition:
    number = partition_of(tournament)
    if number is None:
        raise ValueError(f"{tournament!r} is not a tournament's id")
    return match(number)


def workers(service: ServiceName) -> str:
    """Sorted set: a service's workers by when they count as dead. Also a channel of changes."""
    return f"{_HUB}:workers:{service}"


def starts(partition: Partition) -> str:
    """Stream: the tournaments that the lobby sends to a match partition."""
    return f"{LOBBY.prefix}:starts:{partition.number}"


def results(partition: Partition) -> str:
    """Stream: a match partition's places and finishes, for lobby and rating."""
    return f"{partition.prefix}:results"


def running(partition: Partition) -> str:
    """Set: the tournaments that a match partition's owner must rebuild."""
    return f"{partition.prefix}:running"


def listed(partition: Partition) -> str:
    """Sorted set, in member order: `<tournament> <summary>` of running public tournaments."""
    return f"{partition.prefix}:listed"


def finished(partition: Partition) -> str:
    """Sorted set: finished tournaments that are not yet archived, by when they finished."""
    return f"{partition.prefix}:finished"


def archived(partition: Partition) -> str:
    """Sorted set: tournaments whose logs are both here and in the archive, by since when."""
    return f"{partition.prefix}:archived"


def departed(partition: Partition) -> str:
    """Sorted set: tournaments whose logs have just left Redis, and that must not start again."""
    return f"{partition.prefix}:departed"


def log(tournament: str, partition: Partition | None = None) -> str:
    """Stream: a tournament's events, as entry `<seq>-0`. Also a channel: its live feed."""
    return f"{(partition or match_of(tournament)).prefix}:log:{tournament}"


def player(player_id: str) -> str:
    """Hash: a player. Also a channel: their notices, heard by each gateway that holds them."""
    return f"{_HUB}:player:{player_id}"


def subject(digest: str) -> str:
    """String: the player behind a host site's `sub`."""
    return f"{_HUB}:subject:{digest}"


def history(player_id: str) -> str:
    """Sorted set: a player's rated tournaments, by the number of their ledger line."""
    return f"{RATING.prefix}:history:{player_id}"


def word_list(digest: str) -> str:
    """String: a word list, so that a running tournament outlives a change of words."""
    return f"{_HUB}:word-list:{digest}"
