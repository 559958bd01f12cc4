"""Whose fault a failure is: the caller's, the surroundings' or htmlmill's own. A page's own fault is a status."""

A_BUG = "a bug in htmlmill"
BUG = f"this is {A_BUG}, not a fault of the input; please report it with this traceback"


class UsageError(ValueError):
    """A wrong call. The message names the cause and the remedy; the command prints it and exits with 2."""


class JobError(OSError):
    """The job cannot go on, as when the disk is full. What it has committed stays, and the next run carries on."""


class ChangedError(JobError):
    """Another command has changed a table while it was being read."""


class StepError(JobError):
    """A user's own step has failed. The command prints its traceback, if it has one, and exits with 1."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback
        if traceback:
            self.add_note(traceback)


def describe_bug(error: BaseException) -> str:
    from traceback import format_exception

    return "".join(format_exception(error)).rstrip()
