"""The console says what really happened, in the moderator's language."""

from itertools import product

import pytest
from playwright.async_api import expect

from tests.support.admin_keys import make_key
from tests.system.browser.console import act, follow, is_sound, sign_in
from tests.system.browser.visitor import PHONE
from tests.tools.admin.games import begin, pair


@pytest.mark.long
async def test_a_change_of_words_says_what_came_of_it_in_norwegian_too(serve, visit):
    server = serve()
    key = await make_key(server, "moderator")
    mia = await sign_in(visit, f"{server.url}/admin/#words=en", key, **PHONE)
    mia.expects_outage = True  # Chromium notes each refusal in its console.

    await act(mia, "Accept words", "Asked for", "CRANE, zesty")
    await mia.sees("No change. A secret is drawn until you retire it: crane", ".outcomes")
    await mia.sees("May be guessed in new tournaments, and is not drawn: zesty", ".outcomes")
    await expect(mia(".item:has-text('still drawn') b")).to_have_text(["crane"])
    await act(mia, "Retire words", "Rude", "stare")
    await expect(mia(".outcomes")).to_have_text(
        "No change. Could already be guessed, and was not being drawn: stare"
    )
    many = ["zz" + "".join(letters) for letters in product("abc", repeat=3)]
    await act(mia, "Accept words", "A list", " ".join(many))
    await mia.sees("and 21 more", ".outcomes")
    await is_sound(mia)

    await follow(mia, "Actions")
    await mia.sees("and 21 more")
    await expect(mia.page.get_by_text(many[-1])).to_be_hidden()
    await mia("summary").click()
    await expect(mia.page.get_by_text(many[-1])).to_be_visible()

    await mia.press("Settings")
    await mia.page.get_by_label("Language").select_option("nb")
    await mia.press("Lukk")
    await mia.sees("Endret ordene på engelsk")
    await follow(mia, "Ord")
    await expect(mia("main .tabs a")).to_have_text(["engelsk", "norsk bokmål"])
    await act(mia, "Ta ut ord", "Feil", "stare qqqqq")
    await expect(mia("dialog .hint")).to_have_text(
        "Ingenting ble endret: «qqqqq» står ikke i ordlisten og kan ikke tas ut."
    )
    await mia.page.goto(f"{server.url}/admin/#player=nobody")
    await expect(mia(".failed")).to_have_text("Denne spilleren finnes ikke.Prøv igjen")


@pytest.mark.long
async def test_a_shared_first_place_and_a_lost_turn_whose_cause_is_no_longer_kept(
    serve, visit, clients
):
    server = serve(database_url=None)
    ada, bob = await pair(clients, server)
    for player, nickname in ((ada, "Ada"), (bob, "Bob")):
        await player.http("PATCH", "/v1/players/me", json={"nickname": nickname})
    key = await make_key(server, "moderator")
    mia = await sign_in(visit, f"{server.url}/admin/#tournaments=", key)
    await mia.sees("None yet.")

    # Both run out of time in their only turn, and so fall in one draw.
    room = (await ada.must("create_room", rules={"turn_ms": 2000, "turns": 1}))["room"]
    await bob.must("play", room=room)
    started = await ada.expect("duel_started")
    tournament = started["tournament"]
    slow, other, name = (
        (ada, bob, "Bob") if started["next"]["player"] == ada.id else (bob, ada, "Ada")
    )
    refusal = await slow.ask("guess", tournament=tournament, duel=1, turn=1, word="qqqqq")
    assert refusal["code"] == "not_in_word_list"
    # The list refreshes by itself.
    await expect(mia(".item:has-text('First place shared by') b")).to_have_count(2)

    await mia.page.goto(f"{server.url}/admin/#player={other.id}")
    await mia.sees("no guess of theirs is on record for it")
    await mia.page.goto(f"{server.url}/admin/#player={slow.id}")
    await mia.sees(f"Lost turn 1 against {name}: the clock ran on after 1 refused word.")
    await mia.sees(f"Game {tournament}", ".item.warning")
    for card in ("Games", "Timeline"):
        await mia.sees("Shared 1st place", f".card:has(h2:text('{card}'))")

    later = await begin(slow, other)
    if later.mover is other:
        await other.must("guess", tournament=later.id, duel=1, turn=1, word="stare")
    turn = 1 + (later.mover is other)
    for _ in range(16):
        refusal = await slow.ask("guess", tournament=later.id, duel=1, turn=turn, word="qqqqq")
        assert refusal["code"] == "not_in_word_list"
    await mia.page.reload()
    await mia.sees(
        f"against {name}: whether a guess was refused or came too late is no longer kept"
    )
