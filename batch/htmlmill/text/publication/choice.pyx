"""`published`, `published_date` and `byline`. Of the page's own clues, the one from the most trusted source wins."""

cimport cython

from htmlmill.text.core.buffer cimport release, whole
from htmlmill.text.core.scan cimport contains
from htmlmill.text.core.urls cimport as_base
from htmlmill.text.publication.bylines cimport choose_byline
from htmlmill.text.publication.days cimport choose_date
from htmlmill.text.publication.items cimport own_items
from htmlmill.text.record.metadata cimport PAGE_TYPE


@cython.final
cdef class Publication:
    def __init__(self, Metadata metadata):
        self.metadata, self.clues = metadata, metadata.clues
        self.places, self.data = Places(metadata.clues), JsonLd()

    def __dealloc__(self):
        release(&self.scratch)
        release(&self.tidied)
        release(&self.published)
        release(&self.byline)

    cdef int settle(self) except -1:
        """The page must have been read, and its metadata resolved."""
        cdef Span page_type = whole(&self.metadata.values[<int>PAGE_TYPE])
        cdef Span path = as_base(whole(&self.metadata.page_url)).path
        self.data.read(whole(&self.metadata.json_ld))
        self.items = own_items(self.data, self.metadata)
        self.places.settle()
        self.says_article = self.items.has_article or contains(page_type, b"article")
        self.trusts_text = self.items.has_article or not (
            self.items.has_thing or contains(page_type, b"product") or contains(page_type, b"book")
            or contains(page_type, b"event") or path.end - path.start == 1 and not contains(
                whole(&self.metadata.page_url), b"?") and not self.places.has_article)
        choose_date(self)
        return choose_byline(self)
