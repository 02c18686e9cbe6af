"""How frames reach a server. The benchmarks have other dialects, for other servers."""

from typing import TYPE_CHECKING, Any

import orjson

from wordle_tools.loadtest.wire import Wire

if TYPE_CHECKING:
    from wordle_tools.loadtest.client import Client

Frame = dict[str, Any]


class Dialect:
    async def connect(self, client: "Client") -> Wire:
        wire = Wire(lambda payload: client.receive(orjson.loads(payload)))
        await wire.open(client.crowd.target.url / "v1/ws")
        return wire

    def send(self, wire: Wire, frame: Frame) -> None:
        wire.send(orjson.dumps(frame))
