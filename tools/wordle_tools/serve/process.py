"""The one place that wires a process: its store, its workers, its gateway and its ports."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, closing
from random import Random, SystemRandom

import structlog

from wordle_gateway.main import RunningGateway, serving
from wordle_lobby.main import lobby_worker
from wordle_match.main import archiving, match_worker
from wordle_rating.main import rating_worker
from wordle_shared.archive.logs import Logs
from wordle_shared.errors import UserError
from wordle_shared.history import Database, WholeHistory, database_url
from wordle_shared.journal.archiving import keep_archiving_journal
from wordle_shared.journal.stores import Stores
from wordle_shared.process.settings import Settings
from wordle_shared.process.tasks import Tasks
from wordle_shared.ratings.ranking import Ranking
from wordle_shared.recovery import identity
from wordle_shared.recovery.watch import Recovery
from wordle_shared.runtime.worker import Worker
from wordle_shared.store import ReplyError, Store, UnavailableError
from wordle_shared.store.checks import check_settings, require_commands
from wordle_shared.store.client import RedisStore
from wordle_shared.store.deployment import join_deployment
from wordle_shared.store.redis import UnreachableError, connect
from wordle_shared.upgrades import upgrade
from wordle_shared.words import Language
from wordle_tools.embedded.rewriting import keep_rewriting_after_erasures
from wordle_tools.serve.archiving import open_logs, renew_deleted_archive
from wordle_tools.serve.ops import Operations

COLLECTOR_THRESHOLDS = (6000, 0, 200)
"""With Python's default thresholds, commands in flight start collections that visit the objects of
every socket. The middle generation is kept small, because every player waits while it is collected.
"""
THREAD_SWITCH_SECONDS = 0.0002
"""While another thread computes, the event loop may wait this long for the interpreter lock after
each write. Python's default is 5 ms.
"""
PATIENCE_SECONDS = 3
"""How long a process waits for a Redis that is starting beside it."""
QUICK_RECOVERY_SECONDS = 2
"""A recovery that takes longer goes on with the ports open, so that the process shows as alive."""
STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT}
if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` asks us to outlive the terminal.
    STOP_SIGNALS.add(signal.SIGHUP)

log = structlog.get_logger()


def make_worker(
    service: str,
    store: Store,
    logs: Logs,
    settings: Settings,
    languages: Mapping[str, Language],
    rng: Random,
) -> Worker:
    if service == "match":
        return match_worker(store, logs, settings, rng)
    if service == "rating":
        return rating_worker(store, rng, _ranking_of(settings))
    return lobby_worker(store, settings, languages, rng)


def print_address(host: str, port: int) -> None:
    print(f"Wordle Tournament is at {_address(host, port)}", flush=True)


async def run(
    services: list[str],
    url: str,
    settings: Settings,
    languages: Mapping[str, Language],
    announce: Callable[[str, int], None] = print_address,
) -> None:
    """Serve until SIGTERM or SIGINT, and then hand this process's work over to the others."""
    stop = asyncio.Event()
    for number in STOP_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        try:
            await _start(stack, services, url, settings, languages, announce, stop)
        except UnavailableError as error:
            raise UserError(f"Redis stopped answering during start-up: {error}") from None
        except ReplyError as error:
            raise UserError(f"Redis refused a command during start-up: {error!s:.300}") from None
        # The objects made at start-up are never freed, so the collector need not look at them
        # again.
        gc.freeze()
        gc.set_threshold(*COLLECTOR_THRESHOLDS)
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        await stop.wait()
        log.info("stopping")


