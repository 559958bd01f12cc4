# Decides whether a word ends where two texts touch across a tag.
#
# A style sheet sets neighbouring links and badges apart, and leaves a drop cap or a highlight joined to its word. With
# no style sheet to ask, the evidence is the two elements, their parent and the characters that touch.

from cpython.unicode cimport (
    Py_UNICODE_ISALNUM, Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISLOWER, Py_UNICODE_ISUPPER,
)

cdef enum:
    LONGEST_WORD = 24
    MOST_OPENED = 8  # How far up the two texts' common parent is looked for.

# The elements that end, or that start, between the two texts.
cdef struct Side:
    uint32_t signs  # 0 if there is none.
    Span classes
    Span href
    unsigned int character
    bint is_one_character
    bint is_phrase  # Of several words.
    bint is_label  # It ends with a colon.
    bint is_capitalised
    bint has_digit  # In its first word, which is then a code of some kind.


cdef int part_words(Builder* builder, Node* node, Span text) except -1:
    """Add a gap before a node's text if it starts a new word. No blank space is waiting."""
    cdef Side before, after
    cdef Run* run = last_run(builder)
    cdef Node* parent = parent_of(node)
    after.character = code_point(text.start, text.end)
    if is_closing(after.character) or not run or run.kind != WORDS or node.context & IN_TOKENS or (
            run.marks & builder.marks & CODE and not (run.marks ^ builder.marks) & OTHER_CODE):
        return 0
    before.character = last_code(whole(&builder.layout.text))
    if is_opening(before.character) or is_blank(after.character) or is_unseen(after.character):
        return 0
    _read_text(&after, text)
    after.is_label &= parent.gap_at_end <= c" "
    after.signs = 0
    after.classes = after.href = literal(b"")
    for _ in range(1, MOST_OPENED):
        if parent <= builder.last_text:
            break
        after.signs |= parent.signs
        if parent.signs & HAS_CLASS:
            after.classes = classes_of(builder.outline, parent)
        if parent.signs & IS_LINK:
            after.href = href_or_id(builder.outline, parent)
        parent = parent_of(parent)
    cdef Closed closed = closed_since(builder.outline, builder.last_text, parent)
    before.signs, before.classes = closed.signs, classes_of(builder.outline, closed.named)
    before.href = href_or_id(builder.outline, closed.link)
    _read_text(&before, text_in(builder.outline, closed.element) if closed.element else literal(b""))
    if (before.signs or after.signs or builder.has_icon) and _are_apart(
            &before, &after, parent, builder.has_icon, classes_of(builder.outline, parent)):
        builder.gap = c" "
    return 0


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


cdef bint _are_apart(Side* before, Side* after, Node* parent, bint has_icon, Span parent_classes) noexcept:
    """Tags are the best evidence, then class names, and last the characters."""
    cdef int either = before.signs | after.signs, both = before.signs & after.signs
    cdef unsigned int last = before.character, first = after.character
    if either & IS_CONTROL:
        return not (_either_is_unspaced(before, after) and _is_prose(parent)) or both & IS_CONTROL
    if both & IS_LINK:
        return _are_two_links(before, after, parent)
    if either & JOINS_WORDS:  # But in a menu, a named <sup> is a badge.
        return _are_named(either) and either & IS_RAISED and parent.tag != TAG_P and (
            Py_UNICODE_ISLOWER(last) and Py_UNICODE_ISUPPER(first) and not _has_lone_letter(before, after))
    if both and either & IS_LINK and not _is_prose(parent) and is_digit(last) and is_digit(first):  # A pager.
        return True
    return _are_named_apart(before, after, parent, has_icon, parent_classes)


cdef bint _are_two_links(Side* before, Side* after, Node* parent) noexcept:
    if same_bytes(before.href, after.href) and not starts_with(before.href, b"#") and (
            not is_empty(before.href) and not Py_UNICODE_ISUPPER(after.character)):  # An editor cut one link in two.
        return False
    if _either_is_unspaced(before, after) or not _are_letters(before, after):
        return not (_is_prose(parent) or (before.signs | after.signs) & JOINS_WORDS
                    or before.character in b"./:" and not _are_named(before.signs & after.signs))
    return not (_has_lone_letter(before, after) and Py_UNICODE_ISLOWER(after.character))


