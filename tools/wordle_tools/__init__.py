"""The wordle-tournament command."""
