"""The document that the stages hand on, and the tables that they share."""

from htmlmill.text.publication cimport FIELD_COUNT

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "htmlmill/urls/resolve.pxi"
include "core/keys.pxi"
include "core/tags.pxi"
include "core/names.pxi"
include "core/references.pxi"
include "core/mojibake.pxi"


@cython.final
cdef class Document:
    """One page on its way to text. Its memory serves the next page too."""

    def __dealloc__(self):
        cdef Outline* outline = &self.outline
        cdef Layout* layout = &self.layout
        release(&outline.nodes.memory)
        release(&outline.values.memory)
        release(&outline.text)
        release(&outline.notes)
        release(&outline.decoding)
        release(&outline.tab_hints.memory)
        release(&outline.tabs.memory)
        for field in range(<int>FIELD_COUNT):
            release(&self.metadata.fields[field])
        release(&layout.text)
        release(&layout.urls)
        release(&layout.runs.memory)
        release(&layout.boxes.memory)
        release(&layout.lists.memory)
        release(&layout.tables.memory)
        release(&layout.cells.memory)
        release(&layout.links.memory)
        release(&layout.link_places.memory)
        release(&layout.elements.memory)
