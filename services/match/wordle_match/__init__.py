"""The match service: rounds, duels, clocks and bots."""
