"""The inputs that reach the services through streams. Each service's `inputs.py` lists its own.

A player's command keeps the type that it had as a frame, and gains `by`: who sent it.
"""

from typing import Any, Literal

from wordle_shared.game.cups.results import TableResult
from wordle_shared.game.entrants import Terms
from wordle_shared.game.events import Standing
from wordle_shared.game.rules import RoomRules, Rules
from wordle_shared.protocol import commands
from wordle_shared.protocol.rooms import Result, RoomSummary
from wordle_shared.protocol.shape import Strict

Reply = dict[str, Any]
"""The fields of a command's `ok`, or of its `error`, which has a `code`."""

PRESENCE_HINT = b"?"
"""This message on a tournament's channel says that one of its players may have come or gone."""

NOT_RUNNING = "not_running"
"""A match worker's reply about a tournament that it does not hold. The log has the answer."""


class Move(Strict):
    by: str


class Guess(commands.Guess, Move): ...


class Resign(commands.Resign, Move): ...


class Obsolete(Strict):
    """What gateways of release 0.2.0 said about their sockets. An inbox may still hold some."""

    type: Literal["attend", "seen"]


class SeatCommand(Strict):
    by: str


class Play(commands.Play, SeatCommand):
    language: str
    subject: str | None = None
    """For a room: the digest of the player's `sub`, by which an invitation names them."""


class Cancel(commands.Cancel, SeatCommand): ...


class CreateRoom(commands.CreateRoom, SeatCommand):
    language: str


class StartRoom(commands.StartRoom, SeatCommand): ...


class Kick(commands.Kick, SeatCommand): ...


class Readmit(commands.Readmit, SeatCommand): ...


class Rematch(commands.Rematch, SeatCommand):
    """A player's `rematch`. The gateway adds the earlier tournament's terms, from its log."""

    language: str
    rules: Rules
    bots: bool


class BookRoom(Strict):
    """A host site's backend asks the lobby to make a room."""

    type: Literal["book_room"] = "book_room"
    language: str
    rules: RoomRules | None = None
    bots: bool | None = None
    invited: list[str] | None = None
    """The digests of the invited users' `sub`s."""
    starts_at: int | None = None
    meta: Any = None
    request: str | None = None
    """The digest of the request's `Idempotency-Key`."""


class StartBooked(Strict):
    type: Literal["start_booked"] = "start_booked"
    tournament: str


class RoomRestored(Strict):
    """A recovery tells the lobby of an open booked room that is in the journal but was lost."""

    type: Literal["room_restored"] = "room_restored"
    lobby: str
    room: RoomSummary
    closes_at: int | None
    invited: list[str] | None
    meta: Any


class RoomIsOver(Strict):
    """A recovery tells the lobby that the journal already has the result of one of its rooms."""

    type: Literal["room_is_over"] = "room_is_over"
    result: Result


class CallOffBooked(Strict):
    type: Literal["call_off_booked"] = "call_off_booked"
    tournament: str


class Entering(SeatCommand):
    """The gateway adds what the lobby needs to know whether the player may enter a cup."""

    subject: str
    """The digest of the player's `sub`, by which an invitation names them. Empty without one."""
    is_guest: bool


class CheckIn(commands.CheckIn, Entering): ...


class SignUp(Entering):
    type: Literal["sign_up"] = "sign_up"
    cup: str


class Withdraw(SeatCommand):
    type: Literal["withdraw"] = "withdraw"
    cup: str


class CupChoices(Strict):
    """What an organiser asks for, which the gateway has checked against `CupChange`."""

    terms: dict[str, Any]
    invited: list[str] | None = None
    """The digests of the invited users' `sub`s."""
    meta: Any = None


class OpenCup(CupChoices):
    type: Literal["open_cup"] = "open_cup"
    request: str | None = None
    """The digest of the request's `Idempotency-Key`."""


class ChangeCup(CupChoices):
    type: Literal["change_cup"] = "change_cup"
    cup: str
    replaces: list[str]
    """Which of `invited` and `meta` are to change."""


class CallOffCup(Strict):
    type: Literal["call_off_cup"] = "call_off_cup"
    cup: str
    series: str | None = None
    """The cup's series, if that is to end too."""


class RemoveFromCup(Strict):
    type: Literal["remove_from_cup"] = "remove_from_cup"
    cup: str
    player: str
    by: str
    reason: str


AccountChange = Literal[
    "linked",
    "renamed",
    "unlocked",
    "tokens_replaced",
    "banned",
    "unbanned",
    "hidden",
    "unhidden",
    "erased",
]


class AccountChanged(Strict):
    """Tells the lobby and the rating service that a player's account has changed."""

    type: Literal["account_changed"] = "account_changed"
    player: str
    change: AccountChange


class Start(Terms):
    """The lobby tells a match partition to start a tournament."""

    type: Literal["start"] = "start"


class Unseat(Strict):
    """The lobby tells match that a player resigns, having left their cup or left for one."""

    type: Literal["unseat"] = "unseat"
    tournament: str
    player: str


class Abort(Strict):
    """Tells match to end a tournament. It comes from an operator, or when a cup is called off."""

    type: Literal["abort"] = "abort"
    tournament: str


class ChangeWords(Strict):
    """A moderator asks the lobby to change a language's words."""

    type: Literal["change_words"] = "change_words"
    by: str
    reason: str
    language: str
    accept: list[str]
    retire: list[str]
    restore: list[str]


class Placed(Strict):
    """Match tells the lobby and the rating service that a human has got their place."""

    type: Literal["placed"] = "placed"
    tournament: str
    player: str
    place: int
    delta: int
    at: int
    rated: bool


class Finish(Strict):
    """How a tournament ended."""

    at: int
    aborted: bool
    standings: list[Standing]
    bots: list[str]


class Released(Strict):
    """Match tells the lobby to free a tournament's seats: all of them, or those of `players`."""

    type: Literal["released"] = "released"
    tournament: str
    started: bool
    """False if these players never got a first event, and so must be told by the lobby."""
    players: list[str] | None = None
    finish: Finish | None = None
    """How the tournament ended. It is set only for a booked room."""
    table: TableResult | None = None
    """The result for the cup, if the tournament was a cup's table and has a log."""


class Rated(Strict):
    """The rating service tells the lobby the rating that a player's next tournament starts from."""

    type: Literal["rated"] = "rated"
    player: str
    rating: int
    played: int
