"""Records lists, quotations, descriptions, headings and listings."""

from htmlmill.text.core.attributes cimport has, number_of, raw_value
from htmlmill.text.core.buffer cimport push_zeroed
from htmlmill.text.core.outline cimport DEEPEST_BOX, DEEPEST_MARKDOWN_BOX, HEADING, ITEM, Box, List, box_at, list_at
from htmlmill.text.core.rules cimport DATA_LANG, DATA_LANGUAGE, REVERSED, START, VALUE
from htmlmill.text.core.scan cimport Bytes, equals, find_text, is_alnum, is_empty, span, trimmed

# How highlighters name a language in a class, the more specific first.
cdef tuple LANGUAGE_PREFIXES = (b"language-", b"lang-", b"highlight-source-", b"highlight-", b"brush:", b"sourcecode ",
                                b"hljs ")

cdef enum:
    LONGEST_CLASSES = 512  # A wrapper's classes are searched again for every listing in it.


cdef int open_box(Builder builder, BoxKind kind) except -1:
    cdef int parent = builder.place.box
    while box_at(builder.outline, parent).is_layout:
        parent = box_at(builder.outline, parent).parent
    if box_at(builder.outline, parent).depth == (DEEPEST_MARKDOWN_BOX if builder.outline.markdown else DEEPEST_BOX):
        parent = box_at(builder.outline, parent).parent
    cdef Box* box = <Box*>push_zeroed(&builder.outline.boxes)
    box.kind = kind
    box.parent = parent
    box.text_start = builder.outline.text.size
    box.depth = box_at(builder.outline, parent).depth + 1
    builder.place.box = builder.outline.boxes.count - 1
    return 0


cdef int open_leaf(Builder builder, BoxKind kind, int level) except -1:
    cdef Box* box = <Box*>push_zeroed(&builder.outline.boxes)
    box.kind = kind
    box.number = level
    builder.place.leaf = builder.outline.boxes.count - 1
    return 0


cdef int open_heading(Builder builder, int level) except -1:
    """Bulleted items around a heading only arrange the page, and their markers would keep it from starting its line."""
    cdef Box* box = box_at(builder.outline, builder.place.box)
    while box.kind == ITEM and not (box.tick or list_at(builder.outline, box.list).numbered):
        box.is_layout = True
        box = box_at(builder.outline, box.parent)
    return open_leaf(builder, HEADING, level)


cdef int open_list(Builder builder, int outer_list, bint numbered, Attributes* attributes) except -1:
    """Returns the new list's index."""
    cdef List* outer = list_at(builder.outline, outer_list)
    # A list put straight into a list is meant to hang under the item before it.
    if outer_list and outer.last_item and outer.box == builder.place.box:
        builder.place.box = outer.last_item
    cdef List* new = <List*>push_zeroed(&builder.outline.lists)
    new.numbered = numbered
    new.box = builder.place.box
    new.step = -1 if has(attributes, REVERSED) else 1
    new.counts_from_end = has(attributes, REVERSED) and not has(attributes, START)
    new.next_number = number_of(attributes, START, 0 if new.counts_from_end else 1)
    return builder.outline.lists.count - 1


cdef int open_item(Builder builder, int list_index, Attributes* attributes) except -1:
    cdef List* owner = list_at(builder.outline, list_index)
    open_box(builder, ITEM)
    cdef Box* item = box_at(builder.outline, builder.place.box)
    owner.counts_from_end &= not has(attributes, VALUE)
    item.list = list_index
    item.number = number_of(attributes, VALUE, owner.next_number)
    item.counts_from_end = owner.counts_from_end
    owner.next_number = item.number + owner.step
    owner.length += 1
    owner.last_item = builder.place.box
    return 0


cdef int name_language(Builder builder, Span classes, Attributes* attributes) except -1:
    """Give the open listing the language that these attributes name, unless it has one."""
    cdef Box* listing = box_at(builder.outline, builder.place.leaf)
    cdef Bytes found
    cdef bytes prefix
    classes.end = classes.start + min(classes.end - classes.start, LONGEST_CLASSES)
    for attribute in (DATA_LANG, DATA_LANGUAGE):
        if is_empty(listing.language):
            listing.language = _language(raw_value(attributes, attribute))
    for prefix in LANGUAGE_PREFIXES:
        if not is_empty(listing.language):
            break
        found = find_text(classes, prefix)
        if found < classes.end and (found == classes.start or found[-1] <= c" "):
            listing.language = _language(span(found + len(prefix), classes.end))
    return 0


cdef Span _language(Span text) noexcept:
    text = trimmed(text)
    cdef Span name = span(text.start, text.start)
    while name.end < text.end and name.end - name.start < 32 and (is_alnum(name.end[0]) or name.end[0] in b"+#_-"):
        name.end += 1
    return span(name.end, name.end) if equals(name, b"default") or equals(name, b"none") else name
