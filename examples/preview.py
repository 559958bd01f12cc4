"""Print a few rows of a job's output: python examples/preview.py OUT [COLUMN...]"""

import sys

import pyarrow.dataset as ds

COLUMNS = [*(sys.argv[2:] or ["domain", "encoding", "encoding_source", "status"]), "text"]

for row in ds.dataset(sys.argv[1], format="parquet").head(6, columns=COLUMNS).to_pylist():
    text = repr(row.pop("text"))  # repr keeps a row on one line, and control characters off the terminal.
    print(f"{' '.join(repr(value)[1:-1] if value else '-' for value in row.values()):50} {text[:64]}")
