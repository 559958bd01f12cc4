"""What the quality rules ask about a text, in one pass over its UTF-8. quality.py has the thresholds.

The published rules count spaCy's tokens, among which punctuation stands alone. `_word_end` cuts nearly as spaCy does.
Runs of words and lines are compared by their 64-bit hashes.
"""

import unicodedata

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, memmove, memset

ctypedef const unsigned char* Bytes

include "htmlmill/compiled/eights.pxi"

cdef enum:  # A character's traits.
    KNOWN = 1
    SPACE = 2
    LETTER = 4
    IN_WORD = 8  # Letters, digits and combining marks.
    ALONE = 16  # A letter that counts as a word, because spaces do not part its script's words.
    SYMBOL = 32
    ENDS_SENTENCE = 64
    DIGIT = 128

cdef enum:
    MOST_COMPARED = 1 << 20  # Repetition is measured on this many tokens and lines, which bounds the memory.
    SMALL_TALLY = 1 << 13  # It fits in the cache even if it is left mostly empty, which makes collisions rare.
    LONGEST_GRAM = 10
    LONGEST_TOP_GRAM = 4
    MOST_OPEN_BRACKETS = 4
    MOST_BEFORE_A_BLOCK = 6  # Line ends, and the indentation of a list.
    MOST_TERMS = 4  # Of one definition. More short lines in a row are a menu.

cdef uint64_t ODD = 0x9E3779B97F4A7C15ULL
cdef const char* BULLET = b"\xe2\x80\xa2"
cdef const char* ELLIPSIS = b"\xe2\x80\xa6"
cdef unsigned char TRAITS[0x110000]  # Filled in as characters turn up.
cdef str SENTENCE_ENDS = ".!?։؟۔܀܁܂߹।॥།၊။።፧፨᙮។៕᠃᠉᥄᥅‼‽⁇⁈⁉。﹒﹖﹗！．？｡"
cdef frozenset ABBREVIATIONS = frozenset(
    b"Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mr Mrs Ms Dr Prof Jr St Mt Inc Ltd Co Corp vs".split())
# The starts of their letters' names. Korean has spaces, but its published thresholds count the parts of words.
_SCRIPTS_WITHOUT_SPACES = tuple("CJK HIRAGANA KATAKANA HALFWIDTH HANGUL THAI LAO KHMER MYANMAR TIBETAN".split())
_GRAM_NAMES = [f"top_{n}_gram" if n <= LONGEST_TOP_GRAM else f"duplicate_{n}_grams" for n in range(LONGEST_GRAM + 1)]


cdef struct Span:
    Bytes start
    Bytes end


cdef struct Line:
    Span text  # Without Markdown's signs, its list marker and the spaces around it.
    Py_ssize_t characters, tokens, spaced_words, longest_word, sentences
    bint has_marker, has_bullet, may_have_phrase, is_heading, leads_to_a_block


# The lines that C4 has just removed. They come back if the next line stays and defines them, as its indentation shows.
cdef struct Terms:
    Bytes start
    Py_ssize_t edited_size  # Before the first of them.
    Py_ssize_t count, indentation


cdef struct Item:
    uint64_t hash
    Py_ssize_t end  # The characters in this one and all before it.


cdef struct Slot:
    uint32_t hash  # Its low half. The high half says where the slot is.
    int32_t count


cdef struct Totals:
    Py_ssize_t characters, tokens, words, word_characters, alphabetic, hashes, ellipses
    Py_ssize_t lines, bullet_lines, ellipsis_lines
    # The rest is about the lines that C4 leaves.
    Py_ssize_t kept_characters, kept_tokens, kept_lines, ended_lines, short_lines, sentences
    Py_ssize_t lorem_ipsum, curly_brackets, removed_lines


cdef class Room:
    """Memory that grows, and serves one text after another."""

    cdef void* data
    cdef size_t size

    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef inline void* reserve(self, size_t size) except NULL:
        cdef void* data
        if size >= self.size:
            data = PyMem_Realloc(self.data, 2 * size + 64)
            if not data:
                raise MemoryError
            self.data, self.size = data, 2 * size + 64
        return self.data


@cython.final
cdef class Items(Room):
    """Tokens, lines or paragraphs."""

    cdef Py_ssize_t count

    cdef inline int add(self, uint64_t hash, Py_ssize_t characters) except -1:
        cdef Item* items
        if self.count < MOST_COMPARED:
            items = <Item*>self.reserve((self.count + 1) * sizeof(Item))
            items[self.count].hash, items[self.count].end = hash, self.characters(0, self.count) + characters
            self.count += 1
        return 0

    cdef inline uint64_t hash(self, Py_ssize_t index) noexcept:
        return (<Item*>self.data)[index].hash

    cdef inline Py_ssize_t characters(self, Py_ssize_t start, Py_ssize_t stop) noexcept:
        return ((<Item*>self.data)[stop - 1].end if stop else 0) - ((<Item*>self.data)[start - 1].end if start else 0)


