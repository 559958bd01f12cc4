# What the stages share: the document that they hand on, and what they can look up.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
cimport cython

from htmlmill.compiled.types cimport Buffer, Bytes, Span
from htmlmill.text.layout cimport Layout
from htmlmill.text.outline cimport Outline
from htmlmill.text.publication cimport Metadata
from htmlmill.urls.resolve cimport Base


@cython.final
cdef class Document:
    cdef Span page
    cdef Span url
    cdef Span content_type
    cdef Outline outline
    cdef Metadata metadata
    cdef const char* kind
    cdef const char* kind_reason
    cdef Layout layout
    cdef Span text


# The tags that code asks for by name. vocabulary/tags.py has more, and any other is 0.
cpdef enum TagId:
    TAG_A = 1, TAG_ABBR, TAG_ADDRESS, TAG_ARTICLE, TAG_ASIDE, TAG_BASE, TAG_BLOCKQUOTE, TAG_BODY,
    TAG_BR, TAG_BUTTON, TAG_CAPTION, TAG_CODE, TAG_DD, TAG_DIALOG, TAG_DIV, TAG_DT, TAG_EM, TAG_FIGURE, TAG_FOOTER,
    TAG_FORM, TAG_FRAMESET, TAG_H1, TAG_H2, TAG_H3, TAG_H4, TAG_H5, TAG_H6, TAG_HEAD, TAG_HEADER, TAG_HTML, TAG_I,
    TAG_INPUT, TAG_LABEL, TAG_LI, TAG_LINK, TAG_MAIN, TAG_META, TAG_NAV, TAG_NOSCRIPT, TAG_OL, TAG_OPTGROUP,
    TAG_OPTION, TAG_P, TAG_PICTURE, TAG_PRE, TAG_SECTION, TAG_SELECT, TAG_SLOT, TAG_SPAN, TAG_TABLE, TAG_TBODY, TAG_TD,
    TAG_TEMPLATE, TAG_TEXTAREA, TAG_TFOOT, TAG_TH, TAG_THEAD, TAG_TIME, TAG_TITLE, TAG_TR, TAG_UL,
    TAG_AREA, TAG_FONT, TAG_FRAME, TAG_IFRAME, TAG_SUB, TAG_WBR, TAG_FIGCAPTION

# The attributes that are read. All others are jumped over. A custom element has its name as one more.
cpdef enum Attribute:
    ATTR_ALT = 1, ATTR_ALTTEXT, ATTR_ARIA_CHECKED, ATTR_ARIA_CONTROLS, ATTR_ARIA_EXPANDED, ATTR_ARIA_HASPOPUP,
    ATTR_ARIA_HIDDEN, ATTR_ARIA_LABEL, ATTR_ARIA_LABELLEDBY, ATTR_ARIA_LIVE, ATTR_ARIA_MODAL, ATTR_CHECKED, ATTR_CLASS,
    ATTR_COLSPAN, ATTR_CONTENT, ATTR_DATA_CFEMAIL, ATTR_DATA_LANG, ATTR_DATA_LANGUAGE, ATTR_DATA_LAZY_SRC,
    ATTR_DATA_LINE, ATTR_DATA_SRC, ATTR_DATA_SRCSET, ATTR_DATETIME, ATTR_DISABLED, ATTR_DISPLAY, ATTR_ENCODING,
    ATTR_HIDDEN, ATTR_HREF, ATTR_HTTP_EQUIV, ATTR_ID, ATTR_ITEMPROP, ATTR_ITEMTYPE, ATTR_LANG, ATTR_NAME, ATTR_OPEN,
    ATTR_POPOVER, ATTR_PROPERTY, ATTR_PUBDATE, ATTR_REL, ATTR_REVERSED, ATTR_ROLE, ATTR_ROWSPAN, ATTR_SHADOWROOTMODE,
    ATTR_SLOT, ATTR_SRC, ATTR_SRCSET, ATTR_START, ATTR_STYLE, ATTR_TITLE, ATTR_TYPE, ATTR_VALUE, ATTR_WIDTH,
    ATTR_X_COLLAPSE, ATTR_XML_LANG, ATTR_DATA_FORMULA, ATTR_CLOSE, ATTR_MATHVARIANT, ATTR_SEPARATORS,
    ATTR_ARIA_LEVEL, ATTR_FOR, CUSTOM_TAG_NAME

