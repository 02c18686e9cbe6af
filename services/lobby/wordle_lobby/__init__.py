"""The lobby service: queues, private rooms and seats."""
