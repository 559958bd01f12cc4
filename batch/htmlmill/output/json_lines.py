"""A corpus as JSON Lines. The format has no footer, so a hidden receipt beside the file says that `curate` wrote it."""

import base64
import bz2
import gzip
import io
import json
import lzma
import math
import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import xxhash
from pyarrow import types

from htmlmill.rows.casts import as_text, is_list
from htmlmill.storage import Storage

JSON_LINES_NAME = re.compile(r"\.(?:jsonl|ndjson|json(?=\.))(?:\.(?:gz|zst|bz2|xz))?$", re.IGNORECASE)
_COMPRESSORS: dict[str, Callable[[Any], Any]] = {
    "gz": lambda file: gzip.GzipFile("", "wb", 4, file, mtime=0),  # The same rows give the same bytes.
    "zst": lambda file: pa.CompressedOutputStream(file, "zstd"),
    "bz2": lambda file: bz2.BZ2File(file, "wb"),
    "xz": partial(lzma.LZMAFile, mode="wb", preset=2),
}
_LINE_BREAKS = "\x85\u2028\u2029"  # JSON allows them in strings, but some readers end a line there.
_CHUNK_BYTES = 1 << 20
_MAX_RECEIPT_BYTES = 4 << 20


class Receipt(NamedTuple):
    digest: str
    rows: int
    account: dict[str, Any] | None = None


class _Unclosed(io.RawIOBase):
    """Keeps a file open under Arrow's compressor, which closes what it writes to."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._file.write(data)


def write_json_lines(file: BinaryIO, suffix: str, batches: Iterable[pa.RecordBatch]) -> int:
    """Writes the rows, compressed as a `suffix` such as `.jsonl.gz` says. Returns their number."""
    compressor = _COMPRESSORS.get(suffix.lower().rpartition(".")[2], lambda file: file)
    rows = 0
    with compressor(_Unclosed(file)) as stream:
        for batch in batches:
            names, values = batch.column_names, zip(*map(_json_values, batch.columns), strict=True)
            text = "".join(f"{_line(dict(zip(names, row, strict=True)))}\n" for row in values)
            for character in _LINE_BREAKS:
                text = text.replace(character, f"\\u{ord(character):04x}")
            stream.write(text.encode())
            rows += len(batch)
    return rows


def receipt_location(location: str) -> str:
    folder, name = os.path.split(location)
    return f"{folder}/.{name}.htmlmill"


def read_receipts(storage: Storage, location: str) -> list[Receipt]:
    """A file's receipts, if it has any.

    There are two once a file has been replaced, because the file and its receipt cannot change in one step.
    """
    try:
        stored = json.loads(storage.read(receipt_location(location), _MAX_RECEIPT_BYTES))
        return [Receipt(**receipt) for receipt in stored["files"]]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return []


def encode_receipts(receipts: Iterable[Receipt]) -> bytes:
    """The content of a receipt file. Of two receipts with the same digest, the first counts."""
    files: dict[str, dict[str, Any]] = {}
    for receipt in receipts:
        files.setdefault(receipt.digest, receipt._asdict())
    return f"{json.dumps({'files': list(files.values())})}\n".encode()


def file_digest(file: BinaryIO) -> str:
    digest = xxhash.xxh3_128()
    file.seek(0)
    while chunk := file.read(_CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()


def _json_values(column: pa.Array) -> list[Any]:
    column = as_text(column) if column.type in (pa.string(), pa.large_string()) else column
    return list(column.cast(_json_type(column.type)).to_pylist())


def _json_type(kind: pa.DataType) -> pa.DataType:
    """The type that a column is cast to for JSON. Times and decimals become text, which loses no digit."""
    if types.is_struct(kind):
        return pa.struct({member.name: _json_type(member.type) for member in kind})
    if types.is_map(kind):
        return pa.map_(_json_type(kind.key_type), _json_type(kind.item_type))
    if is_list(kind):
        return pa.large_list(_json_type(kind.value_type))
    if types.is_floating(kind):
        return pa.float64()
    return pa.string() if types.is_temporal(kind) or types.is_decimal(kind) else kind


def _line(row: dict[str, Any]) -> str:
    try:
        return _ENCODER.encode(row)
    except ValueError:
        return _ENCODER.encode(_finite(row))


def _finite(value: Any) -> Any:
    """A value with null in place of NaN and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_string(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_as_string)
