"""What `curate` did, and what its user must be told."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow.compute as pc

from htmlmill.curate.answers import site_of
from htmlmill.curate.rows import REASON, Counts, Rows
from htmlmill.curate.templates import LOST_LINES
from htmlmill.output.footer import unpack_schema
from htmlmill.terminal import counted, listed
from htmlmill.urls.secrets import for_a_report

_MANY_NULLS = 0.1
_MAX_NAMED = 5


@dataclass
class CorpusSummary:
    """`rows_in` is `rows_out` plus all that were dropped."""

    output: str
    rows_in: int = 0
    rows_out: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    """Rows, by reason."""
    kept_last_good: int = 0
    """Pages whose row is an older one, because the newest fetch failed."""
    trimmed_pages: int = 0
    """Pages that have lost template lines."""
    placeholder_sites: dict[str, int] = field(default_factory=dict)
    """Sites that sent one notice in place of many pages, each with the number of such rows."""
    unordered: int = 0
    """Pages with two different answers of which neither is surely the newer."""
    superseded_by_id: int = 0
    """Rows with no URL that gave way to a newer row with their id."""
    tables_kept_apart: list[str] = field(default_factory=list)
    """Tables without URLs that give the same ids to different pages. Their keys start with these names."""
    unchecked_opt_outs: int = 0
    """Rows that were stored with neither `robots` nor the page, so that its `<meta>` cannot be read."""
    removed_lines: int = 0
    """By C4's rules, from the pages that passed `--quality`."""
    masked: dict[str, int] = field(default_factory=dict)
    """Addresses in the corpus, by kind."""
    previous_rows: int | None = None
    """Those of the corpus that was there before."""
    warnings: list[str] = field(default_factory=list)
    refused: str = ""
    """Why nothing was written."""
    seconds: float = 0

    @property
    def exit_status(self) -> int:
        return int(bool(self.refused))

    def lines(self) -> list[str]:
        pages = f"{counted(self.rows_out, 'page')} {'would be ' * self.exit_status}in {self.output}"
        unchecked = f"{counted(self.unchecked_opt_outs, 'row')} without robots or html_content"
        apart = ", ".join(it or "(no name)" for it in self.tables_kept_apart[:_MAX_NAMED])
        details = {
            "dropped": listed(self.dropped),
            "removed": self.removed_lines and f"{counted(self.removed_lines, 'line')} by C4's rules",
            "masked": listed(self.masked),
            "last good row kept": self.kept_last_good and f"{counted(self.kept_last_good, 'page')} whose newest failed",
            "templates removed": self.trimmed_pages and f"from {counted(self.trimmed_pages, 'page')}",
            "superseded by id": self.superseded_by_id and f"{counted(self.superseded_by_id, 'row')} without a URL",
            "same ids, other pages": apart
            and f"{apart}; if these are dumps of one table, name them alike but for a date",
            "opt-outs unknown": self.unchecked_opt_outs and f"{unchecked}; run their crawl again to learn them",
        }
        head = f"{pages} (from {counted(self.rows_in, 'row')}; {self.seconds:.1f} s)"
        return [head, *(f"  {title}: {text}" for title, text in details.items() if text)]


def count_outcomes(rows: Rows) -> None:
    """The last step."""
    dropped = rows.dropped()
    rows.count("dropped", reasons := dropped[REASON])
    if len(notices := dropped.where(pc.equal(reasons, "placeholder"))):
        rows.count("placeholder_sites", site_of(notices))
    is_unchecked = [
        bool(it.recipe) and {"robots", "html_content"}.isdisjoint(unpack_schema(it.columns).names) for it in rows.ranges
    ]
    totals = {
        "kept_last_good": len(rows.having("@is_stand_in")),
        "trimmed_pages": len(rows.having(LOST_LINES)),
        "superseded_by_id": len(dropped.where(pc.and_not(pc.equal(reasons, "superseded"), dropped["@has_url"]))),
        "unchecked_opt_outs": rows.by_range(is_unchecked).true_count,
    }
    rows.count("totals", totals)


def sum_up(summary: CorpusSummary, counts: Counts, heeds_opt_outs: bool) -> None:
    summary.dropped, summary.placeholder_sites = (
        dict(sorted(counts["dropped"].items())),
        _most_first(counts["placeholder_sites"]),
    )
    summary.kept_last_good, summary.superseded_by_id = (
        counts["totals"][it] for it in ("kept_last_good", "superseded_by_id")
    )
    summary.trimmed_pages = counts["totals"]["trimmed_pages"]
    summary.unchecked_opt_outs = counts["totals"]["unchecked_opt_outs"] * heeds_opt_outs
    summary.removed_lines, summary.masked = counts["totals"]["removed_lines"], dict(sorted(counts["masked"].items()))
    summary.unordered, summary.tables_kept_apart = counts["unordered"].total(), sorted(counts["tables_kept_apart"])
    if summary.placeholder_sites:
        what = "one notice came in place of many pages, which keep their last good rows"
        summary.warnings.append(f"{what}: {some_of(counts['placeholder_sites'])}")
    if unread := counts["unreadable_dates"]:
        what = (
            f"the date of {counted(unread.total(), 'row')} cannot be read, so the file's stands in ({some_of(unread)})"
        )
        summary.warnings.append(
            f"{what}; write dates as in 2025-03-01T10:00:00Z, or name another column with --date-column"
        )
    if summary.unordered:
        what = f"for {counted(summary.unordered, 'page')}, nothing tells which of two different answers is the newer"
        remedy = "name a column of dates with --date-column, or give each night a file with its date in the name"
        summary.warnings.append(f"{what}, so the later row counts ({some_of(counts['unordered'])}); {remedy}")
    for (condition, name), nulls in counts["where"].items():
        if name == "nulls" and nulls > _MANY_NULLS * (total := counts["where"][condition, "rows"]):
            what = f"--where {condition!r} is null for {nulls:,} of {counted(total, 'row')}, and those go"
            summary.warnings.append(
                f"{what}; write coalesce(..., true) to keep them, or coalesce(..., false) if that is meant"
            )


def some_of(counts: Mapping[str, int]) -> str:
    """The largest few."""
    named = {for_a_report(name) or "(no site)": count for name, count in list(_most_first(counts).items())[:_MAX_NAMED]}
    return listed(named) + f" and {len(counts) - len(named):,} more" * (len(counts) > len(named))


def _most_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda it: (-it[1], it[0])))
