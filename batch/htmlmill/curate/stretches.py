"""Puts all rows in one order, numbers them, and cuts them into pieces of work.

All of this follows from the footers, so it does not depend on the order of the arguments or on the threads.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from htmlmill.curate.inputs import Input
from htmlmill.curate.schema import without_page_key
from htmlmill.output.footer import digest
from htmlmill.output.shards import Shard

PART_BYTES = 64 << 20
"""Of the crawl's files, in one piece of work, and so in one file of a corpus."""
PART_ROWS = 1 << 18


@dataclass(frozen=True)
class Stretch:
    """Some neighbouring rows of a shard."""

    rows: Input
    shard: Shard
    start: int
    """Its first row in the file."""
    count: int
    weight: int
    number: int
    """That of its first row among all rows."""
    position: int
    """That of its first row among the rows of its table."""
    precedence: int
    """That of its first row. Of two rows with one time, the higher counts as newer."""


def in_fixed_order(inputs: Mapping[Shard, Input]) -> dict[Shard, Input]:
    """The shards, with footers that leave the name `page_key` free."""
    shards = sorted(inputs, key=lambda it: _order(it, inputs[it]))
    footers = without_page_key([shard.footer for shard in shards])
    return {replace(shard, footer=footer): inputs[shard] for shard, footer in zip(shards, footers, strict=True)}


def cut(inputs: Mapping[Shard, Input]) -> list[Stretch]:
    shards = [shard for shard in inputs if shard.footer.rows]
    precedences, total = dict[Shard, int](), 0
    for shard in sorted(shards, key=_seniority):
        precedences[shard], total = total, total + shard.footer.rows
    stretches, number, positions = [], 0, Counter[tuple[str, str]]()
    for shard in shards:
        rows, footer = inputs[shard], shard.footer
        table = rows.location, footer.first_name
        weight = sum(record.size for record in footer.files) // footer.pieces
        count = min(max(weight // PART_BYTES, footer.rows // PART_ROWS) + 1, footer.rows)
        for start, stop in pairwise(footer.rows * index // count for index in range(count + 1)):
            firsts = number + start, positions[table] + start, precedences[shard] + start
            stretches.append(Stretch(rows, shard, shard.start + start, stop - start, weight // count, *firsts))
        number += footer.rows
        positions[table] += footer.rows
    return stretches


def in_parts(wanted: Iterable[tuple[Stretch, int]]) -> Iterator[list[Stretch]]:
    """Takes stretches, each with how many of its rows are wanted. Old nights have few, and so share a part."""
    part, weight, rows = list[Stretch](), 0, 0
    for stretch, count in wanted:
        share = stretch.weight * count // stretch.count
        if part and (weight + share > PART_BYTES or rows + count > PART_ROWS):
            yield part
            part, weight, rows = [], 0, 0
        part.append(stretch)
        weight, rows = weight + share, rows + count
    if part:
        yield part


def _order(shard: Shard, rows: Input) -> tuple[object, ...]:
    """Two outputs may each have a source of one name. Where they are decides only between the same file and recipe."""
    footer = shard.footer
    return footer.first_name, digest(footer.version), rows.location, footer.piece, shard.name


def _seniority(shard: Shard) -> tuple[int, bool]:
    """A later release knows more about a page. A page file's own time is all the time that its row has."""
    footer = shard.footer
    return 0 if footer.of_page_files else footer.files[0].mtime, footer.recipe.rows != "0.1.0"
