from libc.stdint cimport uint8_t, uint32_t
cimport cython

from htmlmill.text.core.buffer cimport Buffer, Stack, at
from htmlmill.text.core.scan cimport Bytes, Span

# The keys that are read. The values of those before FIRST_NESTING are kept.
cdef enum Key:
    ID, URL, NAME, GIVEN_NAME, FAMILY_NAME, HEADLINE, DATE_PUBLISHED, DATE_CREATED, TYPE,
    FIRST_NESTING, AUTHOR = FIRST_NESTING, GRAPH, MAIN_ENTITY, MAIN_PAGE, OTHER_KEY

# An object, or an author that is only a string. The first stands for the script itself.
cdef struct Node:
    Span values[<int>FIRST_NESTING]  # As they are written, between their quotation marks.
    int parent
    uint32_t meaning  # Of its types.
    uint8_t key  # Under which its parent has it.
    uint8_t is_top  # It is not a part of another thing, as a comment, a picture or an item of a list is.
    uint8_t has_author


@cython.final
cdef class JsonLd:
    cdef Stack nodes
    cdef Buffer unescaped

    cdef int read(self, Span scripts) except -1
    cdef int _add_node(self, int parent, int key) except -1
    cdef int _set(self, int node, int key, Span value) except -1
    cdef Span text_of(self, Span value, Buffer* out) except *
    cdef Node* described(self, Node* reference) except NULL


cdef inline Node* node_at(JsonLd data, int index) except NULL:
    return <Node*>at(&data.nodes, index)
