from random import Random

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.compiled.strings import contain, search


def test_a_part_is_not_found_across_two_strings():
    assert contain(pa.array(["a]", "(b", "](", None, ""]), "](").to_pylist() == [False, False, True, False, False]


def test_searches_agree_with_arrow_on_any_slice():
    random = Random(1)
    for _ in range(300):
        values = [random.choice([None, "".join(random.choices("ab=é", k=random.randrange(40)))]) for _ in range(12)]
        strings = pa.array(values, pa.string())[random.randrange(6) : random.randrange(13)]
        parts = ["".join(random.choices("ab=é", k=random.randint(1, 3))) for _ in range(2)]
        pattern = f"(?:{'|'.join(parts)})b"
        assert contain(strings, *parts).equals(pc.match_substring_regex(strings, "|".join(parts)).fill_null(False))
        assert search(strings, pattern, parts).equals(pc.match_substring_regex(strings, pattern).fill_null(False))
