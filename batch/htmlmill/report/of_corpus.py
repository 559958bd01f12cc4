"""What the report on a corpus says."""

from collections import Counter

from htmlmill.report.corpus import Contents
from htmlmill.report.layout import Bar, Cell, Chart, Report, Sample, Table, chart_of_largest
from htmlmill.report.totals import NO_DOMAIN, Row, commonest
from htmlmill.terminal import counted
from htmlmill.values import QUALITY_SETS

# In the order of curate's steps. `quality` and `step` each stand for many reasons.
_REASONS = {
    "not_get": "a response to a form",
    "superseded": "a newer row has the page",
    "not_found": "the page is gone",
    "redirect": "the page has moved",
    "temporary_redirect": "led elsewhere for now",
    "not_modified": "unchanged since an earlier row",
    "http_error": "a server's error",
    "placeholder": "a notice in place of the page",
    "blocked": "a refusal or a wall",
    "needs_script": "a shell for a script",
    "truncated": "the download broke off",
    "empty": "no text",
    "not_html": "not a page",
    "too_large": "not converted",
    "timeout": "not converted",
    "error": "not converted",
    "expired": "not fetched successfully for too long",
    "listed_url": "in a list of --drop-urls",
    "opted_out": "reserved by the page or its site",
    "noindex": "asks not to be indexed",
    "file_list": "a listing of a folder",
    "plain_text": "a text file",
    "language": "not among --languages",
    "language_score": "under --min-language-score",
    "quality": "a rule of --quality",
    "stub": "under --min-words",
    "repetitive": "over --max-repetition",
    "step": "given by a --step",
    "where": "does not meet --where",
    "duplicate": "another page has its text",
    "near_duplicate": "another page has nearly its text",
}


def corpus_report(contents: Contents) -> Report:
    noun = "chunk" if contents.kind == "chunks" else "page"
    size = counted(contents.rows, noun)
    if contents.rows_in:
        size += f" from {counted(contents.rows_in, 'row')}"
    overview = {"Sites": f"{len(contents.sites.keys() - {NO_DOMAIN}):,}"}
    if contents.words:
        overview["Words"] = f"{contents.words:,}, or {round(contents.words / contents.rows):,} a {noun}"
    if contents.trimmed_pages:
        overview["Templates"] = f"removed from {counted(contents.trimmed_pages, 'page')}"
    if contents.kind == "corpus" and contents.rows_in is None:
        overview["Dropped"] = "not known: the corpus does not say how it was made; curate it again"
    charts = [
        Chart(f"Words a {noun}", list(contents.lengths.items())),
        chart_of_largest("Language", Counter(contents.text_language)),
        chart_of_largest("Site", Counter(contents.sites)),
    ]
    lines = [(line["pages"], line["site"] or NO_DOMAIN, line["line"]) for line in contents.template_lines or ()]
    largest = [(page["text_words"], page["page_key"], page["title"] or "") for page in contents.largest]
    parts: list[Table | list[Chart]] = [
        Table("From rows to pages", ("Reason", "Meaning", "Dropped", "Left", ""), _funnel(contents)),
        Table("Sites that lost most pages", ("Site", "Kept", "Dropped", "Reasons"), _losses(contents), is_detail=True),
        [chart for chart in charts if chart.counts],
        Table(f"Largest {noun}s", ("Words", "Page", "Title"), largest, is_detail=True),
        Table("Template lines that went", ("Pages", "Site", "Line"), lines, is_detail=True),
    ]
    samples = [_sample(row) for row in contents.sample if row["text"]]
    return Report(contents.output, contents.kind, [size], overview, parts, samples, "A random sample")


def _funnel(contents: Contents) -> list[tuple[Cell, ...]]:
    if not (left := contents.rows_in or 0):
        return []
    rows_in = left
    dropped, order = contents.dropped or {}, list(_REASONS)
    steps: list[tuple[Cell, ...]] = [("all rows", "", None, left, Bar(1))]
    for reason in sorted(dropped, key=lambda name: (order.index(_family(name)), -dropped[name])):
        left -= dropped[reason]
        steps.append((reason, _REASONS[_family(reason)], dropped[reason], left, Bar(left / rows_in)))
    return steps


def _family(reason: str) -> str:
    """The reason's key in `_REASONS`."""
    if reason in _REASONS:
        return reason
    return "quality" if reason.partition("_")[0] in QUALITY_SETS else "step"


def _losses(contents: Contents) -> list[tuple[Cell, ...]]:
    sites = ((site["site"] or NO_DOMAIN, Counter[str](site["dropped"])) for site in contents.dropped_by_site or ())
    return [(site, contents.sites.get(site, 0), reasons.total(), commonest(reasons, 3)) for site, reasons in sites]


def _sample(row: Row) -> Sample:
    facts = [row["title"], row["text_language"], counted(row["text_words"] or 0, "word")]
    return Sample(row["page_key"], list(filter(None, facts)), {"Text": row["text"]})
