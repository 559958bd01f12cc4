/* UTF-8 validation, 64 bytes a step.
 *
 * Written with the vector extensions of GCC and Clang, and with comparisons only. Table look-ups would be a little
 * faster on non-ASCII text, but x86-64 has them only behind a compiler flag.
 */
#ifndef HTMLMILL_UTF8_H
#define HTMLMILL_UTF8_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum utf8_kind { UTF8_INVALID, UTF8_ASCII, UTF8_MULTIBYTE };
enum { UTF8_LANES = 16, UTF8_BLOCK = 64, UTF8_LOOKBACK = 3 };
enum { UTF8_AHEAD = 2048 }; /* This is the first to read a page, so it mostly waits for memory. */

typedef uint8_t utf8_bytes __attribute__((vector_size(UTF8_LANES)));
typedef int8_t utf8_flags __attribute__((vector_size(UTF8_LANES)));
typedef uint64_t utf8_words __attribute__((vector_size(UTF8_LANES)));

static inline utf8_bytes utf8_load(const uint8_t *at) {
    utf8_bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline utf8_bytes utf8_merged(const uint8_t *block) {
    return utf8_load(block) | utf8_load(block + 16) | utf8_load(block + 32) | utf8_load(block + 48);
}

static inline int utf8_any_high_bit(utf8_bytes bytes) {
    utf8_words words = (utf8_words)bytes;
    return ((words[0] | words[1]) & 0x8080808080808080u) != 0;
}

/* Marks each byte that cannot follow the three before it (Unicode, table 3-7). */
static inline utf8_flags utf8_faults(const uint8_t *at) {
    utf8_bytes byte = utf8_load(at), before = utf8_load(at - 1);
    utf8_flags must_continue = (before >= 0xC0) | (utf8_load(at - 2) >= 0xE0) | (utf8_load(at - 3) >= 0xF0);
    utf8_flags continues = (utf8_flags)byte < (int8_t)0xC0;
    /* Each second byte is barred after exactly one lead byte of each length: E0 or ED, and F0 or F4. */
    utf8_flags overlong_or_surrogate = before == (((utf8_bytes)(byte >= 0xA0) & 0x0D) | 0xE0);
    utf8_flags overlong_or_too_large = before == (((utf8_bytes)(byte >= 0x90) & 0x04) | 0xF0);
    utf8_flags never_used = ((before & 0xFE) == 0xC0) | (before > 0xF4);
    return (must_continue ^ continues) | overlong_or_surrogate | overlong_or_too_large | never_used;
}

/* Reads UTF8_LOOKBACK bytes before `at`. Returns 0 on a fault, and raises `kind` if the block is not ASCII. */
static inline int utf8_check_block(const uint8_t *at, enum utf8_kind *kind) {
    if (!utf8_any_high_bit(utf8_load(at - UTF8_LOOKBACK) | utf8_merged(at))) return 1;
    *kind = UTF8_MULTIBYTE;
    utf8_flags faults = utf8_faults(at) | utf8_faults(at + 16) | utf8_faults(at + 32) | utf8_faults(at + 48);
    return !utf8_any_high_bit((utf8_bytes)faults);
}

/* The first and the last block are copied between zeros, so that nothing is read outside the data. */
static inline int utf8_check_edge(const uint8_t *data, size_t start, size_t size, enum utf8_kind *kind) {
    uint8_t padded[UTF8_LOOKBACK + UTF8_BLOCK] = {0};
    size_t behind = start ? UTF8_LOOKBACK : 0, ahead = size - start < UTF8_BLOCK ? size - start : UTF8_BLOCK;
    memcpy(padded + UTF8_LOOKBACK - behind, data + start - behind, behind + ahead);
    return utf8_check_block(padded + UTF8_LOOKBACK, kind);
}

static inline enum utf8_kind utf8_classify(const uint8_t *data, size_t size) {
    enum utf8_kind kind = UTF8_ASCII;
    size_t at = UTF8_BLOCK;
    if (size == 0) return kind;
    if (!utf8_check_edge(data, 0, size, &kind)) return UTF8_INVALID;
    if (size < UTF8_BLOCK) return kind;
    for (; at + UTF8_BLOCK <= size; at += UTF8_BLOCK) {
        if (!utf8_check_block(data + at, &kind)) return UTF8_INVALID;
        while (at + 3 * UTF8_BLOCK <= size && data[at + UTF8_BLOCK - 1] < 0x80) {
            /* Past the end too, where a batch has its next page. */
            __builtin_prefetch((const void *)((uintptr_t)data + at + UTF8_AHEAD));
            __builtin_prefetch((const void *)((uintptr_t)data + at + UTF8_AHEAD + UTF8_BLOCK));
            if (utf8_any_high_bit(utf8_merged(data + at + UTF8_BLOCK) | utf8_merged(data + at + 2 * UTF8_BLOCK))) break;
            at += 2 * UTF8_BLOCK;
        }
    }
    /* Checked even when it is empty: its zeros show a sequence that the end cut short. */
    return utf8_check_edge(data, at, size, &kind) ? kind : UTF8_INVALID;
}

#endif
