"""The error for a page past one of the limits in docs/contributing/text.md, which keep conversion within bounds."""


class PageTooLargeError(Exception):
    """The message names the limit."""