async def _start(
    stack: AsyncExitStack,
    services: list[str],
    url: str,
    settings: Settings,
    languages: Mapping[str, Language],
    announce: Callable[[str, int], None],
    stop: asyncio.Event,
) -> None:
    store = await _connect(url, settings)
    stack.push_async_callback(store.close)
    await require_commands(store)
    await check_settings(store, allow_lossy=settings.lossy_redis)
    history_url = database_url(settings, embedded=len(services) > 1)
    if settings.webhook_url and not history_url and "history" in services:
        raise UserError("WORDLE_WEBHOOK_URL needs a database: set WORDLE_DATABASE_URL.")
    rng, logs = SystemRandom(), await open_logs(stack, store, settings, services)
    database = None
    if history_url and {"gateway", "history"} & set(services):
        database = stack.enter_context(closing(Database(history_url)))
    stores, tasks = Stores(store, logs, database, rng), Tasks()
    stack.push_async_callback(tasks.stop)
    recovery = await _open_deployment(stores, settings, rng, is_alone=len(services) > 1)
    tasks.spawn(recovery.keep_watch())
    if logs.archive and {"match", "history"} & set(services):
        tasks.spawn(renew_deleted_archive(store, logs.archive, settings))
    if not settings.redis_url:
        tasks.spawn(keep_rewriting_after_erasures(store))
    await _wait_for_any(recovery.is_filled, stop, seconds=QUICK_RECOVERY_SECONDS)

    workers = [
        make_worker(service, store, logs, settings, languages, rng)
        for service in services
        if service not in ("gateway", "history")
    ]
    gateway: RunningGateway | None = None

    async def stop_workers() -> None:
        await asyncio.gather(*(worker.stop() for worker in workers))

    stack.push_async_callback(stop_workers)
    if "gateway" in services:
        past = stack.enter_context(closing(WholeHistory(history_url))) if history_url else None
        gateway = await stack.enter_async_context(
            serving(store, logs, past, settings, languages, rng, recovery.check_if_in_doubt)
        )
    if settings.ops_port:
        operations = Operations(settings, store, logs, workers, gateway)
        await stack.enter_async_context(operations.serving())
    await _wait_for_any(recovery.is_filled, stop)
    if stop.is_set():
        return
    if database and "history" in services:
        from wordle_history.main import keeping_history  # SQLAlchemy is slow to import.

        await stack.enter_async_context(keeping_history(stores, settings))
    elif "match" in services:
        tasks.spawn(keep_archiving_journal(stores, stands_by=True))
    await asyncio.gather(*(worker.start(recovery.require_filled) for worker in workers))
    for worker in workers:
        if worker.service == "match":
            await stack.enter_async_context(archiving(worker, store, logs, settings))

    log.info("started", services=services)
    if gateway:
        announce(settings.host, gateway.port)


async def _open_deployment(
    stores: Stores, settings: Settings, rng: Random, *, is_alone: bool
) -> Recovery:
    """Upgrade Redis's data if need be, and compare it with the other stores."""
    database = stores.database.database if stores.database else None
    await upgrade(stores.store, stores.logs.archive, database)
    in_data_folder = settings.data_dir / identity.FILE_NAME if is_alone else None
    recovery = Recovery(
        stores,
        rng,
        ranking=_ranking_of(settings),
        partitions=settings.partitions,
        secrets_file=settings.secrets_file or in_data_folder,
        is_alone=is_alone,
    )
    await recovery.open(accept_lost_secrets=settings.accept_lost_secrets)
    await join_deployment(stores.store, settings.partitions)
    return recovery


def _ranking_of(settings: Settings) -> Ranking:
    return Ranking(settings.ranked == "accounts", settings.ranked_after)


async def _wait_for_any(*events: asyncio.Event, seconds: float | None = None) -> None:
    waits = [asyncio.create_task(event.wait()) for event in events]
    await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    for wait in waits:
        wait.cancel()


async def _connect(url: str, settings: Settings) -> RedisStore:
    clock = asyncio.get_running_loop().time
    give_up_at = clock() + PATIENCE_SECONDS
    while True:
        try:
            return await connect(url, wait_for_replicas=settings.wait_for_replicas)
        except UnreachableError:
            if clock() > give_up_at:
                raise
            await asyncio.sleep(0.1)


def _address(host: str, port: int) -> str:
    host = host.partition(",")[0]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
