/* Searches that test 16 bytes at a time. Each returns the first match in [p, end), or end.
 *
 * The tests are written once, in the vector extension of GCC and Clang, and serve the last few bytes as plain C too.
 * Only the step from a vector to a position differs between SSE2 and NEON, which every x86-64 and 64-bit Arm
 * processor has, so no compiler flag is needed.
 */
#ifndef HTMLMILL_SCAN_H
#define HTMLMILL_SCAN_H

#include <stdint.h>
#include <string.h>

typedef const unsigned char *hm_bytes;
typedef unsigned char hm_vector __attribute__((vector_size(16)));
#define HM_INLINE static inline __attribute__((always_inline))

#if defined(__SSE2__)
#include <emmintrin.h>
#define HM_LANE_BITS 1
HM_INLINE uint64_t hm_mask(hm_vector hits) { return (uint64_t)_mm_movemask_epi8((__m128i)hits); }
#elif defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#include <arm_neon.h>
#define HM_LANE_BITS 4
HM_INLINE uint64_t hm_mask(hm_vector hits) {
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16((uint16x8_t)hits, 4)), 0);
}
#else
#define HM_LANE_BITS 1
HM_INLINE uint64_t hm_mask(hm_vector hits) {
    uint64_t mask = 0;
    for (int lane = 0; lane < 16; lane++) mask |= (uint64_t)(hits[lane] & 1) << lane;
    return mask;
}
#endif

/* TEST sees a byte as `c` and the byte after it as `next`, which is 0 at the end. */
#define HM_SEARCH(TEST)                                                       \
    for (; __builtin_expect(end - p > 16, 1); p += 16) {                      \
        hm_vector c, next;                                                    \
        memcpy(&c, p, 16);                                                    \
        memcpy(&next, p + 1, 16);                                             \
        uint64_t mask = hm_mask((hm_vector)(TEST));                           \
        if (mask) return p + (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;  \
    }                                                                         \
    for (; p < end; p++) {                                                    \
        unsigned char c = *p, next = end - p > 1 ? p[1] : 0;                  \
        (void)next;                                                           \
        if (TEST) return p;                                                   \
    }                                                                         \
    return end;

/* Only where 16 bytes past `end` may be read, as in any Buffer. That makes the slow walk over the last few needless. */
#define HM_SEARCH_PADDED(TEST)                                                \
    for (; p < end; p += 16) {                                                \
        hm_vector c, next;                                                    \
        memcpy(&c, p, 16);                                                    \
        memcpy(&next, p + 1, 16);                                             \
        uint64_t mask = hm_mask((hm_vector)(TEST));                           \
        if (mask) {                                                           \
            p += (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;              \
            break;                                                            \
        }                                                                     \
    }                                                                         \
    return p < end ? p : end;

HM_INLINE hm_bytes find_byte(hm_bytes p, hm_bytes end, unsigned char a) { HM_SEARCH(c == a) }

HM_INLINE hm_bytes find_either(hm_bytes p, hm_bytes end, unsigned char a, unsigned char b) {
    HM_SEARCH((c == a) | (c == b))
}

HM_INLINE hm_bytes find_space(hm_bytes p, hm_bytes end) { HM_SEARCH(c <= ' ') }

HM_INLINE hm_bytes find_non_space(hm_bytes p, hm_bytes end) { HM_SEARCH((c > ' ') | (c == 0)) }

HM_INLINE hm_bytes find_tag_name_end(hm_bytes p, hm_bytes end) { HM_SEARCH((c <= ' ') | (c == '/') | (c == '>')) }

HM_INLINE hm_bytes find_attribute_name_end(hm_bytes p, hm_bytes end) {
    HM_SEARCH((c <= ' ') | (c == '/') | (c == '>') | (c == '='))
}

HM_INLINE hm_bytes find_bare_value_end(hm_bytes p, hm_bytes end) { HM_SEARCH((c <= ' ') | (c == '>')) }

/* Anything but words between single spaces: a control, a second space, or what may start a Unicode blank. */
#define HM_ODD_SPACE                                                                                  \
    (c < ' ') | (c == 0x7F) | ((c == ' ') & (next <= ' ')) | ((c == 0xC2) & (next <= 0xAD)) |         \
    (((c | 1) == 0xE3) & (next <= 0x81)) | ((c == 0xE1) & (next == 0x9A)) | ((c == 0xEF) & (next == 0xBB))

/* `padded` says that 16 bytes past `end` may be read. */
HM_INLINE hm_bytes find_odd_space(hm_bytes p, hm_bytes end, int padded) {
    if (padded) { HM_SEARCH_PADDED(HM_ODD_SPACE) }
    HM_SEARCH(HM_ODD_SPACE)
}

/* A control other than tab and line feed. */
HM_INLINE hm_bytes find_control(hm_bytes p, hm_bytes end) {
    HM_SEARCH(((c < ' ') & (c != '\t') & (c != '\n')) | (c == 0x7F))
}

/* This search and the next two are for views of a Buffer. */
HM_INLINE hm_bytes find_markdown_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_PADDED(((c >= '[') & (c <= '`')) | (c == '*') | (c == '<') | (c == '&') | (c == '|') | (c == '~'))
}

/* A byte that cannot stand as it is in every Markdown link destination. */
HM_INLINE hm_bytes find_url_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_PADDED((c <= ' ') | ((c | 1) == ')') | ((c | 2) == '>') | (c == '\\') | (c == '|') | (c == '&') |
                     (c == '`') | (c == 0x7F))
}

/* A byte that ends a URL's path, that some part of a URL percent-encodes, or that may start a segment of dots. */
HM_INLINE hm_bytes find_url_part_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_PADDED((c <= '#') | (c >= '{') | (c == '\'') | (c == '<') | ((c | 1) == '?') | ((c | 2) == '^') |
                     (c == '`') | ((c == '/') & ((next == '.') | (next == '%'))))
}

/* Up to eight bytes as one number, the first byte lowest. `end` says how far a load may reach. */
HM_INLINE uint64_t load_word(hm_bytes p, hm_bytes end) {
    uint64_t word = 0;
    if (__builtin_expect(end - p >= 8, 1)) {
        memcpy(&word, p, 8);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        return word;
    }
    while (end > p) word = word << 8 | *--end;
    return word;
}

/* Stands for a name of one byte or more, whatever its letter case: exactly up to eight bytes, and as a hash of its
 * two ends beyond that. It has no branch on the size, which a processor could not predict. */
HM_INLINE uint64_t name_key(hm_bytes p, size_t size, hm_bytes end) {
    const uint64_t lower_case = 0x2020202020202020ULL;
    size_t head = size < 8 ? size : 8, rest = size - head;
    uint64_t first = (load_word(p, end) | lower_case) & (~0ULL >> (64 - 8 * head));
    return first + (load_word(p + rest, end) | lower_case) * (rest * 0x9E3779B97F4A7C15ULL);
}

#endif
