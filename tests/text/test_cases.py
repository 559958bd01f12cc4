"""Small whole pages, each with what its text must and must not hold. The expectations are model-labelled."""

import json
from pathlib import Path

import pytest

CASES = list(map(json.loads, (Path(__file__).parents[1] / "fixtures/text-cases.jsonl").read_bytes().splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(text, case):
    exact = text(case["html"].encode(), url=case.get("url"), **case.get("options", {}))
    spaced = " ".join(exact.split())
    assert [passage for passage in case.get("contains", []) if passage not in spaced] == []
    assert [passage for passage in case.get("lacks", []) if passage in spaced] == []
    assert [passage for passage in case.get("verbatim", []) if passage not in exact] == []
