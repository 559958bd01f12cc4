from libc.stdint cimport uint8_t, uint64_t

# The order matters: from ROLE_HIDDEN to ROLE_TITLE an element may show nothing. From ROLE_HEADING to ROLE_CELL it is a
# structure, and from ROLE_TABLE on, a table's.
cpdef enum Role:
    NO_ROLE, ROLE_HIDDEN, ROLE_TEMPLATE, ROLE_DIALOG, ROLE_SCRIPT, ROLE_TITLE, ROLE_METADATA, ROLE_ROOT,
    ROLE_HEADING, ROLE_BULLETS, ROLE_NUMBERS, ROLE_ITEM, ROLE_DESCRIPTION, ROLE_QUOTE, ROLE_PREFORMATTED,
    ROLE_TABLE, ROLE_ROW_GROUP, ROLE_ROW, ROLE_CAPTION, ROLE_CELL,
    ROLE_LINE_BREAK, ROLE_RULE, ROLE_LINK, ROLE_IMAGE, ROLE_STRONG, ROLE_EMPHASIS, ROLE_CODE, ROLE_QUOTATION,
    ROLE_SUPERSCRIPT, ROLE_STRUCK, ROLE_SELECT, ROLE_OPTION, ROLE_SVG, ROLE_SVG_TEXT, ROLE_SVG_HTML,
    ROLE_SVG_NOTE, ROLE_MATH, ROLE_INPUT, ROLE_SOURCE

cpdef enum Nesting:
    NESTS_FREELY, NESTS_BLOCK, NESTS_HEADING, NESTS_ITEM, NESTS_DEFINITION, NESTS_FORMATTING, NESTS_ANCHOR,
    NESTS_BUTTON, NESTS_FORM, NESTS_SELECT, NESTS_OPTION, NESTS_INPUT, NESTS_RUBY_PART,
    NESTS_TABLE, NESTS_TABLE_SECTION, NESTS_ROW, NESTS_CELL, NESTS_TEMPLATE, NESTS_FOREIGN, NESTS_DOCUMENT

cpdef enum Content:
    CONTENT_MARKUP, CONTENT_SCRIPT, CONTENT_RAW, CONTENT_ESCAPABLE, CONTENT_PLAINTEXT

cpdef enum Trait:
    VOID = 1
    SPECIAL = 2
    SCOPE = 4
    ITEM_TRANSPARENT = 8
    LEAVES_FOREIGN = 16
    HOLDS_HTML = 32
    FITS_HEAD = 64

# What an element is, for the rules about words, litter and folds. Some come from its tag, some from its attributes.
cpdef enum Sign:
    IS_NAMED = 1  # By a class, or by a tag that says more than how its text looks.
    IS_LINK = 2
    IS_CONTROL = 4
    JOINS_WORDS = 8
    IS_RAISED = 16
    IS_ICON_FONT = 32
    IS_HEADING = 64
    IS_CONTAINER = 128
    IS_ELEMENT = 256
    IS_SPACED = 512
    IS_ARIA_HIDDEN = 1024
    # From a last child to its parent.
    PASSES_UP = IS_NAMED | IS_LINK | IS_CONTROL | JOINS_WORDS | IS_SPACED | IS_HEADING | IS_RAISED

cpdef enum Attribute:
    UNREAD, ALT, ALTTEXT, ARIA_CHECKED, ARIA_CONTROLS, ARIA_EXPANDED, ARIA_HASPOPUP, ARIA_HIDDEN, ARIA_LABEL,
    ARIA_LABELLEDBY, ARIA_LIVE, ARIA_MODAL, CHECKED, CLASS, COLSPAN, CONTENT, DATA_CFEMAIL, DATA_LANG, DATA_LANGUAGE,
    DATA_LAZY_SRC, DATA_LINE, DATA_SRC, DATA_SRCSET, DATETIME, DISABLED, DISPLAY, ENCODING, HIDDEN, HREF, HTTP_EQUIV,
    ID, ITEMPROP, ITEMTYPE, LANG, NAME, OPEN, POPOVER, PROPERTY, PUBDATE, REL, REVERSED, ROLE, ROWSPAN, SHADOWROOTMODE,
    SLOT, SRC, SRCSET, START, STYLE, TITLE, TYPE, VALUE, WIDTH, X_COLLAPSE, XML_LANG, ATTRIBUTE_COUNT

cdef enum:
    TAG_COUNT = 176
    RULE_COUNT = 256
    INDEX_BITS = 12
    INDEX_SIZE = 4096
    SLOT_BITS = 10
    SLOT_COUNT = 1024

# A name's row of tags.py. Unknown names share the empty row, whose `tag` and `attribute` are 0.
cdef struct Rule:
    uint64_t key
    uint8_t tag
    uint8_t attribute
    uint8_t breaks
    uint8_t role
    uint8_t nesting
    uint8_t content
    uint8_t traits
    uint8_t signs

cdef Rule RULES[RULE_COUNT]
# A perfect hash from keys to rules: the multiplier is chosen so that no two names share a place.
cdef uint8_t INDEX[INDEX_SIZE]
cdef uint64_t MULTIPLIER

cdef Rule* rule_named(bytes name) except NULL
cdef int tag_id(bytes name) except -1


cdef inline unsigned int slot_of(uint64_t key) noexcept:
    """For the small hash tables that others keep of names."""
    return (key * 0x9E3779B97F4A7C15ULL) >> (64 - SLOT_BITS)


cdef inline Rule* rule_of(uint64_t key) noexcept:
    cdef unsigned int number = INDEX[key * MULTIPLIER >> 64 - INDEX_BITS]
    return &RULES[number] if RULES[number].key == key else &RULES[0]
