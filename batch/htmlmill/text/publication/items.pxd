from htmlmill.text.publication.json_ld cimport JsonLd
from htmlmill.text.record.metadata cimport Metadata

cdef enum:
    MOST_ITEMS = 8

# The nodes that describe the page itself, in their order.
cdef struct OwnItems:
    int nodes[MOST_ITEMS]
    int count
    bint has_article
    bint has_thing

cdef OwnItems own_items(JsonLd data, Metadata metadata) except *
