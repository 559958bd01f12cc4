"""What rows depend on besides their pages and the options. A nightly build redoes its shards when this changes."""

import hashlib
from functools import cache
from pathlib import Path

# Raise this with any change to the code that alters a row. tests/rows/test_version.py fails until you do.
ROWS_VERSION = 7


@cache
def rows_identity() -> str:
    """The version of the rows, and a digest of the shipped models, which are the package's JSON files."""
    models = hashlib.blake2b(digest_size=8)
    for path in sorted(Path(__file__).parents[1].rglob("*.json")):
        models.update(path.read_bytes())
    return f"{ROWS_VERSION}-{models.hexdigest()}"