@cython.final
cdef class Tally(Room):
    """Counts hashes, with open addressing."""

    cdef size_t mask

    cdef int clear(self, Py_ssize_t most) except -1:
        self.mask = 15
        while self.mask < <size_t>most * (4 if most < SMALL_TALLY else 2):
            self.mask = self.mask * 2 + 1
        memset(self.reserve((self.mask + 1) * sizeof(Slot)), 0, (self.mask + 1) * sizeof(Slot))
        return 0

    cdef inline Slot* slot(self, uint64_t hash) noexcept:
        cdef Slot* slots = <Slot*>self.data
        cdef size_t index = hash >> 32 & self.mask
        # One branch, which is easy to guess, in place of two that are not.
        while (slots[index].count != 0) & (slots[index].hash != <uint32_t>hash):
            index = index + 1 & self.mask
        return slots + index

    cdef inline Slot* add(self, uint64_t hash) noexcept:
        cdef Slot* slot = self.slot(hash)
        slot.hash = <uint32_t>hash
        slot.count += 1
        return slot


@cython.final
cdef class Layout:
    """Goes through a text's lines beside its headings and its blocks, and tells what each line is."""

    cdef list headings, blocks
    cdef set lead_ins  # The hashes of the lines that stood before blocks.
    cdef Py_ssize_t heading, block, position
    cdef bint prose_only, has_code
    cdef bint is_heading, is_block, has_formula, is_before_a_block
    cdef Span prose  # The line, with a word in place of each formula if only prose is measured.
    cdef Room room

    def __init__(self):
        self.room = Room()

    cdef int begin(self, headings, blocks, bint prose_only) except -1:
        self.headings, self.blocks, self.prose_only = list(headings), list(blocks), prose_only
        self.heading = self.block = self.position = 0
        self.lead_ins = set()
        self.has_code = any(kind != "table" for _, _, kind in blocks)
        return 0

    cdef inline int go_to(self, Span line) except -1:
        self.is_heading = self.is_block = self.has_formula = self.is_before_a_block = False
        self.prose = line
        if self.heading == len(self.headings) and self.block == len(self.blocks):
            return 0
        cdef Py_ssize_t start = self.position, end = start + _characters(line)
        self.position = end + 1
        while self.heading < len(self.headings) and self.headings[self.heading] <= end:
            self.is_heading, self.heading = True, self.heading + 1
        while self.block < len(self.blocks) and self.blocks[self.block][1] <= start:
            self.block += 1
        if self.block == len(self.blocks):
            return 0
        cdef Py_ssize_t first = self.blocks[self.block][0], last = self.blocks[self.block][1]
        if first >= end:
            self.is_before_a_block = first - end <= MOST_BEFORE_A_BLOCK
            if self.is_before_a_block and self.prose_only and start < end:
                # A tutorial says "Output:" before each listing. From the second time on, that goes with the listing.
                self.is_block = _hash(line) in self.lead_ins
                self.lead_ins.add(_hash(line))
        elif self.blocks[self.block][2] != "math" or first < start or last > end or last - first == end - start:
            self.is_block = True
        else:
            self.has_formula = True
            if self.prose_only:
                self._replace_formulas(line, start)
        return 0

    cdef int _replace_formulas(self, Span line, Py_ssize_t position) except -1:
        cdef unsigned char* out = <unsigned char*>self.room.reserve(4 * (line.end - line.start))
        cdef Py_ssize_t size = 0, block = self.block, first = -1, last = -1
        cdef Bytes p = line.start, character
        while p < line.end:
            while position >= last and block < len(self.blocks):
                first, last, block = self.blocks[block][0], self.blocks[block][1], block + 1
            character = p
            _next(&p, line.end)
            if not first <= position < last:
                memcpy(out + size, character, p - character)
                size += p - character
            elif position == first:  # Unlike formulas become unlike words, or they would pass for repetition.
                size += _spell_word(_hash(Span(character, min(character + (last - first), line.end))), out + size)
            position += 1
        self.prose = Span(out, out + size)
        return 0


cdef inline Py_ssize_t _spell_word(uint64_t hash, unsigned char* out) noexcept:
    for index in range(4):
        out[index] = c"a" + (hash >> 8 * index + 24 & 0xFF) % 26
    return 4


cdef struct Gram:
    uint64_t hash
    Slot* slot
    Py_ssize_t start


