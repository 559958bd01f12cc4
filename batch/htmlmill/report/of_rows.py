"""Builds the report on an output of `run`, from its totals."""

import json
import re
from collections import Counter

from htmlmill.report.layout import SAMPLE_CHARACTERS, Chart, Report, Sample, Table, chart_of_largest
from htmlmill.report.totals import Row, Tally, Totals, commonest, sum_of
from htmlmill.report.verdict import Verdict
from htmlmill.rows.columns import USABLE_KINDS
from htmlmill.terminal import counted, shortened

_MAX_DOMAINS = 20
_MAX_ROWS = 200
_MAX_SETTING_CHARACTERS = 80


def rows_report(totals: Totals, verdict: Verdict) -> Report:
    parts: list[Table | list[Chart]] = [
        Table("Inputs not read whole", ("File", "Cause"), list(totals.problems.items())),
        Table("Unreadable shards", ("File", "Cause"), list(totals.unreadable.items())),
        *_last_run_comparison(totals),
        *_domain_tables(totals),
        _breakdowns(totals),
        *_row_tables(totals),
    ]
    samples = list(map(_sample, totals.samples))
    return Report(totals.output, verdict.word, verdict.reasons, _overview(totals), parts, samples)


def _overview(totals: Totals) -> dict[str, str]:
    last = totals.last_run
    state = "complete" if totals.complete else "incomplete"
    tally = sum_of(totals.domains)
    done = f"converted {counted(last.converted, 'page')}"
    if last.added is not None and last.replaced is not None:
        redone = last.converted - last.added - last.replaced
        done += f": {last.added:,} added, {last.replaced:,} replaced"
        if redone > 0:
            done += f", {redone:,} redone unchanged"
    settings = (_setting(name, value) for name, value in totals.chosen_settings.items())
    return {
        "Output": f"{counted(totals.rows, 'row')} from {counted(totals.sources, 'file')}, {tally.usable:,} usable, "
        f"{tally.failed:,} failed; {state}",
        "Last built": f"{last.time} by htmlmill {last.release}",
        "Last run": done,
        "Settings": ", ".join(settings) or "the defaults",
    }


def _breakdowns(totals: Totals) -> list[Chart]:
    kinds = {
        "Kind of page": totals.page_kind,
        "HTTP status": totals.http_status,
        "Status": totals.status,
        "Language": totals.text_language,
        "Encoding": totals.encoding,
        "Encoding source": totals.encoding_source,
        "Skipped, not pages": totals.skipped,
    }
    return [chart_of_largest(title, counts) for title, counts in kinds.items() if counts]


def _last_run_comparison(totals: Totals) -> list[Table]:
    """A table of each domain's last run beside its earlier ones, since sums over good runs would hide a bad one.

    The domains whose pages have got worse come first.
    """
    if totals.last_run.converted >= totals.rows:
        return []

    def worst_first(pair: tuple[Tally, Tally]) -> tuple[int, int, int]:
        last, earlier = pair
        usual = earlier.usable / earlier.pages if earlier.pages else 1
        usable_shortfall = max(round(usual * last.pages) - last.usable, 0)
        return -usable_shortfall, -last.pages, -earlier.pages

    def cells(tally: Tally) -> tuple[int, float | None, int | None]:
        return tally.pages, tally.usable / tally.pages if tally.pages else None, tally.mean_words

    pairs = sorted(totals.last_and_earlier().items(), key=lambda pair: (worst_first(pair[1]), pair[0]))
    headings = ("Domain", "Pages", "Usable", "Words a page", "Earlier pages", "Usable then", "Words then", "Causes")
    rows = [(name, *cells(last), *cells(earlier), _causes(last)) for name, (last, earlier) in pairs[:_MAX_DOMAINS]]
    return [Table("The last run by domain, beside the earlier ones", headings, rows, len(pairs), is_detail=True)]


def _domain_tables(totals: Totals) -> list[Table]:
    domains = sorted(totals.domains.items())
    troubled = sorted((pair for pair in domains if _trouble(pair[1])), key=lambda pair: -_trouble(pair[1]))
    largest = sorted(domains, key=lambda pair: -pair[1].pages)
    scope = ", in all runs" if totals.last_run.converted < totals.rows else ""
    return [
        Table(
            f"Domains with the most trouble{scope}",
            ("Domain", "Pages", "Usable", "Causes"),
            [(name, domain.pages, domain.usable, _causes(domain)) for name, domain in troubled[:_MAX_DOMAINS]],
            len(troubled),
            is_detail=True,
        ),
        Table(
            f"Largest domains{scope}",
            ("Domain", "Pages", "Usable", "Words a page", "Text kept"),
            [
                (name, domain.pages, domain.usable, domain.mean_words, domain.mean_share)
                for name, domain in largest[:_MAX_DOMAINS]
            ],
            len(largest),
            is_detail=True,
        ),
    ]


def _row_tables(totals: Totals) -> list[Table]:
    tally = sum_of(totals.domains)
    lists = {
        "Failed rows": (totals.failed_rows, tally.failed),
        "Error pages": (totals.error_page_rows, tally.error_pages),
        "Empty rows": (totals.empty_rows, tally.empty),
    }
    return [
        Table(
            title,
            ("Page", "Cause"),
            [(_name_of(row), _cause_of(row)) for row in rows[:_MAX_ROWS]],
            total,
            is_detail=True,
        )
        for title, (rows, total) in lists.items()
    ]


def _name_of(row: Row) -> str:
    id = str(row["id"])
    return str(row["url"] or (id if id.startswith(row["source"]) else f"{id} in {row['source']}"))


def _cause_of(row: Row) -> str:
    causes = []
    if row["page_kind"] not in (None, *USABLE_KINDS):
        causes.append(row["page_kind"])
    if row["http_status"] not in (None, "200"):
        causes.append(f"HTTP {row['http_status']}")
    if row["status"] != "ok":
        causes.append(f"{row['status']}: {row['error']}")
    return ", ".join(causes) or "ok"


def _sample(row: Row) -> Sample:
    facts = [_cause_of(row), row["text_language"], row["encoding"] and f"{row['encoding']} ({row['encoding_source']})"]
    facts.append(row["replacements"] and f"undecodable byte sequences: {row['replacements']:,}")
    source = row.get("html_content") or ""
    # The head of a real page is many screens of scripts and styles, and says little about its text.
    body = re.search(r"<body[\s>]", source, re.IGNORECASE) if len(source) > SAMPLE_CHARACTERS else None
    sides = {"Source, from <body>" if body else "Source": source[body.start() if body else 0 :], "Text": row["text"]}
    return Sample(_name_of(row), list(filter(None, facts)), sides)


def _trouble(tally: Tally) -> int:
    return tally.pages - tally.usable + tally.damaged


def _causes(tally: Tally) -> str:
    return commonest(tally.causes + Counter({"undecodable bytes": tally.damaged}), 3)


def _setting(name: str, value: object) -> str:
    if name == "domains" and isinstance(value, list):
        return counted(len(value), "domain rule")
    text = json.dumps(value, ensure_ascii=False)
    return f"{name} = {shortened(text, _MAX_SETTING_CHARACTERS)}"
