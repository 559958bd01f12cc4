"""`--step`: runs the user's own functions on the rows, and takes the columns that they give."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.edits.texts import rename_sections, rewrite
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Action, Comparison, Step
from htmlmill.corpus.filters.user_code import UserCode
from htmlmill.corpus.tables.columns import PAGE_KEY, own_field
from htmlmill.corpus.tables.parts import schema_of
from htmlmill.errors import StepError
from htmlmill.rows.casts import is_text, plain_field
from htmlmill.rows.columns import FROM_TEXT
from htmlmill.rows.schema import OWN_NAMES
from htmlmill.sources.value_facts import leaves_of

BATCH_ROWS, BATCH_BYTES = 1024, 8 << 20
_REASON = "drop_reason"
_READ_ONLY = (PAGE_KEY.name, "text_hash", "html_content")


@dataclass(frozen=True)
class UserSteps:
    codes: Sequence[UserCode]

    def step(self) -> Step:
        """One step that runs all the user's.

        It ends by waiting for all parts, since only then are the new columns' types known.
        """
        title = f"running {', '.join(code.name for code in self.codes)}"
        actions: list[Action] = [self._run, Comparison(title)]
        return Step(actions)

    def _run(self, rows: Rows) -> None:
        fields = {field.name: field for field in schema_of(rows).append(PAGE_KEY) if field.name != "html_content"}
        for number, code in enumerate(self.codes):
            if not len(rows := rows.data.remaining()):
                return
            columns = _results(code, rows, pa.schema(fields.values()))
            reasons = columns.pop(_REASON, None)
            for name, values in columns.items():
                fields[name] = pa.field(name, values.type)
                rows.report("user_columns", (number, code.name, fields[name]))
            _set_columns(rows, columns)
            if reasons is not None:
                rows.drop(pc.if_else(pc.equal(reasons, ""), None, reasons))
        rows.count("user_steps", {"remaining": len(rows.data.remaining())})

    def have_left_no_row(self, ledger: Ledger) -> bool:
        """If so, a later step may never have run, and its columns are unknown."""
        return bool(self.codes) and not ledger.counts["user_steps"]["remaining"]


def with_user_columns(schema: pa.Schema, ledger: Ledger) -> pa.Schema:
    """The rows' columns after the steps. Of two steps that give one column, the later decides its type."""
    given: dict[tuple[int, str], pa.DataType] = {}
    reported = sorted(ledger.findings["user_columns"], key=lambda found: found[0])
    for number, step, field in reported:
        so_far = given.get((number, field.name), pa.null())
        given[number, field.name] = _common_type(step, field.name, so_far, field.type)
    for number, step, field in reported:
        if any(map(pa.types.is_struct, leaves_of(given[number, field.name]))):
            raise StepError(f"the step {step} gave only empty dicts in `{field.name}`, which Parquet cannot hold")
    fields = {field.name: field for field in schema} | {name: pa.field(name, kind) for (_, name), kind in given.items()}
    return pa.schema(fields.values())


def _results(code: UserCode, rows: Rows, schema: pa.Schema) -> dict[str, pa.Array]:
    """Calls a step on each batch, and joins the columns that it returns.

    A column that a step gives for some batches only keeps its old values, or is null, in the others.
    """
    spellings = {name.lower(): name for name in (*OWN_NAMES, *schema.names)}
    results, sizes = list[dict[str, pa.Array]](), list[int]()
    for batch in _bounded(rows.batches(schema)):
        columns = _checked(code.name, _call(code, batch), len(batch))
        results.append({spellings.setdefault(name.lower(), name): values for name, values in columns.items()})
        sizes.append(len(batch))
    joined = {}
    for name in dict.fromkeys(name for result in results for name in result):
        is_partial = name in schema.names and any(name not in result for result in results)
        old = rows[name] if is_partial else pa.nulls(len(rows))
        start, chunks = 0, []
        for result, size in zip(results, sizes, strict=True):
            chunks.append(result.get(name, old.slice(start, size)))
            start += size
        joined[name] = _joined(code.name, name, chunks)
    return joined


