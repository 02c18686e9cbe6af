"""The names of the game's keys and channels in Redis.

All that one script touches must share a hash tag, and so a Cluster slot. Each match partition has
its own tag. Everything else has the tag of the *hub*.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from wordle_shared.protocol.ids import partition_of

ServiceName = Literal["lobby", "match", "rating"]

_HUB = "wordle:{hub}"


@dataclass(frozen=True)
class Partition:
    """A share of a service's work, and its keys. Only one worker at a time writes to them."""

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
        """Hash: the owner and when its lease ends, the last commit, and what `Lease` saves."""
        return f"{self.prefix}:lease"

    @cached_property
    def inbox(self) -> str:
        """Stream: commands. As for every input stream, a channel of this name wakes its reader."""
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
"""Hash: the storage version, the deployment's ids and secrets, the number of match partitions, the
archive, the identity provider's issuer and keys, the journal's current epoch and how far it is
trimmed, whether a recovery is due, what the last one could not read, and who was last erased since
the embedded Redis rewrote its file. Also a channel, which says that a recovery is over."""
JOURNAL = f"{_HUB}:journal"
"""Stream: the journal's events, until they are old and both other stores have them."""
JOURNAL_EXTENT = f"{JOURNAL}:extent"
"""Hash: for each epoch, the last entry that Redis has folded."""
JOURNAL_STRETCHES = f"{JOURNAL}:stretches"
"""Hash: for each epoch that was written to this Redis, the entry before its first, and its last."""
JOURNAL_COPIED = f"{JOURNAL}:copied"
"""Hash: the last entry up to which the `database`, and the `archive`, have all that Redis has."""
HISTORY_HEARD = f"{_HUB}:history:heard"
"""String, kept for a few seconds: it shows that a history service is running."""
PUBLIC_KEYS = f"{_HUB}:public-keys"
"""Hash: the JWK of every key that a match worker has held, by `kid`."""
ADMIN_KEYS = f"{_HUB}:admin-keys"
"""Hash: the name and role of each key of the admin API, by the key's SHA-256. Empty if revoked."""
WORD_LISTS = f"{_HUB}:word-lists"
"""Hash: each word list in Redis, with when the lobby stopped offering it, or 0."""
CHANGED_WORDS = f"{_HUB}:changed-words"
"""Hash: the words that moderators have accepted and retired, by language, and a hash of that."""
ACTIONS = f"{_HUB}:actions"
"""Sorted set, in member order: `<event id> <action>` for all that moderators have done."""
REPORTS = f"{_HUB}:reports"
"""Hash: each report by its id. It is empty once the report is closed."""
OPEN_REPORTS = f"{_HUB}:open-reports"
"""Sorted set, in member order: the ids of the reports that no moderator has closed yet."""
BAN_ENDS = f"{_HUB}:ban-ends"
"""Sorted set: players with a timed ban, by when it ends."""
REPORT_REQUESTS = f"{_HUB}:roll-call"
"""Channel: a partition asks the gateways to report at once. Every gateway listens to it."""
ACCOUNTS = f"{_HUB}:accounts"
"""Stream: the changes of players' accounts, for lobby and rating."""
LOBBY_LOG = f"{LOBBY.prefix}:events"
"""Stream: the lobby's events since its snapshot, as entry `<seq>-0`."""
LOBBY_SNAPSHOT = f"{LOBBY.prefix}:snapshot"
"""String: the lobby's state, from which its log is replayed."""
LOBBY_FRAMES = f"{LOBBY.prefix}:frames"
"""Hash, for gateways: `[seq, lobby frame]` of each open lobby."""
STARTED = f"{LOBBY.prefix}:started"
"""Set, for gateways: the tournaments that the lobby has started, and not yet seen end."""
SEATED_AT = f"{LOBBY.prefix}:seated-at"
"""Hash, for gateways: when each player who has ever had a seat last took one."""
BOOKED = f"{LOBBY.prefix}:booked"
"""Sorted set, in member order: the codes of backends' rooms that are open or playing."""
CUPS = f"{LOBBY.prefix}:cups"
"""Sorted set: the cups that the lobby runs, by the start that their organisers have set."""
WEBHOOK_POSITION = f"{_HUB}:webhooks:position"
"""String: the number of the last result whose webhook has been queued."""
WEBHOOKS_DUE = f"{_HUB}:webhooks:due"
"""Sorted set: `<tournament> <queued at>` of undelivered webhooks, by when each is next tried."""
LOBBY_RECORDS = f"{LOBBY.prefix}:records"
"""Hash: the lobby's own copy of `RECORDS`, kept from what rating sends it."""
RECORDS = f"{RATING.prefix}:records"
"""Hash: `<rating> <played>` of each rated player."""
RATED = f"{RATING.prefix}:rated"
"""Stream: the changes of `RECORDS`, for the lobby."""
RECOVERED = RATED
"""Stream: a recovery's messages to the lobby. They share `RATED`, because the lobby reads all its
sources before each command, and one more would cost every command a read."""
RANKING = f"{RATING.prefix}:ranking"
"""String: the settings that decide which players are on the leaderboard."""
NOTED_STARTS = f"{_HUB}:noted-starts"
"""Sorted set: the wrong starting ratings that `rebuild-ratings --apply` has taken note of."""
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


def slot_of(key: str) -> str:
    return key[key.index("{") : key.index("}")]


