# Finds the job titles that stand beside authors' names, or in their place.

cdef enum:
    MOST_JOB_WORDS = 5  # Up to its noun.
    # Bytes of a compound's parts.
    SHORTEST_BEGINNING = 3
    SHORTEST_ENDING = 7
    LONGEST_COMPOUND = 48


cdef uint32_t take_with_jobs(Span* text, Span* taken) noexcept:
    """Like `take_phrase`, but it knows a compound by its ending. Any COMPOUND_JOB is a JOB too."""
    cdef uint32_t word = take_phrase(&WORDS, text, taken)
    if word or size_of(taken[0]) > LONGEST_COMPOUND:
        return word | JOB if word & COMPOUND_JOB else word
    for start in range(<int>SHORTEST_BEGINNING, size_of(taken[0]) - SHORTEST_ENDING + 1):
        if c"a" <= taken.start[start] <= c"z" and words_in(span(taken.start + start, taken.end)) & (JOB | COMPOUND_JOB):
            return JOB | COMPOUND_JOB
    return 0


cdef bint may_have_job(Span text) noexcept:
    cdef Span taken
    while not is_empty(text):
        if take_with_jobs(&text, &taken) & (JOB | OPENING_JOB):
            return True
    return False


cdef bint skip_job(Span* piece) noexcept:
    """Take a job title from its start, such as "Rural Affairs Editor". In "Ada Lark Senior Editor" it comes later."""
    cdef Span taken, rest = piece[0]
    cdef uint32_t word
    cdef int others = 0  # Words so far that may be a name. Those that a hyphen joins to the next are not.
    for _ in range(MOST_JOB_WORDS):
        word = take_with_jobs(&rest, &taken)
        if word & (BY | POSTED | OTHER_DAY) or is_digit(first_byte(taken)):
            break
        if word & RANK and others > (not word & JOB) or word & COMPOUND_JOB and others > 1:
            break
        if word & JOB or word & OPENING_JOB and not others and count_letters(rest):
            piece.start = _past_responsibility(rest)
            return True
        others += not word & RANK and first_byte(rest) != c"-"
    return False


cdef Bytes _past_responsibility(Span rest) noexcept:
    """What follows a title's noun, as in "Director of Research" and "Redakteur Politik", unless that is a name."""
    cdef Span taken, following = rest
    cdef uint32_t word = take_phrase(&WORDS, &following, &taken)
    cdef bint has_beat = word & BEAT
    while word & BEAT:
        rest.start = following.start
        word = take_phrase(&WORDS, &following, &taken)
    if is_empty(taken) or is_small(taken) or word & BEFORE_DATE:
        return rest.end
    if count_letters(following) or not has_beat and (
            first_byte(rest) != c" " or stands_alone(code_point(taken.start, rest.end))):
        return rest.start
    return rest.end  # One word is hardly a name.
