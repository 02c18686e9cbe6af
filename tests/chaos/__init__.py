"""Faults on real processes under a crowd of players: `python -m tests.chaos --help`."""
