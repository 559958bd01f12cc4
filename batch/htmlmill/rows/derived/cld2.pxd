from htmlmill.text.core.scan cimport Span

# The three likeliest languages, and how much of the text is in each.
cdef struct Guesses:
    int languages[3]
    int percents[3]
    bint is_reliable

cdef Guesses detect(Span text) noexcept
cdef str code_of(int language)
