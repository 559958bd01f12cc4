# Runs boosted decision trees over rows of one-byte features.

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

    void transpose_rows(Bytes* rows, int parts, int features, unsigned char* columns)
    void add_trees(const Split* splits, const int16_t* values, int leaf_count, int parts, Bytes columns,
                   int32_t* scores)


cdef enum:
    PART_LANES = 16
    UNIT = 1024  # Leaf values are log-odds in these parts.
    STEPS_PER_UNIT = 64
    CERTAIN = 7 * STEPS_PER_UNIT
    MOST_FEATURES = 320  # A multiple of 16.

LEAF_UNIT = UNIT

cdef uint8_t PROBABILITIES[2 * CERTAIN + 1]
PROBABILITIES[:] = [
    round(255 / (1 + exp(-step / <double>STEPS_PER_UNIT))) for step in range(-CERTAIN, CERTAIN + 1)]


@cython.final
cdef class Forest:
    """One model. Splits that move no block fill it up to trees of one size, and to a multiple of ABREAST."""

    cdef Buffer splits, values  # One of each for each leaf.
    cdef int leaf_count, size, features

    def __init__(self, trees, int features):
        """Each tree is a flat list of (leaf, feature, threshold) for its splits, and a list of its leaves' values."""
        cdef Split* split
        cdef int place
        self.features, self.leaf_count = features, max([len(values) for _, values in trees], default=1)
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
                    if split.feature >= min(features, MOST_FEATURES):
                        raise ValueError("the model was trained on other features")

    def __dealloc__(self):
        release(&self.splits)
        release(&self.values)

    cdef int predict(self, Analysis* page, Extent blocks, int margin) except -1:
        """Set the probabilities of those of these blocks that are still open, from their rows."""
        cdef int waiting[<int>LANES]
        cdef int index, count = 0
        for index in range(blocks.start, blocks.end if self.size else 0):
            waiting[count] = index
            count += is_open(block_at(page, index), margin)
            if count == LANES or index + 1 == blocks.end and count > PART_LANES:
                self._predict_parts(page, waiting, count, LANES // PART_LANES)
                count = 0
        return self._predict_parts(page, waiting, count, 1) if count else 0  # Many small pages have no more.

    cdef inline int _predict_parts(self, Analysis* page, int* blocks, int count, int parts) except -1:
        cdef Bytes rows[<int>LANES]
        cdef unsigned char columns[<int>MOST_FEATURES * <int>LANES]
        cdef int32_t scores[<int>LANES]
        cdef int lane, place = 0
        for lane in range(parts * PART_LANES):
            rows[lane] = <Bytes>row_at(page, blocks[min(lane, count - 1)])
        transpose_rows(rows, parts, min(self.features, MOST_FEATURES), columns)
        memset(scores, 0, sizeof(scores))
        while place < self.size:
            add_trees(<Split*>self.splits.data + place, <int16_t*>self.values.data + place, self.leaf_count, parts,
                      columns, scores)
            place += ABREAST * self.leaf_count
        for lane in range(count):
            block_at(page, blocks[lane]).probability = _probability(scores[lane])
        return 0

    cdef int predict_one(self, const uint8_t* features) except -1:
        """The probability for one row."""
        cdef int number, leaf, place = 0, score = 0
        cdef Split* split
        while place < self.size:
            leaf = 0
            for number in range(1, self.leaf_count):
                split = <Split*>self.splits.data + place + number
                leaf = max(leaf, number & -((split.leaf == leaf) & (features[split.feature] > split.threshold)))
            score += (<int16_t*>self.values.data)[place + leaf]
            place += self.leaf_count
        return _probability(score)


cdef inline uint8_t _probability(int32_t score) noexcept:
    return PROBABILITIES[CERTAIN + max(-CERTAIN, min(score // (UNIT // STEPS_PER_UNIT), CERTAIN))]
