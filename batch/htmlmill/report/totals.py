"""The figures of a report."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]
NO_DOMAIN = "(none)"


@dataclass(slots=True)
class Tally:
    """The counts of some rows. Each is either usable, failed, an error page or empty, in that order of precedence."""

    pages: int = 0
    usable: int = 0
    failed: int = 0
    error_pages: int = 0
    """What came instead of the page: an HTTP error, a block, a redirect or the like."""
    empty: int = 0
    not_modified: int = 0
    """304s and revisits, with or without a row. They are not among `pages`."""
    damaged: int = 0
    """Rows with bytes that could not be decoded."""
    words: int = 0
    measured: int = 0
    """Usable rows that have `text_words` and `text_share`, which are metadata."""
    shares: float = 0
    causes: Counter[str] = field(default_factory=Counter)
    """Why rows are not usable."""

    def without(self, other: "Tally") -> "Tally":
        counts = {name: getattr(self, name) - getattr(other, name) for name in self.__slots__}
        return Tally(**counts)

    def add(self, other: "Tally") -> None:
        for name in self.__slots__:
            if name != "causes":
                setattr(self, name, getattr(self, name) + getattr(other, name))
        self.causes.update(other.causes)

    @property
    def fetches(self) -> int:
        return self.pages + self.not_modified

    @property
    def mean_words(self) -> int | None:
        return round(self.words / self.measured) if self.measured else None

    @property
    def mean_share(self) -> float | None:
        return round(self.shares / self.measured, 3) if self.measured else None

    def as_json(self) -> dict[str, Any]:
        names = "pages usable failed error_pages empty not_modified damaged mean_words mean_share".split()
        return {name: getattr(self, name) for name in names} | {"causes": dict(self.causes.most_common())}


def commonest(causes: Counter[str], most: int) -> str:
    return ", ".join(f"{count:,} × {cause}" for cause, count in causes.most_common(most))


def sum_of(domains: dict[str, Tally]) -> Tally:
    total = Tally()
    for tally in domains.values():
        total.add(tally)
    return total


@dataclass
class LastRun:
    """The last run that converted pages. One that finds nothing to do leaves no trace."""

    time: str = ""
    release: str = ""
    converted: int = 0
    added: int | None = None
    replaced: int | None = None
    max_failed: float = 0.05
    max_empty: float = 0.8
    domains: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))


@dataclass
class Totals:
    output: str
    complete: bool
    rows: int = 0
    shards: int = 0
    sources: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    chosen_settings: dict[str, Any] = field(default_factory=dict)
    """The settings that are not the defaults."""
    last_run: LastRun = field(default_factory=LastRun)
    status: Counter[str] = field(default_factory=Counter)
    page_kind: Counter[str] = field(default_factory=Counter)
    http_status: Counter[str] = field(default_factory=Counter)
    text_language: Counter[str] = field(default_factory=Counter)
    encoding: Counter[str] = field(default_factory=Counter)
    encoding_source: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    domains: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    failed_rows: list[Row] = field(default_factory=list)
    error_page_rows: list[Row] = field(default_factory=list)
    empty_rows: list[Row] = field(default_factory=list)
    placeholder_sites: dict[str, int] = field(default_factory=dict)
    """Sites that sent one notice in place of many pages in the last run, each with the number of such rows."""
    problems: dict[str, str] = field(default_factory=dict)
    """Inputs that could not be read whole."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """Shards that could not be read for this report."""
    samples: list[Row] = field(default_factory=list)

    def last_and_earlier(self) -> dict[str, tuple[Tally, Tally]]:
        """Each domain's rows from the last run, and its others."""
        last = {name: self.last_run.domains.get(name, Tally()) for name in self.domains}
        return {name: (last[name], tally.without(last[name])) for name, tally in self.domains.items()}

    def as_json(self) -> dict[str, Any]:
        values = {
            name: dict(value.most_common()) if isinstance(value, Counter) else value
            for name, value in vars(self).items()
        }
        del values["samples"]
        values["domains"] = {
            name: self.domains[name].as_json() | {"last_run": last.as_json(), "earlier": earlier.as_json()}
            for name, (last, earlier) in self.last_and_earlier().items()
        }
        values["last_run"] = vars(self.last_run) | sum_of(self.last_run.domains).as_json()
        del values["last_run"]["domains"]
        by_domain = {"domain": "pages"} | {f"{kind}_by_domain": kind for kind in ("failed", "empty", "damaged")}
        for key, name in by_domain.items():
            counts = Counter({domain: getattr(tally, name) for domain, tally in self.domains.items()})
            values[key] = dict((+counts).most_common())
        return values | {"failed": sum(values["failed_by_domain"].values())}
