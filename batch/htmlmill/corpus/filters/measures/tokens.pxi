# Cuts lines into tokens, nearly as spaCy does, and counts them. Punctuation stands alone.

cdef struct Line:
    Span text  # Without Markdown's signs, its list marker and the spaces around it.
    Py_ssize_t characters, tokens, spaced_words, longest_word, sentences
    bint has_marker, has_bullet, may_have_phrase, is_heading, leads_to_a_block

cdef struct Counts:
    Py_ssize_t tokens, words, word_characters, alphabetic, hashes, ellipses

cdef struct Token:
    Py_ssize_t characters, ellipses
    Py_ssize_t more_letters  # In a script without spaces, each counts as another word.
    unsigned char traits  # Of all its characters.

cdef frozenset ABBREVIATIONS = frozenset(
    b"Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mr Mrs Ms Dr Prof Jr St Mt Inc Ltd Co Corp vs".split())


@cython.final
cdef class Tokenizer:
    cdef Items tokens
    cdef Counts counts
    cdef bint is_english
    cdef list phrases
    cdef unsigned char starts_phrase[1 << 12]

    def __init__(self, bint is_english, list phrases):
        """The phrases are in lower case, and start with four ASCII characters."""
        self.tokens, self.is_english, self.phrases = Items(), is_english, [phrase.encode() for phrase in phrases]
        for phrase in self.phrases:
            self.starts_phrase[_initials(span_of(phrase).start)] = True

    cdef void clear(self) noexcept:
        self.tokens.clear()
        memset(&self.counts, 0, sizeof(Counts))

    cdef int read(self, Line* line) except -1:
        cdef Bytes p = line.text.start, end = line.text.end, start
        cdef Py_ssize_t run = 0  # The characters since the last space.
        cdef Token token
        cdef bint has_ended = True
        while p < end:
            if is_alnum(p[0]) and not run and (start := self._read_plain_words(p, line, &run)) > p:
                line.sentences += has_ended
                p, has_ended = start, False
                if p == end:
                    break
            start, p = p, self._read_token(p, end, run > 0, &token)
            if token.traits & SPACE:
                run = 0
                continue
            line.spaced_words += token.more_letters + (not run or token.traits & ALONE != 0)
            run = 1 if token.traits & ALONE else run + token.characters
            line.longest_word = max(line.longest_word, run)
            line.tokens += 1 + token.more_letters
            self.tokens.add(token_hash(span(start, p)), token.characters)
            if token.traits & (IN_WORD | SYMBOL):
                if token.traits & (IN_WORD | ALONE) == IN_WORD:
                    line.may_have_phrase |= self._may_start_phrase(start, end)
                line.sentences, has_ended = line.sentences + has_ended, False
                self.counts.words += 1 + token.more_letters
                self.counts.word_characters += token.characters
                self.counts.alphabetic += (token.traits & LETTER != 0) + token.more_letters
            else:
                self.counts.ellipses += token.ellipses
                self.counts.hashes += start[0] == c"#"
                has_ended |= token.traits & ENDS_SENTENCE != 0 and not token.ellipses
            if p < end and p[0] == c" ":
                p, run = p + 1, 0
        self.counts.tokens += line.tokens
        return 0

    cdef inline Bytes _read_plain_words(self, Bytes start, Line* line, Py_ssize_t* run) except NULL:
        """Reads the words of ASCII letters and digits that start here, and gives their end. Most words are such."""
        cdef Bytes end = line.text.end, p = start
        cdef Py_ssize_t size = 0, longest = 0, alphabetic = 0, count = 0, first = self.tokens.count
        cdef Py_ssize_t before = self.tokens.characters(0, first), characters = before
        cdef uint64_t starts, ends
        cdef bint may_have_phrase = False
        cdef Item* items = self.tokens.room_for(WINDOW)
        cdef Span word
        if first + WINDOW > MOST_COMPARED:
            return start
        starts, ends = _plain_words(start, end)
        while ends:
            word = span(start + lowest_bit(starts), start + lowest_bit(ends))
            starts, ends, size, p = starts & starts - 1, ends & ends - 1, size_of(word), word.end
            characters += size
            items[count] = Item(token_hash(word), characters)
            may_have_phrase |= self._may_start_phrase(word.start, end)
            count, longest, alphabetic = count + 1, max(longest, size), alphabetic + _has_letter(word)
        self.tokens.count += count
        line.tokens += count
        line.spaced_words += count
        line.longest_word = max(line.longest_word, longest)
        line.may_have_phrase |= may_have_phrase
        self.counts.words += count
        self.counts.alphabetic += alphabetic
        self.counts.word_characters += characters - before
        run[0] = 0 if p < end and p[0] == c" " else size
        return p + (p < end and p[0] == c" ")

    cdef int phrases_in(self, Span text) except -1:
        """A bit for each of the phrases that a text has, in any letter case."""
        cdef int number, found = 0
        while not is_empty(text):
            if self._may_start_phrase(text.start, text.end):
                for number in range(len(self.phrases)):
                    found |= starts_with(text, <bytes>self.phrases[number]) << number
            text.start += 1
        return found

    cdef inline bint _may_start_phrase(self, Bytes start, Bytes end) noexcept:
        return (end - start >= 4) & self.starts_phrase[_initials(start)]

    cdef inline Bytes _read_token(self, Bytes start, Bytes end, bint is_attached, Token* token) except NULL:
        """Reads any token or a space, and gives its end. `is_attached` says that no space is before it."""
        cdef Bytes p = start
        cdef unsigned int code = take_character(&p, end)
        token[0] = Token(1, 0, 0, traits_of(code))
        if token.traits & SPACE:
            while p < end and p[0] == c" ":
                p += 1
            return p
        if token.traits & ALONE:
            return _unspaced_end(p, end, token)
        if token.traits & IN_WORD or (
                _is_apostrophe(code) if is_attached else _clings(code)) and _is_word_next(p, end):
            p = _word_end(start, p, end, self.is_english, &token.traits)
            token.characters = characters_in(span(start, p))
            return p
        while p < end and (p[0] == code == c"." or _clings(code) and _clings(p[0])):
            p += 1
        token.characters = p - start if code < 0x80 else 1
        token.ellipses = token.characters // 3 if code == c"." else code == ELLIPSIS
        return p


