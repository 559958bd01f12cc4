"""Small whole pages, each with what its text must and must not hold. The expectations are model-labelled."""

import json
from pathlib import Path

import pytest

CASES = list(map(json.loads, (Path(__file__).parents[1] / "fixtures/text-cases.jsonl").read_bytes().splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(text, case):
    exact = text(case["html"].encode(), url=case.get("url"), **case.get("options", {}))
    spaced = " ".join(exact.split())
    assert [it for it in case.get("contains", []) if it not in spaced] == []
    assert [it for it in case.get("lacks", []) if it in spaced] == []
    assert [it for it in case.get("verbatim", []) if it not in exact] == []
