"""What every store does. To hold another to it, add a `<name>_store` fixture to STORES."""

import asyncio
import re
import uuid

import pytest
from redis.exceptions import DataError

from tests.shared.store.exchanges import EXCHANGES, as_text
from tests.shared.store.helpers import INCREMENT, Ear, opened, until
from tests.support.redis import RedisServer
from tests.system.simulation.redis.server import Server
from tests.system.simulation.redis.store import SimulatedStore
from wordle_shared.store import ReplyError, Script, UnavailableError, in_one_trip, keys, read_lua
from wordle_shared.store.scanning import scan_hub

STORES = ["single", "other_db", "cluster", "simulated"]


@pytest.fixture(scope="module")
def single_url(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("single")) as server:
        yield server.url


@pytest.fixture
async def single_store(single_url):
    async with opened(single_url) as store:
        yield store


@pytest.fixture
async def other_db_store(single_url):
    async with opened(f"{single_url}/1") as store:
        yield store


@pytest.fixture
async def cluster_store(cluster):
    async with opened(cluster.url) as store:
        yield store


@pytest.fixture
async def simulated_store():
    loop = asyncio.get_running_loop()
    return SimulatedStore(Server(loop), loop)


@pytest.fixture(params=STORES)
def store(request):
    return request.getfixturevalue(f"{request.param}_store")


@pytest.fixture
def key():
    """Fit for a key or a channel. Whatever is appended to it shares its hash tag."""
    return f"wordle:{{{uuid.uuid4().hex}}}"


async def test_replies_have_raw_shapes(store, key):
    assert await store.call("GET", key) is None
    assert await store.call("HSET", key, "word", "blåbær", b"\xff\0", 7) == 2
    assert await store.call("HMGET", key, "word", b"\xff\0", "x") == ["blåbær".encode(), b"7", None]
    assert await store.call("SET", f"{key}:text", "") == b"OK"
    assert await store.call("GET", f"{key}:text") == b""
    assert await store.call("XADD", f"{key}:log", "1-1", "e", "x") == b"1-1"
    assert await store.call("XRANGE", f"{key}:log", "-", "+") == [[b"1-1", [b"e", b"x"]]]
    assert await store.call("XRANGE", f"{key}:log", "(1-1", "+") == []
    assert [part.isdigit() for part in await store.call("TIME")] == [True, True]


@pytest.mark.parametrize("kind", EXCHANGES)
@pytest.mark.parametrize("way", ["directly", "from a script"])
async def test_commands_answer_as_redis_does(store, key, kind, way):
    relay = Script(
        "#!lua\nlocal reply = redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))\n"
        "return type(reply) == 'table' and reply.ok or reply"
    )
    for line, expected in EXCHANGES[kind]:
        name, *args = line.split()
        direct = way == "directly"
        call = store.call(name, key, *args) if direct else store.script(relay, [key], [name, *args])
        if expected is ReplyError:
            with pytest.raises(ReplyError):
                await call
        else:
            assert as_text(await call) == expected, line


def test_every_simulated_command_is_held_to_redis():
    tried = {line.split()[0].lower() for lines in EXCHANGES.values() for line, _ in lines}
    simulated = {name.removeprefix("do_") for name in dir(Server) if name.startswith("do_")}
    tested_below = {"time", "spublish", "shardnumsub", "scan"}
    assert simulated - tried == tested_below


async def test_a_scan_finds_the_keys_with_a_prefix(store):
    await store.call("SET", keys.player("scanned-1"), 1)
    await store.call("SET", keys.player("not-scanned"), 1)
    assert {x async for some in scan_hub(store, keys.player("scanned-")) for x in some} == {"1"}


async def test_entries_take_the_servers_time_and_never_go_back(store, key):
    now = Script(f"#!lua flags=no-writes\n{read_lua('now')} return now")
    before = await store.script(now, [key], [])
    first = await store.call("XADD", key, "*", "a", "b")
    assert 10**12 < before <= int(first.split(b"-")[0]) <= await store.script(now, [key], [])
    await store.call("XADD", key, f"{before + 10**9}-4", "a", "b")
    assert await store.call("XADD", key, "*", "a", "b") == b"%d-5" % (before + 10**9)


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ("return", None),
        ("return {true, false, 2.9, 'x', {}, nil, 'cut off'}", [1, None, 2, b"x", []]),
        ("return {type(redis.call('GET', KEYS[1])), type(ARGV[1])}", [b"boolean", b"string"]),
        ("return #redis.call('HMGET', KEYS[1], 'a', 'b')", 2),
        ("return string.format('%d', 1800000000000 + ARGV[1])", b"1800000000007"),
        (
            "redis.call('SET', KEYS[1], 1800000000001) return redis.call('INCR', KEYS[1])",
            1800000000002,
        ),
    ],
)
async def test_values_cross_into_lua_and_back(store, key, source, reply):
    assert await store.script(Script(f"#!lua\n{source}"), [key], [7]) == reply


