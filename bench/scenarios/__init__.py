"""Each scenario prints as it goes, and returns its results as plain data."""
