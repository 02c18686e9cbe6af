"""What the services say to each other through streams, and to gateways through channels."""

from typing import Any, Literal, NotRequired, TypedDict

from wordle_shared.game.rules import Rules
from wordle_shared.protocol.frames import LobbyFrame, LobbyLeft
from wordle_shared.protocol.resources import LedgerLine

Message = dict[str, Any]
"""An input as it was read. Its `type` says what it is; a `ref` asks for a reply."""

NOT_RUNNING = "not_running"
"""A match worker's reply about a tournament that it does not hold. The log has the answer."""


class Start(TypedDict):
    """Lobby to match."""

    type: Literal["start"]
    tournament: str
    language: str
    rules: Rules
    rated: bool
    word_list: str
    alphabet: str
    lower: dict[str, str]
    bots: bool
    bot_ms: int
    players: list[str]


class Placed(TypedDict):
    """Match to lobby and rating: a human has their place."""

    type: Literal["placed"]
    tournament: str
    player: str
    place: int
    delta: int
    at: int
    rated: bool


class Released(TypedDict):
    """Match to lobby: seats to free, all of them unless `players` is given."""

    type: Literal["released"]
    tournament: str
    started: bool
    """False if these players never got a first event, and so must be told by the lobby."""
    players: NotRequired[list[str]]


class SeatNotice(TypedDict):
    """Lobby to a player's gateways: where the player now sits, and what to tell them."""

    type: Literal["seat"]
    version: int
    seat: str | None
    frame: LobbyFrame | LobbyLeft | None


class AccountNotice(TypedDict):
    """To a player's gateways: the name, the tokens or the right to play have changed."""

    type: Literal["account"]


class ResultNotice(TypedDict):
    """Rating to a player's gateways: a new ledger line."""

    type: Literal["result"]
    number: int
    line: LedgerLine


Notice = SeatNotice | AccountNotice | ResultNotice
