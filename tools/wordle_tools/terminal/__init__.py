"""`play` and `watch`: the game in a terminal, on the Python SDK alone."""
