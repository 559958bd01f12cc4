from libc.stdint cimport uint8_t, uint32_t, uint64_t
cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Buffer, Stack, at, part
from htmlmill.text.core.outline cimport Extent
from htmlmill.text.core.rules cimport TAG_COUNT, Rule
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State
from htmlmill.text.record.titles cimport Titles

cdef enum Subject:
    A_HEADING, A_DATE, AN_AUTHOR

# Where a date or an author comes from. For dates, the most trusted is first.
cpdef enum Source:
    OPEN_GRAPH, LINKED_ARTICLE, MICRODATA, META, LINKED_PAGE, MARKED, IN_URL, TIME, VAGUE_META, NAMED, DATELINE,
    LINKED_MEDIA, NO_SOURCE

cdef enum:
    # In the text, what stands where an element starts or ends.
    INLINE_EDGE = 9
    BLOCK_EDGE = 10

cdef struct Clue:
    Extent text
    Extent value  # An attribute's, in `values`.
    int scope
    int passage  # Which unbroken passage of the text it is in, or 0 for a <meta> name.
    uint8_t subject
    uint8_t source
    uint8_t level  # Of a heading.
    uint8_t is_linked

# An element that may be about something else than the page is, such as an <article> or a microdata item.
cdef struct Scope:
    int parent
    int headings
    int clues_before  # How many clues came before its first heading.
    bint is_article
    bint is_other  # A comment, a picture, a menu and the like.
    bint has_linked_heading
    bint holds_headline  # Known once the page is read.


@cython.final
cdef class Clues:
    cdef bint is_reading
    cdef int tail_depth  # The ends of deeper elements are of no interest.
    cdef uint64_t wanted_attributes
    cdef uint8_t wanted_tags[TAG_COUNT]
    cdef Titles titles
    cdef Buffer passages
    cdef Buffer values
    cdef Stack found
    cdef Stack scopes  # The first is the page.
    cdef Stack open
    cdef int scope
    cdef int passage
    cdef int headline  # The clue, or -1.
    cdef int headline_match
    cdef int headline_end  # Of its passage.
    cdef int footer_passage  # That of the footer of the headline's article.
    cdef int headings
    cdef bint has_password
    cdef int open_clues
    cdef int open_authors  # Those in microdata.
    cdef int heading  # The open one, or -1.
    cdef int mute_depth  # Of the open script, drawing or the like, or 0.
    cdef int elements_left  # Reading goes on until either of these two is reached, and while a clue is open.
    cdef int text_limit

    cdef int clear(self) except -1
    cdef int declare(self, int subject, int source, Span value) except -1
    cdef int head(self, State state, Rule* rule, Attributes* attributes) except -1
    cdef int text(self, Span text) except -1
    cdef int tail(self, State state) except -1
    cdef int _read_element(self, State state, Rule* rule, Attributes* attributes) except -1
    cdef int _read_property(self, State state, Attributes* attributes) except -1
    cdef int _open_scope(self, State state, uint32_t meaning) except -1
    cdef int _open_heading(self, State state) except -1
    cdef int _close_heading(self, int index) except -1
    cdef Clue* _add(self, int subject, int source, Span value) except? NULL
    cdef int _open_clue(self, State state, int subject, int source, Span value) except -1
    cdef void _read_on(self, int size, int elements) noexcept
    cdef int _add_edge(self, bint is_block) except -1
    cdef int _settle(self) except -1


cdef inline bint wants_head(Clues clues, Rule* rule, Attributes* attributes) noexcept:
    return (attributes.present & clues.wanted_attributes) | clues.wanted_tags[rule.tag] | clues.is_reading != 0


cdef inline Clue* clue_at(Clues clues, int index) except NULL:
    return <Clue*>at(&clues.found, index)


cdef inline Scope* scope_at(Clues clues, int index) except NULL:
    return <Scope*>at(&clues.scopes, index)


cdef inline Span text_of_clue(Clues clues, Clue* clue) noexcept:
    return part(&clues.passages, clue.text.start, clue.text.end)


cdef inline Span value_of_clue(Clues clues, Clue* clue) noexcept:
    return part(&clues.values, clue.value.start, clue.value.end)
