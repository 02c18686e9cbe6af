"""Checking and watching a tournament from its log alone, with no server."""
