/* The two loops over JSON strings in which nearly all of a file's bytes are spent. Both test 16 bytes at a time, in the
 * vector extension of GCC and Clang, which becomes SSE2 or NEON with no compiler flag. */
#ifndef HTMLMILL_JSON_STRINGS_H
#define HTMLMILL_JSON_STRINGS_H

#include <stdint.h>
#include <string.h>

typedef unsigned char hm_json_vector __attribute__((vector_size(16)));

#if defined(__SSE2__)
#include <emmintrin.h>
#define HM_JSON_LANE_BITS 1
#define HM_JSON_MASK(hits) ((uint64_t)_mm_movemask_epi8((__m128i)(hits)))
#elif defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#include <arm_neon.h>
#define HM_JSON_LANE_BITS 4
#define HM_JSON_MASK(hits) vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16((uint16x8_t)(hits), 4)), 0)
#endif

/* The quote that ends the string whose content begins at `start`, or `end`. */
static inline const unsigned char *find_string_end(const unsigned char *start, const unsigned char *end) {
    for (const unsigned char *p = start; p < end; p++) {
#ifdef HM_JSON_MASK
        /* A quote behind exactly one backslash is escaped, and HTML is full of those. */
        for (; p - start >= 2 && end - p > 16; p += 16) {
            hm_json_vector c, last, before;
            memcpy(&c, p, 16), memcpy(&last, p - 1, 16), memcpy(&before, p - 2, 16);
            uint64_t mask = HM_JSON_MASK((c == '"') & ((last != '\\') | (before == '\\')));
            if (mask) {
                p += __builtin_ctzll(mask) / HM_JSON_LANE_BITS;
                break;
            }
        }
#endif
        if (*p != '"') continue;
        const unsigned char *backslashes = p;
        while (backslashes > start && backslashes[-1] == '\\') backslashes--;
        if ((p - backslashes) % 2 == 0) return p;
    }
    return end;
}

/* Copies ASCII up to a quote or a backslash, and gives the count. `out` needs room for all bytes up to `end`. */
static inline size_t copy_plain(const unsigned char *p, const unsigned char *end, unsigned char *out) {
    size_t count = 0;
#ifdef HM_JSON_MASK
    for (; (size_t)(end - p) - count >= 16; count += 16) {
        hm_json_vector c;
        memcpy(&c, p + count, 16), memcpy(out + count, &c, 16);
        uint64_t mask = HM_JSON_MASK((c == '"') | (c == '\\') | (c >= 0x80));
        if (mask) return count + __builtin_ctzll(mask) / HM_JSON_LANE_BITS;
    }
#endif
    for (; p + count < end && p[count] != '"' && p[count] != '\\' && p[count] < 0x80; count++) out[count] = p[count];
    return count;
}

#endif
