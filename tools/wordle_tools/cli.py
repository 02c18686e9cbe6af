"""The `wordle-tournament` command. A subcommand's code is imported only when it is wanted."""

import pkgutil
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from wordle_shared.errors import UserError

COMMANDS = {
    "serve": "wordle_tools.serve.command:serve",
    "play": "wordle_tools.terminal.play:play",
    "watch": "wordle_tools.terminal.watch:watch",
    "verify": "wordle_tools.audit.verify_command:verify",
    "replay": "wordle_tools.audit.replay_command:replay",
    "export": "wordle_tools.admin.export:export",
    "admin": "wordle_tools.admin.commands:admin",
    "loadtest": "wordle_tools.loadtest.command:loadtest",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        print(version("wordle-tournament"))
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Wordle duels for eight, on one shared board a pair: serve, play and audit them."""


def main() -> None:
    try:
        _run(sys.argv[1:])
    except UserError as error:
        print(f"wordle-tournament: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        # Typer does the same once a command runs, but importing one takes most of a start.
        sys.exit(130)


def _run(args: list[str]) -> None:
    wanted = args[0] if args else ""
    app = typer.Typer(
        callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        command = pkgutil.resolve_name(COMMANDS[name])
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    if wanted == "serve":
        args = pkgutil.resolve_name("wordle_tools.serve.command:with_plain_switches")(args)
    app(args, prog_name="wordle-tournament")