@cython.final
cdef class Measurer:
    """Measures the texts of one language. With `phrases`, it also removes lines and citations as C4 does.

    Once runs of some length break their limit among the `gram_limits`, longer ones are not measured.
    """

    cdef list stop_words, phrases
    cdef dict gram_limits
    cdef bint has_spaces, is_english, removes_lines
    cdef double fewest_words, longest_word, short_line
    cdef unsigned char starts_phrase[1 << 12]
    cdef Totals totals
    cdef Layout layout
    cdef Items tokens, lines, paragraphs, kept_lines
    cdef Tally tally, stop_hashes
    cdef Room plain, uncited, edited, grams

    def __init__(self, *, stop_words, has_spaces, is_english, short_line, phrases, fewest_words, longest_word,
                 gram_limits=()):
        self.gram_limits = dict(gram_limits)
        self.stop_words = [word.encode() for word in stop_words]
        self.phrases = [phrase.encode() for phrase in phrases or ()]
        self.has_spaces, self.is_english, self.removes_lines = has_spaces, is_english, phrases is not None
        self.fewest_words, self.longest_word, self.short_line = fewest_words, longest_word, short_line
        self.tokens, self.lines, self.paragraphs, self.kept_lines = Items(), Items(), Items(), Items()
        self.plain, self.uncited, self.edited, self.grams = Room(), Room(), Room(), Room()
        self.tally, self.stop_hashes, self.layout = Tally(), Tally(), Layout()
        self.stop_hashes.clear(8 * len(self.stop_words))
        for word in self.stop_words:
            self.stop_hashes.add(_hash(_span_of(word)))
        for phrase in [*self.phrases, b"lorem ipsum"]:
            self.starts_phrase[_initials(_span_of(phrase).start)] = True

    def measure(self, bytes text not None, bint is_markdown, headings=(), blocks=(), bint prose_only=False):
        """The measures by name, and the text as C4 leaves it, if that differs. A NUL stands for a line that goes.

        `headings` says where those start, and `blocks` has the start, end and kind of each listing, table or formula,
        all in characters. C4 leaves them as they are. With `prose_only`, the blocks are not measured either.
        """
        self.layout.begin(headings, blocks, prose_only)
        memset(&self.totals, 0, sizeof(Totals))
        self.tokens.count = self.lines.count = self.paragraphs.count = self.kept_lines.count = 0
        cdef Py_ssize_t size = self._read(_span_of(text), is_markdown)
        cdef Totals totals = self.totals
        cdef bint is_edited = self.removes_lines and (totals.removed_lines or size != len(text))
        measures = {
            "words": totals.words,
            "word_length": _share(totals.word_characters, totals.words),
            "hashes": _share(totals.hashes, totals.tokens),
            "ellipses": _share(totals.ellipses, totals.tokens),
            "alphabetic_words": _share(totals.alphabetic, totals.tokens),
            "stop_words": self._stop_words(text),
            "bullet_lines": _share(totals.bullet_lines, totals.lines),
            "ellipsis_lines": _share(totals.ellipsis_lines, totals.lines),
            "lorem_ipsum": totals.lorem_ipsum,
            "curly_brackets": totals.curly_brackets,
            "sentences": totals.sentences,
            "removed_lines": totals.removed_lines,
            "ended_lines": _share(totals.ended_lines, totals.kept_lines),
            "short_lines": _share(totals.short_lines, totals.kept_lines),
            "lines_per_word": _share(max(totals.kept_lines - 1, 0), totals.kept_tokens),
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
        cdef unsigned char* edited = <unsigned char*>self.edited.reserve(
            text.end - text.start + 1 if self.removes_lines else 0)
        cdef Py_ssize_t size = 0, paragraph_characters = 0
        cdef uint64_t paragraph = 0, hash
        cdef Span raw = Span(text.start, text.start - 1), fence = Span(NULL, NULL)
        cdef Layout layout = self.layout
        cdef Line line
        cdef Terms terms = Terms(NULL, 0, 0, 0)
        cdef bint is_frame, is_code, is_left_out, stays
        while raw.end < text.end:
            raw = _line_after(raw, text)
            layout.go_to(raw)
            is_code = fence.start != NULL
            is_frame = is_markdown and _is_frame(raw, &fence)
            is_left_out = layout.prose_only and layout.is_block
            judged = Span(raw.end, raw.end) if is_frame or is_left_out else layout.prose
            line = self._line(judged, is_markdown and not is_code)
            stays = is_frame or not memchr(raw.start, c"!", raw.end - raw.start)  # An image alone has too few words.
            if line.characters:
                hash = _hash(line.text)
                self.lines.add(hash, line.characters)
                paragraph = _mixed(paragraph * ODD + hash)
                paragraph_characters += line.characters + (paragraph_characters > 0)
                line.leads_to_a_block = layout.prose_only and layout.is_before_a_block
                # A listing and a table's head count as C4 would leave them, but are of no use in pieces.
                stays = self._keep(line, hash) or is_code or is_markdown and _is_table_rule(_line_after(raw, text))
                stays |= layout.is_heading or is_markdown and line.is_heading
                stays |= layout.is_before_a_block  # It names the block, as a tab's label does.
            if paragraph_characters and (raw.end == text.end or not line.characters and not is_frame):
                self.paragraphs.add(paragraph, paragraph_characters)
                paragraph = paragraph_characters = 0
            self.totals.characters += line.characters + (raw.end < text.end and not is_frame and not is_left_out)
            if not self.removes_lines:
                continue
            if is_code or layout.is_block or layout.has_formula:
                memcpy(edited + size, raw.start, raw.end - raw.start)
                size, terms.count = size + (raw.end - raw.start), 0
            elif stays:
                if 0 < terms.count <= MOST_TERMS and line.characters and _indentation(raw) > terms.indentation:
                    memcpy(edited + terms.edited_size, terms.start, raw.start - terms.start)
                    size = terms.edited_size + (raw.start - terms.start)
                    self.totals.removed_lines -= terms.count
                size += _without_citations(raw, edited + size, is_markdown, layout.has_code)
                terms.count = 0
            else:
                if not terms.count or _indentation(raw) != terms.indentation:
                    terms = Terms(raw.start, size, 0, _indentation(raw))
                terms.count += 1
                edited[size] = 0
                size += 1
                self.totals.removed_lines += 1
            edited[size] = c"\n"
            size += raw.end < text.end
        return size

    cdef Line _line(self, Span raw, bint is_markdown) except *:
        cdef Line line
        cdef unsigned char* plain
        memset(&line, 0, sizeof(Line))
        line.text = _trimmed(raw)
        _skip_markers(&line, is_markdown)
        if is_markdown:
            plain = <unsigned char*>self.plain.reserve(raw.end - raw.start)
            line.text = _trimmed(Span(plain, plain + _without_signs(line.text, plain)))
            _skip_markers(&line, False)  # As in `**1.** Rest`, which is `1. Rest` in plain text.
        if line.text.start < line.text.end:
            line.characters = _characters(line.text) + 2 * line.has_marker
            self._read_tokens(&line)
            self.totals.lines += 1
            self.totals.bullet_lines += line.has_bullet or line.text.start[0] == c"-" or _starts(line.text, BULLET)
            self.totals.ellipsis_lines += _ends(line.text, "...") or _ends(line.text, ELLIPSIS)
        return line

    cdef int _read_tokens(self, Line* line) except -1:
        cdef Bytes p = line.text.start, end = line.text.end, start, after
        cdef Py_ssize_t size, run = 0, dots
        cdef unsigned int code
        cdef unsigned char traits
        cdef bint has_ended = True
        while p < end:
            if not run and (after := self._read_plain_words(p, end, line)) > p:
                line.sentences += has_ended
                p, has_ended = after, False
            start = p
            code = _next(&p, end)
            traits = _traits(code)
            if traits & SPACE:
                run = 0
                continue
            line.spaced_words += not run or traits & ALONE != 0
            if traits & ALONE:
                size, run = self._read_unspaced(&p, end, line), 0
            elif code < 0x80 and traits & LETTER and (after := _plain_word_end(p, end)):
                p, size = after, after - start
                line.may_have_phrase |= end - start >= 4 and self.starts_phrase[_initials(start)] != 0
            elif traits & IN_WORD or (_is_apostrophe(code) if run else _clings(code)) and _is_word_next(p, end):
                p = _word_end(start, p, end, self.is_english, &traits)
                size = _characters(Span(start, p))
                line.may_have_phrase |= end - start >= 4 and self.starts_phrase[_initials(start)] != 0
            else:
                while p < end and (p[0] == code == c"." or _clings(code) and _clings(p[0])):
                    p += 1
                size = p - start if code < 0x80 else 1
                dots = size // 3 if code == c"." else code == 0x2026
                self.totals.ellipses += dots
                self.totals.hashes += code == c"#"
                has_ended |= traits & ENDS_SENTENCE != 0 and not dots
            run += size if not traits & ALONE else 1
            line.longest_word = max(line.longest_word, run)
            line.tokens += 1
            self.tokens.add(_token_hash(Span(start, p), end), size)
            if traits & (IN_WORD | SYMBOL):
                line.sentences += has_ended
                has_ended = False
                self.totals.words += 1
                self.totals.word_characters += size
                self.totals.alphabetic += traits & LETTER != 0
            if p < end and p[0] == c" ":
                p, run = p + 1, 0
        self.totals.tokens += line.tokens
        return 0

    cdef inline Bytes _read_plain_words(self, Bytes start, Bytes end, Line* line) except NULL:
        """Most words are a few ASCII letters and a space. Reads those that start here, but not the line's last."""
        cdef Py_ssize_t size, count = 0, longest = 0, first = self.tokens.count
        if end - start <= 16 or not TRAITS[start[0] & 0x7F] & LETTER or first + (end - start) >= MOST_COMPARED:
            return start
        cdef Item* items = <Item*>self.tokens.reserve((first + (end - start) // 2) * sizeof(Item)) + first
        cdef Py_ssize_t characters = self.tokens.characters(0, first)
        cdef Bytes p = start
        cdef bint may_have_phrase = False
        while end - p > 16:
            size = count_letters(eight_at(p))
            if size == 8:
                size += count_letters(eight_at(p + 8))
            if not size or size == 16 or p[size] != c" ":
                break
            characters += size
            items[count] = Item(_token_hash(Span(p, p + size), end), characters)
            may_have_phrase |= self.starts_phrase[_initials(p)]
            p, count, longest = p + size + 1, count + 1, max(longest, size)
        self.tokens.count += count
        line.tokens += count
        line.spaced_words += count
        line.longest_word = max(line.longest_word, longest)
        line.may_have_phrase |= may_have_phrase
        self.totals.words += count
        self.totals.alphabetic += count
        self.totals.word_characters += p - start - count
        return p

    cdef Py_ssize_t _read_unspaced(self, Bytes* p, Bytes end, Line* line) except -1:
        """Each letter counts as a word, but the whole run is one token to compare: five letters repeat by chance."""
        cdef Py_ssize_t size = 1, letters = 0
        cdef Bytes after = p[0]
        cdef unsigned char traits
        while after < end:
            traits = _traits(_next(&after, end))
            if not traits & ALONE:
                break
            p[0], size, letters = after, size + 1, letters + (traits & LETTER != 0)
        line.tokens += letters
        line.spaced_words += letters
        self.totals.words += letters
        self.totals.alphabetic += letters
        return size

    cdef bint _keep(self, Line line, uint64_t hash) except -1:
        """Whether C4 keeps the line, which then counts for the rules after it."""
        cdef unsigned char* uncited
        cdef Py_ssize_t size = line.text.end - line.text.start
        if self.removes_lines:
            if line.longest_word > self.longest_word or line.spaced_words + line.has_marker < self.fewest_words:
                return False
            if line.may_have_phrase:
                lowered = (<char*>line.text.start)[:size].lower()
                self.totals.lorem_ipsum += lowered.find(b"lorem ipsum") >= 0  # It is faster than `in`.
                for phrase in self.phrases:
                    if lowered.find(phrase) >= 0:
                        return False
            # The rule is there to find code, and the prose about it may quote some.
            self.totals.curly_brackets += memchr(line.text.start, c"{", size) != NULL and not (
                self.layout.prose_only and self.layout.has_code)
            if memchr(line.text.start, c"[", size):
                uncited = <unsigned char*>self.uncited.reserve(size)
                line.text = _trimmed(Span(uncited, uncited + _without_citations(line.text, uncited, False, False)))
                line.characters, hash = _characters(line.text) + 2 * line.has_marker, _hash(line.text)
        self.kept_lines.add(hash, line.characters)
        self.totals.kept_lines += 1
        self.totals.kept_characters += line.characters
        self.totals.kept_tokens += line.tokens
        self.totals.sentences += max(line.sentences, 1)
        self.totals.short_lines += line.characters <= self.short_line
        if line.leads_to_a_block:
            self.totals.ended_lines += 1
        elif line.text.start < line.text.end:
            self.totals.ended_lines += _traits_at(_last(line.text), line.text.end) & ENDS_SENTENCE != 0
        return True

    cdef Py_ssize_t _stop_words(self, bytes text) except -1:
        """How many different ones the text has."""
        cdef Py_ssize_t index, found = 0
        if not self.has_spaces:
            return len([word for word in self.stop_words if word in text])
        self.tally.clear(len(self.stop_words))
        for index in range(self.tokens.count):
            if self.stop_hashes.slot(self.tokens.hash(index)).count:
                found += self.tally.add(self.tokens.hash(index)).count == 1
                if found == len(self.stop_words):
                    break
        return found

    cdef tuple _repeats(self, Items items, Py_ssize_t characters):
        """The share of the items that equal an earlier one, and their share of the characters."""
        cdef Py_ssize_t index, count = 0, size = 0
        self.tally.clear(items.count)
        for index in range(items.count):
            if self.tally.add(items.hash(index)).count > 1:
                count, size = count + 1, size + items.characters(index, index + 1)
        return _share(count, items.count), _share(size, characters)

    cdef int _measure_grams(self, dict measures) except -1:
        """A run of tokens can only recur if its start does, so each round looks at fewer places."""
        cdef Py_ssize_t n, index, left, count = self.tokens.count, size
        cdef Gram* grams = <Gram*>self.grams.reserve(count * sizeof(Gram))
        for index in range(count):
            grams[index].hash, grams[index].start = self.tokens.hash(index), index
        for n in range(2, LONGEST_GRAM + 1):
            count -= count > 0 and grams[count - 1].start + n > self.tokens.count
            self.tally.clear(count)
            for index in range(count):
                grams[index].hash = _mixed(grams[index].hash * ODD + self.tokens.hash(grams[index].start + n - 1))
                grams[index].slot = self.tally.add(grams[index].hash)
            left = 0
            for index in range(count):
                grams[left] = grams[index]
                left += grams[index].slot.count > 1
            count = left
            size = self._commonest(grams, count, n) if n <= LONGEST_TOP_GRAM else self._recurring(grams, count, n)
            share = measures[_GRAM_NAMES[n]] = _share(size, self.totals.characters)
            if share > self.gram_limits.get(_GRAM_NAMES[n], share):
                break
        return 0

    cdef Py_ssize_t _commonest(self, Gram* grams, Py_ssize_t count, Py_ssize_t n) noexcept:
        """The characters in all copies of the first of the commonest runs, with a space between its tokens."""
        cdef Py_ssize_t index, start = 0, most = 0
        for index in range(count):
            if grams[index].slot.count > most:
                start, most = grams[index].start, grams[index].slot.count
        return most and most * (self.tokens.characters(start, start + n) + n - 1)

    cdef Py_ssize_t _recurring(self, Gram* grams, Py_ssize_t count, Py_ssize_t n) noexcept:
        """The characters in runs that came before, none of them twice. This uses up the tally."""
        cdef Py_ssize_t index, size = 0, done = 0
        for index in range(count):
            if grams[index].start < done:
                continue
            if grams[index].slot.count:
                grams[index].slot.count = 0
            else:
                done = grams[index].start + n
                size += self.tokens.characters(grams[index].start, done)
        return size


# Words


cdef inline Bytes _plain_word_end(Bytes p, Bytes end) noexcept:
    """Most words are ASCII letters before a space. NULL for any other."""
    while p < end and c"a" <= p[0] | 0x20 <= c"z":
        p += 1
    return p if p == end or p[0] == c" " else NULL


cdef inline Bytes _word_end(Bytes start, Bytes p, Bytes end, bint is_english, unsigned char* traits) except NULL:
    """Adds the traits of the word's characters. Most signs between two of them join, as in `3.5` and `a_b`."""
    cdef Bytes after
    cdef unsigned int code
    cdef unsigned char before = traits[0], following
    while p < end:
        while p < end and c"a" <= p[0] <= c"z" and before & LETTER:
            p += 1
        if p == end or p[0] == c" ":
            break
        after = p
        code = _next(&after, end)
        following = _traits(code)
        if following & (IN_WORD | ALONE) == IN_WORD:
            p, before = after, following
            traits[0] |= following
            continue
        if following & (SPACE | ALONE):
            break
        if code == c":" and _starts(Span(p, end), "://") or code == c"." and _starts(Span(start, end), "www."):
            return _url_end(p, end)
        while after < end and after[0] < 0x80 and not TRAITS[after[0]] & (IN_WORD | SPACE):
            after += 1
        following = _traits_at(after, end) if after < end else SPACE
        if following & (IN_WORD | ALONE) != IN_WORD:
            if code == c"." and before & LETTER and _is_abbreviation(Span(start, p)):
                return p + 1
            while p < after and _clings(p[0]):
                p += 1
            break
        if code < 0x80 and after - p > 1:
            if _starts(Span(p, end), "..") or _starts(Span(p, end), "--"):
                break
        elif _parts_words(code, before, following, is_english):
            break
        p = after
    return p


cdef inline bint _parts_words(unsigned int code, int before, int following, bint is_english) noexcept:
    if before & following & DIGIT:
        return code in b"+-*^"
    if not following & LETTER:
        return code > 0x7F and code != 0x2013
    return is_english if code == c"-" or _is_apostrophe(code) else code > 0x7F or code in b",:<>=/~"


cdef inline bint _clings(unsigned int code) noexcept:
    """These stay with a word at either end, as in `-o` and `C++`, and with each other."""
    return code in b"-+/\\|@^"


cdef inline bint _is_abbreviation(Span word) except -1:
    """Such as `J`, `e.g` and `Sept`."""
    cdef Py_ssize_t size = word.end - word.start
    return size == 1 or size <= 5 and (word.end[-2] == c"." or (<char*>word.start)[:size] in ABBREVIATIONS)


cdef inline Bytes _url_end(Bytes p, Bytes end) noexcept:
    cdef Bytes least = p + 1
    while p < end and c" " < p[0] < 0x80:
        p += 1
    while p > least and p[-1] in b".,;:)]\"'":
        p -= 1
    return p


cdef inline bint _is_word_next(Bytes p, Bytes end) except -1:
    return p < end and _traits_at(p, end) & (IN_WORD | ALONE) == IN_WORD


cdef inline bint _is_apostrophe(unsigned int code) noexcept:
    return code == c"'" or code == 0x2019


cdef inline unsigned char _traits(unsigned int code) except 0:
    return TRAITS[code] or _learn(code)


cdef inline unsigned char _traits_at(Bytes p, Bytes end) except 0:
    return _traits(_next(&p, end))


cdef unsigned char _learn(unsigned int code) except 0:
    cdef str character = chr(code), kind = unicodedata.category(character)
    cdef unsigned char traits = KNOWN
    if character.isspace() or code in (0, 0x200B):
        traits |= SPACE
    elif kind[0] in "LMN" or kind == "Cf" or code == 0xF0B:  # Persian has joiners in its words, and Tibetan dots.
        traits |= IN_WORD
        if kind[0] == "L":
            traits |= LETTER
        elif kind == "Nd":
            traits |= DIGIT
        if kind[0] != "N" and unicodedata.name(character, "").startswith(_SCRIPTS_WITHOUT_SPACES):
            traits |= ALONE
    elif character in SENTENCE_ENDS:
        traits |= ENDS_SENTENCE
    elif kind[0] == "S" and code > 0x7F:
        traits |= SYMBOL
    TRAITS[code] = traits
    return traits


cdef inline unsigned int _initials(Bytes p) noexcept:
    """Twelve bits for four ASCII letters, whatever their case."""
    cdef uint32_t four
    memcpy(&four, p, 4)
    return (four | 0x20202020U) * ODD >> 52


# Markdown, and C4's citations


cdef int _skip_markers(Line* line, bint is_markdown) except -1:
    """htmlmill marks list items in both formats. Headings, quotes and definitions have signs in Markdown only."""
    cdef Bytes p, start, end = line.text.end
    while line.text.start < end:
        p = start = line.text.start
        if p[0] == c"*" or is_markdown and p[0] in b"-+:>":
            p += 1
        elif line.has_bullet and (_starts(line.text, "[ ]") or _starts(line.text, "[x]")):
            p += 3
        elif is_markdown and p[0] == c"#":
            while p < end and p[0] == c"#":
                p += 1
        else:
            while p < end and c"0" <= p[0] <= c"9":
                p += 1
            p = p + 1 if start < p < end and p - start < 4 and p[0] == c"." else start
        if p == start or p < end and p[0] != c" ":
            break
        line.has_bullet |= start[0] in b"*-+"
        line.is_heading |= start[0] == c"#"
        line.has_marker |= start[0] not in b"#:>"
        line.text = _trimmed(Span(p, end))
    return 0


cdef bint _is_frame(Span raw, Span* fence) except -1:
    """Whether the line is a listing's fence or the rule under a table's head. `fence` is set within a listing."""
    cdef Line line
    memset(&line, 0, sizeof(Line))
    line.text = _trimmed(raw)
    _skip_markers(&line, True)
    cdef Bytes p = line.text.start, end = line.text.end
    while p < end and p[0] == line.text.start[0] and p[0] in b"`~":
        p += 1
    cdef Py_ssize_t size = p - line.text.start
    if fence.start:
        if p < end or size < fence.end - fence.start or line.text.start[0] != fence.start[0]:
            return False
        fence.start = NULL
        return True
    if size >= 3 and not memchr(p, line.text.start[0], end - p):
        fence[0] = Span(line.text.start, p)
        return True
    return _is_table_rule(raw)


cdef Py_ssize_t _indentation(Span line) noexcept:
    """The colon that starts a definition in Markdown counts too."""
    cdef Bytes p = line.start
    while p < line.end and p[0] in b" :":
        p += 1
    return p - line.start


cdef inline bint _is_table_rule(Span raw) noexcept:
    cdef Bytes p = raw.start
    cdef Py_ssize_t dashes = 0
    while p < raw.end and p[0] in b" >|:-":
        dashes += p[0] == c"-"
        p += 1
    return p == raw.end and dashes >= 3 and memchr(raw.start, c"|", raw.end - raw.start) != NULL


cdef Py_ssize_t _without_signs(Span line, unsigned char* out) noexcept:
    """Writes what a reader sees of a line, and gives its size. An image leaves nothing."""
    cdef Bytes p = line.start, after, no_target_before = p
    cdef Py_ssize_t size = 0, depth = 0, opened
    cdef Py_ssize_t brackets[MOST_OPEN_BRACKETS]
    cdef bint is_row = p < line.end and p[0] == c"|", is_code = False
    cdef unsigned char byte
    while p < line.end:
        byte, p = p[0], p + 1
        if byte == c"`":
            is_code ^= p == line.end or p[0] != c"`"
            continue
        if is_code:
            pass
        elif byte == c"\\" and p < line.end and c"!" <= p[0] <= c"~" and not TRAITS[p[0]] & IN_WORD:
            byte, p = p[0], p + 1
        elif byte == c"*" and not (size and out[size - 1] == c" " and p < line.end and p[0] == c" "):
            continue
        elif byte == c"~" and p < line.end and p[0] == c"~":
            p += 1
            continue
        elif byte == c"|" and is_row:
            size -= size > 0 and out[size - 1] == c" "
            continue
        elif byte == c"[":
            if depth == MOST_OPEN_BRACKETS:
                depth = 0
            brackets[depth] = size
            depth += 1
        elif byte == c"]" and depth:
            depth -= 1
            opened, after = brackets[depth], _target_end(p, line.end, &no_target_before)
            if after > p:
                if opened and out[opened - 1] == c"!":
                    size = opened - 1
                else:
                    size -= 1
                    memmove(out + opened, out + opened + 1, size - opened)
                p = after
                continue
        out[size] = byte
        size += 1
    return size


cdef Bytes _target_end(Bytes start, Bytes end, Bytes* no_target_before) noexcept:
    """Past the link's target that starts here, if one does. No stretch is searched twice in vain."""
    cdef Bytes p = start + 1
    cdef Py_ssize_t depth = 1
    if p >= end or start[0] != c"(" or start < no_target_before[0]:
        return start
    cdef bint may_have_spaces = p[0] == c"<"
    while p < end and depth and (p[0] != c" " or may_have_spaces or p + 1 < end and p[1] == c'"'):
        may_have_spaces |= p[0] == c" "
        depth += (p[0] == c"(") - (p[0] == c")")
        p += 1 + (p[0] == c"\\" and p + 1 < end)
    if depth:
        no_target_before[0] = p
    return start if depth else p


cdef Py_ssize_t _without_citations(Span line, unsigned char* out, bint is_markdown, bint spares_indices) noexcept:
    """Writes a line without `[1]`, `[edit]` and `[citation needed]`, and gives its size. An index, as in `argv[1]`,
    follows a letter.
    """
    cdef Bytes p = line.start, after, no_target_before = p
    cdef Py_ssize_t size = 0
    cdef bint is_code = False
    if not memchr(p, c"[", line.end - p):
        memcpy(out, p, line.end - p)
        return line.end - p
    while p < line.end:
        is_code ^= is_markdown and p[0] == c"`" and not (size and out[size - 1] in b"`\\")
        if is_markdown and p[0] == c"]" and not is_code:  # A link's target stays as it is.
            after = _target_end(p + 1, line.end, &no_target_before)
            memcpy(out + size, p, after - p)
            size, p = size + (after - p), after
            continue
        after = _citation_end(p, line.end) if p[0] in b"[\\" and not is_code else p
        if after > p and spares_indices and size and TRAITS[out[size - 1] & 0x7F] & IN_WORD:
            after = p
        elif after > p and is_markdown and _target_end(after, line.end, &no_target_before) > after:
            after = p  # The brackets are a link's own.
        elif after == p and is_markdown and p[0] == c"[" and not is_code:  # The citation may be a link's text.
            after = _citation_end(p + 1, line.end)
            if after > p + 1 and _starts(Span(after, line.end), "]("):
                after = _target_end(after + 1, line.end, &no_target_before)
            else:
                after = p
        if after > p:
            p = after
        else:
            out[size] = p[0]
            size, p = size + 1, p + 1
    return size


cdef inline Bytes _citation_end(Bytes start, Bytes end) noexcept:
    cdef Bytes p = start + _starts(Span(start, end), "\\")
    if not _starts(Span(p, end), "["):
        return start
    p += 1
    if _starts(Span(p, end), "edit") or _starts(Span(p, end), "citation needed"):
        p += 4 if p[0] == c"e" else 15
    elif p < end and c"1" <= p[0] <= c"9":  # C4 also takes `[]` and `[0]`, which only code has.
        while p < end and c"0" <= p[0] <= c"9":
            p += 1
    else:
        return start
    p += _starts(Span(p, end), "\\")
    is_parameter = _starts(Span(p, end), "]=")  # As in a URL that is written out.
    return p + 1 if _starts(Span(p, end), "]") and not is_parameter else start


# Bytes


cdef inline Span _span_of(bytes text) noexcept:
    return Span(<Bytes>text, <Bytes>text + len(text))


cdef inline Span _line_after(Span line, Span text) noexcept:
    cdef Bytes start = min(line.end + 1, text.end)
    cdef Bytes end = <Bytes>memchr(start, c"\n", text.end - start)
    if not end:
        end = text.end
    return Span(start, end)


cdef inline Span _trimmed(Span text) except *:
    cdef Bytes p
    while text.start < text.end:
        p = text.start
        if not _traits(_next(&p, text.end)) & SPACE:
            break
        text.start = p
    while text.start < text.end and _traits_at(_last(text), text.end) & SPACE:
        text.end = _last(text)
    return text


cdef inline Bytes _last(Span text) noexcept:
    cdef Bytes p = text.end - 1
    while p > text.start and p[0] & 0xC0 == 0x80:
        p -= 1
    return p


cdef inline unsigned int _next(Bytes* p, Bytes end) noexcept:
    """Reads a character."""
    cdef unsigned int code = p[0][0]
    p[0] += 1
    if code < 0x80:
        return code
    code &= 0x1F if code < 0xE0 else 0x0F if code < 0xF0 else 0x07
    while p[0] < end and p[0][0] & 0xC0 == 0x80:
        code = code << 6 | p[0][0] & 0x3F
        p[0] += 1
    return min(code, 0x10FFFFU)


cdef inline Py_ssize_t _characters(Span text) noexcept:
    cdef Py_ssize_t index, count = 0
    for index in range(text.end - text.start):
        count += text.start[index] & 0xC0 != 0x80
    return count


cdef inline bint _starts(Span text, const char* start) noexcept:
    cdef Py_ssize_t size = len(start)
    return text.end - text.start >= size and memcmp(text.start, start, size) == 0


cdef inline bint _ends(Span text, const char* end) noexcept:
    cdef Py_ssize_t size = len(end)
    return text.end - text.start >= size and memcmp(text.end - size, end, size) == 0


cdef inline uint64_t _hash(Span text) noexcept:
    cdef uint64_t hash = text.end - text.start, eight
    while text.end - text.start >= 8:
        memcpy(&eight, text.start, 8)
        hash, text.start = _mixed(hash ^ eight), text.start + 8
    eight = 0
    while text.start < text.end:
        eight, text.end = eight << 8 | text.end[-1], text.end - 1
    return _mixed(hash * ODD + eight)


cdef inline uint64_t _token_hash(Span token, Bytes readable_end) noexcept:
    """The same, without a loop whose end the processor would have to guess."""
    cdef uint64_t size = token.end - token.start
    if size >= 8 or readable_end - token.start < 8:
        return _hash(token)
    return _mixed(size * ODD + (eight_at(token.start) & (1ULL << 8 * size) - 1))


cdef inline uint64_t _mixed(uint64_t value) noexcept:
    value = (value ^ value >> 32) * ODD
    return (value ^ value >> 29) * ODD


cdef inline double _share(double part, double whole) noexcept:
    return part / whole if whole else 0


for _code in range(0x80):
    _learn(_code)
