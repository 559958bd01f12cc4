"""Finds TeX in a page's text, where a backslash for Markdown's sake would change the formula."""

from htmlmill.text.core.buffer cimport append, append_byte, append_literal, last_byte, truncate, whole
from htmlmill.text.core.outline cimport WORDS, Run, run_at, text_of
from htmlmill.text.core.scan cimport (
    Bytes, Span, contains, find_byte, find_either, is_digit, is_empty, is_letter, literal, span, starts_with,
    starts_with_bytes,
)
from htmlmill.text.write.escapes cimport append_escaped_part, append_tex

cdef enum:
    MOST_LINES = 64  # Of a displayed formula.
    LONGEST_ENVIRONMENT = 24


cdef int append_prose(Writer writer, int index, unsigned int following, int setting) except -1:
    """Append a run's text, escaped except for its formulas."""
    cdef Span text = text_of(writer.outline, run_at(writer.outline, index))
    cdef Bytes stop
    while not is_empty(text):
        if text.start[0] in b"$\\" and not _is_in_formula(writer, text.start):
            _find_formula(writer, index, text)
        if not _is_in_formula(writer, text.start):
            text.start = append_escaped_part(&writer.out, text, following, setting)
            continue
        stop = min(writer.formula.end, text.end)
        _append_formula(writer, span(text.start, stop), setting)
        text.start = stop
    return 0


cdef inline bint _is_in_formula(Writer writer, Bytes p) noexcept:
    return writer.formula.start <= p < writer.formula.end


cdef int _append_formula(Writer writer, Span piece, int setting) except -1:
    """Dollar signs are copied here, because append_tex is for what stands between them."""
    cdef Bytes end = piece.end
    while piece.start == writer.formula.start < piece.end and piece.start[0] == c"$":
        append_byte(&writer.out, c"$")
        piece.start = writer.formula.start = piece.start + 1
    while end == writer.formula.end and piece.end > piece.start and piece.end[-1] == c"$" and (
            piece.end - 1 == piece.start or piece.end[-2] != c"\\"):
        piece.end -= 1
    append_tex(&writer.out, piece, setting)
    return append(&writer.out, span(piece.end, end))


cdef int _find_formula(Writer writer, int index, Span text) except -1:
    """If a formula starts `text`, which is the rest of a run, note how far it goes."""
    cdef Bytes end = NULL
    if starts_with(text, b"$$"):
        end = _find_closing(writer, index, text, 2, literal(b"$$"), MOST_LINES)
    elif starts_with(text, b"$"):
        end = _find_closing(writer, index, text, 1, literal(b"$"), 0)
        if end and not _is_between_dollars(span(text.start + 1, end - 1), span(end, text.end)):
            end = NULL
    elif starts_with(text, b"\\("):
        end = _find_closing(writer, index, text, 2, literal(b"\\)"), 0)
    elif starts_with(text, b"\\["):
        end = _find_closing(writer, index, text, 2, literal(b"\\]"), MOST_LINES)
    elif starts_with(text, b"\\begin{") and text.start >= writer.no_environment_before:
        end = _find_environment_end(writer, index, text)
    if end and last_byte(&writer.out) != c"\\":
        writer.formula = span(text.start, end)
    return 0


cdef Bytes _find_environment_end(Writer writer, int index, Span text) except? NULL:
    cdef Span name = span(text.start + len(b"\\begin"), text.start + min(text.end - text.start, LONGEST_ENVIRONMENT))
    cdef Bytes brace = find_byte(name.start, name.end, c"}")
    if brace == name.end:
        return NULL
    truncate(&writer.scratch, 0)
    append_literal(&writer.scratch, b"\\end")
    append(&writer.scratch, span(name.start, brace + 1))
    cdef Bytes end = _find_closing(writer, index, text, brace + 1 - text.start, whole(&writer.scratch), MOST_LINES)
    if not end:
        writer.no_environment_before = text_of(
            writer.outline, run_at(writer.outline, min(index + MOST_LINES, writer.outline.runs.count - 1))).end
    return end


cdef Bytes _find_closing(Writer writer, int index, Span text, Py_ssize_t opening_size, Span closing,
                         int most_lines) except? NULL:
    """Past the closing delimiter, or NULL. A second opening one ends the search, which keeps the time linear."""
    cdef Span opening = span(text.start, text.start + opening_size)
    cdef Run* run = run_at(writer.outline, index)
    cdef Run* line
    text.start = opening.end
    for index in range(index + 1, index + most_lines + 2):
        while (found := find_either(text.start, text.end, c"$", c"\\")) < text.end:
            text.start = found
            if starts_with_bytes(text, closing):
                return found + (closing.end - closing.start) if found > opening.end else NULL
            if starts_with_bytes(text, opening):
                return NULL
            text.start += 1 + (found[0] == c"\\" and text.end - found > 1)
        if index == writer.outline.runs.count:
            break
        line = run_at(writer.outline, index)
        if not (line.breaks == 1 and line.kind == WORDS and line.marks == run.marks and line.link == run.link
                and line.place.box == run.place.box and line.place.cell == run.place.cell):
            break
        text = text_of(writer.outline, line)
    return NULL


cdef bint _is_between_dollars(Span inside, Span after) noexcept:
    """Pandoc's rule tells a formula from two prices or two variables. What is plainly TeX may be looser."""
    if not is_empty(after) and is_digit(after.start[0]):
        return False
    cdef Bytes backslash = find_byte(inside.start, inside.end, c"\\")
    if inside.end - backslash > 2 and is_letter(backslash[1]) and not is_digit(inside.start[0]) or (
            contains(inside, b"_{") or contains(inside, b"^{")):
        return True
    if inside.start[0] == c" " or inside.end[-1] == c" " or not is_empty(after) and is_letter(after.start[0]):
        return False
    return not is_digit(inside.start[0]) or backslash < inside.end or contains(inside, b"^") or not contains(
        inside, b" ")
