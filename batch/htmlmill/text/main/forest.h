/* Sends 16 or 32 blocks, which are one or two parts, down a forest's trees, without a branch.
 *
 * A tree is its splits in the order they were grown. Split i moves the blocks in leaf `leaf` whose feature is over
 * the threshold to the new leaf i, from 1. Each split must wait for the one before, so four trees go side by side.
 */
#ifndef HTMLMILL_FOREST_H
#define HTMLMILL_FOREST_H

#include "htmlmill/compiled/search.h"

enum { HM_LANES = 32, HM_PARTS = HM_LANES / 16, HM_ABREAST = 4, HM_MOST_LEAVES = 32 };

typedef struct {
    uint8_t leaf, threshold;
    uint16_t feature;
} hm_split;

#ifdef __clang__
#define HM_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define HM_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (hm_vector){__VA_ARGS__})
#endif

/* Turns rows of features into columns: for each feature, its values in all the rows. It reads and writes whole
 * squares of 16, and so up to 15 features more. */
HM_INLINE void transpose_rows(hm_bytes *rows, int parts, int features, unsigned char *columns) {
    for (int first = 0; first < features; first += 16)
        for (int part = 0; part < parts; part++) {
            hm_vector square[16], zipped[16];
#pragma GCC unroll 16
            for (int i = 0; i < 16; i++) memcpy(&square[i], rows[16 * part + i] + first, 16);
#pragma GCC unroll 4
            for (int round = 0; round < 4; round++) {
#pragma GCC unroll 8
                for (int i = 0; i < 8; i++) {
                    hm_vector a = square[i], b = square[i + 8];
                    zipped[2 * i] = HM_SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
                    zipped[2 * i + 1] = HM_SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
                }
#pragma GCC unroll 16
                for (int i = 0; i < 16; i++) square[i] = zipped[i];
            }
#pragma GCC unroll 16
            for (int i = 0; i < 16; i++) memcpy(columns + (first + i) * HM_LANES + 16 * part, &square[i], 16);
        }
}

/* For 16 blocks. It may read HM_MOST_LEAVES values. */
HM_INLINE void hm_add_values(hm_vector leaves, const int16_t *values, int32_t *scores) {
#if defined(__aarch64__) && !defined(__ARM_BIG_ENDIAN)
    uint8x16x4_t table = vld1q_u8_x4((const uint8_t *)values);
    uint8x16_t low = leaves + leaves, high = low + 1;
    for (int half = 0; half < 2; half++, scores += 8) {
        int16x8_t found = (int16x8_t)vqtbl4q_u8(table, half ? vzip2q_u8(low, high) : vzip1q_u8(low, high));
        vst1q_s32(scores, vaddw_s16(vld1q_s32(scores), vget_low_s16(found)));
        vst1q_s32(scores + 4, vaddw_high_s16(vld1q_s32(scores + 4), found));
    }
#else
    uint8_t reached[16];
    memcpy(reached, &leaves, 16);
#pragma GCC unroll 16
    for (int lane = 0; lane < 16; lane++) scores[lane] += values[reached[lane]];
#endif
}

/* Adds HM_ABREAST trees. Their splits follow each other, and so do their values. `parts` should be a constant. */
HM_INLINE void add_trees(const hm_split *splits, const int16_t *values, int leaf_count, int parts, hm_bytes columns,
                         int32_t *scores) {
    hm_vector leaves[HM_ABREAST][HM_PARTS] = {{{0}}};
    for (int i = 1; i < leaf_count; i++) {
#pragma GCC unroll 4
        for (int tree = 0; tree < HM_ABREAST; tree++) {
            const hm_split *split = &splits[tree * leaf_count + i];
#pragma GCC unroll 2
            for (int part = 0; part < parts; part++) {
                hm_vector features, *leaf = &leaves[tree][part];
                memcpy(&features, columns + split->feature * HM_LANES + 16 * part, 16);
                hm_vector moved = (hm_vector)((*leaf == split->leaf) & (features > split->threshold));
                *leaf = (*leaf & ~moved) | (moved & (uint8_t)i);
            }
        }
    }
#pragma GCC unroll 4
    for (int tree = 0; tree < HM_ABREAST; tree++)
        for (int part = 0; part < parts; part++)
            hm_add_values(leaves[tree][part], values + tree * leaf_count, scores + 16 * part);
}

#endif
