"""Private rooms and settings."""

import re

from playwright.async_api import expect

from tests.browser.visitor import PHONE, in_turn_order
from wordle_client import Client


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
    await host.page.get_by_role("button", name="Remove").click()
    await guest.sees("The host removed you")
    await guest.on("home")

    await guest.page.goto(link)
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

    await host.press("Rematch")
    await guest.press("Rematch")
    await host.sees("2 of 8 seats")
    await host.sees("5 s a turn")
    await guest.press("Leave")
    await guest.on("home")
    await host.sees("1 of 8 seats")

    await guest.page.goto(f"{server.url}/#room=NOSUCH")
    await guest.sees("There is no room with that code.")
    await guest.on("home")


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
    await tab.page.close()

    # Alone in the queue, there is no need to wait for its two minutes.
    await visitor.press("Spill")
    await visitor.press("Spill mot boter nå, uten rating")
    await visitor.sees("Bot ", ".stage .versus")
    await visitor.press("Innstillinger")
    await visitor.page.get_by_label("Tema").select_option("")
    await visitor.press("Lukk")
    await visitor.is_accessible()  # with 16 seats, the standings scroll
    await visitor.press("Gi opp")
    await visitor("dialog .danger").click()
    await visitor.sees("Uten rating", ".result")
