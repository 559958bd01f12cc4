"""The encodings that each domain's earlier pages were in."""

from collections import OrderedDict

# About 3 MB when full.
_MOST_DOMAINS = 10_000
# Russian sites served one text in up to five encodings.
_MOST_ENCODINGS = 5


class DomainCache:
    """Remembers the recent domains' encodings.

    It only proposes: an entry must still read well on the page, so a wrong one costs time, not text.
    """

    def __init__(self) -> None:
        self._domains: OrderedDict[str, tuple[str, ...]] = OrderedDict()

    def recall(self, domain: str) -> tuple[str, ...]:
        """The domain's encodings, the latest first."""
        return self._domains.get(domain, ())

    def learn(self, domain: str, encoding: str) -> None:
        known = self._domains.pop(domain, ())
        if known[:1] != (encoding,):
            known = (encoding, *(other for other in known if other != encoding))[:_MOST_ENCODINGS]
        self._domains[domain] = known
        if len(self._domains) > _MOST_DOMAINS:
            self._domains.popitem(last=False)
