"""`wordle-tournament play`."""

import asyncio
import contextlib
import shlex
from typing import Annotated
from urllib.parse import quote

import typer
from rich.console import Console

from wordle_client import DEFAULT_URL, Client, Tournament, WordleError
from wordle_client.errors import AlreadySeated
from wordle_shared.errors import UserError
from wordle_tools.terminal import screens, session, tty
from wordle_tools.terminal.game import Game
from wordle_tools.terminal.tiles import plain

CANCEL_SECONDS = 2


def play(
    url: session.Url = DEFAULT_URL,
    language: Annotated[
        str | None, typer.Option(help="Such as en or nb; else the server's.")
    ] = None,
    nickname: Annotated[str | None, typer.Option(help="Change your nickname first.")] = None,
    room: Annotated[str | None, typer.Option(help="Join the private room with this code.")] = None,
    create_room: Annotated[
        bool, typer.Option("--create-room", help="Host a private room.")
    ] = False,
    bots: Annotated[
        bool | None, typer.Option(help="Whether bots fill your room's empty seats.")
    ] = None,
    profile: Annotated[str, typer.Option(help="Each profile is a player of its own.")] = "default",
    token: session.Token = None,
    marks: session.Marks = False,
) -> None:
    """Play a tournament in this terminal."""
    if room is not None and create_room:
        raise UserError("Give --room to join a room or --create-room to host one, not both.")
    if bots is not None and not create_room:
        raise UserError("--bots and --no-bots are for a room of your own: add --create-room.")
    if not tty.is_interactive():
        raise UserError(
            "play needs a terminal. For a program that plays, see the wordle_client SDK."
        )

    async def main() -> None:
        async with session.signed_in(url, token, profile, language) as client:
            languages = {one.code: one for one in await client.get_languages()}
            if nickname is not None:
                await client.rename(nickname)
            try:
                if create_room:
                    await client.create_room(bots=bots)
                elif room is not None or not client.seated:
                    await client.play(room=room)
            except AlreadySeated as error:
                if not error.details.get("tournament"):  # that one is simply taken up again
                    raise
            console = Console()
            game = Game(client, console, languages, marks)
            await tty.show(client, console, game.draw, game.press, lambda: False)
            await _leave(client)

    session.run(main())


async def _leave(client: Client) -> None:
    if client.lobby:
        # Unanswered, the seat is lost by absence a little later.
        with contextlib.suppress(TimeoutError, WordleError):
            async with asyncio.timeout(CANCEL_SECONDS):
                await client.cancel()
    if own := client.tournament:
        print(
            screens.result(own) or "Your seat is kept, and the clock runs: `play` brings you back."
        )
        print(verify_hint(client, own))


def verify_hint(client: Client, tournament: Tournament) -> str:
    log = f"{client.url}/v1/tournaments/{quote(tournament.id, safe='')}/log"
    receipt = plain(f"{tournament.seq}:{tournament.receipt}")
    command = shlex.join(["wordle-tournament", "verify", log, "--receipt", receipt])
    return (
        f"To check that it was fair{'' if tournament.finished else ', once it ends'}:\n  {command}"
    )
