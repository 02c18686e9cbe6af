"""`wordle-tournament admin` and `export`: an operator's commands on a deployment."""
