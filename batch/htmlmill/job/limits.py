"""When a night is bad. `run`, `curate`, `chunk`, `diff` and `report` all take their limits from here."""

FEWEST_TO_SHRINK = 10
"""The least size at which --max-shrink applies. A smaller result can halve on an ordinary night."""
FEWEST_TO_JUDGE = 20
"""The fewest pages whose share of empty or dropped ones counts. A handful says nothing."""
MOST_ERROR_PAGES = 0.2
"""The share of a site's pages that may be errors or notices. Crawls of the open web have about one in ten."""


def shrinks_too_far(before: int, after: int, max_shrink: float) -> bool:
    """Whether a result loses more of its rows, pages or chunks than --max-shrink allows. All of them are too many."""
    return before - after > max_shrink * before and (before >= FEWEST_TO_SHRINK or not after)


def are_too_many_empty(empty: int, pages: int, max_empty: float) -> bool:
    return pages >= FEWEST_TO_JUDGE and empty > max_empty * pages
