/* Sends 64 blocks down one decision tree at once, without a branch.
 *
 * A tree is its splits in the order they were grown. Split i moves the blocks in leaf `leaf` whose feature is over
 * the threshold to the new leaf i + 1.
 */
#ifndef HTMLMILL_FOREST_H
#define HTMLMILL_FOREST_H

#include "htmlmill/text/core/scan.h"

#define HM_LANES 64

typedef struct {
    uint8_t leaf, feature, threshold;
} hm_split;

HM_INLINE void add_tree(const hm_split *splits, int split_count, const int32_t *leaf_values, hm_bytes matrix,
                        size_t stride, int32_t *scores) {
    hm_vector leaves[HM_LANES / 16] = {{0}};
    for (int i = 0; i < split_count; i++) {
        hm_split split = splits[i];
#pragma GCC unroll 4
        for (int part = 0; part < HM_LANES / 16; part++) {
            hm_vector features;
            memcpy(&features, matrix + split.feature * stride + 16 * part, 16);
            hm_vector moved = (hm_vector)((leaves[part] == split.leaf) & (features > split.threshold));
            leaves[part] = (leaves[part] & ~moved) | (moved & (uint8_t)(i + 1));
        }
    }
    uint8_t reached[HM_LANES];
    memcpy(reached, leaves, HM_LANES);
#pragma GCC unroll 8
    for (int lane = 0; lane < HM_LANES; lane++) scores[lane] += leaf_values[reached[lane]];
}

#endif
