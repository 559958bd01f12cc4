/* Searches that test 16 bytes at a time. Each returns the first match in [p, end), or end.
 *
 * The tests are written once, in the vector extension of GCC and Clang. Only the step from a vector to a position
 * differs between SSE2 and NEON, which every x86-64 and 64-bit Arm processor has, so no compiler flag is needed.
 */
#ifndef HTMLMILL_SEARCH_H
#define HTMLMILL_SEARCH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef const unsigned char *hm_bytes;
typedef unsigned char hm_vector __attribute__((vector_size(16)));
#define HM_INLINE static inline __attribute__((always_inline))
#define hm_rarely(condition) __builtin_expect(!!(condition), 0)
#define hm_assume(condition) ((condition) ? (void)0 : __builtin_unreachable())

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

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define HM_LOWEST_FIRST(word) __builtin_bswap64(word)
#else
#define HM_LOWEST_FIRST(word) (word)
#endif

HM_INLINE uint64_t hm_load(hm_bytes p, size_t size) {
    uint64_t word = 0;
    memcpy(&word, p, size);
    return HM_LOWEST_FIRST(word);
}

/* Up to eight bytes as one number, the first byte lowest. `end` says how far a load may reach. */
HM_INLINE uint64_t load_word(hm_bytes p, hm_bytes end) {
    ptrdiff_t size = end - p;
    if (!hm_rarely(size < 8)) return hm_load(p, 8);
    if (size >= 4) return hm_load(p, 4) | hm_load(p + size - 4, 4) << 8 * (size - 4);
    return size > 0 ? p[0] | p[size >> 1] << 8 * (size >> 1) | p[size - 1] << 8 * (size - 1) : 0;
}

/* The last bytes, from 1 to 16, with zeros after them. With `skipped` 1, it starts at the second of them. */
HM_INLINE hm_vector hm_last_bytes(hm_bytes p, hm_bytes end, int skipped) {
    typedef uint64_t words __attribute__((vector_size(16)));
    uint64_t low = load_word(p, end), high = end - p > 8 ? hm_load(end - 8, 8) >> 8 * (16 - (end - p)) : 0;
    if (skipped) low = low >> 8 | high << 56, high >>= 8;
    return (hm_vector)(words){HM_LOWEST_FIRST(low), HM_LOWEST_FIRST(high)};
}

