"""A Redis of `serve`'s own: durable, private to the user, and never left behind."""

from wordle_tools.embedded.binary import find_server
from wordle_tools.embedded.server import embedded_redis, has_data, running_url

__all__ = ["embedded_redis", "find_server", "has_data", "running_url"]
