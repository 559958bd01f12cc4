"""Decides whether a word ends where two texts touch across a tag.

A style sheet sets neighbouring links and badges apart, and leaves a drop cap or a highlight joined to its word. With no
style sheet to ask, the evidence is the two elements, their parent and the characters that touch.
"""

from cpython.unicode cimport (
    Py_UNICODE_ISALNUM, Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISLOWER, Py_UNICODE_ISUPPER,
)
from libc.stdint cimport uint32_t

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.buffer cimport part, whole
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport CODE, OTHER_CODE, WORDS, Run
from htmlmill.text.core.scan cimport (
    code_point, find_space, is_blank, is_currency, is_digit, is_empty, is_unseen, last_character, literal,
    next_character, same_bytes, span, starts_with, trimmed,
)
from htmlmill.text.record.characters cimport is_closing, is_opening, is_sign_of_number, is_unspaced
from htmlmill.text.record.state cimport Frame, ancestor

cdef enum:
    LONGEST_WORD = 24
    MOST_OPENED = 8  # How far up the two texts' common parent is looked for.

# The elements that end, or that start, between the two texts.
cdef struct Side:
    int signs  # 0 if there is none.
    Span classes
    Span href
    unsigned int character
    bint is_one_character
    bint is_phrase  # Of several words.
    bint is_label  # It ends with a colon.
    bint is_capitalised
    bint has_digit  # In its first word, which is then a code of some kind.

cdef int P = rules.tag_id(b"p")


cdef int part_words(State state, Span text) except -1:
    """Add a gap before `text` if it starts a new word. No blank space is waiting."""
    cdef Side before, after
    cdef Run* run = state.builder.last_run()
    after.character = code_point(text.start, text.end)
    if is_closing(after.character) or not run or run.kind != WORDS or state.token_holders or (
            run.marks & state.builder.marks & CODE and not (run.marks ^ state.builder.marks) & OTHER_CODE):
        return 0
    cdef Span earlier = whole(&state.outline.text)
    before.character = code_point(last_character(earlier), earlier.end)
    if is_opening(before.character) or is_blank(after.character) or is_unseen(after.character):
        return 0
    _read_text(&after, text)
    cdef Frame* parent = _read_opened(state, &after)
    _read_closed(state, parent, &before)
    cdef bint has_icon = state.icon_at == state.outline.text.size
    if (before.signs or after.signs or has_icon) and _are_apart(&before, &after, parent, has_icon):
        state.builder.gap = c" "
    return 0


cdef Frame* _read_opened(State state, Side* side) except NULL:
    """Returns the innermost element that holds both texts."""
    cdef Frame* frame = state.frame
    side.signs = 0
    side.classes = side.href = literal(b"")
    for level in range(1, MOST_OPENED):
        if frame.start.text < state.outline.text.size:
            break
        side.signs |= frame.signs
        if not is_empty(frame.classes):
            side.classes = frame.classes
        if frame.signs & rules.IS_LINK:
            side.href = frame.name
        frame = ancestor(state, level)
    return frame


cdef void _read_closed(State state, Frame* parent, Side* side) noexcept:
    side.signs = side.is_one_character = side.is_phrase = 0
    side.classes = side.href = literal(b"")
    if parent.last.text.start < parent.last.text.end == state.outline.text.size:
        side.signs, side.classes, side.href = parent.last.signs, parent.last.classes, parent.last.href
        _read_text(side, part(&state.outline.text, parent.last.text.start, parent.last.text.end))


cdef inline void _read_text(Side* side, Span text) noexcept:
    text = trimmed(text)
    cdef Span start = span(text.start, text.start + min(text.end - text.start, LONGEST_WORD))
    side.is_one_character = not is_empty(text) and next_character(text.start, text.end) == text.end
    cdef Span word = span(start.start, find_space(start.start, start.end))
    side.is_phrase = word.end < start.end
    while not is_empty(word) and not is_digit(word.start[0]):
        word.start += 1
    side.has_digit = not is_empty(word)
    side.is_label = not is_empty(text) and text.end[-1] == c":"
    side.is_capitalised = text.end - text.start > 1 and c"a" <= text.start[1] <= c"z"


cdef bint _are_apart(Side* before, Side* after, Frame* parent, bint has_icon) noexcept:
    """Tags are the best evidence, then class names, and last the characters."""
    cdef int either = before.signs | after.signs, both = before.signs & after.signs
    cdef unsigned int last = before.character, first = after.character
    if either & rules.IS_CONTROL:
        return not (_either_is_unspaced(before, after) and _is_prose(parent)) or both & rules.IS_CONTROL
    if both & rules.IS_LINK:
        return _are_two_links(before, after, parent)
    if either & rules.JOINS_WORDS:  # But in a menu, a named <sup> is a badge.
        return _are_named(either) and either & rules.IS_RAISED and parent.tag != P and (
            Py_UNICODE_ISLOWER(last) and Py_UNICODE_ISUPPER(first) and not _has_lone_letter(before, after))
    if both and either & rules.IS_LINK and not _is_prose(parent) and is_digit(last) and is_digit(first):  # A pager.
        return True
    return _are_named_apart(before, after, parent, has_icon)


