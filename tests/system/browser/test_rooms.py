"""Private rooms and settings."""

import re
import time

import pytest
from playwright.async_api import expect

from tests.services.gateway.conftest import SECRET
from tests.services.gateway.test_identity import host_token
from tests.support.admin_keys import admin_client
from tests.system.browser.visitor import PHONE, in_turn_order
from wordle_client import Client
from wordle_client.frames import Lobby


async def test_a_room_by_link_with_a_kick_a_skip_and_a_rematch(serve, visit):
    server = serve()
    host = await visit(server.url)
    await host.press("Private room")
    await host.is_accessible()
    await host.page.get_by_label("Seconds a turn").select_option("5")
    await host.press("Create room")
    await expect(host.page.get_by_role("button", name="Start")).to_be_disabled()
    link = await host(".address").inner_text()

    guest = await visit(link, **PHONE)
    await guest.sees("Waiting for the host")
    await host.sees("2 of 8 seats")
    await host.is_accessible()
    name = await guest(".mine .name").inner_text()
    await host.page.get_by_role("button", name="Remove").click()
    await guest.sees("The host removed you")
    await guest.press("Try again")
    await guest.sees("The host keeps you out")
    await guest.is_accessible()
    await host.page.reload()
    await host.sees(name, ".kept-out")
    await host.is_accessible()
    await host.press("Let back in")
    await expect(host(".kept-out")).to_have_count(0)

    await guest.press("Try again")
    await host.sees("2 of 8 seats")
    await host.press("Start")
    first, second = await in_turn_order(host, guest)
    await first.type("cra")
    await expect(second(".stage .skipped").first).to_have_text("Time ran out")
    await first.has_typed("cra")
    await first.sees(re.compile("seconds? left"), "#spoken")
    await first.press("Resign")
    await first("dialog .danger").click()
    await second.sees("You won!Unrated", ".result")

    await guest.press("Rematch")
    await host.sees(f"{name} is waiting for a rematch", ".result")
    await host.press("Rematch")
    await guest.sees("Waiting for the host")
    await host.sees("2 of 8 seats")
    await host.sees("5 s a turn")
    await guest.press("Leave")
    await guest.on("home")
    await host.sees("1 of 8 seats")

    await guest.page.goto(f"{server.url}/#room=NOSUCH")
    await guest.sees("There is no room with that code.")
    await guest.page.get_by_role("link", name="Front page").click()
    await guest.on("home")


async def resign(visitor):
    await visitor.press("Resign")
    await visitor("dialog .danger").click()


@pytest.mark.long
async def test_friends_play_an_evening_from_one_link(serve, visit):
    server = serve(intro_seconds=0)
    async with Client(server.url) as host, Client(server.url) as friend:
        code = await host.create_room(rules={"seats": 5, "turns": 4})
        link = f"{server.url}/#room={code}"
        early = await visit(link, **PHONE)
        await early.sees("English · 5 letters · 4 turns each · 120 s a turn · Unrated")
        await friend.play(room=code)
        await friend.close()
        await early.sees("Away", ".seat.away")
        await friend.connect()
        await expect(early(".seat.away")).to_have_count(0)
        await host.start_room()

        late = await visit(server.url)
        await late.press("Private room")
        await late.page.get_by_label("room code").fill(code)
        await late.press("Join")
        await late.sees("too late to play")
        await late.page.get_by_role("link", name="Watch").click()
        await late.on("watch")

        # Whoever is out first opens the next room, while the others play on.
        await resign(early)
        await early.on("result")
        await expect(early.page.get_by_role("button", name="Play again")).to_have_count(0)
        await early.press("Rematch")
        await early.sees("1 of 5 seats")
        await friend.resign()
        await late.page.get_by_role("link", name="Join the next game").click()
        await early.sees("2 of 5 seats")
        await early.press("Start")

        await resign(late)
        await early.sees("You won!", ".result")
        await late.page.goto(link)
        await late.sees("1 of 5 seats")
        await early.page.goto(link)
        await host.play(room=code)
        await late.sees("3 of 5 seats")


@pytest.mark.long
async def test_a_player_who_lost_their_seat_by_absence_is_seated_again(serve, visit):
    """The minute's wait is left out: the seat is cancelled, and the page hears `absent`."""
    server = serve()
    async with Client(server.url) as friend:
        code = await friend.create_room(rules={"seats": 3})
        visitor = await visit("about:blank")

        def reword(socket):
            real = socket.connect_to_server()
            real.on_message(lambda text: socket.send(text.replace('"cancelled"', '"absent"')))

        await visitor.page.route_web_socket(re.compile("/v1/ws"), reword)
        await visitor.page.goto(f"{server.url}/#room={code}")
        await visitor.sees("2 of 3 seats")
        seen = friend.stream(Lobby)
        token = await visitor.page.evaluate("JSON.parse(localStorage['wordle:/token'])")
        async with Client(server.url, token=token) as same_player:
            await same_player.cancel()
        while len((await anext(seen)).players) == 2:
            pass
        await friend.until(lambda: len(friend.lobby.players) == 2)
        await visitor.sees("2 of 3 seats")


