"""The rating service: the ledger and the leaderboard."""
