"""Whole tournaments over real sockets and a real Redis."""

import asyncio
import re

import pytest

from tests.support.deployment import SERVICES
from tests.support.playing import Duel, play_out, words_of, write_language


def texts_in(value):
    if isinstance(value, dict):
        return [text for key, item in value.items() for text in [key, *texts_in(item)]]
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def assert_nothing_hidden_reached(client, log):
    """Whatever is word-like in a frame is the protocol's own, or from the viewer's own duel."""
    pairs = {p["duel"]: p["players"] for e in log if "pairs" in e for p in e["pairs"]}
    played = {event["word"] for event in log if "word" in event}
    vocabulary = {text for event in log for text in texts_in({**event, "word": None})}
    vocabulary |= {"names", "lobby", "state", "intro", "token", "before", "after", "error"}
    vocabulary |= {"status", "code", "host", "room", "left", "duels", "rows", "outage", "since"}
    for frame, raw in zip(client.frames, client.raw, strict=True):
        if frame["type"] == "tournament_finished":
            break
        assert log[0]["seed"] not in raw
        if client.id in pairs.get(frame.get("duel"), []):
            assert frame["type"] != "duel_started" or "word" not in frame
            continue
        texts = texts_in(frame)
        assert not {"word", "keyboard"} & set(texts), frame
        assert not (played - vocabulary) & set(texts), frame
        assert not [text for text in texts if re.fullmatch("[a-z]", text)], frame


@pytest.mark.parametrize("services", [(None,), SERVICES], ids=["one process", "four processes"])
async def test_eight_players_are_told_their_places_and_no_letter_leaks(deploy, clients, services):
    game = deploy(services, intro_seconds=0.05, log_level="debug")
    players = [await clients.connect(game.url) for _ in range(8)]
    onlooker, latecomer = await clients.connect(game.url), await clients.connect(game.url)
    words = await words_of(onlooker)

    await asyncio.gather(*(player.must("play") for player in players))
    tournament = (await players[0].expect("duel_started"))["tournament"]
    await onlooker.must("watch", tournament=tournament, after={"seq": 0, "receipt": ""})
    playing = asyncio.gather(*(play_out(player, words) for player in players))
    await onlooker.expect("duel_ended")
    await latecomer.must("watch", tournament=tournament)
    placed = await playing

    for viewer in [*players, onlooker]:
        await viewer.expect("tournament_finished")
    log = await onlooker.log(tournament)
    for viewer in [*players, onlooker]:
        assert [e["receipt"] for e in viewer.events()] == [e["receipt"] for e in log]
    for viewer in [*players, onlooker, latecomer]:
        assert_nothing_hidden_reached(viewer, log)
    assert min(event["place"] for event in placed) == 1
    for player, event in zip(players, placed, strict=True):
        line = await player.expect("rating_changed")
        assert (line["place"], line["after"]) == (event["place"], 1000 + event["delta"])
        assert (await player.get("/v1/players/me/history"))["items"] == [
            {key: value for key, value in line.items() if key != "type"}
        ]

    board = (await onlooker.get("/v1/leaderboard"))["items"]
    assert [row["rating"] for row in board] == sorted(
        (1000 + e["delta"] for e in placed), reverse=True
    )
    assert board[0]["rank"] == 1
    assert not game.errors()
    logged = {text for p in game.processes for text in texts_in(p.log_records())}
    logged -= {"match", "lobby", "rating", "info", "debug", "event", "level", "player", "delta"}
    assert not logged & {event["word"] for event in log if "word" in event}
    assert not any(player.token in p.output() for player in players for p in game.processes)


async def test_a_lone_player_gets_bots_and_the_rest_is_played_out_at_once(deploy, clients):
    game = deploy(lobby_seconds=0.2, intro_seconds=60, bot_seconds=20)
    player = await clients.connect(game.url, language="nb")
    await player.must("play")
    started = await player.expect("tournament_started")
    assert [p["bot"] for p in started["players"]] == [False] + [True] * 7
    assert (started["language"], len(started["names"])) == ("nb", 8)

    await player.must("resign", tournament=started["tournament"])
    finished = await player.expect("tournament_finished")
    first_duel = await player.expect("duel_started")
    assert first_duel["at"] == (await player.expect("player_resigned"))["at"]
    assert finished["standings"][-1] == {"player": player.id, "place": 8}
    await player.expect("rating_changed", place=8)
    assert [row["id"] for row in (await player.get("/v1/leaderboard"))["items"]] == [player.id]


async def test_an_added_language_is_queued_for_and_played_in_its_own_casing(
    deploy, clients, tmp_path
):
    words = write_language(tmp_path / "words", "tr", ["ışık", "inci"])
    game = deploy(words_dir=words, language="tr", seats=2, bots=False, intro_seconds=0)
    first, second = await clients.connect(game.url), await clients.connect(game.url)
    again = await clients.connect(game.url, token=first.token)
    await asyncio.gather(first.must("play"), again.must("play"))
    await second.must("play")
    started = await again.expect("tournament_started")
    assert [player["id"] for player in started["players"]] == [first.id, second.id]

    duel = await Duel.between(first, second)
    await duel.guess(duel.mover, 1, "IŞIK")
    await duel.guess(duel.waiter, 2, "İNCİ")
    ended = await first.expect("duel_ended")
    rows = [(row["word"], row["colors"]) for row in first.all("guess_made")]
    assert (rows[0][0], rows[-1]) == ("ışık", (ended["word"], "GGGG"))
