#include "htmlmill/text/core/scan.h"

/* The first byte that may end a clause: ASCII other than a letter, digit, space or comma, or the first of a sign. */
HM_INLINE hm_bytes find_punctuation(hm_bytes p, hm_bytes end) {
    HM_SEARCH(((c < '0') & (c != ' ') & (c != ',')) | ((c > '9') & (c < 'A')) | (c == '_') | (c == '|') | (c == 0xC2) |
              ((c | 1) == 0xE3) | (c == 0xEF))
}
