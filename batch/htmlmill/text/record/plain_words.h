/* Most texts between two tags are a few ASCII words, which one look at 64 bytes tells without a loop. */
#include "htmlmill/text/core/scan.h"

HM_INLINE uint64_t mask_of_ascii_filled(hm_bytes p) { HM_WIDE_MASK((hm_vector)(c - '!') < 0x7F - '!') }

HM_INLINE uint64_t mask_of_ascii_blank(hm_bytes p) { HM_WIDE_MASK((hm_vector)(c - 1) < ' ') }

/* Whether a text of 1 to 64 bytes is ASCII words between single spaces, with any blanks around them. If so, they lie
 * between `start` and `end`. It reads 64 bytes whatever the size. */
HM_INLINE int find_plain_words(hm_bytes p, size_t size, hm_bytes *start, hm_bytes *end) {
    uint64_t all = ~0ULL >> (64 - size), filled = mask_of_ascii_filled(p) & all;
    uint64_t others = all & ~(filled | mask_of_ascii_blank(p));
    int before = __builtin_ctzll(filled | 1ULL << 63), after = __builtin_clzll(filled | 1);
    uint64_t gaps = ~0ULL << before & ~0ULL >> after & ~filled;
    uint64_t odd_gaps = gaps & (~hm_wide_mask(p, ' ', ' ') | gaps >> 1);
    *start = p + before, *end = p + 64 - after;
    return (filled != 0) & !(others | odd_gaps);
}
