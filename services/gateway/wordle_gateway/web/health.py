"""The two health routes, for the gateway's port and for any process's operations port."""

from collections.abc import Awaitable, Callable

from aiohttp import web

from wordle_gateway.web.requests import respond
from wordle_shared.protocol.refusal import Refusal
from wordle_shared.protocol.resources import Health


def health_routes(not_ready: Callable[[], Awaitable[str | None]]) -> list[web.RouteDef]:
    async def get_health(_request: web.Request) -> web.Response:
        return respond(Health(status="ok"))

    async def get_readiness(_request: web.Request) -> web.Response:
        if reason := await not_ready():
            raise Refusal("unavailable", reason)
        return respond(Health(status="ready"))

    return [web.get("/healthz", get_health), web.get("/readyz", get_readiness)]
