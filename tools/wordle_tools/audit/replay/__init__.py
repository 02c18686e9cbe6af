"""Watching a log again, through the live game's own fold and view."""
