"""The figures of a report."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Row = dict[str, Any]
NO_DOMAIN = "(none)"


class Trouble(NamedTuple):
    domain: str
    pages: int
    failed: int
    empty: int
    damaged: int


@dataclass
class Totals:
    output: str
    complete: bool
    rows: int = 0
    shards: int = 0
    sources: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    status: Counter[str] = field(default_factory=Counter)
    encoding: Counter[str] = field(default_factory=Counter)
    encoding_source: Counter[str] = field(default_factory=Counter)
    domain: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    failed_by_domain: Counter[str] = field(default_factory=Counter)
    empty_by_domain: Counter[str] = field(default_factory=Counter)
    damaged_by_domain: Counter[str] = field(default_factory=Counter)
    """Pages with bytes that could not be decoded."""
    failed_rows: list[Row] = field(default_factory=list)
    empty_rows: list[Row] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)
    """Inputs that could not be read whole."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """Shards that could not be read for this report."""
    samples: list[Row] = field(default_factory=list)

    @property
    def failed(self) -> int:
        return self.failed_by_domain.total()

    def trouble(self, most: int) -> list[Trouble]:
        counts = (self.failed_by_domain, self.empty_by_domain, self.damaged_by_domain)
        found = (Trouble(name, self.domain[name], *(it[name] for it in counts)) for name in set().union(*counts))
        return sorted(found, key=lambda it: (-it.failed, -it.empty - it.damaged, it.domain))[:most]

    def as_json(self) -> dict[str, Any]:
        values = {name: dict(it.most_common()) if isinstance(it, Counter) else it for name, it in vars(self).items()}
        del values["samples"]
        return values | {"failed": self.failed}
