"""The connections that carry commands."""

from wordle_shared.store.address import Login, Server
from wordle_shared.store.connection import Connection

RECONNECT_SECONDS = 0.15


class Pool:
    """One connection a server, opened again when it is next needed."""

    def __init__(self, login: Login) -> None:
        self.login = login
        self._connections: dict[Server, Connection] = {}

    def get(self, server: Server) -> Connection:
        old = self._connections.get(server)
        if old is not None and old.failure is None:
            return old
        # The pause after a refusal also paces callers that try again at once.
        refused = old is not None and not old.opened.result()
        new = Connection(server, self.login, delay=RECONNECT_SECONDS if refused else 0)
        self._connections[server] = new
        return new

    def keep_only(self, servers: set[Server]) -> None:
        for server in self._connections.keys() - servers:
            self._connections.pop(server).close()