/* TEST sees a byte as `c` and the byte after it as `next`, which is 0 at the end. */
#define HM_SEARCH_STEP(TEST)                                                  \
    {                                                                         \
        hm_vector c, next;                                                    \
        memcpy(&c, p, 16);                                                    \
        memcpy(&next, p + 1, 16);                                             \
        uint64_t mask = hm_mask((hm_vector)(TEST));                           \
        if (mask) return p + (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;  \
    }

#define HM_SEARCH(TEST)                                                       \
    for (; __builtin_expect(end - p > 16, 1); p += 16) HM_SEARCH_STEP(TEST)   \
    if (p >= end) return end;                                                 \
    hm_vector c = hm_last_bytes(p, end, 0), next = hm_last_bytes(p, end, 1);  \
    uint64_t mask = hm_mask((hm_vector)(TEST));                               \
    ptrdiff_t place = mask ? __builtin_ctzll(mask) / HM_LANE_BITS : 16;       \
    (void)next;                                                               \
    return place < end - p ? p + place : end;

/* For a long text with few matches. It passes over 64 bytes at a time unless they pass HINT, a shorter test. */
#define HM_SEARCH_SPARSE(HINT, TEST)                                          \
    while (end - p > 64) {                                                    \
        hm_vector hints = {0};                                                \
        for (int i = 0; i < 64; i += 16) {                                    \
            hm_vector c, next;                                                \
            memcpy(&c, p + i, 16);                                            \
            memcpy(&next, p + i + 1, 16);                                     \
            hints |= (hm_vector)(HINT);                                       \
        }                                                                     \
        hm_bytes stop = p + 64;                                               \
        if (!hm_mask(hints)) p = stop;                                        \
        for (; p < stop; p += 16) HM_SEARCH_STEP(TEST)                        \
    }                                                                         \
    HM_SEARCH(TEST)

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

/* Like find_byte, for a match that is likely hundreds of bytes away. */
static __attribute__((noinline)) hm_bytes find_far(hm_bytes p, hm_bytes end, unsigned char a) {
    HM_SEARCH_SPARSE(c == a, c == a)
}

/* A vertical tab or a form feed. */
HM_INLINE hm_bytes find_page_break(hm_bytes p, hm_bytes end) { HM_SEARCH_SPARSE(c - '\v' < 2, c - '\v' < 2) }

/* A bit for each of 64 lanes. */
HM_INLINE uint64_t hm_joined_mask(const hm_vector hits[4]) {
#if HM_LANE_BITS == 4
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
#define HM_BITS(i) ((uint8x16_t)hits[i] & bits)
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(HM_BITS(0), HM_BITS(1)), vpaddq_u8(HM_BITS(2), HM_BITS(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
#else
    uint64_t mask = 0;
    for (int i = 0; i < 4; i++) mask |= hm_mask(hits[i]) << 16 * i;
    return mask;
#endif
}

/* Which of the 64 bytes at `p` pass TEST, which sees a byte as `c`. */
#define HM_WIDE_MASK(TEST)                                                    \
    hm_vector c, hits[4];                                                     \
    for (int i = 0; i < 4; i++) {                                             \
        memcpy(&c, p + 16 * i, 16);                                           \
        hits[i] = (hm_vector)(TEST);                                          \
    }                                                                         \
    return hm_joined_mask(hits);

HM_INLINE uint64_t hm_wide_mask(hm_bytes p, unsigned char a, unsigned char b) { HM_WIDE_MASK((c == a) | (c == b)) }

HM_INLINE uint64_t mask_of_filled(hm_bytes p) { HM_WIDE_MASK(c > ' ') }

HM_INLINE uint64_t mask_of_alnum(hm_bytes p) { HM_WIDE_MASK(((c | 0x20) - 'a' < 26) | (c - '0' < 10)) }

/* The first bytes of the common Cyrillic letters. */
HM_INLINE uint64_t mask_of_cyrillic(hm_bytes p) { HM_WIDE_MASK((c | 1) == 0xD1) }

HM_INLINE int is_wide_ascii(hm_bytes p) {
    hm_vector parts[4];
    for (int i = 0; i < 4; i++) memcpy(&parts[i], p + 16 * i, 16);
    return !hm_mask((hm_vector)((parts[0] | parts[1] | parts[2] | parts[3]) >= 0x80));
}

/* The bytes that start a character, which all do but 0x80 to 0xBF. */
HM_INLINE uint64_t mask_of_starts(hm_bytes p) { HM_WIDE_MASK((c & 0xC0) != 0x80) }

/* The first bytes of all characters outside ASCII. */
HM_INLINE uint64_t mask_of_leads(hm_bytes p) { HM_WIDE_MASK(c >= 0xC0) }

/* For a match at any distance up to about 64 bytes, where a loop of short steps would mostly be mispredicted. */
HM_INLINE hm_bytes find_either_wide(hm_bytes p, hm_bytes end, unsigned char a, unsigned char b) {
    for (; __builtin_expect(end - p >= 64, 1); p += 64) {
        uint64_t mask = hm_wide_mask(p, a, b);
        if (mask) return p + __builtin_ctzll(mask);
    }
    return find_either(p, end, a, b);
}

HM_INLINE hm_bytes find_space(hm_bytes p, hm_bytes end) { HM_SEARCH(c <= ' ') }

/* The end of a class name, or a character reference in it. `readable` says how far a load may reach. */
HM_INLINE hm_bytes find_class_syntax(hm_bytes p, hm_bytes end, hm_bytes readable) {
    if (readable - end > 16) { HM_SEARCH_PADDED((c <= ' ') | (c == '&')) }
    HM_SEARCH((c <= ' ') | (c == '&'))
}

HM_INLINE hm_bytes find_non_ascii(hm_bytes p, hm_bytes end) { HM_SEARCH(c >= 0x80) }

HM_INLINE hm_bytes find_non_space(hm_bytes p, hm_bytes end) { HM_SEARCH((c > ' ') | (c == 0)) }

HM_INLINE hm_bytes find_tag_name_end(hm_bytes p, hm_bytes end) { HM_SEARCH((c <= ' ') | (c == '/') | (c == '>')) }

HM_INLINE hm_bytes find_attribute_name_end(hm_bytes p, hm_bytes end) {
    HM_SEARCH((c <= ' ') | (c == '/') | (c == '>') | (c == '='))
}

HM_INLINE hm_bytes find_bare_value_end(hm_bytes p, hm_bytes end) { HM_SEARCH((c <= ' ') | (c == '>')) }

HM_INLINE hm_bytes find_style_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH((c == ';') | (c == '"') | (c == '\'') | (c == '(') | (c == '/'))
}

/* The "19" or "20" that starts a year, or the sign before a month or a short year in a date that is all numbers. */
HM_INLINE hm_bytes find_date_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_SPARSE(next - '0' < 10, ((c == '2') & (next == '0')) | ((c == '1') & (next == '9')) |
                                          (((c | 1) == '/') & (next - '0' <= 2)))
}

HM_INLINE int count_non_space(hm_bytes p, hm_bytes end) {
    int count = 0;
    for (; p < end; p++) count += *p > ' ';
    return count;
}

/* Two characters that may be UTF-8 read in another encoding: a Latin letter and then a sign, one of four Cyrillic
 * letters and then anything but ASCII, or one of three signs of Mac Roman. */
#define HM_MOJIBAKE                                                                                            \
    ((((c == 0xC3) | (c == 0xC4)) & (third >= 0xC2) & (third != 0xC3)) |                                       \
     ((c == 0xD0) & (((next | 1) == 0xA1) | (next == 0x82) | (next == 0x93)) & (third >= 0xC2)) |              \
     ((c == 0xE2) & ((third == 0x9A) | (next == 0x89))))

HM_INLINE hm_bytes find_mojibake(hm_bytes p, hm_bytes end) {
    while (end - p >= 64 && is_wide_ascii(p)) p += 64;
    for (; end - p >= 18; p += 16) {
        hm_vector c, next, third;
        memcpy(&c, p, 16);
        if (__builtin_expect(!hm_mask((hm_vector)(c >= 0xC3)), 1)) continue;
        memcpy(&next, p + 1, 16);
        memcpy(&third, p + 2, 16);
        uint64_t mask = hm_mask((hm_vector)HM_MOJIBAKE);
        if (mask) {
            p += (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;
            return p;
        }
    }
    for (p = find_non_ascii(p, end); end - p > 2; p++) {
        unsigned char c = *p, next = p[1], third = p[2];
        if (HM_MOJIBAKE) return p;
    }
    return end;
}

/* Anything but words between single spaces: a control, a second space, or what may start a Unicode blank or a
 * character for private use. */
#define HM_ODD_SPACE                                                                                  \
    (c < ' ') | (c == 0x7F) | ((c == ' ') & (next <= ' ')) | ((c == 0xC2) & (next <= 0xAD)) |         \
    ((c == 0xE2) & (next <= 0x81)) | ((c == 0xE3) & (next == 0x80)) | ((c == 0xE1) & (next == 0x9A)) | \
    (c == 0xEE) | ((c == 0xEF) & ((next == 0xBB) | (next <= 0xA3))) | ((c >= 0xF3) & (next >= 0x80))

/* `padded` says that 16 bytes past `end` may be read. */
HM_INLINE hm_bytes find_odd_space(hm_bytes p, hm_bytes end, int padded) {
    /* Most text is ASCII, for which a much shorter test will do. */
    for (; padded ? p < end : end - p > 16; p += 16) {
        hm_vector c, next;
        memcpy(&c, p, 16);
        memcpy(&next, p + 1, 16);
        uint64_t mask = hm_mask((hm_vector)(((hm_vector)(c - ' ') >= 0x7F - ' ') | ((c == ' ') & (next <= ' '))));
        if (mask) {
            p += (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;
            if (p >= end || *p < 0x80) return p < end ? p : end;
            break;
        }
    }
    if (p >= end) return end;
    if (padded) { HM_SEARCH_PADDED(HM_ODD_SPACE) }
    HM_SEARCH(HM_ODD_SPACE)
}

/* Copies ASCII words between single spaces, up to the next markup or any other byte, and returns where that is. It
 * leaves the last 16 bytes alone, and may write 16 bytes too many. */
HM_INLINE hm_bytes copy_ascii_words(hm_bytes p, hm_bytes end, unsigned char *out) {
    for (; __builtin_expect(end - p > 16, 1); p += 16, out += 16) {
        hm_vector c, next;
        memcpy(&c, p, 16);
        memcpy(&next, p + 1, 16);
        memcpy(out, &c, 16);
        uint64_t mask = hm_mask((hm_vector)(((hm_vector)(c - ' ') >= 0x7F - ' ') | (c == '<') | (c == '&') |
                                            ((c == ' ') & ((next <= ' ') | (next == '<')))));
        if (mask) return p + (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;
    }
    return p;
}

/* The same for words with letters of two bytes, as in most alphabets. It stops at what may be mojibake or a blank, and
 * leaves the last 18 bytes alone. */
static __attribute__((noinline)) hm_bytes copy_words(hm_bytes p, hm_bytes end, unsigned char *out) {
    for (; __builtin_expect(end - p > 18, 1); p += 16, out += 16) {
        hm_vector c, next, third;
        memcpy(&c, p, 16);
        memcpy(&next, p + 1, 16);
        memcpy(&third, p + 2, 16);
        memcpy(out, &c, 16);
        uint64_t mask = hm_mask((hm_vector)(((hm_vector)(c - ' ') >= 0xE0 - ' ') | (c == 0x7F) | (c == 0xC2) |
                                            (c == '<') | (c == '&') | HM_MOJIBAKE |
                                            ((c == ' ') & ((next <= ' ') | (next == '<')))));
        if (mask) return p + (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;
    }
    return p;
}

/* The first byte that may end a clause: ASCII other than a letter, digit, space or comma, or the first of a sign. */
HM_INLINE hm_bytes find_punctuation(hm_bytes p, hm_bytes end) {
    HM_SEARCH(((c < '0') & (c != ' ') & (c != ',')) | ((c > '9') & (c < 'A')) | (c == '_') | (c == '|') | (c == 0xC2) |
              ((c | 1) == 0xE3) | (c == 0xEF))
}

/* A control other than tab and line feed. */
HM_INLINE hm_bytes find_control(hm_bytes p, hm_bytes end) {
    HM_SEARCH(((c < ' ') & (c != '\t') & (c != '\n')) | (c == 0x7F))
}

/* Or what may start one of Unicode's tag characters. */
HM_INLINE hm_bytes find_control_or_tag(hm_bytes p, hm_bytes end) {
    HM_SEARCH_SPARSE(((hm_vector)(c - ' ') >= 0x7F - ' ') & (c - '\t' > 1),
                     ((c < ' ') & (c - '\t' > 1)) | (c == 0x7F) | (c == 0xF3))
}

/* This search and the next three are for views of a Buffer. */
HM_INLINE hm_bytes find_markdown_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_PADDED(((c >= '[') & (c <= '`')) | (c == '*') | (c == '<') | (c == '&') | (c == '|') | (c == '~') |
                     (c == '$'))
}

/* A byte that cannot stand as it is in every Markdown link destination. */
HM_INLINE hm_bytes find_url_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_PADDED((c <= ' ') | ((c | 1) == ')') | ((c | 2) == '>') | (c == '\\') | (c == '|') | (c == '&') |
                     (c == '`') | (c == 0x7F))
}

/* A byte that is not in a host name in its standard form. */
HM_INLINE hm_bytes find_host_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_PADDED((c < '-') | (c == '/') | ((c > '9') & (c < 'a')) | (c > 'z'))
}

/* A byte that ends a URL's path, that some part of a URL percent-encodes, or that may start a segment of dots. */
HM_INLINE hm_bytes find_url_part_syntax(hm_bytes p, hm_bytes end) {
    HM_SEARCH_PADDED((c <= '#') | (c >= '{') | (c == '\'') | (c == '<') | ((c | 1) == '?') | ((c | 2) == '^') |
                     (c == '`') | ((c == '/') & ((next == '.') | (next == '%'))))
}

/* Stands for a name of one byte or more, whatever its letter case: exactly up to eight bytes, and as a hash of its
 * two ends beyond that. It has no branch on the size, which a processor could not predict. */
HM_INLINE uint64_t name_key(hm_bytes p, size_t size, hm_bytes end) {
    const uint64_t lower_case = 0x2020202020202020ULL;
    size_t head = size < 8 ? size : 8, rest = size - head;
    uint64_t first = (load_word(p, end) | lower_case) & (~0ULL >> (64 - 8 * head));
    return first + (load_word(p + rest, end) | lower_case) * (rest * 0x9E3779B97F4A7C15ULL);
}

/* How many letters and hyphens stand at `p`, up to 15. It reads 16 bytes. */
HM_INLINE size_t plain_name_size(hm_bytes p) {
    hm_vector c;
    memcpy(&c, p, 16);
    uint64_t mask = hm_mask((hm_vector)((c <= '>') & (c != '-'))) | 1ULL << 15 * HM_LANE_BITS;
    return (unsigned)__builtin_ctzll(mask) / HM_LANE_BITS;
}

/* Finds the end of a tag's name, and its key. Most names are a few letters, whose end a plain register finds sooner
 * than a vector does: it is the first byte that lacks the bit that all letters have. */
HM_INLINE hm_bytes read_name(hm_bytes p, hm_bytes end, uint64_t *key) {
    uint64_t word = load_word(p, end), others = ~word & 0x4040404040404040ULL;
    unsigned bits = (unsigned)__builtin_ctzll(others | 1ULL << 62) - 6;
    unsigned char stop = (unsigned char)(word >> bits);
    if (__builtin_expect((stop == ' ') | (stop == '>'), 1)) {
        *key = (word | 0x2020202020202020ULL) & ((1ULL << bits) - 1);
        return p + bits / 8;
    }
    hm_bytes name_end = find_tag_name_end(p + 1, end);
    *key = name_key(p, name_end - p, end);
    return name_end;
}

#endif
