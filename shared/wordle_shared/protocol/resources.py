"""The bodies of the HTTP API."""

from typing import Generic, TypeVar

from wordle_shared.protocol.commands import Strict
from wordle_shared.shape import Shape

Item = TypeVar("Item")


class Page(Shape, Generic[Item]):
    items: list[Item]
    next: str | None
    """The `cursor` of the next page, or null on the last."""


class Profile(Shape):
    id: str
    nickname: str
    rating: int
    played: int
    """Rated tournaments so far."""


class RankedProfile(Profile):
    rank: int | None
    """Equal ratings share a rank. Null before a rated tournament."""


class NewGuest(Strict):
    language: str | None = None
    """The language of the generated nickname."""


class Guest(Shape):
    player: Profile
    token: str


class Rename(Strict):
    nickname: str
    """2 to 20 characters after NFC and trimming, with no control characters or direction marks."""


class NewToken(Shape):
    token: str


class LedgerLine(Shape):
    """What one rated tournament did to a player's rating."""

    tournament: str
    place: int
    before: int
    after: int
    delta: int
    at: int
    """When the player was placed."""


class LanguageInfo(Shape):
    code: str
    name: str
    alphabet: str
    lower: dict[str, str]
    """The language's own lower-casing, such as Turkish I to ı."""
    keyboard: list[str]
    """The rows of keys, top first."""
    word_list: str


class Words(Shape):
    """Both lists are sorted by code point, and every secret is accepted."""

    secrets: list[str]
    accepted: list[str]


class RunningTournament(Shape):
    tournament: str
    language: str
    round: int
    players: int
    """How many began."""
    still_in: int
    started_at: int


class Health(Shape):
    status: str
