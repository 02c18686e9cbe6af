"""`wordle-tournament loadtest`: many players, and what they see. The benchmarks drive it too."""
