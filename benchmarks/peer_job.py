"""The job as one would script it without htmlmill: peer_job.py copy|turbohtml INPUT OUT WORKERS

`copy` converts nothing. It is the floor that reading the pages and writing them again set for any tool.
"""

import sys
from multiprocessing import Pool
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

FILES_PER_SHARD = 64


def with_turbohtml(ids: object, pages: list[bytes]) -> pa.Table:
    from turbohtml import parse
    from turbohtml.detect import detect

    decoded = []
    for page in pages:
        try:
            decoded.append(page.decode("utf-8-sig"))
        except UnicodeDecodeError:
            decoded.append(page.decode(detect(page).codec or "cp1252", "replace"))
    return pa.table({"id": ids, "html_content": decoded, "text": [parse(page).to_text() for page in decoded]})


def write_shard(tool: str, source: Path, part: int | list[Path], target: Path) -> None:
    if isinstance(part, list):
        table = with_turbohtml([path.name for path in part], [path.read_bytes() for path in part])
    else:
        table = pq.ParquetFile(source).read_row_group(part, columns=["id", "html"], use_threads=False)
        if tool != "copy":
            table = with_turbohtml(table["id"], table["html"].to_pylist())
    pq.write_table(
        table,
        target,
        compression="zstd",
        compression_level=1,
        use_dictionary=False,
        write_statistics=False,
        write_batch_size=16,
    )


def main(tool: str, source: Path, output: Path, workers: int) -> None:
    output.mkdir()
    parts: list[int] | list[list[Path]]
    if source.is_dir():
        files = sorted(source.rglob("*.html"))
        parts = [files[start : start + FILES_PER_SHARD] for start in range(0, len(files), FILES_PER_SHARD)]
    else:
        parts = list(range(pq.ParquetFile(source).num_row_groups))
    with Pool(workers) as pool:
        pool.starmap(write_shard, [(tool, source, part, output / f"{n}.parquet") for n, part in enumerate(parts)], 1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
