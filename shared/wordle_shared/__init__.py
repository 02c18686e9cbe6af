"""What the services have in common: the game, its words, and the stream runtime."""
