"""How a footer stores its `gone` list. A crawl of revisits makes it long, every run reads it, and only `curate` needs
it. So all but its first entries stay packed until they are asked for."""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from htmlmill.sources.types import RowlessAnswer

_MOST_LISTED = 100
_PACKED_BYTES = 8  # An entry takes at least about this much.


@dataclass(frozen=True)
class _Packed:
    listed: list[RowlessAnswer]
    more: str

    def __iter__(self) -> Iterator[RowlessAnswer]:
        yield from self.listed
        yield from starmap(RowlessAnswer, json.loads(zlib.decompress(base64.b64decode(self.more))))


def rough_count(answers: Iterable[RowlessAnswer]) -> int:
    return len(answers.more) // _PACKED_BYTES if isinstance(answers, _Packed) else len(list(answers))


def packed(answers: Iterable[RowlessAnswer]) -> Iterable[RowlessAnswer]:
    if isinstance(answers, _Packed):
        return answers
    if len(listed := list(answers)) <= _MOST_LISTED:
        return listed
    more = zlib.compress(json.dumps(listed[_MOST_LISTED:], separators=(",", ":")).encode())
    return _Packed(listed[:_MOST_LISTED], base64.b64encode(more).decode())


def stored_answers(answers: Iterable[RowlessAnswer]) -> dict[str, Any]:
    if isinstance(found := packed(answers), _Packed):
        return {"gone": found.listed, "more_gone": found.more}
    return {"gone": found, "more_gone": ""}


def read_answers(shard: dict[str, Any]) -> Iterable[RowlessAnswer]:
    listed = list(starmap(RowlessAnswer, shard.get("gone", ())))
    return _Packed(listed, shard["more_gone"]) if shard.get("more_gone") else listed
