from htmlmill.compiled.types cimport Span

# An absolute URL in its standard form, less its fragment. All its parts are empty if there is no base.
cdef struct Base:
    Span scheme  # With its colon.
    Span host  # From the two slashes to the end of the port.
    Span path
    Span query  # With its question mark.
