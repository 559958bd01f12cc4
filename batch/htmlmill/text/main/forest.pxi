# Runs boosted decision trees over a page's feature matrix.

from libc.stdint cimport int16_t

from math import exp


cdef extern from "htmlmill/text/main/forest.h" nogil:
    enum:
        LANES "HM_LANES"
        ABREAST "HM_ABREAST"
        MOST_LEAVES "HM_MOST_LEAVES"

    ctypedef struct Split "hm_split":
        uint8_t leaf
        uint8_t threshold
        uint16_t feature

    void add_trees(const Split* splits, const int16_t* values, int leaf_count, Bytes matrix, size_t stride,
                   int32_t* scores)


cdef enum:
    UNIT = 1024  # Leaf values are log-odds in these parts.
    STEPS_PER_UNIT = 64
    CERTAIN = 7 * STEPS_PER_UNIT

LEAF_UNIT = UNIT

cdef uint8_t BELIEFS[2 * CERTAIN + 1]
BELIEFS[:] = [round(255 / (1 + exp(-step / <double>STEPS_PER_UNIT))) for step in range(-CERTAIN, CERTAIN + 1)]


@cython.final
cdef class Forest:
    """It is filled up to trees of one size, and to a multiple of ABREAST, with splits that move no block."""

    cdef Buffer splits, values  # One of each for each leaf.
    cdef int leaf_count, size, features

    def __init__(self, trees):
        """Each tree is a flat list of (leaf, feature, threshold) for its splits, and a list of its leaves' values."""
        cdef Split* split
        cdef int place
        self.leaf_count = max([len(values) for _, values in trees], default=1)
        self.size = (len(trees) + ABREAST - 1) // ABREAST * ABREAST * self.leaf_count
        append_repeated(&self.splits, 0, self.size * sizeof(Split))
        append_repeated(&self.values, 0, (self.size + MOST_LEAVES) * sizeof(int16_t))
        for place in range(self.size):
            (<Split*>self.splits.data)[place].threshold = 255
        for number, (splits, values) in enumerate(trees):
            if not len(splits) == 3 * (len(values) - 1) < 3 * MOST_LEAVES:
                raise ValueError(f"a tree needs one leaf more than it has splits, and {MOST_LEAVES} at most")
            for leaf in range(len(values)):
                place = number * self.leaf_count + leaf
                (<int16_t*>self.values.data)[place], split = values[leaf], <Split*>self.splits.data + place
                if leaf:
                    split[0] = Split(splits[3 * leaf - 3], splits[3 * leaf - 1], splits[3 * leaf - 2])
                    self.features = max(self.features, split.feature + 1)

    def __dealloc__(self):
        release(&self.splits)
        release(&self.values)

    cdef int judge(self, Analysis* page, Extent blocks) except -1:
        """Set the beliefs of those of these blocks that are in the window. The matrix has LANES columns to spare."""
        blocks = within(blocks, page.window)
        cdef int32_t scores[<int>LANES]
        cdef int lane, place, first = blocks.start
        if self.features * page.stride > page.matrix.size or blocks.end - page.window.start + <int>LANES > page.stride:
            out_of_bounds(self.features)
        while first < blocks.end and self.size:
            memset(scores, 0, sizeof(scores))
            place = 0
            while place < self.size:
                add_trees(<Split*>self.splits.data + place, <int16_t*>self.values.data + place, self.leaf_count,
                          column_of(page, first), page.stride, scores)
                place += ABREAST * self.leaf_count
            for lane in range(min(LANES, blocks.end - first)):
                block_of(page, first + lane).belief = _belief(scores[lane])
            first += LANES
        return 0

    cdef int judge_one(self, const uint8_t* features, int count) except -1:
        """The belief for one row of features."""
        cdef int number, leaf, place = 0, score = 0
        cdef Split* split
        if self.features > count:
            out_of_bounds(self.features)
        while place < self.size:
            leaf = 0
            for number in range(1, self.leaf_count):
                split = <Split*>self.splits.data + place + number
                leaf = max(leaf, number & -((split.leaf == leaf) & (features[split.feature] > split.threshold)))
            score += (<int16_t*>self.values.data)[place + leaf]
            place += self.leaf_count
        return _belief(score)


cdef inline uint8_t _belief(int32_t score) noexcept:
    return BELIEFS[CERTAIN + max(-CERTAIN, min(score // (UNIT // STEPS_PER_UNIT), CERTAIN))]