def _bounded(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        step = max(1, min(BATCH_ROWS, BATCH_BYTES * len(batch) // max(batch.nbytes, 1)))
        yield from (batch.slice(start, step) for start in range(0, len(batch), step))


def _call(code: UserCode, batch: pa.RecordBatch) -> Any:
    try:
        with redirect_stdout(sys.stderr):  # A worker has no standard output, and the driver's is for --json.
            function: Callable[[pa.RecordBatch], Any] = code.loaded()
            return function(batch)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(os.path.dirname(__file__))]
        lines = ["Traceback (most recent call last):\n", *traceback.format_list(theirs)]
        message = "".join(traceback.format_exception_only(error)).strip()
        raise StepError(f"the step {code.name} failed: {message}", "".join(lines) + message) from None


def _checked(step: str, result: Any, size: int) -> dict[str, pa.Array]:
    if isinstance(result, pa.RecordBatch | pa.Table):
        result = dict(zip(result.schema.names, result.columns, strict=True))
    if not isinstance(result, Mapping) or not all(isinstance(name, str) for name in result):
        raise StepError(f"the step {step} must return a dict of columns by their names, not {type(result).__name__}")
    columns = {}
    for name, values in result.items():
        if name.lower() in _READ_ONLY:
            raise StepError(f"the step {step} cannot set `{name}`")
        try:
            if isinstance(values, str | bytes | Mapping):
                raise TypeError(f"it is one {type(values).__name__}")
            array = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else pa.array(values)
        except (TypeError, ValueError, OverflowError, pa.ArrowException) as error:
            raise StepError(f"the step {step} gave a `{name}` that is no list or array of one type ({error})") from None
        if len(array) != size:
            raise StepError(f"the step {step} gave {len(array):,} values of `{name}` for a batch of {size:,} rows")
        if pa.types.is_floating(array.type):  # SQL ranks NaN above all numbers, so it would pass `score > 0.5`.
            array = pc.if_else(pc.is_nan(array.cast(pa.float64())), None, array)
        columns[name] = array.cast(plain_field(pa.field(name, array.type)).type)
    return columns


def _joined(step: str, name: str, chunks: list[pa.Array]) -> pa.Array:
    """Joins a column's chunks in their common type. htmlmill's own columns keep their types."""
    kind = pa.null()
    for chunk in chunks:
        kind = _common_type(step, name, kind, chunk.type)
    if name == _REASON or (name in OWN_NAMES and name != "id"):
        wanted = own_field(name).type
        if kind != pa.null() and is_text(kind) != is_text(wanted):
            raise StepError(f"the step {step} gave a `{name}` of the type {kind}, but it must be {wanted}")
        kind = wanted
    try:
        return pa.concat_arrays([chunk.cast(kind) for chunk in chunks])
    except pa.ArrowException as error:
        raise StepError(f"the step {step} gave a `{name}` that does not fit the type {kind} ({error})") from None


def _common_type(step: str, name: str, one: pa.DataType, other: pa.DataType) -> pa.DataType:
    """The type that holds the values of both.

    A list of Python values shows no more of its type than its values do: None, `[]` and 0 fit wider types too.
    """
    try:
        schemas = [pa.schema([(name, kind)]) for kind in (one, other)]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        raise StepError(f"the step {step} gave `{name}` first as {one} and then as {other}; keep to one type") from None


def _set_columns(rows: Rows, columns: dict[str, pa.Array]) -> None:
    """Sets the columns that a step returned. One that it gives itself stands, even if it follows from the text."""
    if (texts := columns.get("text")) is not None:
        texts = pc.replace_substring(texts.fill_null(""), "\0", "")
        derived = [name for name in FROM_TEXT if name in schema_of(rows).names or name == "text_hash"]
        is_changed = pc.not_equal(texts, rows["text"]).fill_null(True)
        changed, old_texts = rows.where(is_changed), rows["text"].filter(is_changed)
        rewrite(changed, texts.filter(is_changed), derived)
        rename_sections(changed, old_texts)
    for name, values in columns.items():
        if name != "text":
            rows.set(name, values)
