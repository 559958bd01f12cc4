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
    LONGEST_LABEL_START = 18  # Bytes.
    FRACTION_SLASH = 0x2044
    DIVISION_SLASH = 0x2215

cdef unsigned char[SPARE + 2] POWER_SIGNS
memcpy(POWER_SIGNS, b"^()", 3)

# The elements that end, or that start, between the two texts.
cdef struct Side:
    uint32_t flags  # 0 if there is none.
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
    if (is_digit(before.character) & is_digit(after.character)) and _part_digits(builder, node):
        return 0
    _read_text(&after, text)
    after.is_label &= parent.gap_at_end <= c" "
    after.flags = 0
    after.classes = after.href = literal(b"")
    for _ in range(1, MOST_OPENED):
        if parent <= builder.last_text:
            break
        after.flags |= parent.flags
        if parent.flags & HAS_CLASS:
            after.classes = classes_of(builder.outline, parent)
        if parent.flags & IS_LINK:
            after.href = href_or_id(builder.outline, parent)
        parent = parent_of(parent)
    cdef Closed closed = closed_since(builder.outline, builder.last_text, parent)
    before.flags, before.classes = closed.flags, classes_of(builder.outline, closed.named)
    before.href = href_or_id(builder.outline, closed.link)
    _read_text(&before, text_in(builder.outline, closed.element) if closed.element else literal(b""))
    if (before.flags or after.flags or builder.has_icon) and _are_apart(
            &before, &after, parent, builder.has_icon, classes_of(builder.outline, parent)) and (
            not _is_broken_word(builder.last_text, node, &before, &after)):
        builder.gap = c" "
    return 0


cdef bint _is_broken_word(Node* last_text, Node* node, Side* before, Side* after) noexcept:
    """A <wbr> lets a line break within a word. Pages also put it beside links and badges, so that a row can wrap."""
    cdef bint has_wbr = False
    for _ in range(min(node - last_text, MOST_OPENED)):
        node -= 1
        has_wbr |= node.tag == TAG_WBR
    if not has_wbr or (kinds_in(before.classes) | kinds_in(after.classes)) & CLASS_SEPARATE:
        return False
    return before.character in b".:_" or not (before.flags | after.flags) & (IS_LINK | IS_CONTROL)


cdef bint _part_digits(Builder* builder, Node* node) noexcept:
    """Keep a whole number from running into its fraction's numerator, and a number into its index or base."""
    cdef Outline* outline = builder.outline
    cdef Span rest = span(text_in(outline, node).start, whole(&outline.text).end)
    cdef Node* last = node  # The text that holds the denominator.
    rest = first_bytes(rest, LONGEST_WORD)
    take_number(&rest)
    cdef unsigned int slash = 0 if is_empty(rest) else code_point(rest.start, rest.end)
    if slash in (c"/", FRACTION_SLASH, DIVISION_SLASH):
        rest.start = next_character(rest.start, rest.end)
        while last - node < MOST_OPENED and last < outline.end and not (
                is_text_node(last) and text_in(outline, last).end > rest.start):
            last += 1
        if is_digit(first_byte(rest)) and (slash != c"/" or builder.joint == c"^" and _is_lowered(last)):
            builder.gap, builder.joint = c" ", 0
    elif _is_lowered(node) and not _is_lowered(builder.last_text):
        builder.gap = c"_"
    return builder.gap != 0


cdef int open_superscript(Builder* builder, Node* node) except -1:
    """Beside a slash, it must be clear what is raised: x^2/4 and 2^(1/2)."""
    cdef Span rest = text_in(builder.outline, node), following
    cdef Node* last = after(node)
    builder.joint = c"^"
    if builder.gap or builder.breaks or node.length != 2 or node[1].gap or node.gap_at_end or node.context or (
            node.marks & LINKED or node[1].role != ROLE_WORDS or not is_alnum(last_byte(&builder.layout.text))
            or take_number(&rest) < 0):
        return 0
    following = text_in(builder.outline, last) if last < builder.outline.end and is_text_node(last) and (
        not last.gap) else literal(b"")
    if _is_divisor(following if is_empty(rest) else rest):
        builder.power = <Node*>NULL if is_empty(rest) else node
        add_words(builder, span(POWER_SIGNS, POWER_SIGNS + (2 if builder.power else 1)))
    return 0


cdef inline bint _is_divisor(Span text) noexcept:
    return size_of(text) > 1 and text.start[0] == c"/" and is_digit(text.start[1])


cdef inline bint _is_lowered(Node* text) noexcept:
    return parent_of(text).tag == TAG_SUB or ancestor(text, 2).tag == TAG_SUB


cdef void drop_needless_gap(Builder* builder, Node* node, Span text) noexcept:
    """A zero-width space in a script that has no use for it, or a line end of the source within Chinese or Japanese."""
    cdef unsigned int last = last_code(whole(&builder.layout.text)), first = code_point(text.start, text.end)
    if builder.gap == ZERO_WIDTH_SPACE:
        builder.gap *= has_unmarked_words(last) or has_unmarked_words(first)
    elif builder.gap == c" " and not (builder.breaks or builder.has_icon) and wraps_without_space(last, first) and (
            _is_one_sentence(builder, node, last, first)):
        builder.gap = 0
        node.flags |= JOINS_WORDS


