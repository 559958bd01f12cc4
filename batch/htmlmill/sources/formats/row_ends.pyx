"""Finds where the rows of a text file end. A search can be resumed with the next bytes, so no row needs to be held."""

from libc.string cimport memchr, memcpy

ctypedef const unsigned char* Bytes

cdef enum:
    BETWEEN, IN_PLAIN, IN_QUOTES, AFTER_QUOTE, AFTER_BACKSLASH, AFTER_RETURN


cdef class Lines:
    def find(self, const unsigned char[::1] data, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t enough, int most):
        """The ends of the rows between two offsets. It stops early after `most`, or after one at `enough` or later."""
        if not 0 <= start <= stop <= data.shape[0]:
            raise ValueError("the offsets are outside the data")
        cdef Bytes first = &data[0], p = first + start
        cdef list ends = []
        while len(ends) < most and (p := self.row_end(p, first + stop)):
            ends.append(p - first)
            if p - first >= enough:
                break
        return ends

    cdef Bytes row_end(self, Bytes p, Bytes end) noexcept:
        """Where the next row begins, or NULL if all the bytes belong to this one."""
        p = <Bytes>memchr(p, c"\n", end - p)
        return p + 1 if p else NULL


cdef class JsonItems(Lines):
    """The values in an array, or one after another. A row begins with the brackets and commas before its value."""

    cdef int state
    cdef Py_ssize_t depth

    cdef Bytes row_end(self, Bytes p, Bytes end) noexcept:
        cdef unsigned char c
        while p < end:
            if self.state == IN_QUOTES:
                while p < end and p[0] not in b'"\\':
                    p += 1
                if p == end:
                    break
            c, p = p[0], p + 1
            if self.state == IN_QUOTES:
                self.state = IN_PLAIN if c == c'"' else AFTER_BACKSLASH
            elif self.state == AFTER_BACKSLASH or c == c'"':
                self.state = IN_QUOTES
            elif self.state == IN_PLAIN or c not in b"[], \t\r\n":
                self.state = IN_PLAIN
                self.depth += (c == c"{") - (c == c"}")
                if self.depth <= 0 and c in b"},\n":
                    self.state, self.depth = BETWEEN, 0
                    return p
        return NULL


cdef class EnvelopeItems(JsonItems):
    """The objects in a list that is a member of a larger object, as in `{"status": "done", "data": [...]}`.

    All from the end of one such list to the start of the next is one row, which begins with the closing bracket.
    """

    cdef bytes opening
    cdef Py_ssize_t matched
    cdef bint is_outside

    def __init__(self, bytes key):
        self.opening = b'"' + key + b'":['

    cdef Bytes row_end(self, Bytes p, Bytes end) noexcept:
        cdef const unsigned char* opening = self.opening
        if self.state == BETWEEN and not self.is_outside:
            while p < end and p[0] in b", \t\r\n":
                p += 1
            self.is_outside = p < end and p[0] == c"]"
        if not self.is_outside:
            return JsonItems.row_end(self, p, end)
        while p < end:
            if p[0] not in b" \t\r\n":
                self.matched = self.matched + 1 if p[0] == opening[self.matched] else p[0] == c'"'
            p += 1
            if not opening[self.matched]:
                self.is_outside, self.matched = False, 0
                return p
        return NULL


cdef class CsvRows(Lines):
    """Rows of CSV, and their cells.

    Neither library passes the tests. Both take a backslash for an escape everywhere or nowhere, so they garble
    `C:\\new` in a cell that Spark left without quotes. Arrow's reader takes a file that ends inside quotes for whole,
    fails on a row that is longer than its block, and does not say where a row begins, which workers need to share a
    file. The csv module is a quarter as fast as this, and each of its two passes takes as long as the conversion.
    """

    cdef unsigned char delimiter
    cdef bint has_backslashes, has_spaces
    cdef int state

    def __init__(self, bytes delimiter, bint has_backslashes, bint has_spaces):
        """Spark writes a quote as \\" and a backslash twice. People put a space after each delimiter."""
        self.delimiter, self.has_backslashes, self.has_spaces = delimiter[0], has_backslashes, has_spaces

    cdef Bytes row_end(self, Bytes p, Bytes end) noexcept:
        cdef unsigned char c
        while p < end:
            if self.state == IN_QUOTES and (p := self.find_special(p, end)) == end:
                break
            c, p = p[0], p + 1
            if self.state == AFTER_RETURN:
                self.state = BETWEEN
                return p if c == c"\n" else p - 1
            if self.state == IN_QUOTES:
                self.state = AFTER_QUOTE if c == c'"' else AFTER_BACKSLASH
            elif self.state == AFTER_BACKSLASH or c == c'"' and self.state != IN_PLAIN:
                self.state = IN_QUOTES
            elif c == c"\n":
                self.state = BETWEEN
                return p
            elif c == c"\r":
                self.state = AFTER_RETURN
            elif c == self.delimiter:
                self.state = BETWEEN
            elif not (c == c" " and self.has_spaces and self.state == BETWEEN):
                self.state = IN_PLAIN
        return NULL

    cdef inline Bytes find_special(self, Bytes p, Bytes end) noexcept:
        """The next byte between quotes that may not stand for itself."""
        if not self.has_backslashes:
            p = <Bytes>memchr(p, c'"', end - p)
            return p if p else end
        while p < end and p[0] not in b'"\\':
            p += 1
        return p

    def cells(self, const unsigned char[::1] row, unsigned char[::1] room):
        """A row's cells, or None if text follows a closing quote. EOFError means that a quote is never closed."""
        if room.shape[0] <= row.shape[0]:
            raise ValueError("the row needs more room")
        cdef Bytes p = &row[0], end = p + row.shape[0], stop
        cdef unsigned char* out
        cdef list cells = []
        while True:
            while self.has_spaces and p < end and p[0] == c" ":
                p += 1
            out, stop = &room[0], p
            if p < end and p[0] == c'"':
                p = stop = self.unquote(p + 1, end, &out)
            while stop < end and stop[0] != self.delimiter and stop[0] not in b"\r\n":
                stop += 1
            if out == &room[0]:
                cells.append((<char*>p)[:stop - p])
            elif (<char*>p)[:stop - p].strip():
                return None
            else:
                cells.append((<char*>&room[0])[:out - &room[0]])
            if stop == end or stop[0] != self.delimiter:
                return cells
            p = stop + 1

    cdef Bytes unquote(self, Bytes p, Bytes end, unsigned char** out) except NULL:
        """Copies a cell's content, and gives what follows its closing quote."""
        cdef Bytes stop
        cdef bint is_escape
        while (stop := self.find_special(p, end)) < end:
            memcpy(out[0], p, stop - p)
            out[0] += stop - p
            is_escape = stop + 1 < end and (stop[1] == c'"' or stop[0] == stop[1])
            if stop[0] == c'"' and not is_escape:
                return stop + 1
            out[0][0] = stop[is_escape]
            out[0] += 1
            p = stop + 1 + is_escape
        raise EOFError
