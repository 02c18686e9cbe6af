"""A real gateway serves the committed specs, does all that they say, and shows them as a page."""

import shutil

from playwright.async_api import async_playwright

from tests.specs.contract import SPECS, contract, payloads
from tests.specs.tour import Tour, deployment_in
from wordle_gateway.specs.markup import blocks


async def test_the_served_specs_are_the_committed_ones(server, clients):
    for name in ("asyncapi.json", "openapi.json"):
        async with clients.session.get(f"{server.url}/v1/{name}") as response:
            assert response.content_type == "application/json"
            assert await response.read() == (SPECS / name).read_bytes()


async def test_every_message_and_route_of_the_specs_is_real(tmp_path, clients):
    with deployment_in(tmp_path) as game:
        tour = await Tour(game, clients).run()
    socket, paths = contract().socket, contract().http["paths"]
    assert {frame["type"] for frame in tour.frames} == set(payloads(socket, "send"))
    assert {command["type"] for command in tour.commands} == set(payloads(socket, "receive"))
    for command in tour.commands:
        schema = payloads(socket, "receive")[command["type"]]
        assert not contract().socket_schemas.faults(schema, command)
    called = {contract().operation(*exchange[:2])["operationId"] for exchange in tour.exchanges}
    assert called == {o["operationId"] for methods in paths.values() for o in methods.values()}


async def test_the_page_is_whole_and_needs_nothing_from_elsewhere(server):
    complaints, fetched = [], []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 375, "height": 700})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: fetched.append(request.url))
        await page.goto(f"{server.url}/v1/docs", timeout=90_000)
        found = await page.evaluate(
            """() => ({
                ids: [...document.querySelectorAll("[id]")].map((node) => node.id),
                targets: [...document.links].map((link) => link.hash.slice(1)).filter(Boolean),
                styled: getComputedStyle(document.querySelector("table")).borderCollapse,
                overflow: document.documentElement.scrollWidth - innerWidth,
                examples: [...document.querySelectorAll("#command-play summary")]
                    .map((node) => node.innerText),
                row: document.querySelector("#event-guess_made tr:has(mark)").innerText,
            })"""
        )
        await browser.close()
    assert not complaints
    assert all(url.startswith(server.url) for url in fetched)
    assert (found["styled"], found["overflow"]) == ("collapse", 0)
    assert found["row"].startswith("word duellists only")
    assert {"Example with language", "Example with room"} <= set(found["examples"])
    assert len(found["ids"]) == len(set(found["ids"]))
    wanted = {"command-typing", "frame-typing", "getLog", "close-4008", *found["targets"]}
    assert wanted <= set(found["ids"])


def test_text_stays_text_in_the_page():
    assert blocks("Send `Bearer <token>` & wait.") == (
        "<p>Send <code>Bearer &lt;token&gt;</code> &amp; wait.</p>"
    )
