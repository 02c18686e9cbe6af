"""Results as a feed and as webhooks, with a receiver on loopback."""

import asyncio
import base64
import contextlib
import time
import uuid

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from standardwebhooks import Webhook

from tests.services.gateway.conftest import SECRET as TOKEN_SECRET
from tests.services.gateway.test_identity import host_token
from tests.services.history.world import eventually
from tests.support.admin_keys import admin_client
from tests.support.deployment import Deployment
from wordle_history import webhooks
from wordle_history.webhooks import Webhooks, delay_ms, retry_after_ms
from wordle_shared.errors import UserError
from wordle_shared.history import results
from wordle_shared.journal.transaction import record_alone
from wordle_shared.process.settings import load_settings
from wordle_shared.store import keys

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()


class Receiver:
    """It checks signatures. `answers` are the next statuses; None is no answer at all."""

    def __init__(self):
        self.answers, self.calls = [], asyncio.Queue()
        self.headers, self.targets = {}, []

    async def take(self, request):
        event = Webhook(SECRET).verify(await request.read(), dict(request.headers))
        self.targets.append(request.raw_path)
        self.calls.put_nowait((request.headers["webhook-id"], event))
        if (status := self.answers.pop(0) if self.answers else 204) is None:
            await asyncio.Event().wait()
        return web.Response(status=status, headers={"Location": self.url, **self.headers})

    async def next(self):
        return await asyncio.wait_for(self.calls.get(), 20)


@pytest.fixture
async def receiver():
    receiver, app = Receiver(), web.Application()
    app.router.add_post("/hook", receiver.take)
    async with Server(app) as server:
        receiver.url = str(server.make_url("/hook"))
        yield receiver


async def end_room(world, tournament, outcome="finished"):
    result = {"tournament": tournament, "finished_at": 1, "standings": [], "outcome": outcome}
    await record_alone(
        world.store, {"type": "room_ended", "tournament": tournament, "result": result}
    )
    await world.settle()


@contextlib.asynccontextmanager
async def sending(world, receiver):
    """Two senders at once, as two history processes would be."""

    async def keep_sending():
        sender = Webhooks(world.store, world.database, receiver.url, SECRET)
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(sender.close)
            while not done.is_set():
                await sender.send_due()
                await asyncio.sleep(0.01)

    done = asyncio.Event()
    senders = asyncio.gather(keep_sending(), keep_sending())
    try:
        yield
        async with asyncio.timeout(20):
            while await world.store.call("ZCARD", keys.WEBHOOKS_DUE):
                await asyncio.sleep(0.01)
    finally:
        done.set()
        await senders