cdef bint _are_named_apart(Side* before, Side* after, Node* parent, bint has_icon, Span parent_classes) noexcept:
    cdef uint32_t kinds = kinds_in(before.classes) | kinds_in(after.classes)
    cdef bint are_elements = before.signs and after.signs
    cdef bint is_number = is_sign_of_number(before.character, after.character)
    if kinds & CLASS_FOR_SCREEN_READERS:
        return not _either_is_unspaced(before, after)
    if before.is_one_character and after.is_one_character:  # Animated letters, or a counter's digits.
        return False
    if kinds & CLASS_SEPARATE:
        return _are_letters(before, after) or are_elements and not is_number
    if kinds & CLASS_WORD_PART or is_number or _has_lone_letter(before, after):
        return False
    cdef bint is_laid_out = kinds_in(parent_classes) & CLASS_ROW or are_elements and (
        kinds & CLASS_SPACED or (before.signs | after.signs) & IS_SPACED)
    if _either_is_unspaced(before, after):
        return is_laid_out and not _is_prose(parent)
    if has_icon and _are_letters(before, after) and (not are_elements or Py_UNICODE_ISUPPER(after.character)):
        return True
    return is_laid_out or _differ_enough(before, after, parent, kinds & CLASS_SPACED)


cdef bint _differ_enough(Side* before, Side* after, Node* parent, bint is_spaced) noexcept:
    """Elements with no telling names are apart if the characters that touch would be odd within a word."""
    cdef int either = before.signs | after.signs, both = before.signs & after.signs
    cdef unsigned int last = before.character, first = after.character
    cdef bint in_prose = _is_prose(parent)
    cdef bint are_parts = both and _are_named(either) and not in_prose
    cdef bint are_unlike = _are_named(both) and not same_bytes(before.classes, after.classes) and not in_prose
    if Py_UNICODE_ISUPPER(first) and (Py_UNICODE_ISLOWER(last) or is_closing(last) and last not in (c"'", 0x2019)):
        if last == c"." and not both:  # Unlike "os.Path", a sentence goes on.
            return _are_named(either) or after.is_phrase
        return both and not in_prose or _are_named(either) or either & IS_LINK or last in b":?!" or (
            before.is_phrase and after.is_phrase or after.signs and after.is_label)
    if _are_letters(before, after):
        if Py_UNICODE_ISDIGIT(last) or Py_UNICODE_ISDIGIT(first):
            return is_spaced or are_parts or both and not in_prose and Py_UNICODE_ISUPPER(first)
        if Py_UNICODE_ISUPPER(first):
            return is_spaced or are_parts or after.is_capitalised and after.is_phrase and not before.is_one_character
        if after.signs & IS_LINK and not before.signs:  # A button such as "See all" after a heading's text.
            return _are_named(after.signs) and after.is_phrase and parent.tag != TAG_P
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


cdef inline bint _is_prose(Node* parent) noexcept:
    return parent.signs & HAS_HAD_TEXT or parent.tag == TAG_P


cdef inline bint _are_named(int signs) noexcept:
    return signs & IS_NAMED


cdef inline bint is_sign_of_number(unsigned int last, unsigned int first) noexcept:
    """Shops give a price's currency, its decimal point and its cents an element each."""
    return is_digit(first) and (last in b".,+-" or is_currency(last)) or is_digit(last) and first in b"+-/'"


cdef inline bint is_opening(unsigned int code) noexcept:
    return code in b"([{<@#_=" or code in (0xAB, 0x2018, 0x201E)


cdef inline bint is_closing(unsigned int code) noexcept:
    return code in b".,;:!?)]}>%'_=" or code in (0xAE, 0xB0, 0xBB, 0x2019, 0x201D, 0x2026, 0x2122)


cdef inline bint is_unspaced(unsigned int code) noexcept:
    """Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese, and Korean, which joins its particles to any word."""
    return 0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1800 or 0x2E80 <= code < 0xD7B0 or (
        0xF900 <= code < 0xFB00 or 0xFF00 <= code < 0xFFA0 or 0x20000 <= code < 0x40000)
