# The font Symbol draws Greek letters and signs in the places of Latin ones, so Word's "5 µg" is written "5 mg".

cdef enum:
    # A longer text has the font by mistake, as after a pasted bullet, and most browsers show it as it is.
    LONGEST_SYMBOLS = 3
    PRIVATE_SYMBOLS = 0xF000  # Word also writes a symbol's code plus this.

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


cdef bytes as_symbols(Span text):
    cdef str characters = as_str(text) or ""
    cdef bint is_mistake = len(characters.strip()) > LONGEST_SYMBOLS and min(characters.strip()) < chr(PRIVATE_SYMBOLS)
    return (characters if is_mistake else characters.translate(SYMBOL_FONT)).encode()
