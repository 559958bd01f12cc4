"""The error for a page past one of the limits that keep conversion within bounds. docs/text.md lists them."""


class PageTooLargeError(Exception):
    """The message names the limit."""
