"""Checks on cups: their seats at any moment, and their logs once all is at rest."""

from collections import Counter

import orjson

from wordle_shared.game.cups.cup import fold_cup
from wordle_shared.store import keys


def cup_logs(world):
    names = [key.decode().rpartition(":")[2] for key in world.redis.values if b":cup-log:" in key]
    entries = {name: world.redis.ask("XRANGE", keys.cup_log(name), 1, "+") for name in names}
    logs = {name: [orjson.loads(e[1][1]) for e in found] for name, found in entries.items()}
    return (world.losses.ended_cups() if world.losses else {}) | logs


def cups_of(world):
    return {name: fold_cup(log) for name, log in cup_logs(world).items()}


def left_early(world):
    """Return when players left a cup, or left for one, by each game that was then still running.

    Their seat is free from then on, though their resignation may take a while to reach the table.
    """
    left = dict(world.unseated)
    for log in cup_logs(world).values():
        running = {}
        for event in log:
            if event["type"] == "table_seated":
                running[event["tournament"]] = event["players"]
            elif event["type"] in ("table_ended", "table_voided"):
                del running[event["tournament"]]
            elif event["type"] in ("withdrew", "removed", "cup_ended"):
                for tournament, players in running.items():
                    for player in {event["player"]} & {*players} if "player" in event else players:
                        left.setdefault((tournament, player), event["at"])
    return left


def abandoned_tables(world):
    """Return the tournaments that were running when their cup was called off."""
    return {table for cup in cups_of(world).values() if cup.end for table in cup.running}


def check_cup_seats(world, cups, lobby_seats):
    for player in filter(None, (player.id for player in world.players)):
        holders = [cup.id for cup in cups.values() if cup.holds_seat(player)]
        if len(holders) + (player in lobby_seats) > 1:
            world.report.fail("one seat", f"{player} is in {holders} and {lobby_seats.get(player)}")
        frame = orjson.loads(world.redis.ask("GET", keys.seat(player)) or "{}").get("cup")
        named = [frame["cup"]] if frame else []
        # The players of a cup that is over are told a few at a time.
        is_untold = frame and world.redis.ask("HGET", keys.cup(frame["cup"]), "untold")
        if named != holders and not (is_untold and not holders):
            world.report.fail("seats are a fold", f"{player} has {frame}, but sits in {holders}")


def check_cups(world, logs):
    cups, failed_over = cups_of(world), bool(world.faults.failovers)
    for request, answers in world.organiser.requests.items():
        made = {cup.id for cup in cups.values() if cup.terms["title"] == request}
        if len(made) > 1 or not (failed_over or answers <= made):
            world.report.fail("one winner", f"{request} made {made}, and was answered {answers}")
    for name, log in cup_logs(world).items():
        cup = cups[name]
        world.report.outcome.totals[f"cups {cup.status(0)}"] += 1
        world.report.outcome.totals["void tables"] += sum(table.void for table in cup.tables)
        _check_winner(world, cup)
        _check_stages(world, cup, log)
        if not world.faults.shards_disagree:
            _check_tables(world, cup, log, logs)
    listed = {table.tournament for cup in cups.values() for table in cup.tables}
    for tournament, log in logs.items():
        if "cup" in log[0]["setup"] and tournament not in listed and not failed_over:
            world.report.fail("every table once", f"{tournament} is in no cup's log")


def _check_winner(world, cup):
    ranked = [row["player"] for row in cup.standings]
    if cup.end is None or "signature" not in cup.end:
        world.report.fail("one winner", f"{cup.id} has no signed end")
    elif cup.end["outcome"] == "finished":
        if ranked[:1] != [cup.end["winner"]] or sorted(ranked) != sorted(cup.contenders):
            world.report.fail("one winner", f"{cup.end} goes with the standings {ranked}")
        if cup.end["winner"] in cup.removed:
            world.report.fail("one winner", f"the winner of {cup.id} was removed")


def _check_stages(world, cup, log):
    gone = set()
    for event in log:
        if event["type"] == "cup_started":
            gone.clear()
        elif event["type"] in ("withdrew", "removed"):
            gone.add(event["player"])
        elif event["type"] == "table_seated" and gone.intersection(event["players"]):
            world.report.fail("every table once", f"{event} seats one of {gone}, who had left")
    for started in (event for event in log if event["type"] == "stage_started"):
        stage = [e for e in log if "table" in e and e["stage"] == started["stage"]]
        times_seated = Counter(e["table"] for e in stage if e["type"] == "table_seated")
        times_seated.subtract(e["table"] for e in stage if e["type"] == "table_voided")
        is_cut_short = started["stage"] == cup.stage and not cup.standings
        if times_seated != Counter(range(1, started["tables"] + 1)) and not is_cut_short:
            world.report.fail("every table once", f"{started} had the tables {times_seated}")
        tables = [t for t in cup.tables if t.stage == started["stage"] and not t.void]
        players = [player for table in tables for player in table.players]
        if len(players) > len(set(players)):
            world.report.fail("one seat", f"{started} seated {players}")


def _check_tables(world, cup, log, logs):
    for event in log:
        if event["type"] in ("table_ended", "table_voided"):
            played = logs.get(event["tournament"])
            if world.losses:  # The table's log may have gone with Redis, and the cup's not.
                lost = (
                    x for x in world.faults.lost_logs if x[-1]["receipt"] == event["last_receipt"]
                )
                played = next(lost, played)
                is_void = played and not event["last_receipt"]
                if is_void and world.losses.was_out_of_reach(played, event["at"]):
                    continue
            found = played and (played[-1]["receipt"], [p["id"] for p in played[0]["players"]])
            wanted = event["last_receipt"], cup.tables_by_tournament[event["tournament"]].players
            if found != wanted and (played or event["last_receipt"]):
                world.report.fail("every table once", f"{event}, but its log has {found}")
