"""Tells the sections that start at a heading from those that go on under an earlier one."""

import pyarrow.compute as pc

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/characters.pxi"
include "htmlmill/compiled/strings.pxi"


def find_headings(sections, texts):
    """For each row, where its headings start, and how many headings lead down to each.

    A post, or what follows a definition, starts a section but has no heading of its own.
    """
    paths = pc.struct_field(sections.flatten(), "path")
    cdef list starts = pc.struct_field(sections.flatten(), "start").fill_null(0).to_pylist()
    cdef list depths = pc.list_value_length(paths).fill_null(0).to_pylist()
    cdef Strings names = Strings(paths.flatten()), pages = Strings(texts)
    cdef Py_ssize_t page, count, index, first_section = 0, passed
    cdef Extent earlier, path = Extent(0, 0)
    cdef Span rest
    cdef list found = []
    for page, count in enumerate(pc.list_value_length(sections).fill_null(0).to_pylist()):
        headings, path, rest, passed = [], Extent(path.end, path.end), pages.at(page), 0
        for index in range(first_section, first_section + count):
            earlier, path = path, Extent(path.end, path.end + depths[index])
            if path.start == path.end:
                continue
            if _leads_to(names, path, earlier):  # Or two headings in a row have one name.
                rest.start, passed = skip_characters(rest.start, rest.end, starts[index] - passed), starts[index]
                if not starts_with_bytes(rest, names.at(path.end - 1)):
                    continue
            headings.append((starts[index], depths[index]))
        found.append(headings)
        first_section += count
    return found


cdef bint _leads_to(Strings names, Extent path, Extent other) noexcept:
    """Whether a path is the other one, or its start."""
    if path.end - path.start > other.end - other.start:
        return False
    for depth in range(path.end - path.start):
        if not same_bytes(names.at(path.start + depth), names.at(other.start + depth)):
            return False
    return True