async def test_a_webhook_is_tried_again_and_holds_up_no_other(world, receiver, monkeypatch):
    monkeypatch.setattr(webhooks, "FIRST_DELAY_MS", 10)
    monkeypatch.setattr(webhooks, "FIRST_TIMEOUT_MS", 1000)
    receiver.answers = [None, 200, 302]
    async with sending(world, receiver):
        await end_room(world, "slow")
        calls = [await receiver.next()]
        await end_room(world, "quick")
        calls += [await receiver.next() for _ in range(3)]
    assert [name for name, _ in calls] == ["msg_slow", "msg_quick", "msg_slow", "msg_slow"]
    assert receiver.calls.empty()


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
@pytest.mark.parametrize(("status", "asked", "granted"), [(429, 600, 600), (503, 10**30, 86_400)])
async def test_a_receiver_gets_the_pause_that_it_asks_for(world, receiver, status, asked, granted):
    async def is_put_off():
        due = await world.store.call("ZCOUNT", keys.WEBHOOKS_DUE, earliest, earliest + 60_000)
        return due == 1

    receiver.answers, receiver.headers = [status], {"Retry-After": str(asked)}
    earliest = int(time.time() + granted) * 1000
    async with sending(world, receiver):
        await end_room(world, "busy")
        await eventually(is_put_off, True)
        await world.store.call("DEL", keys.WEBHOOKS_DUE)
    assert receiver.calls.qsize() == 1


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("Thu, 01 Jan 1970 00:02:00 GMT", 20), ("-5", 0), ("soon", 0), ("", 0)],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert retry_after_ms(header, now=100) == seconds * 1000


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
@pytest.mark.parametrize("proxied", [False, True])
async def test_the_url_is_sent_as_written_and_through_the_proxy(
    world, receiver, monkeypatch, proxied
):
    receiver.url += "?sig=a%2Fb%3d%7E+c&name=å b"
    for name in ("http_proxy", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    origin = receiver.url.partition("/hook")[0]
    monkeypatch.setenv("HTTP_PROXY", origin if proxied else "")
    async with sending(world, receiver):
        await end_room(world, "signed")
        await receiver.next()
    # The receiver stands in for the proxy too. Only a request to a proxy names the origin.
    assert receiver.targets == [origin * proxied + "/hook?sig=a%2Fb%3d%7E+c&name=%C3%A5%20b"]


def test_a_secret_needs_24_bytes():
    def load(size):
        secret = "whsec_" + base64.b64encode(bytes(range(size))).decode()
        return load_settings(webhook_url="http://127.0.0.1/", webhook_secret=secret)

    assert load(24).webhook_secret
    with pytest.raises(UserError, match="24 bytes"):
        load(23)


async def test_a_webhook_is_given_up_after_a_day(world, receiver):
    await end_room(world, "old")
    await world.store.call("SET", keys.WEBHOOK_POSITION, 2**62)
    await world.store.call("ZADD", keys.WEBHOOKS_DUE, 1, "old 1")
    receiver.answers = [500]
    async with sending(world, receiver):
        await receiver.next()
    assert receiver.calls.empty()


def test_the_delays_double_up_to_an_hour():
    age, delays = 0, []
    while age < webhooks.WEBHOOK_RETRY_MS:
        delays.append(delay_ms(age) // 1000)
        age += delay_ms(age)
    assert (delays[:4], max(delays), len(delays)) == ([2, 4, 8, 16], 3600, 34)


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
async def test_a_result_that_replaces_a_call_off_has_an_id_of_its_own(world, receiver):
    async with sending(world, receiver):
        await end_room(world, "final", "called_off")
        first_id, _ = await receiver.next()
        await end_room(world, "final")
        second_id, second = await receiver.next()
    assert first_id != second_id and second["data"]["outcome"] == "finished"


async def test_a_rebuild_from_the_archive_keeps_cursors_and_sends_nothing_again(world, receiver):
    async with sending(world, receiver):
        await end_room(world, "first")
        await receiver.next()
    before = await world.database.read(lambda sql: results.after(sql, 0, 10))
    await world.settle()
    await world.forget()
    await world.empty_database()
    await world.settle()
    assert await world.database.read(lambda sql: results.after(sql, 0, 10)) == before != []
    async with sending(world, receiver):
        await end_room(world, "second")
        assert (await receiver.next())[0] == "msg_second"
    assert receiver.calls.empty()


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"webhook_url": "http://127.0.0.1/"}, "WEBHOOK_SECRET"),
        ({"webhook_url": "127.0.0.1/hush", "webhook_secret": SECRET}, "WEBHOOK_URL"),
        ({"webhook_url": "http://127.0.0.1/", "webhook_secret": "whsec_hush"}, "WEBHOOK_SECRET"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(settings, named):
    with pytest.raises(UserError, match=named) as raised:
        load_settings(**settings)
    assert "hush" not in str(raised.value)


async def test_a_backend_learns_who_won_by_webhook_and_by_feed(tmp_path, clients, receiver):
    settings = {"webhook_url": receiver.url, "webhook_secret": SECRET, "token_secret": TOKEN_SECRET}
    with Deployment(tmp_path, database_url=f"sqlite:///{tmp_path}/db", **settings) as game:
        backend, sub = await admin_client(game, clients, "host"), uuid.uuid4().hex
        user = await clients.connect(game.url, token=host_token(sub=sub))
        guest = await clients.connect(game.url)
        start = (await backend.get("/v1/admin/results"))["next"]

        _, played = await backend.http("POST", "/v1/admin/rooms", json={"meta": ["heat", "å"]})
        await user.must("play", room=played["room"])
        await backend.http("POST", f"/v1/admin/rooms/{played['room']}/start")
        await user.must("resign", tournament=played["tournament"])
        _, event = await receiver.next()
        result, last = event["data"], event["data"]["standings"][-1]
        assert (event["type"], result["outcome"]) == ("tournament.ended", "finished")
        assert result.items() >= (played | {"meta": ["heat", "å"]}).items()
        assert last == {"player": user.id, "place": 8, "bot": False, "sub": sub}
        assert all(line["bot"] and not line["sub"] for line in result["standings"][:-1])
        page = await backend.get(f"/v1/admin/results?cursor={start}")
        assert page["items"] == [result]

        _, unplayed = await backend.http("POST", "/v1/admin/rooms")
        await guest.must("play", room=unplayed["room"])
        await backend.http("DELETE", f"/v1/admin/rooms/{unplayed['room']}")
        result = (await receiver.next())[1]["data"]
        came = [{"player": guest.id, "place": None, "bot": False, "sub": None}]
        assert (result["outcome"], result["standings"]) == ("called_off", came)
        assert (await backend.get(f"/v1/admin/results?cursor={page['next']}"))["items"] == [result]

        await user.http("DELETE", "/v1/players/me")
        assert sub not in str(await backend.get("/v1/admin/results"))
        assert (await backend.http("GET", f"/v1/admin/results?cursor={2**63}"))[0] == 400
        assert not game.errors()