async def test_a_script_that_fails_half_way_is_not_rolled_back(store, key):
    half = Script("#!lua\nredis.call('INCR', KEYS[1]) redis.call('HGET', KEYS[1], 'a')")
    with pytest.raises(ReplyError, match="WRONGTYPE"):
        await store.script(half, [key], [])
    assert await store.call("GET", key) == b"1"


async def test_a_script_that_declares_no_writes_cannot_write(store, key):
    with pytest.raises(ReplyError):
        await store.script(Script("#!lua flags=no-writes\nredis.call('INCR', KEYS[1])"), [key], [])
    assert await store.call("EXISTS", key) == 0


@pytest.fixture(params=["single", "simulated"])
async def full_store(request, key, single_url, simulated_store):
    """It holds one hash, at `key`."""
    if request.param == "simulated":
        await simulated_store.call("HSET", key, "a", 1, "b", 2)
        simulated_store.server.full = True
        yield simulated_store
        return
    async with opened(single_url) as store:
        await store.call("HSET", key, "a", 1, "b", 2)
        await store.call("CONFIG", "SET", "maxmemory", 1)
        yield store
        await store.call("CONFIG", "SET", "maxmemory", 0)


async def test_a_full_store_refuses_only_what_may_grow(full_store, key):
    def script(flags, body):
        return full_store.script(Script(f"#!lua{flags}\nreturn {body}"), [key], [])

    for refused in full_store.call("HSET", key, "c", 3), script("", "1"):
        with pytest.raises(UnavailableError):
            await refused
    assert await script(" flags=no-writes", "redis.call('HGET', KEYS[1], 'a')") == b"1"
    assert await script(" flags=allow-oom", "redis.call('HSET', KEYS[1], 'c', 3)") == 1
    assert await full_store.call("HDEL", key, "a") == 1
    assert await full_store.call("SPUBLISH", key, "") == 0


async def test_a_large_value_comes_back_whole(store, key):
    value = bytes(range(256)) * 8000
    await store.call("SET", key, value)
    assert await store.call("GET", key) == value


async def test_calls_and_new_scripts_run_in_the_order_given(store, key):
    script = Script(f"{INCREMENT.source} -- {key}")
    calls = [
        store.call("INCR", key) if n % 2 else store.script(script, [key], []) for n in range(500)
    ]
    assert await asyncio.gather(*calls) == list(range(1, 501))


async def test_a_script_gets_its_keys_and_arguments(store, key):
    echo = Script("#!lua\nreturn {KEYS[1], KEYS[2], ARGV[1], ARGV[2], 5, false}")
    reply = await store.script(echo, [key, f"{key}:2"], [b"\xfe", 12], durable=True)
    assert reply == [key.encode(), f"{key}:2".encode(), b"\xfe", b"12", 5, None]


@pytest.mark.parametrize(
    ("value", "error"), [(None, DataError), (True, DataError), ("\ud800", UnicodeError)]
)
async def test_an_argument_that_cannot_be_sent_fails_only_its_own_call(
    single_store, key, value, error
):
    values = ("a", value, "b")
    first, failed, last = await asyncio.gather(
        *(single_store.call("APPEND", key, each) for each in values), return_exceptions=True
    )
    assert (first, last) == (1, 2) and isinstance(failed, error)


async def test_a_coroutine_can_share_a_trip_with_other_calls(single_store, key):
    async def requests():
        stats = await single_store.call("INFO", "stats")
        return re.search(rb"total_reads_processed:(\d+)", stats)[1]

    counted, stats, value = await in_one_trip(
        requests(), single_store.call("INFO", "stats"), single_store.call("INCR", key)
    )
    assert b"total_reads_processed:%s\r" % counted in stats and value == 1


async def test_a_refusal_fails_only_its_own_call(store, key):
    broken = Script("#!lua\nreturn nothing.at.all")
    _, wrong, failed, value = await asyncio.gather(
        store.call("SET", key, "a"),
        store.call("HGET", key, "field"),
        store.script(broken, [key], []),
        store.call("GET", key),
        return_exceptions=True,
    )
    assert isinstance(wrong, ReplyError) and "WRONGTYPE" in str(wrong)
    assert isinstance(failed, ReplyError)
    assert value == b"a"


