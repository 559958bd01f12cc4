# cython: infer_types=True
"""What a page says about itself: its title and other metadata, when it was published, by whom and on what terms.

It only reads the outline. Of the page's own clues to a date or an author, the one from the most trusted source wins.
"""

from libc.stdio cimport snprintf
from libc.string cimport strstr

from htmlmill.urls.resolve cimport Base

from htmlmill.text.vocabulary import bylines as vocabulary
from htmlmill.text.vocabulary import licenses as license_words

include "outline.pxi"
include "core/blanks.pxi"
include "core/json.pxi"
include "core/phrases.pxi"

# What a schema.org type is.
cpdef enum Type:
    TYPE_ARTICLE = 1
    TYPE_PAGE = 2
    TYPE_NEUTRAL = 4
    TYPE_OTHER = 8
    TYPE_THING = 16
    TYPE_MEDIA = 32

cpdef enum Word:
    BY = 1 << 0
    AND = 1 << 1
    PARTICLE = 1 << 2
    POSTED = 1 << 3
    OTHER_DAY = 1 << 4
    OTHER_CREDIT = 1 << 5
    NOT_NAME = 1 << 6
    NOBODY = 1 << 7
    MAKER = 1 << 8
    FIRM = 1 << 9
    BEFORE_DATE = 1 << 10
    WEEKDAY = 1 << 11
    EVENT = 1 << 12
    JOB = 1 << 13
    RANK = 1 << 14
    AS_OF = 1 << 15
    DATE_LABEL = 1 << 16
    TEMPLATE = 1 << 17
    VENUE = 1 << 18
    COMPOUND_JOB = 1 << 19
    OPENING_JOB = 1 << 20
    BEAT = 1 << 21

cdef Phrases TYPES = load_phrases(
    {int(Type[f"TYPE_{key.upper()}"]): phrases for key, phrases in vocabulary.TYPES.items()}, False)
cdef Phrases WORDS = load_phrases({int(Word[key.upper()]): phrases for key, phrases in vocabulary.WORDS.items()}, False)

include "publication/index.pxi"
include "publication/passages.pxi"
include "publication/clues.pxi"
include "publication/places.pxi"
include "publication/metadata.pxi"
include "publication/json_ld.pxi"
include "publication/dates.pxi"
include "publication/days.pxi"
include "publication/wording.pxi"
include "publication/datelines.pxi"
include "publication/jobs.pxi"
include "publication/names.pxi"
include "publication/bylines.pxi"
include "publication/licenses.pxi"


@cython.final
cdef class Publication:
    cdef Metadata* metadata
    cdef int ranks[<int>FIELD_COUNT]  # Of the sources that its fields came from.
    cdef bint is_archive  # Its <body> says that it lists posts, as WordPress's does.
    cdef uint64_t generator  # The key of the first word of the software's name.
    cdef bint has_author_label  # Whether the last <meta> says that the next one names the author.
    cdef Span host, path
    cdef Titles titles
    cdef Clues clues
    cdef Places places
    cdef Datelines datelines
    cdef JsonLd data
    cdef OwnItems items
    cdef bint says_article  # In JSON-LD or Open Graph.
    cdef bint trusts_text  # Whether an unmarked date or name beside the headline is likely to be the page's.
    cdef Locale locale
    cdef int dates_left
    cdef bint wants_local  # Whether dates in UTC are passed over.
    cdef Date date
    cdef int date_source, published_source
    cdef Buffer* published
    cdef Buffer* byline
    cdef Licenses licenses
    cdef Buffer scratch, tidied, repaired, passage

    def __init__(self):
        self.titles, self.data = Titles(), JsonLd()
        self.clues = Clues(self.titles)
        self.places = Places(self.clues)
        self.datelines = Datelines(self.clues)

    def __dealloc__(self):
        release(&self.scratch)
        release(&self.tidied)
        release(&self.repaired)
        release(&self.passage)

    def find_base(self, Document document not None):
        """Of the document's metadata, fill only what its links resolve against."""
        self.metadata = &document.metadata
        read_base(self, &document.outline, document.url)

    def describe(self, Document document not None):
        """Fill the document's metadata."""
        cdef Metadata* metadata = &document.metadata
        self.metadata = metadata
        self.published, self.byline = &metadata.fields[<int>PUBLISHED], &metadata.fields[<int>BYLINE]
        self.titles.clear()
        self.clues.clear()
        self.data.clear()
        start_licenses(&self.licenses)
        make_index(&self.clues.index, &document.outline)
        read_metadata(self, &document.outline, document.url)
        self.clues.read(&document.outline)
        self.places.settle()
        self.items = own_items(self)
        cdef Span page_type = field(metadata, PAGE_TYPE)
        cdef bint is_home = size_of(self.path) == 1 and not contains(field(metadata, PAGE_URL), b"?")
        self.says_article = self.items.has_article or contains(page_type, b"article")
        self.trusts_text = self.items.has_article or not (
            self.items.has_thing or contains(page_type, b"product") or contains(page_type, b"book")
            or contains(page_type, b"event") or self.is_archive or is_home and not self.places.has_article)
        choose_date(self)
        choose_byline(self)
        choose_license(self)
        metadata.year, metadata.month, metadata.day = self.date.year, self.date.month, self.date.day
        metadata.is_article = self.items.has_article or (
            self.byline.size and self.date.year and self.date_source != IN_URL)


cdef inline Span field(Metadata* metadata, int index) noexcept:
    return whole(&metadata.fields[index])


cdef inline int append_tidied(Publication page, Buffer* out, Span value) except -1:
    return append_collapsed(out, mended(&page.repaired, value, False))


cdef inline uint32_t words_in(Span text) noexcept:
    return phrases_in(&WORDS, text)
