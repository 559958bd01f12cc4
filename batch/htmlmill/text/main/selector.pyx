"""Removes from an outline all runs but those of the main content. What is left is written like any other page."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from htmlmill.text.core.buffer cimport Stack, append_repeated, keep_first, release, reset
from htmlmill.text.core.outline cimport Run, is_text, run_at, text_of
from htmlmill.text.main.blocks cimport Block, block_at, count_of, cut_blocks, sums_of
from htmlmill.text.main.features cimport describe_blocks, feature_count
from htmlmill.text.main.forest cimport LANES
from htmlmill.text.main.regions cimport Region, find_regions, furniture_count, region_at
from htmlmill.text.main.survey cimport tally_blocks

cdef enum:
    # The model has seen few pages this small, and on them a dropped line costs much and a kept one little.
    SHORT_PAGE = 600

FEATURES = feature_count()


@cython.final
cdef class Selector:
    def __init__(self, Outline outline, Forest forest not None):
        self.outline = outline
        self.forest = forest

    def __dealloc__(self):
        release(&self.survey.blocks.memory)
        release(&self.survey.regions.memory)
        release(&self.survey.tallies.memory)
        release(&self.survey.matrix)

    cdef int keep_main(self, Span title, Span summary) except -1:
        cdef Survey* survey = &self.survey
        cut_blocks(self.outline, title, summary, &survey.blocks)
        cdef int count = count_of(&survey.blocks)
        if not count:
            return 0
        find_regions(self.outline, &survey.blocks, &survey.regions)
        tally_blocks(survey)
        survey.stride = (count + LANES - 1) // LANES * LANES
        reset(&survey.matrix)
        append_repeated(&survey.matrix, 0, survey.stride * feature_count())
        describe_blocks(self.outline, survey)
        self.forest.judge(survey)
        if self.observer is not None:
            self.observer(self._texts(), survey.matrix.data[:survey.matrix.size])
        self._choose()
        return self._drop_runs()

    cdef int _choose(self) except -1:
        cdef Stack* blocks = &self.survey.blocks
        cdef int index, threshold = _best_threshold(blocks)
        cdef bint is_short = sums_of(blocks, 0, count_of(blocks)).size < SHORT_PAGE
        cdef Block* block
        for index in range(count_of(blocks)):
            block = block_at(blocks, index)
            block.kept = block.belief >= threshold or is_short and not (
                block.linked == block.size or _is_furniture(region_at(&self.survey.regions, block.element)))
        return 0

    cdef int _drop_runs(self) except -1:
        """An image or a rule on a line of its own stays if the text on both sides of it does."""
        cdef Stack* blocks = &self.survey.blocks
        cdef int index, number = 0, kept = 0, breaks = 0
        cdef Block* block = block_at(blocks, 0)
        cdef Run* run
        for index in range(self.outline.runs.count):
            while number < count_of(blocks) and index >= block.runs.end:
                number += 1
                block = block_at(blocks, number)
            run = run_at(self.outline, index)
            breaks = max(breaks, run.breaks)
            if block.kept and (index >= block.runs.start or block_at(blocks, number - 1).kept):
                run.breaks, breaks = breaks, 0
                run_at(self.outline, kept)[0] = run[0]
                kept += 1
        keep_first(&self.outline.runs, kept)
        return 0

    cdef list _texts(self):
        cdef Block* block
        cdef Run* run
        cdef Span text
        texts = []
        for number in range(count_of(&self.survey.blocks)):
            block, pieces = block_at(&self.survey.blocks, number), []
            for index in range(block.runs.start, block.runs.end):
                run = run_at(self.outline, index)
                text = text_of(self.outline, run)
                pieces += [b" " if run.gap or run.breaks else b"", text.start[:(text.end - text.start) * is_text(run)]]
            texts.append(b"".join(pieces).decode().strip())
        return texts


cdef int _best_threshold(Stack* blocks) except -1:
    """The belief from which keeping blocks gives the best expected F1. It always keeps the most believed one."""
    cdef int64_t sizes[256]
    cdef int64_t score, believed = 0, size = 0, found = 0, best = -1
    cdef int belief, threshold = 0
    cdef Block* block
    memset(sizes, 0, sizeof(sizes))
    for index in range(count_of(blocks)):
        block = block_at(blocks, index)
        sizes[block.belief] += block.size
        believed += <int64_t>block.size * block.belief
    for belief in range(255, -1, -1):
        if sizes[belief]:
            size += 255 * sizes[belief]
            found += belief * sizes[belief]
            score = (found << 20) // (size + believed)
            if score >= best:
                best, threshold = score, belief
    return threshold


cdef bint _is_furniture(Region* region) noexcept:
    for hint in range(furniture_count()):
        if region.hints[hint]:
            return True
    return False
