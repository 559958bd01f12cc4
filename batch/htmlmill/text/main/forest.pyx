"""Runs boosted decision trees over a page's feature matrix."""

cimport cython
from libc.string cimport memset

from htmlmill.text.core.buffer cimport at, out_of_bounds, push_zeroed, release, restart
from htmlmill.text.main.analysis cimport block_of, column_of
from htmlmill.text.main.blocks cimport within

from math import exp

cdef enum:
    MOST_LEAVES = 32
    UNIT = 1024  # Leaf values are log-odds in these parts.
    STEPS_PER_UNIT = 64
    CERTAIN = 7 * STEPS_PER_UNIT

LEAF_UNIT = UNIT

cdef struct Tree:
    int split_count
    Split splits[MOST_LEAVES - 1]
    int32_t leaf_values[MOST_LEAVES]

cdef uint8_t BELIEFS[2 * CERTAIN + 1]
BELIEFS[:] = [round(255 / (1 + exp(-step / <double>STEPS_PER_UNIT))) for step in range(-CERTAIN, CERTAIN + 1)]


@cython.final
cdef class Forest:
    def __init__(self, trees):
        """Each tree is a flat list of (leaf, feature, threshold) for its splits, and a list of its leaves' values."""
        cdef Tree* tree
        restart(&self.trees, sizeof(Tree))
        for splits, values in trees:
            if not len(splits) == 3 * (len(values) - 1) < 3 * MOST_LEAVES:
                raise ValueError(f"a tree needs one leaf more than it has splits, and {MOST_LEAVES} at most")
            tree = <Tree*>push_zeroed(&self.trees)
            tree.split_count = len(values) - 1
            for index in range(tree.split_count):
                tree.splits[index] = Split(splits[3 * index], splits[3 * index + 1], splits[3 * index + 2])
                self.features = max(self.features, tree.splits[index].feature + 1)
            for index, value in enumerate(values):
                tree.leaf_values[index] = value

    def __dealloc__(self):
        release(&self.trees.memory)

    cdef int judge(self, Analysis* page, Extent blocks) except -1:
        """Set the beliefs of those of these blocks that are in the window. The matrix has LANES columns to spare."""
        blocks = within(blocks, page.window)
        cdef int32_t scores[<int>LANES]
        cdef int lane, index, first = blocks.start
        cdef Tree* tree
        if self.features * page.stride > page.matrix.size or blocks.end - page.window.start + <int>LANES > page.stride:
            out_of_bounds(self.features)
        while first < blocks.end and self.trees.count:
            memset(scores, 0, sizeof(scores))
            for index in range(self.trees.count):
                tree = <Tree*>at(&self.trees, index)
                add_tree(tree.splits, tree.split_count, tree.leaf_values, column_of(page, first), page.stride, scores)
            for lane in range(min(LANES, blocks.end - first)):
                block_of(page, first + lane).belief = _belief(scores[lane])
            first += LANES
        return 0

    cdef int judge_one(self, const uint8_t* features, int count) except -1:
        """The belief for one row of features."""
        cdef int index, number, leaf, score = 0
        cdef Tree* tree
        if self.features > count:
            out_of_bounds(self.features)
        for index in range(self.trees.count):
            tree, leaf = <Tree*>at(&self.trees, index), 0
            for number in range(tree.split_count):
                if (tree.splits[number].leaf == leaf) & (
                        features[tree.splits[number].feature] > tree.splits[number].threshold):
                    leaf = number + 1
            score += tree.leaf_values[leaf]
        return _belief(score)


cdef inline uint8_t _belief(int32_t score) noexcept:
    return BELIEFS[CERTAIN + max(-CERTAIN, min(score // (UNIT // STEPS_PER_UNIT), CERTAIN))]
