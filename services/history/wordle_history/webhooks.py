"""Sends the result of each backend's room and each cup to the host site, as a Standard Webhook.

Each is sent at least once. Redis holds how far the results have been queued, and when each
undelivered one is next due. So a rebuilt database sends nothing again, and any number of history
processes can share the work.
The journal holds which webhooks are settled, from which a recovery works both out again.
"""

import time
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

import aiohttp
import orjson
import structlog
from prometheus_client import Counter, Gauge
from pydantic import AnyHttpUrl
from sqlalchemy import Connection
from standardwebhooks import Webhook
from yarl import URL

from wordle_shared.accounts.players import Players
from wordle_shared.accounts.room_results import add_subs
from wordle_shared.cups.views import result_lines
from wordle_shared.history import Database, cups, results
from wordle_shared.journal.copies import position_at
from wordle_shared.journal.events import WebhookSettled
from wordle_shared.journal.in_database import JournalInDatabase
from wordle_shared.journal.in_redis import read_extent
from wordle_shared.journal.transaction import Transaction, transact
from wordle_shared.process.tasks import Tasks
from wordle_shared.protocol.cups import LEADING_RANKS, CupEndedWebhook, CupResult
from wordle_shared.protocol.ids import is_id
from wordle_shared.protocol.rooms import WEBHOOK_RETRY_MS, TournamentEnded
from wordle_shared.store import Script, Store, keys
from wordle_shared.store.deployment import being_filled

ATTEMPTS = Counter("wordle_webhook_attempts", "Attempts to deliver a webhook.", ["outcome"])
DELIVERED, FAILED, GIVEN_UP = map(ATTEMPTS.labels, ("delivered", "failed", "given_up"))
WAITING = Gauge("wordle_webhooks_waiting", "Webhooks that the receiver has not taken yet.")

FIRST_DELAY_MS = 2000
MAX_DELAY_MS = 3600_000
FIRST_TIMEOUT_MS, TIMEOUT_MS = 5000, 20_000
"""The first attempt has a short timeout, so that the second comes within 10 s even if the receiver
hangs."""
AT_ONCE = 32
MAX_WAITING = 100_000
"""Once this many webhooks are queued, further results wait in the database."""
PAGE = 500

_READ = Script.load("read_due_webhooks")
_QUEUE = Script.load("queue_webhooks")
_CLAIM = Script.load("claim_webhook")

log = structlog.get_logger()


def delay_ms(age_ms: int) -> int:
    """Return the pause after a failure. It grows with the webhook's age, and so keeps doubling."""
    return min(FIRST_DELAY_MS + age_ms, MAX_DELAY_MS)


def retry_after_ms(header: str, now: float) -> int:
    """Return the pause that a `Retry-After` header asks for, or 0 if it cannot be read."""
    try:
        seconds = mktime_tz(date) - now if (date := parsedate_tz(header)) else int(header)
    except (ValueError, OverflowError):
        return 0
    return max(0, round(seconds * 1000))


def _ended_after(sql: Connection, number: int) -> list[tuple[int, str]]:
    """Return the next results' numbers, each with the id of its tournament or its cup."""
    rooms = [(at, result["tournament"]) for at, result in results.after(sql, number, PAGE)]
    return sorted(rooms + cups.ended_after(sql, number, PAGE))[:PAGE]


class Failure(NamedTuple):
    why: str
    """The cause, for the log. It never quotes the URL, which may hold a secret."""
    pause_ms: int = 0
    """How long the receiver asked us to wait before the next attempt."""


