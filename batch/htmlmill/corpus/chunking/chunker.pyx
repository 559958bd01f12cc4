"""Takes pages to their chunks. Users store the chunks' keys, so where plain prose is cut never changes."""

cimport cython
from cpython.unicode cimport Py_UNICODE_ISSPACE, PyUnicode_AsUTF8AndSize
from libc.stdint cimport int32_t, uint64_t

from htmlmill.rows.derived cimport HASH_DIGITS, spell_hash

import re
from unicodedata import category
from urllib.parse import quote

import pyarrow as pa
from xxhash import xxh3_64_intdigest

from htmlmill.corpus.chunking import limits
from htmlmill.corpus.chunking.blocks import Blocks
from htmlmill.corpus.chunking.context import context_line
from htmlmill.corpus.chunking.ignoring import matches, without_matches_in
from htmlmill.corpus.chunking.limits import TokenCounts, Tokens
from htmlmill.errors import UsageError

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "htmlmill/compiled/characters.pxi"
include "chunker/columns.pxi"
include "chunker/sections.pxi"
include "chunker/cuts.pxi"

cdef enum:
    CONTEXT_PART = 4  # The context takes at most one in so many of a chunk's characters or tokens.

cdef Py_ssize_t SHORT_PART = limits.SHORT_PART
cdef str IN_A_FRAGMENT = "!$&'()*+,;=:@/?"
cdef object is_a_fragment = re.compile(r"[\w.~:-]+", re.ASCII).fullmatch


@cython.final
cdef class Chunker:
    """Gathers the chunks of the pages that it is given."""

    cdef object limit
    cdef Cutter cutter
    cdef str ignored
    cdef bint with_context
    cdef Keys keys
    cdef Strings texts, text_hashes
    cdef Integers pages, positions, homes
    cdef list links, paths  # Neighbours often share these, so `homes` has each chunk's place in them.

    def __init__(self, limit, str ignored not None, bint with_context):
        self.limit, self.cutter = limit, Cutter(limit, ignored)
        self.ignored, self.with_context = ignored, with_context
        self.keys, self.texts, self.text_hashes = Keys(), Strings(), Strings()
        self.pages, self.positions, self.homes, self.links, self.paths = Integers(), Integers(), Integers(), [], []

    def __len__(self):
        return self.pages.count()

    def add(self, int page, str key not None, str url, str title, const unsigned char[::1] utf8 not None,
            list sections, list blocks, bint is_markdown):
        """`page` is what its chunks get in that column. Each of `sections` is a start, a path and an anchor, and each
        of `blocks` a start, an end and a kind. Gives the number of chunks.
        """
        if not utf8.shape[0]:
            return 0
        cdef Span whole_text = span(&utf8[0], &utf8[0] + utf8.shape[0])
        cdef str text = as_str(whole_text), opening, closing
        cdef Sections outline = Sections(sections, len(text))
        cdef Py_ssize_t start, end, done = 0, position = 0
        cdef Bytes first, after = whole_text.start
        cdef bint is_ascii = len(text) == size_of(whole_text)
        contexts = _Contexts(title, outline.paths, is_markdown, self.limit) if self.with_context else None
        self.cutter.begin(text, outline, contexts, blocks, _may_show_blocks(whole_text))
        self.keys.begin(key)
        for opening, start, end, closing in self.cutter.chunks():
            first = after + (start - done) if is_ascii else skip_characters(after, whole_text.end, start - done)
            after = first + (end - start) if is_ascii else skip_characters(first, whole_text.end, end - start)
            self._add_text(opening, span(first, after), closing)
            self._add_home(outline, outline.home(start, end), url)
            self.pages.add(page)
            self.positions.add(position)
            position, done = position + 1, end
        if self.ignored:
            for piece in without_matches_in(self.texts.last(position), self.ignored):
                self.keys.add(_utf8(piece), piece)
        return position

    cdef int _add_text(self, str opening, Span text, str closing) except -1:
        append(&self.texts.data, _utf8(opening))
        append(&self.texts.data, text)
        append(&self.texts.data, _utf8(closing))
        text = self.texts.end_string()
        spell_hash(text, extend(&self.text_hashes.data, HASH_DIGITS))
        cdef Span hash = self.text_hashes.end_string()
        return 0 if self.ignored else self.keys.add(text, as_bytes(hash))

    cdef int _add_home(self, Sections outline, tuple home, str url) except -1:
        link, path = url and outline.link(home[0], url), home[1]
        if not self.paths or self.paths[-1] is not path or self.links[-1] is not link:
            self.links.append(link)
            self.paths.append(path)
        return self.homes.add(len(self.paths) - 1)

    def take(self):
        """The columns of the chunks that were added since the last call."""
        homes, links, paths, self.links, self.paths = self.homes.take(), self.links, self.paths, [], []
        return {
            "page": self.pages.take(),
            "position": self.positions.take(),
            "chunk_key": self.keys.column.take(),
            "link": pa.array(links, pa.string()).take(homes),
            "path": pa.array(paths, pa.list_(pa.string())).take(homes),
            "text": self.texts.take(),
            "text_hash": self.text_hashes.take(),
        }


@cython.final
cdef class Keys:
    """Users store these, so the rule never changes. Equal texts on one page are told apart by their number."""

    cdef Strings column
    cdef Buffer named
    cdef str page_key
    cdef dict seen

    def __init__(self):
        self.column = Strings()

    def __dealloc__(self):
        release(&self.named)

    cdef void begin(self, str page_key):
        self.page_key, self.seen = page_key, {}

    cdef int add(self, Span text, identity) except -1:
        """Equal texts have equal identities."""
        cdef Py_ssize_t number = self.seen.get(identity, 0) + 1
        cdef bytes between = b"\n1\n" if number == 1 else b"\n%d\n" % number
        self.seen[identity] = number
        reset(&self.named)
        append(&self.named, _utf8(self.page_key))
        append(&self.named, span_of(between))
        append(&self.named, text)
        spell_hash(whole(&self.named), extend(&self.column.data, HASH_DIGITS))
        self.column.end_string()
        return 0


def first_key(str page_key not None, str text not None):
    """The key of a page's first chunk with this text."""
    cdef Keys keys = Keys()
    keys.begin(page_key)
    keys.add(_utf8(text), text)
    return keys.column.last(1)[0]


cdef bint _may_show_blocks(Span text) noexcept:
    """Whether a text has Markdown's sign for code, or the rule under a table's header."""
    cdef Bytes bar = text.start
    while (bar := find_far(bar, text.end, c"|")) < text.end:
        if starts_with(span(bar, text.end), b"| ---"):
            return True
        bar += 1
    return find_far(text.start, text.end, c"`") < text.end


cdef inline Span _utf8(str text) except *:
    cdef Py_ssize_t size
    cdef Bytes start = <Bytes>PyUnicode_AsUTF8AndSize(text, &size)
    return span(start, start + size)


class _Contexts(dict):
    """By the number of a section."""

    def __init__(self, title, paths, is_markdown, limit):
        self._title, self._paths, self._is_markdown, self._limit = title, paths, is_markdown, limit

    def __missing__(self, index):
        self[index] = context_line(self._title, self._paths[index], self._is_markdown, self._fits)
        return self[index]

    def _fits(self, line):
        return CONTEXT_PART * self._limit.size(line) <= self._limit.most
