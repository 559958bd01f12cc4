"""What the quality rules ask about a text, in one pass over its UTF-8. quality.py has the thresholds."""

import unicodedata

from cpython.pyport cimport PY_SSIZE_T_MAX

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "htmlmill/compiled/eights.pxi"
include "measures/characters.pxi"
include "measures/repeats.pxi"
include "measures/tokens.pxi"
include "measures/markdown.pxi"
include "measures/layout.pxi"

cdef enum:
    MOST_TERMS = 4  # Of one definition. More short lines in a row are a menu.

_GRAM_NAMES = [f"top_{n}_gram" if n <= LONGEST_TOP_GRAM else f"duplicate_{n}_grams" for n in range(LONGEST_GRAM + 1)]


# The lines that C4 has just removed. They come back if the next line stays and defines them, as its indentation shows.
cdef struct Terms:
    Bytes start
    Py_ssize_t edited_size  # Before the first of them.
    Py_ssize_t count, indentation


cdef struct Totals:
    Py_ssize_t characters, lines, bullet_lines, ellipsis_lines
    # The rest is about the lines that C4 leaves.
    Py_ssize_t kept_characters, kept_tokens, kept_lines, ended_lines, short_lines, sentences
    Py_ssize_t lorem_ipsum, curly_brackets, removed_lines


