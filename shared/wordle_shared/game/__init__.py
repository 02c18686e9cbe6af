"""The game as pure data and functions: events, their fold, and who sees what."""
