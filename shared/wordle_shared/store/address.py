"""What a Redis URL says: where the servers are, and how to be let in."""

import re
import ssl
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from wordle_shared.errors import UserError
from wordle_shared.store.packing import TcpConnection, TlsConnection, UnixConnection

_SCHEME = re.compile(r"(unix)|(?:redis|valkey)(s)?(?:\+(cluster|sentinel))?")
_OPTIONS = {"db", "username", "password"}
_SENTINEL_OPTIONS = {"sentinel_username", "sentinel_password"}
_TLS_OPTIONS = {
    "ssl_ca_certs",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_cert_reqs",
    "ssl_check_hostname",
}


class Server(NamedTuple):
    """A TCP address or, with port 0, the path of a unix socket."""

    host: str
    port: int = 0

    def __str__(self) -> str:
        if not self.port:
            return self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Login:
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    db: int = 0
    tls: dict[str, Any] | None = None

    @property
    def options(self) -> dict[str, Any]:
        """The arguments that every redis-py client is given."""
        return {
            "username": self.username,
            "password": self.password or "",
            "db": self.db,
            "protocol": 2,
            "driver_info": None,
            # After a lost reply, a retry would run a command twice.
            "retry": Retry(NoBackoff(), 0),
            # On Python 3.11 redis-py's timeouts can swallow a cancellation, so callers bound time.
            "socket_timeout": None,
            "socket_connect_timeout": None,
            **(self.tls or {}),
        }

    def client(
        self, server: Server, log_in: Callable[[AbstractConnection], Awaitable[None]] | None = None
    ) -> Redis:
        """Return a client that connects when it is first used, and leaves replies raw."""
        where: dict[str, Any] = {"connection_class": UnixConnection, "path": server.host}
        if server.port:
            kind = TlsConnection if self.tls else TcpConnection
            where = {"connection_class": kind, "host": server.host, "port": server.port}
        client = Redis.from_pool(ConnectionPool(redis_connect_func=log_in, **where, **self.options))
        client.response_callbacks.clear()
        return client


@dataclass(frozen=True)
class Address:
    kind: Literal["plain", "cluster", "sentinel"]
    servers: tuple[Server, ...]
    login: Login
    service: str = ""
    sentinel_login: Login = Login()


def parse(url: str) -> Address:
    """Read a URL. No error quotes it, because any part of a malformed one might be the password."""
    scheme, _, rest = url.strip().partition("://")
    known = _SCHEME.fullmatch(scheme.lower())
    if not known:
        raise UserError(
            "The Redis URL must start with redis://, rediss://, unix://, "
            "redis+sentinel:// or redis+cluster://."
        )
    try:
        return _parse(rest, unix=bool(known[1]), tls=bool(known[2]), kind=known[3])
    except ValueError:
        raise UserError(
            "The Redis URL is malformed. Write redis://user:password@host:port/db, "
            "and percent-encode any / ? # [ ] in the password."
        ) from None


def _parse(rest: str, *, unix: bool, tls: bool, kind: str | None) -> Address:
    netloc = re.split("[/?#]", rest)[0]
    user, at, hosts = netloc.rpartition("@")
    parts = urlsplit(f"//host{rest.removeprefix(netloc)}")
    if "#" in rest or (not unix and "@" in parts.path):
        raise ValueError
    parse_qsl(parts.query, strict_parsing=True)
    options: dict[str, Any] = dict(parse_url(f"unix://{user}{at}{parts.path or '/'}?{parts.query}"))
    del options["path"], options["connection_class"]

    path = [unquote(part) for part in parts.path.split("/") if part]
    service = ""
    if unix:
        if hosts or not path:
            raise ValueError
        servers, path = [Server(unquote(parts.path))], []
    else:
        port = 26379 if kind == "sentinel" else 6379
        servers = [_server(host, port) for host in hosts.split(",")]
    if kind == "sentinel":
        if not path:
            raise UserError("The Redis URL must name the primary: redis+sentinel://host:port/NAME.")
        service = path.pop(0)
    if len(path) > 1:
        raise ValueError
    if kind is None and len(servers) > 1:
        raise UserError("Several hosts in a Redis URL need redis+sentinel:// or redis+cluster://.")

    allowed = _OPTIONS | (_TLS_OPTIONS if tls else set())
    allowed |= _SENTINEL_OPTIONS if service else set()
    if options.keys() - allowed:
        raise UserError(
            f"The Redis URL has an option that its scheme does not take. "
            f"It takes: {', '.join(sorted(allowed))}."
        )
    tls_options = _tls(options) if tls else None
    db = int(options.get("db", path[0] if path else 0))
    return Address(
        "sentinel" if service else "cluster" if kind else "plain",
        tuple(servers),
        Login(options.get("username"), options.get("password"), db, tls_options),
        service,
        Login(options.get("sentinel_username"), options.get("sentinel_password"), 0, tls_options),
    )


def _server(host: str, default_port: int) -> Server:
    parts = urlsplit(f"//{host}")
    if not parts.hostname:
        raise ValueError
    parts.hostname.encode("idna")  # The resolver would raise this ValueError much later.
    return Server(parts.hostname, parts.port or default_port)


def _tls(options: dict[str, Any]) -> dict[str, Any]:
    requirement = options.get("ssl_cert_reqs", "required").lower()
    if requirement not in ("required", "optional", "none"):
        raise UserError("ssl_cert_reqs in the Redis URL must be required, optional or none.")
    if "ssl_keyfile" in options and "ssl_certfile" not in options:
        raise UserError("ssl_keyfile in the Redis URL needs ssl_certfile as well.")
    tls: dict[str, Any] = {name: options[name] for name in _TLS_OPTIONS & options.keys()} | {
        "ssl_cert_reqs": requirement,
        # Python 3.13 turned this flag on. It refuses an authority that lacks some extensions, as
        # most private ones do. The chain, the dates and the name are checked without it.
        "ssl_exclude_verify_flags": [ssl.VERIFY_X509_STRICT],
    }
    try:
        TlsConnection(**tls).ssl_context.get()
        return tls
    except OSError as error:
        files = [options[name] for name in sorted(options) if name.endswith(("file", "certs"))]
        raise UserError(
            f"Cannot load the TLS files of the Redis URL ({', '.join(files)}): {error}"
        ) from None
