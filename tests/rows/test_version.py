"""Rows may change only together with ROWS_VERSION, or nightly builds would keep their old shards."""

import hashlib
from pathlib import Path
from random import Random

import htmlmill
from htmlmill.rows.columns import COLUMNS
from htmlmill.rows.version import ROWS_VERSION
from random_pages import well_formed

ROOT = Path(__file__).parents[2]
# Add a line for each new version. Never change one that has been released.
DIGESTS = {
    2: "de585005a917fc8f",
    3: "7700b98fbce1c8f6",
    4: "cc2e0b1607b407a2",
    5: "2c3b0a81c6f142e7",
    6: "3e7ef60ec04333e3",
    7: "3e7ef60ec04333e3",
}


def test_rows_are_those_of_their_version():
    paths = sorted(path for folder in ("examples", "tests/fixtures") for path in (ROOT / folder).rglob("*.*[mM]*"))
    random, digest = Random(1), hashlib.sha256()
    pages = [path.read_bytes() for path in paths if "htm" in path.suffix.lower()]
    for page in pages + [well_formed(random) for _ in range(200)]:
        for options in ({}, {"format": "markdown"}, {"content": "main"}, {"drop": "table, .x"}):
            row = htmlmill.convert(page, url="https://example.org/a/b?access_token=1", **options)
            digest.update(repr([(name, getattr(row, name)) for name in COLUMNS]).encode())
    assert digest.hexdigest()[:16] == DIGESTS[ROWS_VERSION], "rows or sample pages changed; see rows/version.py"
