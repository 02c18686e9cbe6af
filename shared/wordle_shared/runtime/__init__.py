"""The one loop under lobby, match and rating: lease, read, decide, commit."""
