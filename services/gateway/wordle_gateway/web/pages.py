"""The browser game and the JavaScript SDK."""

from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

STATIC = Path(__file__).parents[1] / "static"


def page_routes() -> list[web.RouteDef]:
    """A route a file, so that no request ever names a path on disk."""
    files = {
        f"/static/{path.relative_to(STATIC).as_posix()}": path
        for path in STATIC.rglob("*")
        if path.is_file()
    }
    files["/"] = STATIC / "index.html"
    files["/v1/sdk.js"] = STATIC / "sdk" / "wordle-client.js"
    return [web.get(route, _serving(path)) for route, path in files.items()]


def _serving(path: Path) -> Handler:
    async def get_file(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(path)

    return get_file