async def test_cancelled_and_forgotten_calls_disturb_no_other(store, key):
    store.call("INCR", key).cancel()
    store.call("HGET", key, "a field of a string")
    assert await store.call("INCR", key) == 2


async def test_messages_come_in_order_from_commands_and_scripts(store, key):
    publish = Script("#!lua\nreturn redis.call('SPUBLISH', ARGV[1], ARGV[2])")
    ear = Ear(store)
    await ear.subscribe(f"{key}:feed")
    assert ear.listener.connected
    store.call("SPUBLISH", f"{key}:feed", b"\0one")
    store.call("SPUBLISH", f"{key}:other", "stray")
    store.script(publish, [key], [f"{key}:feed", "two"])
    await ear.hears(f"{key}:feed", b"three")
    assert (ear.heard, ear.gaps) == ([b"\0one", b"two", b"three"], 0)


async def test_many_channels_each_have_their_callback(store, key):
    listener, heard = store.listener(lambda: None), {}
    channels = [f"wordle:{{{n}}}:{key}" for n in range(2000)]
    await asyncio.gather(
        *(listener.subscribe(c, lambda m, c=c: heard.update({c: m.decode()})) for c in channels)
    )
    await asyncio.gather(*(store.call("SPUBLISH", channel, channel) for channel in channels))
    await until(lambda: len(heard) == len(channels))
    assert heard == {channel: channel for channel in channels}


async def test_unsubscribing_stops_messages_that_are_on_their_way(store, key):
    ear, heard = Ear(store), []

    def once(message):
        heard.append(message)
        ear.listener.unsubscribe(key)

    await asyncio.gather(ear.listener.subscribe(key, once), ear.subscribe(f"{key}:end"))
    store.call("SPUBLISH", key, "first")
    store.call("SPUBLISH", key, "second")
    await ear.hears(f"{key}:end")
    assert heard == [b"first"]


async def test_a_channel_can_be_left_and_joined_in_one_turn(store, key):
    ear = Ear(store)
    await ear.subscribe(f"{key}:other")
    futures = []
    for _ in range(3):
        futures.append(ear.subscribe(key))
        ear.listener.unsubscribe(key)
    await asyncio.gather(*futures, ear.subscribe(key))
    await ear.hears(key)
    assert (ear.heard, ear.gaps) == ([b"word"], 0)


async def test_subscribing_again_replaces_the_callback(store, key):
    ear, old = Ear(store), []
    await asyncio.gather(*(ear.listener.subscribe(key, old.append) for _ in range(2)))
    await ear.subscribe(key)
    await ear.hears(key)
    assert old == []


async def test_a_failing_callback_does_not_stop_the_listener(store, key):
    ear = Ear(store)
    await asyncio.gather(ear.listener.subscribe(f"{key}:bad", int), ear.subscribe(key))
    store.call("SPUBLISH", f"{key}:bad", "no number")
    await ear.hears(key)
    assert ear.gaps == 0


async def test_listeners_are_counted(store, key):
    one, two = Ear(store), Ear(store)
    channels = [f"{key}:{n}" for n in range(3)]
    await asyncio.gather(*map(one.subscribe, channels[:2]), two.subscribe(channels[0]))
    assert await store.listeners(channels) == [2, 1, 0]
    assert await store.listeners([]) == []
    one.listener.unsubscribe(channels[1])
    await two.listener.close()
    while await store.listeners(channels) != [1, 0, 0]:
        await asyncio.sleep(0.005)


async def test_two_dbs_share_no_channel(single_store, other_db_store, key):
    publish = Script("#!lua\nreturn redis.call('SPUBLISH', KEYS[1], ARGV[1])")
    count = Script("#!lua flags=no-writes\nreturn #redis.call('PUBSUB', 'SHARDCHANNELS', ARGV[1])")
    ears = [Ear(single_store), Ear(other_db_store)]
    await asyncio.gather(*(ear.subscribe(key) for ear in ears))
    for ear in ears:
        assert await ear.store.call("SPUBLISH", key, "by a command") == 1
        assert await ear.store.script(publish, [key], ["by a script"]) == 1
        assert await ear.store.listeners([key]) == [1]
        assert await ear.store.script(count, [key], [f"{key}*"]) == 1
    for ear in ears:
        await ear.hears(key, b"end")
        assert ear.heard == [b"by a command", b"by a script", b"end"]


async def test_a_closed_store_is_unavailable(store, key):
    ear = Ear(store)
    await ear.subscribe(key)
    await store.close()
    assert not ear.listener.connected
    for future in store.call("GET", key), store.listeners([key]), ear.subscribe(f"{key}:2"):
        with pytest.raises(UnavailableError):
            await future
