"""Picks out the few pages that may be no content, and reads them again, whole and as plain text, for judge.py.

The second reading makes the kind independent of the format, the selectors and the choice of the main content.
"""

cimport cython

from htmlmill.rows.kinds cimport messages
from htmlmill.rows.kinds.messages cimport Clause, take_clause
from htmlmill.rows.row cimport as_bytes, as_str
from htmlmill.text.core.buffer cimport append, append_byte, release, reset, whole
from htmlmill.text.core.outline cimport (
    CODE, HEADING, LINKED, VERBATIM, Element, Outline, Position, Run, box_at, element_at, is_text, run_at, spaced_text,
    table_at, text_of,
)
from htmlmill.text.core.scan cimport contains, is_empty, span
from htmlmill.text.record.clues cimport A_HEADING, IN_URL, Clue, clue_at, text_of_clue
from htmlmill.text.record.metadata cimport TITLE

from htmlmill.rows.kinds.file_lists import is_file_list
from htmlmill.rows.kinds.judge import judge
from htmlmill.rows.kinds.page import Evidence
from htmlmill.text.core.rules import TAG_NAMES
from htmlmill.text.limits import PageTooLargeError

# Bytes of text outside links. Each is well above the limit that judge.py has for the same case.
cdef enum:
    TINY = 400  # The structure alone may tell.
    SMALL = 1500  # A message may stand anywhere.
    MIDDLE = 6000  # Or in an <h2>.
    LARGE = 30_000  # Or in the title or an <h1>. A footer or a cookie notice can be that long.
    # With the links.
    MOST_TEXT = 100_000
    MOST_OF_SMALL = 12_000
    MOST_OF_TINY = 3000
    LONGEST_PLAIN_MESSAGE = 300  # Some servers answer in plain text, as with "404 page not found".


@cython.final
cdef class KindFinder:
    def __dealloc__(self):
        release(&self.scratch)

    cdef object kind_of(self, TextConverter recorded, bint has_selection, Span page, Span url, Span content_type):
        """None for content. `recorded` has read the page, and not yet written it."""
        cdef int size = recorded.formatter.outline.text.size
        if recorded.is_plain_text:
            kind = self._judged(recorded, False, page, url, content_type) if size <= LONGEST_PLAIN_MESSAGE else None
            return kind or "plain_text"
        kind = self._judged(recorded, has_selection, page, url, content_type)
        recorded.is_kept_whole = kind == "file_list"
        return kind

    cdef object _judged(self, TextConverter recorded, bint has_selection, Span page, Span url, Span content_type):
        cdef bint may_be_list = _may_be_file_list(recorded.formatter, page)
        if not (may_be_list or self._is_suspect(recorded.formatter, page, not has_selection)):
            return None
        if self.whole_page is None:
            self.whole_page = TextConverter(markdown=False, links=False, images=False, model=None, keeps_elements=True)
        try:
            self.whole_page.record(page, url, content_type, None)
        except PageTooLargeError:
            return None
        kind = judge(self._evidence(page)) if self._is_suspect(self.whole_page.formatter, page, True) else None
        return "file_list" if may_be_list and (not kind or contains(page, b"<a ")) and is_file_list(
            self._evidence(page)) else kind

    cdef bint _is_suspect(self, Formatter formatter, Span page, bint is_whole) except -1:
        cdef int size = formatter.outline.text.size + formatter.unselected.letters
        cdef int unlinked = size - formatter.folds.linked - formatter.unselected.linked
        cdef Clue* clue
        if unlinked > LARGE or size > MOST_TEXT:
            return False
        if formatter.metadata.says_not_found or _has_message(whole(&formatter.metadata.values[<int>TITLE]), True):
            return True
        for index in range(formatter.clues.found.count):
            clue = clue_at(formatter.clues, index)
            if clue.subject == A_HEADING and clue.level <= (2 if unlinked <= MIDDLE else 1) and _has_message(
                    text_of_clue(formatter.clues, clue), clue.level == 1):
                return True
        if unlinked > SMALL or size > MOST_OF_SMALL:
            return False
        if formatter.metadata.refreshes or not is_whole or not size and contains(page, b"<iframe") or (
                formatter.wrappers.has_script and unlinked < TINY and size < MOST_OF_TINY):
            return True
        return _has_message(
            spaced_text(formatter.outline, Position(0, 0), MOST_TEXT, &self.scratch), False, size < MOST_OF_TINY)

    cdef object _evidence(self, Span page):
        cdef Formatter formatter = self.whole_page.formatter
        cdef Outline outline = formatter.outline
        cdef Element* element
        elements = []
        for index in range(outline.elements.count):
            element = element_at(outline, index)
            names = [as_str(element.names[which]) or "" for which in range(3)]
            elements.append((element.parent, TAG_NAMES[element.tag], f"{names[0]} {names[1]}", names[2]))
        publication = self.whole_page.publication
        return Evidence.of(
            title=as_str(whole(&formatter.metadata.values[<int>TITLE])) or "",
            lines=_lines(outline, &self.scratch),
            elements=elements,
            source=as_bytes(page),
            is_article=publication.items.has_article or publication.byline.size and publication.date.year and (
                publication.date_source != IN_URL),
            says_not_found=formatter.metadata.says_not_found,
            has_password=formatter.clues.has_password,
            refreshes=formatter.metadata.refreshes,
            has_script=formatter.wrappers.has_script,
        )


cdef bint _may_be_file_list(Formatter formatter, Span page) noexcept:
    cdef Span title = whole(&formatter.metadata.values[<int>TITLE])
    if is_empty(title):
        return contains(span(page.start, page.start + min(page.end - page.start, 200)), b"<pre>")
    return title.start[0] == c"/" or contains(title, b" /") or contains(title, b"[/")


cdef bint _has_message(Span text, bint is_prominent, bint may_be_wall=False) noexcept:
    """Many pages have a form to log in or a notice about cookies, but not in their title or as all that they say."""
    cdef Clause clause
    while not is_empty(text):
        clause = take_clause(&text)
        if may_be_wall and clause.words & messages.ACCEPT and clause.others <= 4:
            return True
        if not clause.topic or clause.topic == messages.MOVED and clause.strength == messages.WEAK:
            continue
        if is_prominent or clause.strength == messages.SENTENCE or clause.topic not in (
                messages.SIGN_IN, messages.CONSENT_WALL):
            return True
    return False


cdef list _lines(Outline outline, Buffer* out):
    """Each as its text, the size of its links, its level if it is a heading, whether it is quoted, and its element."""
    cdef list lines = []
    cdef Run* run
    cdef int index, linked = 0
    cdef bint is_quoted = True
    reset(out)
    for index in range(outline.runs.count):
        run = run_at(outline, index)
        if run.gap and out.size:
            append_byte(out, c" ")
        append(out, text_of(outline, run))
        linked += run.text.end - run.text.start + (run.gap != 0) if run.marks & LINKED else 0
        is_quoted &= run.kind == VERBATIM or run.marks & CODE != 0 or table_at(outline, run.place.table).is_data
        if index + 1 < outline.runs.count and not run_at(outline, index + 1).breaks:
            continue
        level = box_at(outline, run.place.leaf).number if box_at(outline, run.place.leaf).kind == HEADING else 0
        if out.size and is_text(run):
            lines.append((as_str(whole(out)), linked, level, is_quoted, run.place.element))
        linked, is_quoted = 0, True
        reset(out)
    return lines
