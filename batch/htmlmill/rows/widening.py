"""One schema for rows from many inputs. A column gets a type only if that holds every input's values exactly."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
from pyarrow import types

from htmlmill.errors import UsageError
from htmlmill.rows.casts import can_be_text, is_list, is_text, plain_type
from htmlmill.rows.schema import OWN_NAMES
from htmlmill.sources.value_facts import MAX_COLUMNS, MAX_LEAVES, MAX_MEMBERS, Path, ValueFacts, facts_of, leaves_of

_DIGITS_IN_A_DOUBLE = 15
_MAX_DECIMAL_DIGITS = 38  # Spark reads no more.


@dataclass(frozen=True)
class _Values:
    """One input's values in a column, or in a member of it."""

    source: str
    type: pa.DataType
    facts: ValueFacts
    path: Path = ()

    def inner(self, kind: pa.DataType, *key: str) -> "_Values":
        return _Values(self.source, kind, self.facts, (*self.path, *key))

    @property
    def is_wide(self) -> bool:
        return self.facts.is_wide(self.path)


class _Conflict(Exception):
    """Carries two _Values."""


def unify(schemas: Iterable[tuple[str, pa.Schema]]) -> pa.Schema:
    """All columns of all the named schemas. The types do not depend on the schemas' order."""
    spelling: dict[str, str] = {}
    columns: dict[str, list[_Values]] = {name: [] for name in OWN_NAMES}
    for source, schema in schemas:
        for field in schema:
            spelling.setdefault(field.name.lower(), field.name)
            columns.setdefault(field.name.lower(), []).append(_Values(source, field.type, facts_of(field)))
    inferred = {name for name, values in columns.items() if values and all(given.facts.inferred for given in values)}
    if len(inferred) > MAX_COLUMNS:
        raise UsageError(f"the inputs have more than {MAX_COLUMNS:,} different fields; name those to keep with --carry")
    fields = {name: _field(spelling[name], values) for name, values in columns.items() if values}
    # As within one file, the widest columns become text until the rest are few enough.
    sizes = {name: sum(1 for _ in leaves_of(fields[name].type)) for name in inferred}
    excess = sum(sizes.values()) - MAX_LEAVES
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        if excess > 0:
            fields[name], excess = fields[name].with_type(pa.string()), excess - sizes[name] + 1
    return pa.schema(fields.values())


def _field(name: str, values: list[_Values]) -> pa.Field:
    try:
        return pa.field(name, _common(values))
    except _Conflict as conflict:
        one, other = conflict.args
        without = "take the ids from another with --id-column" if name == "id" else "leave it out with --carry"
        raise UsageError(
            f"the column {'.'.join((name, *one.path))!r} is {one.type} in {one.source} but {other.type} in "
            f"{other.source}; {without}, give it one type, or convert them to separate outputs"
        ) from None


def _common(values: list[_Values]) -> pa.DataType:
    values = [given for given in values if given.type != pa.null()] or values
    if all(given.type == values[0].type for given in values):
        return values[0].type
    values = [given.inner(plain_type(given.type)) for given in values]
    kinds = [given.type for given in values]
    if all(map(types.is_struct, kinds)):
        return _common_struct(values)
    if all(map(is_list, kinds)):
        item = _common([given.inner(given.type.value_type) for given in values])
        return pa.large_list(item) if any(map(types.is_large_list, kinds)) else pa.list_(item)
    if all(map(types.is_map, kinds)):
        return pa.map_(
            *(
                _common([given.inner(getattr(given.type, part)) for given in values])
                for part in ("key_type", "item_type")
            )
        )
    if all(types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) for kind in kinds):
        return _common_number(values)
    if not any(kind.num_fields for kind in kinds) and (promoted := _promoted(kinds)):
        overflows = types.is_timestamp(promoted) and promoted.unit == "ns"
        return (
            pa.string() if overflows and any(given.is_wide and given.type != promoted for given in values) else promoted
        )
    # Types that files declare must agree among themselves. Inferred ones become text, as they do within one file.
    declared = [given for given in values if not given.facts.inferred]
    if len(declared) == len(values):
        first = values[0]
        raise _Conflict(first, next((given for given in values if not _promoted([first.type, given.type])), values[-1]))
    theirs = _common(declared) if declared else pa.string()
    return plain_type(theirs) if is_text(plain_type(theirs)) else _text(values)


def _common_struct(values: list[_Values]) -> pa.DataType:
    members = defaultdict(list)
    for given in values:
        for member in given.type:
            members[member.name].append(given.inner(member.type, member.name))
    is_map = len(members) > MAX_MEMBERS and all(given.facts.inferred for given in values)
    if is_map or len({name.lower() for name in members}) < len(members):  # Spark refuses names that differ in case.
        return _text(values)
    return pa.struct({name: _common(given) for name, given in members.items()})


def _common_number(values: list[_Values]) -> pa.DataType:
    kinds = [given.type for given in values]
    if any(map(types.is_floating, kinds)):
        if all(map(types.is_floating, kinds)):
            return max(kinds, key=lambda kind: kind.bit_width)
        return pa.float64() if all(map(_fits_a_double, values)) else pa.string()
    if all(map(types.is_integer, kinds)):
        if pa.uint64() not in kinds or all(map(types.is_unsigned_integer, kinds)):
            return _promoted(kinds)
        if not any(given.is_wide for given in values if given.type == pa.uint64()):
            return pa.int64()
    scale = max(getattr(kind, "scale", 0) for kind in kinds)
    digits = scale + max(map(_digits_before_the_point, kinds))
    return pa.decimal128(digits, scale) if digits <= _MAX_DECIMAL_DIGITS else pa.string()


def _fits_a_double(values: _Values) -> bool:
    if types.is_decimal(values.type):
        return bool(values.type.precision <= _DIGITS_IN_A_DOUBLE)
    return bool(types.is_floating(values.type) or values.type.bit_width < 64 or not values.is_wide)


def _digits_before_the_point(kind: pa.DataType) -> int:
    return int(kind.precision - kind.scale) if types.is_decimal(kind) else len(str(2**kind.bit_width))


def _promoted(kinds: list[pa.DataType]) -> pa.DataType | None:
    try:
        return pa.unify_schemas([pa.schema({"": kind}) for kind in kinds], promote_options="permissive").types[0]
    except (pa.ArrowTypeError, pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def _text(values: list[_Values]) -> pa.DataType:
    for given in values:
        if not can_be_text(given.type):
            raise _Conflict(given, next(other for other in values if other.type != given.type))
    return pa.string()
