"""Checks that what must last has outlasted the loss of any store."""

import gzip
from collections import defaultdict

import orjson

from tests.system.simulation.moderator import PERSONAL, fact_of
from wordle_shared.accounts.account import Account
from wordle_shared.store import keys

_KEYS = {
    "journal": "epoch, position",
    "tournaments": "id",
    "seats": "tournament, player",
    "ledger": "tournament, player",
    "actions": "at, number",
    "room_results": "tournament",
    "players": "id",
}


def behind(world, ids):
    """Say which stores lack some of these events, or have work left from a loss."""
    losses = world.losses
    found = [
        f"the {store.name} lacks {len(lacking)} events, such as {min(lacking)}"
        for store in (losses.database, losses.archive)
        if (lacking := ids - {event["id"] for event in store.events()})
    ]
    for (name,) in losses.database.ask("SELECT name FROM progress WHERE name LIKE 'refill:%'"):
        found.append(f"the database has not done its {name}")
    if losses.is_recovery_due():
        found.append("Redis has yet to be filled")
    return found


def rows_of(database):
    return {
        (table, *row)
        for table, key in _KEYS.items()
        for row in database.ask(f"SELECT {key} FROM {table}")
    }


def check_rows_kept(world, before):
    if lost := before - rows_of(world.losses.database):
        world.report.fail("no row is lost", f"a rebuild lost {sorted(lost)}")


def check_lasting(world, logs):
    """All has been at rest for 5 s."""
    losses, fail = world.losses, world.report.fail
    events = losses.events()
    for what in behind(world, {*losses.survivors, *(event["id"] for event in events)}):
        fail("two copies", what)
    if unarchived := logs.keys() - losses.archive.logs().keys() - losses.gone_logs.keys():
        fail("two copies", f"the archive lacks the logs of {sorted(unarchived)}")
    if unrecorded := world.moderator.facts.keys() - set(map(fact_of, events)):
        fail("two copies", f"no store has {sorted(unrecorded)}")
    world.report.outcome.totals["lasting facts"] += len(world.moderator.facts)
    _check_personal_data(world)
    _check_sanctions(world)
    _check_results(world, events)
    _check_rows(world, events, logs)


def _account(world, player):
    return Account.parse(player, world.redis.ask("HGETALL", keys.player(player)))


def _check_personal_data(world):
    losses, fail = world.losses, world.report.fail
    tables = losses.database.ask("SELECT name FROM sqlite_master WHERE type = 'table'")
    contents = {
        "Redis": repr(world.redis.values),
        "the database": repr([losses.database.ask(f"SELECT * FROM {t}") for (t,) in tables]),
    }
    for player in world.moderator.about("erased"):
        for store, text in contents.items():
            if f"{PERSONAL} {player}".lower() in text.lower():
                fail("no erased name returns", f"{store} has the name or `sub` of {player}")
        if not ((account := _account(world, player)) and account.erased):
            fail("no erased name returns", f"{player} is {account}")
    for name, data in losses.archive.files.items():
        if PERSONAL.encode() in (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data):
            fail("no erased name returns", f"the archive has a name or `sub` in {name}")


def _check_sanctions(world):
    banned = dict(world.losses.database.ask("SELECT id, banned FROM players"))
    for kind, about in world.moderator.facts:
        account, key = _account(world, about), world.redis.ask("HGET", keys.ADMIN_KEYS, about)
        holds = {
            "signed_in": account and account.has_sub and about in banned,
            "sanction_imposed": account and account.banned and banned.get(about),
            "tokens_replaced": account and account.generation > 0,
            "key_created": key is not None,
            "key_revoked": key == b"",
        }
        if not holds.get(kind, True):
            world.report.fail("nothing is undone", f"after {kind} of {about}: {account or key}")


def _check_results(world, events):
    """A room whose end outlasted a loss must not end again, and the feed has that one result."""
    ends = defaultdict(list)
    for result in world.backend.results():
        ends[result["tournament"]].append(result)
    rows = world.losses.database.ask("SELECT tournament, result FROM room_results")
    shown = {tournament: [orjson.loads(result)] for tournament, result in rows}
    booked = {event["tournament"] for event in events if event["type"] == "room_booked"}
    for tournament in sorted(booked | ends.keys()):
        if len(ends[tournament]) != 1 or shown.get(tournament) != ends[tournament]:
            detail = f"{tournament} ended in {ends[tournament]}, and shows {shown.get(tournament)}"
            world.report.fail("one result", detail)


def _check_rows(world, events, logs):
    # The end of a tournament may go with Redis's last seconds, though its log was archived.
    ended = {event["tournament"] for event in events if event["type"] == "tournament_ended"}
    unended = {log[0]["tournament"] for log in world.faults.lost_logs} - ended
    wanted = {("tournaments", x) for x in logs.keys() - world.losses.gone_logs.keys() - unended}
    for event in events:
        if event["type"] == "result_rated":
            wanted.add(("ledger", event["line"]["tournament"], event["player"]))
        if "action" in event:
            wanted.add(("actions", *map(int, event["id"].split("-"))))
    if missing := wanted - rows_of(world.losses.database):
        world.report.fail("no row is lost", f"the database lacks {sorted(missing)}")
