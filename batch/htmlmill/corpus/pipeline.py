"""The steps that make a corpus, in order. engine/steps.py says what a step is, and docs/corpus.md what each does."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa

from htmlmill.corpus.duplicates.exact import DROP_EQUAL, follow_survivors
from htmlmill.corpus.duplicates.near import DROP_NEAR
from htmlmill.corpus.edits.masks import Masks
from htmlmill.corpus.edits.secrets import CLEAN_LINKS
from htmlmill.corpus.edits.templates import DROP_TEMPLATES, LOST_LINES
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Action, RowAction, Step
from htmlmill.corpus.filters.languages import drop_mixed_languages, drop_other_languages
from htmlmill.corpus.filters.quality import apply_quality_rules
from htmlmill.corpus.filters.thin_pages import drop_kinds, drop_repetitive, drop_stubs
from htmlmill.corpus.filters.user_steps import UserSteps, with_user_columns
from htmlmill.corpus.filters.where import drop_unless
from htmlmill.corpus.history.expiry import expire
from htmlmill.corpus.history.opt_outs import DROP_NOINDEX
from htmlmill.corpus.history.steps import OPT_OUTS, current_rows
from htmlmill.corpus.tables.inputs import RowRange
from htmlmill.corpus.tables.texts import BANDS, LINES, REPETITION, Scan
from htmlmill.options import CurateOptions


@dataclass(frozen=True)
class Call:
    """What the steps are made from. It has been checked before any work."""

    options: CurateOptions
    ranges: list[RowRange]
    schema: pa.Schema
    drop_listed_urls: Step
    user_steps: UserSteps


def corpus_steps(call: Call) -> Iterator[Step]:
    options, masks = call.options, Masks(call.options.mask)
    yield from current_rows(call.ranges, options.date_column)
    if options.expire:
        yield expire(options.expire)
    if options.mask and len({row_range.file.table for row_range in call.ranges}) > 1:
        yield masks.drop_earlier_copies()
    if options.drop_urls:
        yield call.drop_listed_urls
    if not options.keep_opted_out:
        yield from OPT_OUTS
    if options.drop_noindex:
        yield DROP_NOINDEX
    if options.drop_kinds:
        yield drop_kinds(options.drop_kinds)
    if options.languages:
        yield drop_other_languages(options.languages)
    if options.min_language_score:
        yield drop_mixed_languages(options.min_language_score)
    yield CLEAN_LINKS
    if options.quality:
        yield apply_quality_rules(options.quality, options.thresholds or {})

    is_wanted = {
        REPETITION: options.max_repetition < 1,
        BANDS: options.duplicates == "near",
        LINES: options.drop_templates,
    }
    scan = Scan(tuple(mark for mark in is_wanted if is_wanted[mark]))
    yield from _thin_pages(options, scan)
    if options.steps:
        yield call.user_steps.step()
    where = drop_unless(options.where, partial(_columns_after_steps, call))
    yield where
    if options.mask:
        yield masks.step()

    if is_wanted[BANDS] or is_wanted[LINES]:
        yield scan.step()
    if options.duplicates != "keep":
        yield DROP_EQUAL
    if options.duplicates == "near":
        yield from (DROP_NEAR, follow_survivors())
    if options.drop_templates:
        yield DROP_TEMPLATES
        # What is left of a page is judged again.
        yield from map(_for_trimmed_pages, [*_thin_pages(options, Scan((REPETITION,))), where])
        if options.duplicates != "keep":
            yield from (DROP_EQUAL, follow_survivors(edited=LOST_LINES))


def _columns_after_steps(call: Call, ledger: Ledger) -> pa.Schema | None:
    return None if call.user_steps.have_left_no_row(ledger) else with_user_columns(call.schema, ledger)


def _thin_pages(options: CurateOptions, scan: Scan) -> Iterator[Step]:
    if options.max_repetition < 1:
        yield scan.step()
    if options.min_words:
        yield drop_stubs(options.min_words)
    if options.max_repetition < 1:
        yield drop_repetitive(options.max_repetition)


def _for_trimmed_pages(step: Step) -> Step:
    def actions(ledger: Ledger) -> list[Action]:
        own = step.actions(ledger) if callable(step.actions) else step.actions
        return [partial(_if_trimmed, action=action) for action in own if callable(action)]

    return replace(step, actions=actions, reads=(*step.reads, LOST_LINES), summarize=None)


def _if_trimmed(rows: Rows, action: RowAction) -> None:
    if len(trimmed := rows.having(LOST_LINES)):
        action(trimmed)