class Webhooks:
    def __init__(self, store: Store, database: Database, url: str, secret: str) -> None:
        self._store = store
        self._database = database
        # This escapes only what cannot be sent, as a browser does. Left to itself, aiohttp would
        # also undo escapes such as `%2F`, which breaks a signature in the URL.
        self._url = URL(str(AnyHttpUrl(url)), encoded=True)
        self._signer = Webhook(secret)
        self._session = aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar(), trust_env=True)
        self._tasks = Tasks()
        self._sending = 0

    async def close(self) -> None:
        await self._tasks.stop()
        await self._session.close()

    async def send_due(self) -> bool:
        """Start the attempts that are due, and queue new results. Return whether more may wait."""
        names = [keys.WEBHOOK_POSITION, keys.WEBHOOKS_DUE, keys.DEPLOYMENT]
        if (queue := await self._store.script(_READ, names, [AT_ONCE - self._sending])) is None:
            raise being_filled()
        now, position, waiting, due = queue
        WAITING.set(waiting)
        if due:
            await self._require_newest_redis()
        for member, score in zip(due[::2], due[1::2], strict=True):
            self._sending += 1
            self._tasks.spawn(self._attempt(member, score, now)).add_done_callback(self._done)
        if waiting >= MAX_WAITING:
            return False
        # When webhooks are first set up, results that are over a day old are not sent.
        number = int(position) if position else position_at(now - WEBHOOK_RETRY_MS)
        new = await self._database.read(lambda sql: _ended_after(sql, number))
        if new or not position:
            ended = [name for _, name in new]
            reached = new[-1][0] if new else number
            await self._store.script(_QUEUE, names, [position or "", reached, now, *ended])
        return bool(new)

    async def _require_newest_redis(self) -> None:
        """Raise if Redis is behind the database, as it is just after a restore.

        Its queue could then hold webhooks that have been delivered already.
        """
        in_database = await JournalInDatabase(self._database).extent()
        if not (await read_extent(self._store)).covers(in_database):
            raise being_filled()

    def _done(self, _task: object) -> None:
        self._sending -= 1

    async def _attempt(self, member: bytes, score: bytes, now: int) -> None:
        tournament, queued_at = member.decode().split()
        age, began = now - int(queued_at), time.monotonic()
        timeout = FIRST_TIMEOUT_MS if score.decode() == queued_at else TIMEOUT_MS
        # The claim runs out at this time, so the webhook is tried again if this process dies or the
        # database is away.
        claimed_until = now + timeout + FIRST_DELAY_MS
        if not await self._store.script(
            _CLAIM, [keys.WEBHOOKS_DUE], [member, score, claimed_until]
        ):
            return
        event = await (self._cup_ended if is_id(tournament) else self._room_ended)(tournament)
        failure: Failure | None = Failure("the database lacks it")
        if event:
            # A recovery may replace a room's `called_off` with the result that was played. A
            # receiver must not take that for a repeat.
            suffix = "_called_off" if event["data"]["outcome"] == "called_off" else ""
            failure = await self._post(f"msg_{tournament}{suffix}", orjson.dumps(event), timeout)
        if failure and age < WEBHOOK_RETRY_MS:
            FAILED.inc()
            log.warning("webhook_failed", tournament=tournament, why=failure.why)
            # The pause that the receiver asks for counts from its answer. It is cut short if it
            # would leave no time for a last attempt.
            asked = round((time.monotonic() - began) * 1000) + failure.pause_ms
            due = now + max(delay_ms(age), min(asked, WEBHOOK_RETRY_MS - age))
            await self._store.call("ZADD", keys.WEBHOOKS_DUE, "XX", due, member)
            return

        async def settle(transaction: Transaction) -> None:
            transaction.is_urgent = True
            await transaction.read_ahead()
            transaction.record(WebhookSettled(type="webhook_settled", tournament=tournament))
            transaction.write("ZREM", keys.WEBHOOKS_DUE, member)

        await transact(self._store, settle)
        (GIVEN_UP if failure else DELIVERED).inc()
        if failure:
            log.warning("webhook_given_up", tournament=tournament, why=failure.why)

    async def _room_ended(self, tournament: str) -> TournamentEnded | None:
        result = await self._database.read(lambda sql: results.of(sql, tournament))
        if result is None:
            return None
        await add_subs(Players(self._store), [result])
        return TournamentEnded(
            type="tournament.ended", timestamp=result["finished_at"], data=result
        )

    async def _cup_ended(self, cup: str) -> CupEndedWebhook | None:
        details, ranks = await self._database.read(
            lambda sql: (cups.details_of(sql, cup), cups.leading_ranks(sql, cup, LEADING_RANKS))
        )
        if details is None or details["finished_at"] is None:
            return None
        result = CupResult(
            cup=cup,
            series=details["series"],
            meta=details["meta"],
            outcome="finished" if details["winner"] else "called_off",
            finished_at=details["finished_at"],
            standings=await result_lines(Players(self._store), ranks),
        )
        return CupEndedWebhook(type="cup.ended", timestamp=result["finished_at"], data=result)

    async def _post(self, name: str, body: bytes, timeout_ms: int) -> Failure | None:
        """Send a webhook. Return None if the receiver took it, and otherwise what went wrong."""
        at = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": str(int(at.timestamp())),
            "webhook-signature": self._signer.sign(name, at, body.decode()),
        }
        timeout = aiohttp.ClientTimeout(timeout_ms / 1000, ceil_threshold=TIMEOUT_MS)
        try:
            async with self._session.post(
                self._url, data=body, headers=headers, timeout=timeout, allow_redirects=False
            ) as response:
                if 200 <= response.status < 300:
                    return None
                pause = retry_after_ms(response.headers.get("Retry-After", ""), time.time())
                return Failure(f"HTTP {response.status}", pause)
        except (aiohttp.ClientError, TimeoutError) as error:
            return Failure(type(error).__name__)
