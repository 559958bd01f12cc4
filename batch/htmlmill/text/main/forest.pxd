from libc.stdint cimport int32_t, uint8_t
cimport cython

from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.outline cimport Extent
from htmlmill.text.core.scan cimport Bytes
from htmlmill.text.main.analysis cimport Analysis


cdef extern from "htmlmill/text/main/forest.h" nogil:
    enum:
        LANES "HM_LANES"

    ctypedef struct Split "hm_split":
        uint8_t leaf
        uint8_t feature
        uint8_t threshold

    void add_tree(const Split* splits, int split_count, const int32_t* leaf_values, Bytes matrix, size_t stride,
                  int32_t* scores)


@cython.final
cdef class Forest:
    cdef Stack trees
    cdef int features

    cdef int judge(self, Analysis* page, Extent blocks) except -1
    cdef int judge_one(self, const uint8_t* features, int count) except -1
