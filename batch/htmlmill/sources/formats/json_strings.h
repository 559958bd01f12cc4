/* The two loops over JSON strings in which nearly all of a file's bytes are spent.
 *
 * HTML has an escape about every 20 bytes. So 64 bytes are tested at once, and the escapes among them are then taken
 * from a mask, which keeps one from waiting for the test after another. The tests are in the vector extension of GCC and
 * Clang. Only the step to a mask differs between SSE2 and NEON, and other processors take the plain loops.
 */
#ifndef HTMLMILL_JSON_STRINGS_H
#define HTMLMILL_JSON_STRINGS_H

#include <stdint.h>
#include <string.h>

typedef unsigned char hm_json_vector __attribute__((vector_size(16)));

#if defined(__SSE2__)
#include <emmintrin.h>
#define HM_JSON_VECTORS
static inline uint64_t hm_json_mask(const hm_json_vector hits[4]) {
    uint64_t mask = 0;
    for (int part = 0; part < 4; part++) mask |= (uint64_t)_mm_movemask_epi8((__m128i)hits[part]) << 16 * part;
    return mask;
}
#elif defined(__aarch64__) && !defined(__ARM_BIG_ENDIAN)
#include <arm_neon.h>
#define HM_JSON_VECTORS
static inline uint64_t hm_json_mask(const hm_json_vector hits[4]) {
    const hm_json_vector bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t sums = vpaddq_u8(vpaddq_u8((uint8x16_t)(hits[0] & bits), (uint8x16_t)(hits[1] & bits)),
                                vpaddq_u8((uint8x16_t)(hits[2] & bits), (uint8x16_t)(hits[3] & bits)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}
#endif

/* What the letter after a backslash stands for. It is 0 for `u` and for what JSON does not allow. */
static const unsigned char JSON_ESCAPED[256] = {
    ['"'] = '"', ['\\'] = '\\', ['/'] = '/', ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};

/* The quote that ends the string whose content begins at `start`, or `end`. */
static inline const unsigned char *find_string_end(const unsigned char *start, const unsigned char *end) {
    for (const unsigned char *p = start; p < end; p++) {
#ifdef HM_JSON_VECTORS
        for (; p - start >= 2 && end - p > 64; p += 64) {
            hm_json_vector hits[4], c, last, before;
            for (int part = 0; part < 4; part++) { /* A quote behind exactly one backslash is surely escaped. */
                const unsigned char *at = p + 16 * part;
                memcpy(&c, at, 16), memcpy(&last, at - 1, 16), memcpy(&before, at - 2, 16);
                hits[part] = (hm_json_vector)((c == '"') & ((last != '\\') | (before == '\\')));
            }
            uint64_t mask = hm_json_mask(hits);
            if (mask) {
                p += __builtin_ctzll(mask);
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

/* Copies ASCII and undoes the escapes of two bytes, and gives the first byte that is neither, or `end`.
 * `*out` is moved on, and needs room for all the bytes up to `end`. */
static inline const unsigned char *copy_simple(const unsigned char *p, const unsigned char *end, unsigned char **out) {
    unsigned char *to = *out;
#ifdef HM_JSON_VECTORS
    while (end - p > 130) {
        const unsigned char *block = p;
        hm_json_vector hits[4], c;
        for (int part = 0; part < 4; part++) {
            memcpy(&c, block + 16 * part, 16);
            hits[part] = (hm_json_vector)((c == '"') | (c == '\\') | (c >= 0x80));
        }
        for (uint64_t mask = hm_json_mask(hits); mask; p += 2, to++) {
            int place = __builtin_ctzll(mask);
            memcpy(to, p, 64);
            to += block + place - p, p = block + place;
            if (*p != '\\' || !(*to = JSON_ESCAPED[p[1]])) return *out = to, p;
            mask &= ~(3ULL << place);
        }
        memcpy(to, p, 64);
        if (p < block + 64) to += block + 64 - p, p = block + 64;
    }
#endif
    for (; p < end && *p != '"' && *p < 0x80; p++, to++) {
        if (*p == '\\' && (end - p < 2 || !JSON_ESCAPED[p[1]])) break;
        *to = *p == '\\' ? JSON_ESCAPED[*++p] : *p;
    }
    return *out = to, p;
}

#endif
