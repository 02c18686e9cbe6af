"""The gateway: sockets, HTTP and the fan-out of events."""
