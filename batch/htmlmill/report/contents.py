"""What a report says, for plain.py and page.py to lay out."""

import json
from collections import Counter
from typing import NamedTuple

from htmlmill.report.totals import Row, Tally, Totals, commonest, sum_of
from htmlmill.rows.columns import USABLE_KINDS
from htmlmill.terminal import counted

MAX_BARS = 15
_MAX_DOMAINS = 20
_MAX_SETTING_CHARACTERS = 80


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[tuple[str | int | float | None, ...]]
    """An int is a count and a float a share."""
    total: int = 0
    """How many rows there are, if these are not all."""


def overview(totals: Totals) -> dict[str, str]:
    last, state = totals.last_run, "complete" if totals.complete else "incomplete"
    tally = sum_of(totals.domains)
    done = f"converted {counted(last.converted, 'page')}"
    if last.added is not None and last.replaced is not None:
        redone = last.converted - last.added - last.replaced
        done += f": {last.added:,} added, {last.replaced:,} replaced" + f", {redone:,} redone unchanged" * (redone > 0)
    settings = (_setting(name, value) for name, value in totals.chosen_settings.items())
    return {
        "Output": f"{counted(totals.rows, 'row')} from {counted(totals.sources, 'file')}, {tally.usable:,} usable, "
        f"{tally.failed:,} failed; {state}",
        "Last built": f"{last.time} by htmlmill {last.release}",
        "Last run": done,
        "Settings": ", ".join(settings) or "the defaults",
    }


def breakdowns(totals: Totals) -> dict[str, list[tuple[str, int]]]:
    """The largest counts of each kind, with the rest summed up."""
    kinds = {
        "Kind of page": totals.page_kind,
        "HTTP status": totals.http_status,
        "Status": totals.status,
        "Language": totals.text_language,
        "Encoding": totals.encoding,
        "Encoding source": totals.encoding_source,
        "Skipped, not pages": totals.skipped,
    }
    return {title: _largest(counts) for title, counts in kinds.items() if counts}


def domain_tables(totals: Totals) -> list[Table]:
    """Problems first. A table with no rows is left out."""
    domains = sorted(totals.domains.items())
    troubled = sorted((it for it in domains if _trouble(it[1])), key=lambda it: -_trouble(it[1]))
    largest = sorted(domains, key=lambda it: -it[1].pages)
    tables = [
        Table("Inputs not read whole", ("File", "Cause"), list(totals.problems.items())),
        Table("Unreadable shards", ("File", "Cause"), list(totals.unreadable.items())),
        Table(
            "Domains with the most trouble",
            ("Domain", "Pages", "Usable", "Causes"),
            [(name, it.pages, it.usable, _causes(it)) for name, it in troubled[:_MAX_DOMAINS]],
            len(troubled),
        ),
        Table(
            "Largest domains",
            ("Domain", "Pages", "Usable", "Words a page", "Text kept"),
            [(name, it.pages, it.usable, it.mean_words, it.mean_share) for name, it in largest[:_MAX_DOMAINS]],
            len(largest),
        ),
    ]
    return [table for table in tables if table.rows]


def row_tables(totals: Totals, most: int) -> list[Table]:
    tally = sum_of(totals.domains)
    lists = {
        "Failed rows": (totals.failed_rows, tally.failed),
        "Error pages": (totals.error_page_rows, tally.error_pages),
        "Empty rows": (totals.empty_rows, tally.empty),
    }
    return [
        Table(title, ("Page", "Cause"), [(name_of(row), cause_of(row)) for row in rows[:most]], total)
        for title, (rows, total) in lists.items()
        if total
    ]


def name_of(row: Row) -> str:
    id = str(row["id"])
    return str(row["url"] or (id if id.startswith(row["source"]) else f"{id} in {row['source']}"))


def cause_of(row: Row) -> str:
    causes = {
        row["page_kind"]: row["page_kind"] not in (None, *USABLE_KINDS),
        f"HTTP {row['http_status']}": row["http_status"] not in (None, "200"),
        f"{row['status']}: {row['error']}": row["status"] != "ok",
    }
    return ", ".join(cause for cause, holds in causes.items() if holds) or "ok"


def as_text(value: str | int | float | None) -> str:
    if isinstance(value, str | None):
        return value or ""
    return f"{value:.0%}" if isinstance(value, float) else f"{value:,}"


def _trouble(tally: Tally) -> int:
    return tally.pages - tally.usable + tally.damaged


def _causes(tally: Tally) -> str:
    return commonest(tally.causes + Counter({"undecodable bytes": tally.damaged}), 3)


def _setting(name: str, value: object) -> str:
    if name == "domains" and isinstance(value, list):
        return counted(len(value), "domain rule")
    text = json.dumps(value, ensure_ascii=False)
    return f"{name} = {text[:_MAX_SETTING_CHARACTERS]}" + "…" * (len(text) > _MAX_SETTING_CHARACTERS)


def _largest(counts: Counter[str]) -> list[tuple[str, int]]:
    top = counts.most_common(MAX_BARS)
    rest = counts.total() - sum(count for _, count in top)
    return top + [(f"({counted(len(counts) - len(top), 'other')})", rest)] * bool(rest)