@pytest.mark.long
async def test_a_backends_room_counts_down_and_says_who_may_not_enter(serve, visit, clients):
    server = serve(token_secret=SECRET, bot_seconds=100)
    backend = await admin_client(server, clients, "host")

    async def make(**terms):
        _, made = await backend.http("POST", "/v1/admin/rooms", json=terms)
        return f"/v1/admin/rooms/{made['room']}", f"{server.url}/#room={made['room']}"

    soon = round(time.time() * 1000) + 7_190_000
    path, link = await make(invited=["ann", "bob"], bots=True, starts_at=soon)
    ann = await visit(f"{link}&token={host_token(sub='ann')}", **PHONE)
    await ann.sees("You are early")
    await ann.sees(re.compile(r"^1:5\d:\d\d$"), ".countdown")
    await expect(ann(".countdown")).not_to_have_text(await ann(".countdown").inner_text())
    await ann.is_accessible()
    other = await visit(link)
    await other.sees("You are not invited")

    await backend.http("POST", f"{path}/start")
    await other.page.goto(f"{link}&token={host_token(sub='bob')}")
    await other.sees("too late to play")
    # A browser that comes after the start gets a snapshot, and never sees the first event.
    laptop = await visit(f"{link}&token={host_token(sub='ann')}")
    await laptop.on("duel")
    await resign(ann)
    for device in ann, laptop:
        await device.on("result")
        await expect(device.page.get_by_role("button", name="Rematch")).to_have_count(0)

    path, link = await make(invited=["ann", "bob"])
    await ann.page.goto(link)
    await ann.sees("when all 2 who are invited are here")
    await backend.http("DELETE", path)
    await ann.sees("This game was called off.")


@pytest.mark.long
async def test_settings_last_and_a_forgotten_guest_starts_anew(serve, visit):
    server = serve(bots=True, bot_seconds=100, seats=16)
    visitor = await visit(server.url)
    await visitor.press("Settings")
    await visitor.page.get_by_label("Colour-blind colours").check()
    await visitor.is_accessible()
    await visitor.page.get_by_label("Theme").select_option("dark")
    await visitor.page.get_by_label("Language").select_option("nb")
    await visitor.sees("Innstillinger")

    await visitor.page.evaluate("""localStorage.setItem("wordle:/token", '"forgotten"')""")
    await visitor.page.reload()
    await visitor.sees("ny gjest")
    await expect(visitor("html")).to_have_attribute("lang", "nb")
    await expect(visitor("html")).to_have_attribute("data-theme", "dark")
    await expect(visitor(".correct").first).to_have_css("background-color", "rgb(245, 121, 58)")
    await visitor.press("Spill")
    await visitor.press("Avbryt")
    await visitor.on("home")

    # A token in the address signs in one tab, and leaves the browser's guest alone.
    guest = await visitor(".profile .name").inner_text()
    async with Client(server.url) as member:
        await member.rename("Member")
    tab = await visit(f"{server.url}/#token={member.token}", context=visitor.page.context)
    await tab.sees("Member", ".profile")
    await expect(tab.page).to_have_url(f"{server.url}/")
    await visitor.page.reload()
    await visitor.sees(guest, ".profile")
    await visitor.logs("401")  # The forgotten token is tried once more at each visit.
    await tab.page.close()

    # Alone in the queue, there is no need to wait for its two minutes.
    await visitor.press("Spill")
    await visitor.on("lobby")  # The front page has a button of the same name.
    await visitor.press("Øv mot boter")
    await visitor.sees("Bot ", ".stage .versus")
    await visitor.press("Innstillinger")
    await visitor.page.get_by_label("Tema").select_option("")
    await visitor.press("Lukk")
    await visitor.is_accessible()  # with 16 seats, the standings scroll
    await visitor.press("Gi opp")
    await visitor("dialog .danger").click()
    await visitor.sees("Uten rating", ".result")


@pytest.mark.long
async def test_a_link_offers_to_leave_the_queue_and_a_games_address_leads_to_the_next(serve, visit):
    server = serve()
    async with Client(server.url) as host:
        code = await host.create_room(rules={"seats": 3})
        visitor = await visit(server.url, **PHONE)
        await visitor.press("Play")
        await visitor.sees("The game needs one more player")
        for choice, shown in (("Stay", "1 of 2 seats"), ("Switch", "2 of 3 seats")):
            await visitor.page.goto(f"{server.url}/#room={code}")
            await visitor.press(choice)
            await expect(visitor("dialog")).to_have_count(0)
            await visitor.sees(shown)
        await host.start_room()
        await visitor.on("duel")

        friend = await visit(visitor.page.url)
        await friend.sees("join their next game")
        await host.resign()
        await visitor.press("Rematch")
        await visitor.on("lobby")
        await friend.page.get_by_role("link", name="Join the next game").click()
        await visitor.sees("2 of 3 seats")

        # Remove is a finger wide, and its Undo is in sight.
        remove = visitor.page.get_by_role("button", name="Remove")
        assert (await remove.bounding_box())["width"] >= 44
        await remove.click()
        await expect(visitor(".toast .button")).to_be_in_viewport(ratio=0.99)
        await visitor.press("Undo")
        await friend.press("Try again")
        await friend.on("lobby")


@pytest.mark.long
async def test_practice_starts_at_once_and_is_told_apart_in_the_history(serve, visit):
    server = serve(bot_seconds=100, database_url=None)
    visitor = await visit(server.url)
    await visitor.press("Practise against bots")
    await visitor.sees("Bot ", ".stage .versus")
    await resign(visitor)
    await expect(visitor(".result .primary")).to_have_text("Practise again")
    await visitor.page.get_by_role("link", name="Front page").click()
    await visitor.sees("Practice against bots", ".cards")
    await visitor.sees("Finished games", ".cards")
    await visitor.page.get_by_role("link", name="All games").click()
    await visitor.sees("Practice against bots", ".records")