cdef inline (uint64_t, uint64_t) _plain_words(Bytes start, Bytes end) noexcept:
    """A bit for the start and one for the end of each plain word, up to the first other character in a window."""
    cdef uint64_t beyond = -(1ULL << min(end - start, WINDOW - 1))
    cdef uint64_t in_word = mask_of_alnum(start) & ~beyond, spaces = mask_of_either(start, c" ", c" ") & ~beyond
    cdef int size = lowest_bit(~(in_word | spaces))
    cdef Bytes p = start + size
    cdef bint is_last_whole = p == end or p[0] in b',;:)!?"' and (p + 1 == end or p[1] == c" ")
    return in_word & ~(in_word << 1), ~in_word & in_word << 1 & (1ULL << size) - 1 | (
        in_word << 1 & <uint64_t>is_last_whole << size)


cdef inline bint _has_letter(Span word) noexcept:
    """Of ASCII letters and digits, only letters have the bit 0x40."""
    while rarely(size_of(word) > 16) and is_digit(word.start[0]):
        word.start += 1
    return (_first_eight(word) | _last_eight(word)) & 0x40 * EACH_BYTE != 0


cdef inline uint64_t token_hash(Span token) noexcept:
    if rarely(size_of(token) > 16):
        return hash_of(token)
    return mixed(_first_eight(token) + (_last_eight(token) + size_of(token)) * SCATTER)


cdef inline uint64_t _first_eight(Span token) noexcept:
    return eight_at(token.start) << 8 * max(8 - size_of(token), 0)


cdef inline uint64_t _last_eight(Span token) noexcept:
    """0 if the first eight bytes are all."""
    return eight_at(token.start + max(size_of(token) - 8, 0)) & -<uint64_t>(size_of(token) > 8)


cdef Bytes _unspaced_end(Bytes p, Bytes end, Token* token) except NULL:
    """Each letter counts as a word, but the whole run is one token to compare: five letters repeat by chance."""
    cdef Bytes after = p
    cdef unsigned char traits
    while after < end and (traits := traits_of(take_character(&after, end))) & ALONE:
        token.characters += 1
        token.more_letters += traits & LETTER != 0
        p = after
    return p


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
        code = take_character(&after, end)
        following = traits_of(code)
        if following & (IN_WORD | ALONE) == IN_WORD:
            p, before = after, following
            traits[0] |= following
            continue
        if following & (SPACE | ALONE):
            break
        if code == c":" and has_prefix(span(p, end), "://") or code == c"." and has_prefix(span(start, end), "www."):
            return _url_end(p, end)
        while after < end and after[0] < 0x80 and not TRAITS[after[0]] & (IN_WORD | SPACE):
            after += 1
        following = traits_at(after, end) if after < end else SPACE
        if following & (IN_WORD | ALONE) != IN_WORD:
            if code == c"." and before & LETTER and _is_abbreviation(span(start, p)):
                return p + 1
            while p < after and _clings(p[0]):
                p += 1
            break
        if code < 0x80 and after - p > 1:
            if has_prefix(span(p, end), "..") or has_prefix(span(p, end), "--"):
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
    cdef Py_ssize_t size = size_of(word)
    return size == 1 or size <= 5 and (word.end[-2] == c"." or (<char*>word.start)[:size] in ABBREVIATIONS)


cdef inline Bytes _url_end(Bytes p, Bytes end) noexcept:
    cdef Bytes least = p + 1
    while p < end and c" " < p[0] < 0x80:
        p += 1
    while p > least and p[-1] in b".,;:)]\"'":
        p -= 1
    return p


cdef inline bint _is_word_next(Bytes p, Bytes end) except -1:
    return p < end and traits_at(p, end) & (IN_WORD | ALONE) == IN_WORD


cdef inline bint _is_apostrophe(unsigned int code) noexcept:
    return code == c"'" or code == 0x2019


cdef inline unsigned int _initials(Bytes p) noexcept:
    """Twelve bits for four ASCII letters, whatever their case."""
    cdef uint32_t four
    memcpy(&four, p, 4)
    return (four | 0x20202020U) * SCATTER >> 52