# The order matters. From ROLE_HEADING to ROLE_CELL a role is a structure, and from ROLE_TABLE on, a table's.
cpdef enum Role:
    NO_ROLE, ROLE_HIDDEN, ROLE_TEMPLATE, ROLE_DIALOG, ROLE_SCRIPT, ROLE_TITLE, ROLE_METADATA, ROLE_ROOT,
    ROLE_HEADING, ROLE_BULLETS, ROLE_NUMBERS, ROLE_ITEM, ROLE_DESCRIPTION, ROLE_QUOTE, ROLE_PREFORMATTED,
    ROLE_TABLE, ROLE_ROW_GROUP, ROLE_ROW, ROLE_CAPTION, ROLE_CELL,
    ROLE_LINE_BREAK, ROLE_RULE, ROLE_LINK, ROLE_IMAGE, ROLE_CODE, ROLE_QUOTATION, ROLE_SUPERSCRIPT, ROLE_SELECT,
    ROLE_OPTION, ROLE_SVG, ROLE_SVG_TEXT, ROLE_SVG_HTML, ROLE_SVG_NOTE, ROLE_MATH, ROLE_INPUT, ROLE_SOURCE,
    # These come from no tag alone.
    ROLE_JSON_LD, ROLE_TEX, ROLE_LIST_PARAGRAPH, ROLE_LIST_MARKER,
    # The nodes that are no elements. Words have single spaces and none at their ends; a raw text is as it was written.
    ROLE_WORDS, ROLE_RAW_TEXT, ROLE_FORMULA, ROLE_DISPLAY_FORMULA, ROLE_ERASED, ROLE_NOTE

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

cpdef enum Mark:
    STRONG = 1
    EMPHASIS = 2
    CODE = 4
    LINKED = 8
    STRUCK = 16
    OTHER_CODE = 32  # Flips with each code element, so that neighbours stay apart.

cpdef enum Flag:
    # From its tag and its attributes.
    IS_ELEMENT = 1 << 0
    IS_NAMED = 1 << 1  # By a class, or by a tag that says more than how its text looks.
    HAS_CLASS = 1 << 2
    IS_LINK = 1 << 3
    IS_CONTROL = 1 << 4
    IS_HEADING = 1 << 5
    IS_CONTAINER = 1 << 6
    IS_RAISED = 1 << 7
    IS_STRUCK = 1 << 8
    IS_SPACED = 1 << 9
    IS_ICON_FONT = 1 << 10
    IS_ARIA_HIDDEN = 1 << 11
    IS_CODE_LINE = 1 << 12  # One line of a listing that has no <pre>.
    IS_DRAWING = 1 << 13  # Of a formula.
    JOINS_WORDS = 1 << 14
    HAS_OWN_TEXT = 1 << 15
    IS_HIDDEN = 1 << 16  # It is laid out as if it were not there.
    IS_CLOSED = 1 << 17  # Hidden in a way that a script may undo.
    IS_INVISIBLE = 1 << 18
    IS_VISIBLE = 1 << 19
    IS_ASIDE = 1 << 29  # By its role: a note or a tooltip, which may stand in the middle of a sentence.
    FOLLOWS_WRAP = 1 << 30  # A text whose gap is a line end of the source between Chinese or Japanese characters.
    # From --keep and --drop.
    IS_UNSELECTED = 1 << 20
    STARTS_SELECTION = 1 << 21
    # From the passes.
    IS_ERASED = 1 << 22  # It still ends its lines, but shows nothing.
    HAD_LINE_NUMBERS = 1 << 23
    HAD_DUPLICATE = 1 << 24
    HAD_TABLE = 1 << 25
    HAS_LABEL = 1 << 28  # A tab's panel, which `Outline.tabs` lists.
    # From the layout, as it goes.
    HAS_HAD_TEXT = 1 << 26
    HAS_FRAME = 1 << 27

