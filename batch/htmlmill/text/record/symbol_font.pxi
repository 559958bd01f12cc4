# The font Symbol draws Greek letters and signs in the places of Latin ones, so Word's "5 µg" is written "5 mg".

import re

cdef enum:
    # An element with more has the font by mistake, as after a pasted bullet.
    MOST_SYMBOL_LETTERS = 3
    MOST_SYMBOL_NODES = 64
    PRIVATE_SYMBOLS = 0xF000  # Word also writes a symbol's code plus this.

cdef object LATIN_LETTER = re.compile("[A-Za-z]"), PRIVATE_SYMBOL = re.compile("[\uf020-\uf0ff]")
# Adobe's encoding, from 0x40 and from 0xA1. A space leaves the character as it is.
cdef str SYMBOLS_FROM_0X40 = "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ ∴ ⊥  αβχδεφγηιϕκλμνοπθρστυϖωξψζ   ∼"
cdef str SYMBOLS_FROM_0XA1 = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫"
cdef dict SYMBOL_FONT = {
    first + index: symbol for first, symbols in ((0x40, SYMBOLS_FROM_0X40), (0xA1, SYMBOLS_FROM_0XA1))
    for index, symbol in enumerate(symbols) if symbol != " "
} | {0x22: "∀", 0x24: "∃", 0x27: "∋"}
SYMBOL_FONT |= {PRIVATE_SYMBOLS + code: SYMBOL_FONT.get(code, chr(code)) for code in [*range(0x20, 0x7F), *SYMBOL_FONT]}
for _sign in "µ·×":  # An editor that has translated these leaves the font on them.
    del SYMBOL_FONT[ord(_sign)]


cdef inline bint is_symbol_font(Span families) noexcept:
    families = trimmed(span(families.start, find_byte(families.start, families.end, c",")))
    return equals(families, b"symbol") or equals(families, b'"symbol"') or equals(families, b"'symbol'")


cdef inline Span families_in(Span font) noexcept:
    """What follows the size in the value of `font`."""
    cdef Bytes p = font.end
    while p > font.start and not is_digit(p[-1]):
        p -= 1
    return span(find_byte(p, font.end, c" "), font.end)


cdef int translate_symbols(Outline* outline, int element) except -1:
    """Rewrites the text of an element in that font which has just ended, and so is the end of the outline's text."""
    cdef Node* nodes = <Node*>outline.nodes.memory.data
    cdef int index, letters = 0, count = outline.nodes.count
    cdef list texts = []
    if count - element > MOST_SYMBOL_NODES:
        return 0
    for index in range(element, count):
        end = nodes[index + 1].position if index + 1 < count else outline.text.size
        texts.append(as_str(part(&outline.text, nodes[index].position, end)) or "")
        letters += len(LATIN_LETTER.findall(texts[-1])) if _has_symbols(nodes + index) else 0
    if letters > MOST_SYMBOL_LETTERS:
        return 0
    truncate(&outline.text, nodes[element].position)
    for index, text in enumerate(texts, element):
        written = (text.translate(SYMBOL_FONT) if _has_symbols(nodes + index) else text).encode()
        nodes[index].position = outline.text.size
        nodes[index].context &= ~IN_SYMBOL_FONT
        append(&outline.text, span_of(written))
    return 0


cdef inline bint _has_symbols(Node* node) noexcept:
    return node.context & IN_SYMBOL_FONT != 0 and node.role in (ROLE_WORDS, ROLE_RAW_TEXT)
