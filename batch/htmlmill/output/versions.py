"""Footers as they are stored in a Parquet file, in every format that has been released."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, BinaryIO

import pyarrow as pa

from htmlmill import __version__
from htmlmill.errors import UsageError
from htmlmill.output.footer import FileRecord, Footer, Recipe
from htmlmill.output.upgrades import upgrade_footers

# Format 2 is format 1's document, compressed and stored before the Parquet footer, which then only points to it.
# Every reader of the file parses that footer, and none by default takes one of over 100 MB.
LATEST_FORMAT = 2
MAX_INLINE_BYTES = 1 << 20


@dataclass
class Document:
    """All that one file says about itself."""

    shards: list[tuple[Footer, str]]
    """Footers with their shards' names, in the order of their rows. Only a single-file output has several."""
    problems: dict[str, str] = field(default_factory=dict)
    """What kept the run that wrote a single-file output from being complete."""


def encode(footers: list[Footer], problems: dict[str, str], store: Callable[[bytes], int]) -> str:
    """The value for the Parquet footer. `store` puts bytes into the file's body and says where."""
    document = {"format": 1, "shards": list(map(_as_json, footers))} | ({"problems": problems} if problems else {})
    text = json.dumps(document, separators=(",", ":"))
    if len(text) <= MAX_INLINE_BYTES:
        return text
    packed = zlib.compress(text.encode(), 1)
    return json.dumps({"format": 2, "offset": store(packed), "size": len(packed)})


def decode(text: bytes, file: BinaryIO, schema: Callable[[], pa.Schema], location: str) -> Document:
    """`schema` gives that of the stored rows. Keys that later releases add are passed over."""
    document = json.loads(text)
    if document["format"] > LATEST_FORMAT:
        raise UsageError(f"{location} was written by a later htmlmill (format {document['format']}); upgrade to use it")
    if document["format"] == 2:
        file.seek(document["offset"])
        document = json.loads(zlib.decompress(file.read(document["size"])))
    recipes: dict[str, Recipe] = {}
    shards = [(_footer(shard, recipes), shard["name"]) for shard in document["shards"]]
    if older := [footer for footer, _ in shards if footer.recipe.version != __version__]:
        upgrade_footers(older, schema())
    return Document(shards, document.get("problems", {}))


def _as_json(footer: Footer) -> dict[str, Any]:
    return vars(footer) | {
        "name": footer.file_name(),
        "files": [record[:5] for record in footer.files],
        "contents": [record[5:] for record in footer.files],
        "recipe": {it.name: getattr(footer.recipe, it.name) for it in fields(Recipe)},
    }


def _footer(shard: dict[str, Any], recipes: dict[str, Recipe]) -> Footer:
    stored = {"rows": shard["recipe"]["version"]} | shard["recipe"]
    recipe = recipes.setdefault(repr(stored), Recipe(*(stored[it.name] for it in fields(Recipe))))
    contents = shard.get("contents") or [("", shard["serial"], "")] * len(shard["files"])
    files = [FileRecord(*record[:5], *more[:3]) for record, more in zip(shard["files"], contents, strict=True)]
    known = {it.name: shard[it.name] for it in fields(Footer) if it.name in shard}
    known.update(files=files, recipe=recipe)
    return Footer(**known)