# The first eight count in an element's first class name.
cpdef enum TextName:
    CLASS_ADMONITION = 1 << 0
    CLASS_CODE_LINE = 1 << 1
    CLASS_ANY_LINE = 1 << 2
    CLASS_DRAWING = 1 << 3
    CLASS_TOKEN_HOLDER = 1 << 4
    CLASS_STRUCK = 1 << 5
    CLASS_TAB_STRIP = 1 << 6
    CLASS_EDIT_LINK = 1 << 7
    CLASS_SPACED = 1 << 8
    CLASS_ROW = 1 << 9
    CLASS_WORD_PART = 1 << 10
    CLASS_FOR_SCREEN_READERS = 1 << 11
    CLASS_FOR_SOME_SCREENS = 1 << 12
    CLASS_PERMALINK = 1 << 13
    CLASS_ICON_FONT = 1 << 14
    CLASS_ICON = 1 << 15
    CLASS_TICK = 1 << 16
    CLASS_CROSS = 1 << 17
    CLASS_EMOJI = 1 << 18
    CLASS_OLD_PRICE = 1 << 19
    CLASS_TASK = 1 << 20
    CLASS_LINE = 1 << 21
    CLASS_LINE_NUMBER = 1 << 22
    CLASS_LISTING = 1 << 23
    CLASS_COPY = 1 << 24
    CLASS_FOLDED = 1 << 25
    CLASS_MENU = 1 << 26
    CLASS_OVERLAY = 1 << 27
    CLASS_MESSAGE = 1 << 28
    CLASS_SEPARATE = 1 << 29
    CLASS_TABS = 1 << 30

cpdef enum PageName:
    NAMES_AUTHOR = 1 << 0
    NAMES_DATE = 1 << 1
    NAMES_PUBLISHED = 1 << 2
    NAMES_OTHER_DATE = 1 << 3
    NAMES_OTHER_SUBJECT = 1 << 4
    NAMES_SITE_FRAME = 1 << 5
    NAMES_BANNER = 1 << 6
    NAMES_MOUNT = 1 << 7
    NAMES_PLACEHOLDER = 1 << 8
    NAMES_NOT_FOUND = 1 << 9
    NAMES_LICENSE = 1 << 10
    NAMES_CREDIT = 1 << 11
    NAMES_ENTRY = 1 << 12

cdef enum:
    TAG_COUNT = 176
    RULE_COUNT = 256
    INDEX_BITS = 12
    INDEX_SIZE = 4096
    SLOT_BITS = 10
    SLOT_COUNT = 1024

# A name's row of vocabulary/tags.py. Unknown names share the empty row, whose `tag` and `attribute` are 0.
cdef struct Rule:
    uint64_t key
    uint64_t telling  # The attributes with which an element is more than its tag says. record/nodes.pxi fills it in.
    unsigned short flags
    unsigned short closes  # For record/nesting.pxi: the slot that has to be open if the start tag is to close anything.
    uint8_t tag
    uint8_t attribute
    uint8_t breaks
    uint8_t role
    uint8_t marks
    uint8_t nesting
    uint8_t content
    uint8_t traits
    uint8_t name_size  # 0 if its end tag needs more than closing the element.

cdef struct Tables:
    # A perfect hash from keys to rules: the multiplier is chosen so that no two names share a place.
    uint8_t index[INDEX_SIZE]
    uint64_t multiplier
    Rule rules[RULE_COUNT]
    uint8_t may_lead[INDEX_SIZE]  # Whether a name of LEADING starts with the eight bytes that hash to a place.
    uint8_t roles[TAG_COUNT]
    uint64_t hints[TAG_COUNT]

# What a list of class names says, by the tables of vocabulary/names.py.
cdef struct Meaning:
    uint32_t text
    uint32_t page
    uint64_t hints
    uint32_t first_name  # A hash that is the same for "post-17 odd" and "post-18 even".

cdef Tables TABLES

cdef Rule* rule_named(bytes name) except NULL
cdef Meaning* meaning_of(Span names) noexcept
cdef uint8_t meaning_of_first(Span names) noexcept
cdef bint is_reference(Span text, bint is_whole_word) noexcept
cdef int append_decoded(Buffer* out, Span text, bint in_attribute) except -1
cdef bint repair_mojibake(Buffer* out, Span text, bint is_expected) except -1
cdef bint append_target(Buffer* out, Span written) except -1
cdef Base as_base(Span resolved) noexcept
cdef bint append_resolved(Buffer* out, Base* base, Span reference) except -1
cdef int append_percent_encoded(Buffer* out, unsigned char byte) except -1
