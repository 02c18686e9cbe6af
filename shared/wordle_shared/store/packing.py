"""redis-py's connections, with each command handed straight to hiredis to be packed.

redis-py first looks at every argument in Python, which takes ten times as long as the packing. A
commit has hundreds of arguments.
"""

from typing import Any

import hiredis
from redis import asyncio as redis
from redis.exceptions import DataError


class _Packing:
    def pack_command(self, *args: Any) -> list[bytes]:
        """The command's name may have several words, as in "CONFIG GET"."""
        try:
            return [hiredis.pack_command((*args[0].split(), *args[1:]))]
        except TypeError as error:
            raise DataError(str(error)) from None


class UnixConnection(_Packing, redis.UnixDomainSocketConnection):
    pass


class TcpConnection(_Packing, redis.Connection):
    pass


class TlsConnection(_Packing, redis.SSLConnection):
    pass
