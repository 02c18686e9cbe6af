"""Faults that are the user's to mend."""


class UserError(Exception):
    """A fault that the user can mend. Its message is shown as one line, with no traceback."""
