"""The compiled columns are the arrays that Arrow would build."""

from datetime import date
from random import Random

import pyarrow as pa
import pytest

from htmlmill.rows.arrays import array_of

VALUES = {
    pa.string(): ["", "a", "é\0世界"],
    pa.int32(): [0, 7, -(2**31), 2**31 - 1],
    pa.float32(): [0.0, 1.0, 1 / 3],
    pa.date32(): [date(1970, 1, 1), date(1, 1, 1), date(9999, 12, 31)],
    pa.list_(pa.string()): [[], [""], ["noindex", "é"]],
    pa.list_(pa.int32()): [[], [1, None]],
}


@pytest.mark.parametrize("kind", VALUES, ids=str)
@pytest.mark.parametrize("size", [0, 1, 7, 8, 9, 1000])
def test_values_and_nulls_are_arrows(kind, size):
    for choices in (VALUES[kind], [None], [None, *VALUES[kind]]):
        values = Random(size).choices(choices, k=size)
        array = array_of(values, kind)
        array.validate(full=True)
        assert array.equals(pa.array(values, kind))
