cimport cython

from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.scan cimport Span
from htmlmill.text.publication.dates cimport Date, Order
from htmlmill.text.publication.items cimport OwnItems
from htmlmill.text.publication.json_ld cimport JsonLd
from htmlmill.text.publication.places cimport Places
from htmlmill.text.record.clues cimport Clues
from htmlmill.text.record.metadata cimport Metadata


@cython.final
cdef class Publication:
    cdef Metadata metadata
    cdef Clues clues
    cdef Places places
    cdef JsonLd data
    cdef OwnItems items
    cdef bint says_article  # In JSON-LD or Open Graph.
    cdef bint trusts_text  # Whether an unmarked date or name beside the headline is likely to be the page's.
    cdef Order order
    cdef int dates_left
    cdef bint wants_local  # Whether dates in UTC are passed over.
    cdef Buffer scratch
    cdef Buffer tidied
    # The results, which hold until the next page.
    cdef Date date
    cdef int date_source
    cdef Buffer published
    cdef int published_source
    cdef Buffer byline

    cdef int settle(self) except -1