cdef bint _are_two_links(Side* before, Side* after, Frame* parent) noexcept:
    if same_bytes(before.href, after.href) and not starts_with(before.href, b"#") and (
            not is_empty(before.href) and not Py_UNICODE_ISUPPER(after.character)):  # An editor cut one link in two.
        return False
    if _either_is_unspaced(before, after) or not _are_letters(before, after):
        return not (_is_prose(parent) or (before.signs | after.signs) & rules.JOINS_WORDS
                    or before.character in b"./:" and not _are_named(before.signs & after.signs))
    return not (_has_lone_letter(before, after) and Py_UNICODE_ISLOWER(after.character))


cdef bint _are_named_apart(Side* before, Side* after, Frame* parent, bint has_icon) noexcept:
    cdef uint32_t kinds = kinds_in(before.classes) | kinds_in(after.classes)
    cdef bint are_elements = before.signs and after.signs
    cdef bint is_number = is_sign_of_number(before.character, after.character)
    if kinds & names.FOR_SCREEN_READERS:
        return not _either_is_unspaced(before, after)
    if before.is_one_character and after.is_one_character:  # Animated letters, or a counter's digits.
        return False
    if kinds & names.SEPARATE:
        return _are_letters(before, after) or are_elements and not is_number
    if kinds & names.WORD_PART or is_number or _has_lone_letter(before, after):
        return False
    cdef bint is_laid_out = kinds_in(parent.classes) & names.ROW or are_elements and (
        kinds & names.SPACED or (before.signs | after.signs) & rules.IS_SPACED)
    if _either_is_unspaced(before, after):
        return is_laid_out and not _is_prose(parent)
    if has_icon and _are_letters(before, after) and (not are_elements or Py_UNICODE_ISUPPER(after.character)):
        return True
    return is_laid_out or _differ_enough(before, after, parent, kinds & names.SPACED)


cdef bint _differ_enough(Side* before, Side* after, Frame* parent, bint is_spaced) noexcept:
    """Elements with no telling names are apart if the characters that touch would be odd within a word."""
    cdef int either = before.signs | after.signs, both = before.signs & after.signs
    cdef unsigned int last = before.character, first = after.character
    cdef bint in_prose = _is_prose(parent)
    cdef bint are_parts = both and _are_named(either) and not in_prose
    cdef bint are_unlike = _are_named(both) and not same_bytes(before.classes, after.classes) and not in_prose
    if Py_UNICODE_ISUPPER(first) and (Py_UNICODE_ISLOWER(last) or is_closing(last) and last not in (c"'", 0x2019)):
        if last == c"." and not both:  # Unlike "os.Path", a sentence goes on.
            return _are_named(either) or after.is_phrase
        return both and not in_prose or _are_named(either) or either & rules.IS_LINK or last in b":?!" or (
            before.is_phrase and after.is_phrase or after.signs and after.is_label)
    if _are_letters(before, after):
        if Py_UNICODE_ISDIGIT(last) or Py_UNICODE_ISDIGIT(first):
            return is_spaced or are_parts or both and not in_prose and Py_UNICODE_ISUPPER(first)
        if Py_UNICODE_ISUPPER(first):
            return is_spaced or are_parts or after.is_capitalised and after.is_phrase and not before.is_one_character
        if after.signs & rules.IS_LINK and not before.signs:  # A button such as "See all" after a heading's text.
            return _are_named(after.signs) and after.is_phrase and parent.tag != P
        return is_spaced or are_unlike and not after.has_digit
    return are_parts and (last in b":)%!?" or first in b"$#" or is_currency(first) and after.has_digit)


cdef inline bint _are_letters(Side* before, Side* after) noexcept:
    """Or digits."""
    return Py_UNICODE_ISALNUM(before.character) and Py_UNICODE_ISALNUM(after.character)


cdef inline bint _has_lone_letter(Side* before, Side* after) noexcept:
    """Such as a drop cap, or a plural's ending."""
    return (before.is_one_character or after.is_one_character) and not _either_is_unspaced(before, after) and (
        Py_UNICODE_ISALPHA(before.character) and Py_UNICODE_ISALPHA(after.character))


cdef inline bint _either_is_unspaced(Side* before, Side* after) noexcept:
    return is_unspaced(before.character) or is_unspaced(after.character)


cdef inline bint _is_prose(Frame* parent) noexcept:
    return parent.has_own_text or parent.tag == P


cdef inline bint _are_named(int signs) noexcept:
    return signs & rules.IS_NAMED