def workers(service: ServiceName) -> str:
    """Sorted set: a service's workers by when they count as dead. Also a channel of changes."""
    return f"{_HUB}:workers:{service}"


def starts(partition: Partition) -> str:
    """Stream: the tournaments that the lobby sends to a match partition."""
    return f"{LOBBY.prefix}:starts:{partition.number}"


def results(partition: Partition) -> str:
    """Stream: a match partition's places and finishes, for lobby and rating."""
    return f"{partition.prefix}:results"


def sources_of(partition: Partition, matches: int) -> list[str]:
    """Return the streams that a partition reads besides its inbox."""
    if partition.service == "match":
        return [starts(partition)]
    shared = [ACCOUNTS, *(results(match(number)) for number in range(matches))]
    return [RATED, *shared] if partition.service == "lobby" else shared


def running(partition: Partition) -> str:
    """Set: the tournaments that a match partition's owner must rebuild."""
    return f"{partition.prefix}:running"


def attendance(partition: Partition) -> str:
    """Hash: the attendance record of each running tournament, which says where its players are."""
    return f"{partition.prefix}:sockets"


def listed(partition: Partition) -> str:
    """Sorted set, in member order: `<tournament> <summary>` of running public tournaments."""
    return f"{partition.prefix}:listed"


def finished(partition: Partition) -> str:
    """Sorted set: finished tournaments that are not yet archived, by when they finished."""
    return f"{partition.prefix}:finished"


def archived(partition: Partition) -> str:
    """Sorted set: tournaments whose logs are both here and in the archive, by when archived."""
    return f"{partition.prefix}:archived"


def departed(partition: Partition) -> str:
    """Sorted set: tournaments whose logs have just left Redis, and that must not start again."""
    return f"{partition.prefix}:departed"


def refused_words(partition: Partition, language: str) -> str:
    """Sorted set: guesses that were not in the word list, by how many tournaments refused them."""
    return f"{partition.prefix}:refused:{language}"


def log(tournament: str, partition: Partition | None = None) -> str:
    """Stream: a tournament's events, as entry `<seq>-0`. Also a channel: its live feed."""
    return f"{(partition or match_of(tournament)).prefix}:log:{tournament}"


def player(player_id: str) -> str:
    """Hash: a player's account."""
    return f"{_HUB}:player:{player_id}"


def actions_on(player_id: str) -> str:
    """Sorted set: the members of `ACTIONS` that concern a player."""
    return f"{_HUB}:actions-on:{player_id}"


def refused_guesses(player_id: str) -> str:
    """List: when and why a player's latest guesses were refused, for support."""
    return f"{_HUB}:refused-guesses:{player_id}"


def reports_on(player_id: str) -> str:
    """Sorted set, in member order: the ids of the open reports about a player."""
    return f"{_HUB}:reports-on:{player_id}"


def reports_by(player_id: str) -> str:
    """Hash: the id of each report that a player has sent lately, by what it says."""
    return f"{_HUB}:reports-by:{player_id}"


def player_log(player_id: str) -> str:
    """List: a player's log. Also a channel: its live feed, heard by their sockets' gateways."""
    return f"{_HUB}:player-log:{player_id}"


def seat(player_id: str) -> str:
    """String, for gateways: a player's newest change of seat, which may outlive their log."""
    return f"{LOBBY.prefix}:seat:{player_id}"


def rematch(player_id: str) -> str:
    """String, kept an hour for gateways: a player's newest `[seq, rematch_open frame]`."""
    return f"{LOBBY.prefix}:rematch:{player_id}"


def booking(code: str) -> str:
    """Hash: a backend's room, its `meta` and its invitations. It expires a day after the end."""
    return f"{LOBBY.prefix}:booking:{code}"


def booking_request(digest: str) -> str:
    """String, for a day: the room that a request with this `Idempotency-Key` made."""
    return f"{LOBBY.prefix}:booking-request:{digest}"


def user(digest: str) -> str:
    """String: a host site's user, by the digest of their `sub`: their player and sanctions."""
    return f"{_HUB}:user:{digest}"


def cup_log(cup_id: str) -> str:
    """Stream: a cup's events, as entry `<seq>-0`."""
    return f"{LOBBY.prefix}:cup-log:{cup_id}"


def cup(cup_id: str) -> str:
    """Hash: a cup's invitations and notes, whether its players await news, and how it ended."""
    return f"{LOBBY.prefix}:cup:{cup_id}"


def cup_request(digest: str) -> str:
    """String, for a day: the cup that a request with this `Idempotency-Key` made."""
    return f"{LOBBY.prefix}:cup-request:{digest}"


def ended_cups(outcome: str, *, only_public: bool) -> str:
    """Sorted set, in member order: `<finished at>.<cup>` of the ended cups that are still here."""
    return f"{LOBBY.prefix}:cups:{outcome}:{'public' if only_public else 'all'}"


def transfer(code: str) -> str:
    """String: the guest that a transfer code stands for, until it is used or expires."""
    return f"{_HUB}:transfer:{code}"


def history(player_id: str) -> str:
    """Sorted set: a player's newest rated tournaments, by the number of their ledger line."""
    return f"{RATING.prefix}:history:{player_id}"


def ledger_lines(player_id: str) -> str:
    """Hash: the ledger line of each tournament in a player's `history`."""
    return f"{RATING.prefix}:lines-of:{player_id}"


def word_list(digest: str) -> str:
    """String: a word list, so that a running tournament outlives a change of words."""
    return f"{_HUB}:word-list:{digest}"
