"""Any columns that have a common type reach it, and come back from it, with their values as they were."""

import datetime
from decimal import Decimal
from itertools import combinations
from random import Random

import pyarrow as pa
import pytest

from htmlmill import UsageError
from htmlmill.rows.casts import conform
from htmlmill.rows.widening import unify
from htmlmill.sources.value_facts import ValueFacts, with_facts

DAY = datetime.datetime(2024, 1, 2, 3, 4, 5)
NARROW = [
    ([-128, 127], pa.int8()),
    ([2**32 - 1], pa.uint32()),
    ([2**53, -7], pa.int64()),
    ([5], pa.uint64()),
    ([0.1, 1e30], pa.float32()),
    ([0.1, 7.0, 1e300, float("inf")], pa.float64()),
    ([Decimal("19.99"), Decimal("-0.10")], pa.decimal128(4, 2)),
    ([Decimal("12345678901234567890.123456789")], pa.decimal128(30, 9)),
    ([Decimal(10**37)], pa.decimal128(38, 0)),
    ([True, False], pa.bool_()),
    (["1", "x", '"é"', ""], pa.string()),
    (["big"], pa.large_string()),
    (["view"], pa.string_view()),
    (["k", "k"], pa.dictionary(pa.int8(), pa.string())),
    ([b"\xff"], pa.binary()),
    ([DAY], pa.timestamp("s")),
    ([DAY], pa.timestamp("ns")),
    ([DAY], pa.timestamp("us", "UTC")),
    ([DAY.date()], pa.date32()),
    ([], pa.null()),
]
WIDE = [([2**63 - 1], pa.int64()), ([2**64 - 1], pa.uint64()), ([datetime.datetime(9999, 12, 31)], pa.timestamp("us"))]
NESTINGS = {
    "plain": lambda values, kind: (values, kind),
    "list": lambda values, kind: ([values, []], pa.list_(kind)),
    "large list": lambda values, kind: ([values], pa.large_list(kind)),
    "struct": lambda values, kind: ([{"k": value} for value in values], pa.struct({"k": kind})),
    "other struct": lambda values, kind: (
        [{"k": value, "j": 1} for value in values],
        pa.struct({"k": kind, "j": pa.int8()}),
    ),
    "map": lambda values, kind: ([[("k", value)] for value in values], pa.map_(pa.string(), kind)),
}


def batch(sample, nesting="plain", inferred=False):
    values, kind = NESTINGS[nesting](*sample)
    field = with_facts(pa.field("c", kind), ValueFacts(inferred, wide=((),) if sample in WIDE else ()))
    return pa.record_batch([pa.array([None, *values, None], kind)[1:]], pa.schema([field]))


def check(batches):
    try:
        schema = unify(("", batch.schema) for batch in batches)
    except UsageError:
        return False
    assert unify(("", batch.schema) for batch in reversed(batches))[0].type.id == schema[0].type.id
    for batch in batches:
        wide = conform(batch, schema)
        wide.validate(full=True)
        assert conform(wide, batch.schema).to_pylist() == batch.to_pylist(), (batch.schema, schema)
    return True


@pytest.mark.parametrize("nesting", NESTINGS)
def test_numbers_never_conflict_and_other_pairs_keep_their_values(nesting):
    for pair in combinations(NARROW + WIDE, 2):
        are_numbers = all(any(word in str(kind) for word in ("float", "double", "decimal")) for _, kind in pair)
        are_numbers |= all(pa.types.is_integer(kind) for _, kind in pair)
        assert check([batch(sample, nesting) for sample in pair]) or not are_numbers


def test_declared_columns_beside_json_keep_their_values():
    random, json_samples = (
        Random(1),
        [case for case in NARROW + WIDE if str(case[1]) in ("int64", "double", "bool", "string")],
    )
    fitting = 0
    for _ in range(1500):
        batches = [batch(random.choice(json_samples), random.choice(["plain", "list", "struct"]), True) for _ in "ab"]
        assert check(batches)
        fitting += check([*batches, batch(random.choice(NARROW + WIDE), random.choice(list(NESTINGS)))])
    assert fitting > 1000
