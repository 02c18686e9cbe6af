"""The gateway on aiohttp: sockets, routes and pages."""
