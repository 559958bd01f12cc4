"""Reads and edits the strings in a column of any type, at any depth."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.compiled.strings import search
from htmlmill.rows.casts import is_list, is_text

StringEdit = Callable[[pa.Array], pa.Array]


def map_strings(column: pa.Array, edit: StringEdit) -> pa.Array:
    """Applies `edit` to each array of strings or bytes in a column.

    A column in which it changes nothing comes back as it is.
    """
    kind = column.type
    if is_text(kind):
        return column if pa.types.is_fixed_size_binary(kind) else edit(column)
    if pa.types.is_struct(kind):
        old = column.flatten()
        new = [map_strings(member, edit) for member in old]
        if all(after is before for after, before in zip(new, old, strict=True)):
            return column
        return with_members(column, new)
    if not is_list(kind) and not pa.types.is_map(kind):
        return column
    lists = column.cast(pa.list_(kind.field(0).type))
    old = lists.flatten()
    new = map_strings(old, edit)
    if new is old:
        return column
    if pa.types.is_map(kind):
        return pa.MapArray.from_arrays(offsets_of(lists), *new.flatten(), kind, mask=column.is_null())
    return with_items(lists, new).cast(kind)


def with_members(structs: pa.Array, members: list[pa.Array]) -> pa.Array:
    """Structs of the same type, with other members."""
    return pa.StructArray.from_arrays(members, fields=list(structs.type), mask=structs.is_null())


def with_items(lists: pa.Array, items: pa.Array) -> pa.Array:
    """Lists of the same lengths, with other items."""
    return pa.ListArray.from_arrays(offsets_of(lists), items, mask=lists.is_null())


def offsets_of(lists: pa.Array) -> pa.Array:
    ends = pc.cumulative_sum(pc.list_value_length(lists).fill_null(0))
    return pa.concat_arrays([pa.array([0], ends.type), ends])


def edit_matching(strings: pa.Array, pattern: str, edit: Callable[[str], str], signs: Sequence[str] = ()) -> pa.Array:
    """Applies `edit` to the strings in which `search` finds a pattern. Bytes that are no text, as of an image, stay."""
    raw = strings.cast(pa.binary())
    has_it = search(raw.view(pa.string()), pattern, signs)
    if not has_it.true_count:
        return strings
    old = raw.filter(has_it).to_pylist()
    new = [
        value if b"\0" in value else edit(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        for value in old
    ]
    if new == old:
        return strings
    return pc.replace_with_mask(raw, has_it, pa.array(new)).cast(options=pc.CastOptions.unsafe(strings.type))


def columns_matching(columns: Mapping[str, pa.Array], pattern: str) -> set[str]:
    """The names of the columns in whose strings RE2 finds a pattern.

    To compile a long one takes as long as to search a batch's column, so all are searched at once.
    """
    names, arrays = list[str](), list[pa.Array]()

    def collect(name: str, strings: pa.Array) -> pa.Array:
        names.append(name)
        arrays.append(strings.cast(pa.binary()).view(pa.string()))
        return strings

    for name, column in columns.items():
        map_strings(column, partial(collect, name))
    found = pc.match_substring_regex(pa.chunked_array(arrays, pa.string()).combine_chunks(), pattern)
    edges = pairwise(accumulate(map(len, arrays), initial=0))
    return {name for name, (start, end) in zip(names, edges, strict=True) if found[start:end].true_count}


def utf8_views(strings: pa.Array) -> Iterator[memoryview]:
    """Each string's bytes, without a copy. A null has none."""
    if not len(strings):
        return
    _, offsets, data = (memoryview(buffer or b"").cast("B") for buffer in strings.cast(pa.binary()).buffers())
    edges = offsets.cast("i")[strings.offset : strings.offset + len(strings) + 1]
    for start, end in pairwise(edges):
        yield data[start:end]
