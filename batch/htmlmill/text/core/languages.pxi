# Reads the programming language that a highlighter has named for a listing.

cdef enum:
    LANGUAGE_WRAPPERS = 2  # Highlighters put the language's class on the <pre>, or up to two wrappers above it.
    LONGEST_CLASSES = 512  # A wrapper's classes are searched again for every listing in it.
    LONGEST_LANGUAGE = 32

# How highlighters name a language in a class, the more specific first.
cdef tuple LANGUAGE_PREFIXES = (b"language-", b"lang-", b"highlight-source-", b"highlight-", b"brush:", b"sourcecode ",
                                b"hljs ")


cdef Span language_of(Outline* outline, Node* node, Span classes) noexcept:
    """The one that the element's attributes or these classes name. Empty if there is none."""
    cdef Span language = language_at(raw_value(outline, node, ATTR_DATA_LANG))
    cdef Bytes found
    cdef bytes prefix
    if is_empty(language):
        language = language_at(raw_value(outline, node, ATTR_DATA_LANGUAGE))
    classes = first_bytes(classes, LONGEST_CLASSES)
    for prefix in LANGUAGE_PREFIXES:
        if is_empty(language) and (found := find_text(classes, prefix)) < classes.end and (
                found == classes.start or found[-1] <= c" "):
            language = language_at(span(found + len(prefix), classes.end))
    return language


cdef Span language_at(Span text) noexcept:
    """The name that a text starts with."""
    text = first_bytes(trimmed(text), LONGEST_LANGUAGE)
    cdef Span name = span(text.start, text.start)
    while name.end < text.end and (is_alnum(name.end[0]) or name.end[0] in b"+#_-"):
        name.end += 1
    return span(name.end, name.end) if equals(name, b"default") or equals(name, b"none") else name
