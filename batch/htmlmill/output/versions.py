"""Footers as they are stored in a Parquet file, in every format that has been released."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import Any, BinaryIO

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.output.footer import FileRecord, Footer, Recipe, Trace
from htmlmill.output.packed import Packed
from htmlmill.output.upgrades import add_missing_keys, unrecorded_problems, upgrade_footers
from htmlmill.rows.version import rows_identity
from htmlmill.sources.types import RowlessResponse

# Format 2 is format 1's document, compressed and stored before the Parquet footer, which then only points to it.
# Every reader of the file parses that footer, and none by default takes one of over 100 MB.
# Format 3 is either of these, but a table's shard leaves out the long values that it shares with the shard before it.
LATEST_FORMAT = 3
_INHERITED = ("base", "recipe", "columns", "layout", "run")
MAX_INLINE_BYTES = 1 << 20
_KEYS = [member.name for member in fields(Footer) if member.name not in ("stored_as", "responses")]


@dataclass
class Document:
    """All that one file says about itself."""

    shards: list[tuple[Footer, str]]
    """Footers with their shards' names, in the order of their rows. Only a single-file output has several."""
    problems: dict[str, str] = field(default_factory=dict)
    """What kept the run that wrote a single-file output from being complete."""


def encode(footers: list[Footer], problems: dict[str, str], store: Callable[[bytes], int]) -> str:
    """The value for the Parquet footer. `store` puts bytes into the file's body and says where."""
    shards = list(map(_as_json, footers))
    for index, (earlier, footer) in enumerate(pairwise(footers), 1):
        for key in _INHERITED if not footer.of_page_files and not earlier.of_page_files else ():
            if getattr(footer, key) == getattr(earlier, key):
                del shards[index][key]
    number = 1 if all(len(shard) == len(shards[0]) for shard in shards) else 3
    document = {"format": number, "shards": shards} | ({"problems": problems} if problems else {})
    text = json.dumps(document, separators=(",", ":"))
    if len(text) <= MAX_INLINE_BYTES:
        return text
    packed = zlib.compress(text.encode(), 1)
    return json.dumps({"format": max(number, 2), "offset": store(packed), "size": len(packed)})


def decode(text: bytes, file: BinaryIO, schema: Callable[[], pa.Schema], location: str) -> Document:
    """Parses what `encode` stored.

    `schema` gives the stored rows' schema. Keys that later releases add are passed over.
    """
    document = json.loads(text)
    if document["format"] > LATEST_FORMAT:
        raise UsageError(f"{location} was written by a later htmlmill (format {document['format']}); upgrade to use it")
    if "offset" in document:
        file.seek(document["offset"])
        document = json.loads(zlib.decompress(file.read(document["size"])))
    recipes: dict[str, Recipe] = {}
    shards, inherited = [], dict[str, Any]()
    for shard in document["shards"]:
        if "recipe" in shard:
            stored = add_missing_keys(shard)["recipe"]
            recipe = Recipe(*(stored[member.name] for member in fields(Recipe)))
            shard["recipe"] = recipes.setdefault(repr(stored), recipe)
        inherited |= {key: shard[key] for key in _INHERITED if key in shard}
        shards.append((_footer(inherited | shard), shard["name"]))
    problems = document.get("problems", {})
    if older := [footer for footer, _ in shards if footer.recipe.rows != rows_identity()]:
        upgrade_footers(older, schema())
        problems = problems or unrecorded_problems(older)
    return Document(shards, problems)


def _as_json(footer: Footer) -> dict[str, Any]:
    return {key: getattr(footer, key) for key in _KEYS} | {
        "gone": footer.responses.listed,
        "more_gone": footer.responses.more,
        "traces": footer.traces.more,
        "name": footer.name,
        "files": [record[:5] for record in footer.files],
        "contents": [record[5:] for record in footer.files],
        "recipe": {member.name: getattr(footer.recipe, member.name) for member in fields(Recipe)},
    }


def _footer(shard: dict[str, Any]) -> Footer:
    records = zip(shard["files"], shard["contents"], strict=True)
    files = [FileRecord(*record[:5], *more[:5]) for record, more in records]
    known = {key: shard[key] for key in _KEYS if key in shard}
    known["files"] = files
    listed = [RowlessResponse(*response) for response in shard.get("gone", ())]
    known["responses"] = (
        Packed(listed, shard["more_gone"], RowlessResponse) if shard.get("more_gone") else Packed(listed)
    )
    known["traces"] = Packed([], shard["traces"], Trace) if shard.get("traces") else Packed()
    return Footer(**known)
