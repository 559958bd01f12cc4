"""The one error that means the caller, not the data, is wrong."""


class UsageError(ValueError):
    """A wrong call. The message names the cause and the remedy; the command prints it and exits with 2."""
