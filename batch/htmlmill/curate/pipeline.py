"""The steps that make a corpus, in their order. steps.py says what a step is, and docs/corpus.md what each does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from htmlmill.curate import fragments, near, placeholders, shared_ids, site_rules, templates
from htmlmill.curate.answers import identify, read_answers
from htmlmill.curate.duplicates import DROP_EQUAL, FOLLOW_SURVIVORS
from htmlmill.curate.history import KEEP_THE_NEWEST, drop_unusable
from htmlmill.curate.inputs import RowRange
from htmlmill.curate.kinds import drop_kinds
from htmlmill.curate.languages import drop_mixed_languages, drop_other_languages
from htmlmill.curate.listed_urls import UrlFilter
from htmlmill.curate.masks import Masks
from htmlmill.curate.opt_outs import drop_noindex, drop_opted_out
from htmlmill.curate.quality import QualityFilter
from htmlmill.curate.rows import Rows
from htmlmill.curate.secrets import clean_links
from htmlmill.curate.steps import Ledger, Steps
from htmlmill.curate.thin_pages import drop_repetitive, drop_stubs
from htmlmill.curate.where import Condition
from htmlmill.options import CurateOptions


@dataclass(frozen=True)
class Call:
    """What the steps are made from. It has been checked before any work."""

    options: CurateOptions
    ranges: list[RowRange]
    conditions: list[Condition]
    listed_urls: UrlFilter


def corpus_steps(call: Call, ledger: Ledger) -> Steps:
    options = call.options
    yield from current_rows(call.ranges, options.date_column, ledger)
    if options.mask and len({it.file.table for it in call.ranges}) > 1:
        yield Masks(options.mask).drop_earlier_copies()
    if options.drop_urls:
        yield call.listed_urls
    if not options.keep_opted_out:
        yield from opt_outs(ledger)
    if options.drop_noindex:
        yield drop_noindex
    if options.drop_kinds:
        yield partial(drop_kinds, kinds=options.drop_kinds)
    if options.languages:
        yield partial(drop_other_languages, codes=options.languages)
    if options.min_language_score:
        yield partial(drop_mixed_languages, least=options.min_language_score)
    yield clean_links
    if options.quality:
        yield QualityFilter(options.quality, options.thresholds or {})
    yield from (filters := list(_filters_of_text(call)))
    if options.mask:
        yield Masks(options.mask).mask_texts
    if options.duplicates != "keep":
        yield DROP_EQUAL
    if options.duplicates == "near":
        yield from near.steps()
    if options.drop_templates:
        yield from templates.steps()
        # What is left of a page is judged again.
        yield from (partial(_if_trimmed, step=step) for step in filters)
        if options.duplicates != "keep":
            yield from (DROP_EQUAL, FOLLOW_SURVIVORS)


def current_rows(ranges: list[RowRange], date_column: str | None, ledger: Ledger) -> Steps:
    """These leave each page that exists with its last good row."""
    chosen = {row_range.recipe.settings.get("date_column") or "" for row_range in ranges if row_range.recipe}
    yield identify
    yield partial(read_answers, date_columns=list(filter(None, [date_column, *sorted(chosen)])))
    yield site_rules.note_rule_files
    yield from shared_ids.steps([origin for row_range in ranges for origin in row_range.origins], ledger)
    yield fragments.count_fragments
    yield from placeholders.steps(ledger)
    yield from fragments.steps(ledger)
    yield KEEP_THE_NEWEST
    yield drop_unusable


def opt_outs(ledger: Ledger) -> Steps:
    yield drop_opted_out
    yield from site_rules.steps(ledger)


def _filters_of_text(call: Call) -> Iterator[Callable[[Rows], None]]:
    options = call.options
    if options.min_words:
        yield partial(drop_stubs, fewest=options.min_words)
    if options.max_repetition < 1:
        yield partial(drop_repetitive, most=options.max_repetition)
    yield from call.conditions


def _if_trimmed(rows: Rows, step: Callable[[Rows], None]) -> None:
    if len(trimmed := rows.having(templates.LOST_LINES)):
        step(trimmed)