cdef bint _is_one_sentence(Builder* builder, Node* node, unsigned int last, unsigned int first) noexcept:
    """The standard would also join a menu's links and a row's fields, which only that gap keeps apart."""
    cdef Node* parent = parent_of(node)
    cdef uint32_t opened = 0
    for _ in range(1, MOST_OPENED):
        if parent <= builder.last_text:
            break
        opened, parent = opened | parent.flags, parent_of(parent)
    cdef uint32_t closed = closed_since(builder.outline, builder.last_text, parent).flags
    if _goes_on(last, first):
        return not opened & closed & (IS_LINK | IS_CONTROL)
    if (opened | closed) & (IS_CONTROL | IS_ASIDE) or opened & closed & IS_LINK or (
            _starts_with_label(builder.outline, node)):
        return False
    return not (opened and closed) or parent.tag == TAG_P or parent.role == ROLE_HEADING or (
        not (opened | closed) & (IS_NAMED | IS_LINK))


cdef bint _starts_with_label(Outline* outline, Node* text) noexcept:
    """A few characters and a colon."""
    cdef Span start = first_bytes(text_in(outline, text), LONGEST_LABEL_START)
    return contains(start, b":") or contains(start, b"\xef\xbc\x9a")


cdef inline bint _goes_on(unsigned int last, unsigned int first) noexcept:
    """Whether a Chinese or Japanese sentence plainly does: at a comma, a full stop, a bracket or a particle."""
    return last in (0x3001, 0x3002, 0xFF0C, 0x300C, 0xFF08) or first in (0x3001, 0x3002, 0xFF0C, 0x300D, 0xFF09) or (
        last in (0x304C, 0x3067, 0x3068, 0x306B, 0x306E, 0x306F, 0x3078, 0x3082, 0x3092) or first in (0x306E, 0x3092))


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
    cdef int either = before.flags | after.flags, both = before.flags & after.flags
    cdef unsigned int last = before.character, first = after.character
    if either & IS_CONTROL:
        return not (_either_is_unspaced(before, after) and _is_prose(parent)) or both & IS_CONTROL
    if either & IS_ASIDE:
        return True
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
        return not (_is_prose(parent) or (before.flags | after.flags) & JOINS_WORDS
                    or before.character in b"./:" and not _are_named(before.flags & after.flags))
    return not (_has_lone_letter(before, after) and Py_UNICODE_ISLOWER(after.character))


cdef bint _are_named_apart(Side* before, Side* after, Node* parent, bint has_icon, Span parent_classes) noexcept:
    cdef uint32_t kinds = kinds_in(before.classes) | kinds_in(after.classes)
    cdef bint are_elements = before.flags and after.flags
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
        kinds & CLASS_SPACED or (before.flags | after.flags) & IS_SPACED)
    if _either_is_unspaced(before, after):
        return is_laid_out and not (_is_prose(parent) or _goes_on(before.character, after.character))
    if has_icon and _are_letters(before, after) and (not are_elements or Py_UNICODE_ISUPPER(after.character)):
        return True
    return is_laid_out or _differ_enough(before, after, parent, kinds & CLASS_SPACED)


cdef bint _differ_enough(Side* before, Side* after, Node* parent, bint is_spaced) noexcept:
    """Elements with no telling names are apart if the characters that touch would be odd within a word."""
    cdef int either = before.flags | after.flags, both = before.flags & after.flags
    cdef unsigned int last = before.character, first = after.character
    cdef bint in_prose = _is_prose(parent)
    cdef bint are_parts = both and _are_named(either) and not in_prose
    cdef bint are_unlike = _are_named(both) and not same_bytes(before.classes, after.classes) and not in_prose
    if Py_UNICODE_ISUPPER(first) and (Py_UNICODE_ISLOWER(last) or is_closing(last) and last not in (c"'", 0x2019)):
        if last == c"." and not both:  # Unlike "os.Path", a sentence goes on.
            return _are_named(either) or after.is_phrase
        return both and not in_prose or _are_named(either) or either & IS_LINK or last in b":?!" or (
            before.is_phrase and after.is_phrase or after.flags and after.is_label)
    if _are_letters(before, after):
        if Py_UNICODE_ISDIGIT(last) or Py_UNICODE_ISDIGIT(first):
            return is_spaced or are_parts or both and not in_prose and Py_UNICODE_ISUPPER(first)
        if Py_UNICODE_ISUPPER(first):
            return is_spaced or are_parts or after.is_capitalised and after.is_phrase and not before.is_one_character
        if after.flags & IS_LINK and not before.flags:  # A button such as "See all" after a heading's text.
            return _are_named(after.flags) and after.is_phrase and parent.tag != TAG_P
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
    return parent.flags & HAS_HAD_TEXT or parent.tag == TAG_P


cdef inline bint _are_named(int flags) noexcept:
    return flags & IS_NAMED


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
