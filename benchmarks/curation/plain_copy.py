"""Reads a folder of Parquet files and writes them again, as fast as Arrow can: plain_copy.py ROWS OUT WORKERS"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq

SETTINGS = {"compression": "zstd", "compression_level": 1, "use_dictionary": False, "write_statistics": False}


def main(rows: Path, output: Path, workers: int) -> None:
    def copy(path: Path) -> None:
        table = pq.ParquetFile(path).read(use_threads=False)
        pq.write_table(table, output / path.name, write_batch_size=16, **SETTINGS)

    output.mkdir()
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(copy, rows.glob("*.parquet")))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