@cython.final
cdef class Measurer:
    """Measures the texts of one language. With `phrases`, it also removes lines and citations as C4 does.

    Once runs of some length break their limit among the `gram_limits`, longer ones are not measured.
    """

    cdef list stop_words
    cdef dict gram_limits
    cdef bint has_spaces, removes_lines
    cdef double fewest_words, longest_word, short_line
    cdef Totals totals
    cdef Layout layout
    cdef Tokenizer tokenizer
    cdef Grams grams
    cdef Items lines, paragraphs, kept_lines
    cdef Tally tally, stop_hashes
    cdef Buffer text, plain, uncited, edited

    def __init__(self, *, stop_words, has_spaces, is_english, short_line, phrases, fewest_words, longest_word,
                 gram_limits=()):
        self.gram_limits = dict(gram_limits)
        self.stop_words = [word.encode() for word in stop_words]
        self.has_spaces, self.removes_lines = has_spaces, phrases is not None
        self.fewest_words, self.longest_word, self.short_line = fewest_words, longest_word, short_line
        self.lines, self.paragraphs, self.kept_lines = Items(), Items(), Items()
        self.tally, self.stop_hashes, self.layout = Tally(), Tally(), Layout()
        self.tokenizer = Tokenizer(is_english, ["lorem ipsum", *(phrases or ())])
        self.grams = Grams(self.tokenizer.tokens, self.tally)
        self.stop_hashes.clear(8 * len(self.stop_words))
        for word in self.stop_words:
            self.stop_hashes.add(token_hash(_copy_into(&self.text, span_of(word))))

    def __dealloc__(self):
        release(&self.text)
        release(&self.plain)
        release(&self.uncited)
        release(&self.edited)

    def measure(self, const unsigned char[::1] utf8 not None, bint is_markdown, headings=(), blocks=(),
                bint prose_only=False):
        """The measures by name, and the text as C4 leaves it, if that differs. A NUL stands for a line that goes.

        `headings` says where those start, and `blocks` has the start, end and kind of each listing, table or formula,
        all in characters. C4 leaves them as they are. With `prose_only`, the blocks are not measured either.
        """
        self.layout.begin(headings, blocks, prose_only)
        memset(&self.totals, 0, sizeof(Totals))
        self.lines.count = self.paragraphs.count = self.kept_lines.count = 0
        self.tokenizer.clear()
        cdef Span text = _copy_into(&self.text, span(&utf8[0], &utf8[0] + len(utf8)))
        cdef Py_ssize_t size = self._read(text, is_markdown)
        cdef Counts counts = self.tokenizer.counts
        cdef Totals totals = self.totals
        cdef bint is_edited = self.removes_lines and (totals.removed_lines or size != size_of(text))
        measures = {
            "words": counts.words,
            "word_length": share(counts.word_characters, counts.words),
            "hashes": share(counts.hashes, counts.tokens),
            "ellipses": share(counts.ellipses, counts.tokens),
            "alphabetic_words": share(counts.alphabetic, counts.tokens),
            "stop_words": self._stop_words(),
            "bullet_lines": share(totals.bullet_lines, totals.lines),
            "ellipsis_lines": share(totals.ellipsis_lines, totals.lines),
            "lorem_ipsum": totals.lorem_ipsum,
            "curly_brackets": totals.curly_brackets,
            "sentences": totals.sentences,
            "removed_lines": totals.removed_lines,
            "ended_lines": share(totals.ended_lines, totals.kept_lines),
            "short_lines": share(totals.short_lines, totals.kept_lines),
            "lines_per_word": share(max(totals.kept_lines - 1, 0), totals.kept_tokens),
            "duplicate_kept_characters": self._repeats(self.kept_lines, totals.kept_characters)[1],
        }
        measures["duplicate_lines"], measures["duplicate_line_characters"] = self._repeats(
            self.lines, totals.characters)
        measures["duplicate_paragraphs"], measures["duplicate_paragraph_characters"] = self._repeats(
            self.paragraphs, totals.characters)
        self._measure_grams(measures)
        return measures, (<char*>self.edited.data)[:size] if is_edited else None

    cdef Py_ssize_t _read(self, Span text, bint is_markdown) except -1:
        """Gives the size of the edited text."""
        cdef unsigned char* edited = _room_in(&self.edited, size_of(text) + 1 if self.removes_lines else 0)
        cdef Py_ssize_t size = 0, paragraph_characters = 0
        cdef uint64_t paragraph = 0, hash
        cdef Span raw = span(text.start, text.start - 1), fence = span(NULL, NULL)
        cdef Layout layout = self.layout
        cdef Line line
        cdef Terms terms = Terms(NULL, 0, 0, 0)
        cdef bint is_frame, is_code, is_left_out, stays
        while raw.end < text.end:
            raw = _line_after(raw, text)
            layout.go_to(raw)
            is_code = fence.start != NULL
            is_frame = is_markdown and is_frame_line(raw, &fence)
            is_left_out = layout.prose_only and layout.is_block
            judged = span(raw.end, raw.end) if is_frame or is_left_out else layout.prose
            self._read_line(judged, is_markdown and not is_code, &line)
            if not line.characters:
                stays = is_frame or not _has(raw, c"!")  # An image alone has too few words.
            else:
                hash = hash_of(line.text)
                self.lines.add(hash, line.characters)
                paragraph = mixed(paragraph * SCATTER + hash)
                paragraph_characters += line.characters + (paragraph_characters > 0)
                line.leads_to_a_block = layout.prose_only and layout.is_before_a_block
                # A listing and a table's head count as C4 would leave them, but are of no use in pieces.
                stays = self._keep(line, hash) or is_code or is_markdown and is_table_rule(_line_after(raw, text))
                stays |= layout.is_heading or is_markdown and line.is_heading
                stays |= layout.is_before_a_block  # It names the block, as a tab's label does.
            if paragraph_characters and (raw.end == text.end or not line.characters and not is_frame):
                self.paragraphs.add(paragraph, paragraph_characters)
                paragraph = paragraph_characters = 0
            self.totals.characters += line.characters + (raw.end < text.end and not is_frame and not is_left_out)
            if not self.removes_lines:
                continue
            if is_code or layout.is_block or layout.has_formula:
                memcpy(edited + size, raw.start, size_of(raw))
                size, terms.count = size + size_of(raw), 0
            elif stays:
                if 0 < terms.count <= MOST_TERMS and line.characters and indentation_of(raw) > terms.indentation:
                    memcpy(edited + terms.edited_size, terms.start, raw.start - terms.start)
                    size = terms.edited_size + (raw.start - terms.start)
                    self.totals.removed_lines -= terms.count
                size += without_citations(raw, edited + size, is_markdown, layout.has_code)
                terms.count = 0
            else:
                if not terms.count or indentation_of(raw) != terms.indentation:
                    terms = Terms(raw.start, size, 0, indentation_of(raw))
                terms.count += 1
                edited[size] = 0
                size += 1
                self.totals.removed_lines += 1
            edited[size] = c"\n"
            size += raw.end < text.end
        return size

    cdef inline int _read_line(self, Span raw, bint is_markdown, Line* line) except -1:
        cdef unsigned char* plain
        memset(line, 0, sizeof(Line))
        line.text = raw
        strip_spaces(&line.text)
        skip_markers(line, is_markdown)
        if is_markdown:
            plain = _room_in(&self.plain, size_of(raw))
            line.text = span(plain, plain + without_signs(line.text, plain))
            strip_spaces(&line.text)
            skip_markers(line, False)  # As in `**1.** Rest`, which is `1. Rest` in plain text.
        if line.text.start < line.text.end:
            line.characters = characters_in(line.text) + 2 * line.has_marker
            self.tokenizer.read(line)
            self.totals.lines += 1
            self.totals.bullet_lines += line.has_bullet or code_point(line.text.start, line.text.end) in (c"-", BULLET)
            self.totals.ellipsis_lines += ends_with(line.text, "...") or last_code(line.text) == ELLIPSIS
        return 0

    cdef inline bint _keep(self, Line line, uint64_t hash) except -1:
        """Whether C4 keeps the line, which then counts for the rules after it."""
        cdef unsigned char* uncited
        cdef Py_ssize_t size = size_of(line.text)
        if self.removes_lines:
            if line.longest_word > self.longest_word or line.spaced_words + line.has_marker < self.fewest_words:
                return False
            if line.may_have_phrase:
                phrases = self.tokenizer.phrases_in(line.text)
                self.totals.lorem_ipsum += phrases & 1
                if phrases > 1:
                    return False
            # The rule is there to find code, and the prose about it may quote some.
            self.totals.curly_brackets += _has(line.text, c"{") and not (
                self.layout.prose_only and self.layout.has_code)
            if _has(line.text, c"["):
                uncited = _room_in(&self.uncited, size)
                line.text = span(uncited, uncited + without_citations(line.text, uncited, False, False))
                strip_spaces(&line.text)
                line.characters, hash = characters_in(line.text) + 2 * line.has_marker, hash_of(line.text)
        self.kept_lines.add(hash, line.characters)
        self.totals.kept_lines += 1
        self.totals.kept_characters += line.characters
        self.totals.kept_tokens += line.tokens
        self.totals.sentences += max(line.sentences, 1)
        self.totals.short_lines += line.characters <= self.short_line
        if line.leads_to_a_block:
            self.totals.ended_lines += 1
        elif line.text.start < line.text.end:
            self.totals.ended_lines += traits_at(last_character(line.text), line.text.end) & ENDS_SENTENCE != 0
        return True

    cdef Py_ssize_t _stop_words(self) except -1:
        """How many different ones the text has."""
        cdef Py_ssize_t index, found = 0
        cdef Items tokens = self.tokenizer.tokens
        if not self.has_spaces:
            text = as_bytes(whole(&self.text))
            return len([word for word in self.stop_words if word in text])
        self.tally.clear(len(self.stop_words))
        for index in range(tokens.count):
            if self.stop_hashes.slot(tokens.hash(index)).count:
                found += self.tally.add(tokens.hash(index)).count == 1
                if found == len(self.stop_words):
                    break
        return found

    cdef tuple _repeats(self, Items items, Py_ssize_t characters):
        """The share of the items that equal an earlier one, and their share of the characters."""
        count, size = count_repeats(items, self.tally)
        return share(count, items.count), share(size, characters)

    cdef int _measure_grams(self, dict measures) except -1:
        cdef Py_ssize_t size
        self.grams.begin()
        while self.grams.length < LONGEST_GRAM:
            self.grams.lengthen()
            size = self.grams.commonest() if self.grams.length <= LONGEST_TOP_GRAM else self.grams.recurring()
            name = _GRAM_NAMES[self.grams.length]
            measured = measures[name] = share(size, self.totals.characters)
            if measured > self.gram_limits.get(name, measured):
                break
        return 0


def first_broken(list rules not None, dict measures not None):
    """The name of the first rule that the measures break, if any does."""
    cdef double value, limit
    for name, measure, limit, is_minimum in rules:
        value = measures[measure]
        if value < limit if is_minimum else value > limit:
            return name
    return None


cdef inline unsigned char* _room_in(Buffer* buffer, Py_ssize_t size) except NULL:
    reset(buffer)
    reserve(buffer, size + WINDOW)
    return extend(buffer, size)


cdef Span _copy_into(Buffer* buffer, Span text) except *:
    memcpy(_room_in(buffer, size_of(text)), text.start, size_of(text))
    return whole(buffer)


cdef inline bint _has(Span text, unsigned char byte) noexcept:
    return find_byte(text.start, text.end, byte) < text.end


cdef inline Span _line_after(Span line, Span text) noexcept:
    cdef Bytes start = min(line.end + 1, text.end)
    return span(start, find_far(start, text.end, c"\n"))


cdef inline double share(double part, double whole) noexcept:
    return part / whole if whole else 0
