"""What characters other than letters cost the letter model, in bits, in any language.

The tiers are set by judgement, since the model's training text has few of the web's symbols.
"""


def _span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


SYMBOL_BITS = {
    0: " ",
    4: "0123456789.,-'\"/:;()&#=!?\t\n\r’、。，",
    8: "$%*+<>@[\\]^_`{|}~\xa0“”–—…©«»„€£•\u3000「」・（）！？：",
    10: "‘¿¡¶®™·°§×\xad´№›،؟『』【】《》；～",
    12: "‚‹²½ºª±¥¢µ‐―‥※→←★☆○●◎■□◆◇▲△▼▽♪〈〉〔〕〜−\u200c؛־׳״" + _span(0xFF0A, 0xFF19) + _span(0xFF1C, 0xFF1E),
    14: "³¹¼¾†‰÷¬─━│" + _span(0xFF20, 0xFF5D) + _span(0xFF61, 0xFF65),
    19: "¤¦¨¯¸ˆˇ˘˙˛˜˝ƒ‡΄΅‗⌠⌡∙" + _span(0x2550, 0x256C) + _span(0x2580, 0x2593),
}
OTHER_SYMBOL_BITS = 16
UNKNOWN_LETTER_BITS = 20

# Hebrew and Arabic are written with or without these, so the letters on both sides of one still count as a pair.
VOWEL_POINTS = _span(0x5B0, 0x5BD) + "\u05bf\u05c1\u05c2" + _span(0x64B, 0x652)
VOWEL_POINT_BITS = 5

# What a decoder gives for bytes that mean nothing: C1 controls, private use and U+FFFD.
JUNK = _span(0x80, 0x9F) + _span(0xE000, 0xF8FF) + "\ufffd"
JUNK_BITS = 26

# Any other non-ASCII symbol that touches a letter of an alphabet is likely a misread letter, as in "by³o" for "było".
_EITHER_SIDE = "\xa0\xad’‘´“”«»‹›–—…·‐،־׳״\u200c\u200e\u200f、。，・：；！？（）「」『』【】《》\u3000"
MAY_PRECEDE_LETTER = _EITHER_SIDE + "„‚¿¡°µ•©"
MAY_FOLLOW_LETTER = _EITHER_SIDE + "®™²°ºª؟؛"
