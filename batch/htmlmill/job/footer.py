"""What a shard says about itself. Footers are the job's only state; docs/output.md describes the format."""

import base64
import hashlib
import json
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

from htmlmill import __version__
from htmlmill.errors import UsageError
from htmlmill.options import FIELDS, Options

FORMAT_VERSION = 1


class FileRecord(NamedTuple):
    """An input file as it was when it was read."""

    name: str
    size: int
    mtime: int
    ctime: int
    checksum: int


@dataclass(frozen=True)
class Recipe:
    """Everything but the input that rows depend on."""

    version: str
    settings: dict[str, Any]
    shard_bytes: int

    @classmethod
    def of(cls, options: Options) -> "Recipe":
        settings = {name: getattr(options, name) for name, it in FIELDS.items() if it.metadata["scope"] != "job"}
        return cls(__version__, json.loads(json.dumps(settings, default=vars)), options.shard_bytes)


@dataclass
class Footer:
    kind: str
    """`files` for loose pages; else the kind of the one file that this shard is a piece of."""
    base: list[str]
    """The folder that the files' names start from: relative to the output's parent, and absolute."""
    files: list[FileRecord]
    recipe: Recipe
    columns: str
    """The schema that these rows would have alone."""
    piece: int = 0
    pieces: int = 1
    serial: int = 1
    """Higher in later runs, whatever the clocks say."""
    mounts: list[str] = field(default_factory=list)
    layout: str = ""
    """A digest of the schema that the rows are stored in."""
    revision: int = 0
    origin: str = ""
    """The name of the shard that this one is a revision of."""
    trimmed: bool = False
    retry: bool = False
    problems: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    counts: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def loose(self) -> bool:
        return self.kind == "files"

    @property
    def contents(self) -> list[Any]:
        """The files and the recipe. A change time differs between copies of one file, so it is left out."""
        return [[(name, size, mtime, checksum) for name, size, mtime, _, checksum in self.files], vars(self.recipe)]

    def file_name(self) -> str:
        """A name that sorts a file's pieces in order, and that only a shard with the same rows can have."""
        identity = [self.contents, self.layout, self.revision, self.retry, self.problems, self.rows, self.counts]
        return f"part-{digest(self.files[0].name)[:8]}-{self.piece:05}-{digest(identity)}.parquet"


def digest(value: Any) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()


def layout_of(schema: pa.Schema) -> str:
    return digest([(field.name, str(field.type)) for field in schema])


def pack_schema(schema: pa.Schema) -> str:
    return base64.b64encode(schema.serialize()).decode()


@lru_cache(maxsize=256)
def unpack_schema(text: str) -> pa.Schema:
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(text)))


def encode(footers: list[Footer]) -> str:
    """A file's footers, in the order of their rows. There are several only in a single-file output."""
    shards = [vars(footer) | {"recipe": vars(footer.recipe), "name": footer.file_name()} for footer in footers]
    return json.dumps({"format": FORMAT_VERSION, "shards": shards}, separators=(",", ":"))


def decode(text: bytes, location: str) -> list[tuple[Footer, str]]:
    """Each footer with its shard's name. Keys that later releases add are passed over."""
    document = json.loads(text)
    if document["format"] > FORMAT_VERSION:
        raise UsageError(f"{location} was written by a later htmlmill (format {document['format']}); upgrade to use it")
    return [(_footer(shard), shard["name"]) for shard in document["shards"]]


def _footer(shard: dict[str, Any]) -> Footer:
    recipe = Recipe(*(shard["recipe"][it.name] for it in fields(Recipe)))
    known = {it.name: shard[it.name] for it in fields(Footer) if it.name in shard}
    known.update(files=[FileRecord(*record[:5]) for record in shard["files"]], recipe=recipe)
    return Footer(**known)
