"""Removes from an outline all runs but those of the main content. What is left is written like any other page."""

cimport cython

from htmlmill.text.core.buffer cimport Stack, append_repeated, keep_first, release, reset
from htmlmill.text.core.outline cimport Run, is_text, run_at, text_of
from htmlmill.text.main.analysis cimport tally_blocks
from htmlmill.text.main.blocks cimport Block, block_at, count_of, cut_blocks
from htmlmill.text.main.choice cimport choose_blocks
from htmlmill.text.main.features cimport describe_blocks, feature_count
from htmlmill.text.main.forest cimport LANES
from htmlmill.text.main.regions cimport find_regions

FEATURES = feature_count()


@cython.final
cdef class Extractor:
    def __init__(self, Outline outline, Forest forest not None):
        self.outline = outline
        self.forest = forest

    def __dealloc__(self):
        release(&self.analysis.blocks.memory)
        release(&self.analysis.regions.memory)
        release(&self.analysis.tallies.memory)
        release(&self.analysis.matrix)

    cdef int keep_main(self, Span title, Span summary) except -1:
        cdef Analysis* analysis = &self.analysis
        cut_blocks(self.outline, title, summary, &analysis.blocks)
        cdef int count = count_of(&analysis.blocks)
        if not count:
            return 0
        find_regions(self.outline, &analysis.blocks, &analysis.regions)
        tally_blocks(analysis)
        analysis.stride = (count + LANES - 1) // LANES * LANES
        reset(&analysis.matrix)
        append_repeated(&analysis.matrix, 0, analysis.stride * feature_count())
        describe_blocks(self.outline, analysis)
        self.forest.judge(analysis)
        if self.observer is not None:
            self.observer(self._texts(), analysis.matrix.data[:analysis.matrix.size])
        choose_blocks(analysis)
        return self._drop_runs()

    cdef int _drop_runs(self) except -1:
        """An image or a rule on a line of its own stays if the text on both sides of it does, but for its caption."""
        cdef Stack* blocks = &self.analysis.blocks
        cdef int index, number = 0, kept = 0, breaks = 0
        cdef Block* block = block_at(blocks, 0)
        cdef Run* run
        for index in range(self.outline.runs.count):
            while number < count_of(blocks) and index >= block.runs.end:
                number += 1
                block = block_at(blocks, number)
            run = run_at(self.outline, index)
            breaks = max(breaks, run.breaks)
            if block.kept if index >= block.runs.start else block_at(blocks, number - 1).kept and (
                    block.kept or block.is_caption):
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
        for number in range(count_of(&self.analysis.blocks)):
            block, pieces = block_at(&self.analysis.blocks, number), []
            for index in range(block.runs.start, block.runs.end):
                run = run_at(self.outline, index)
                text = text_of(self.outline, run)
                pieces += [b" " if run.gap or run.breaks else b"", text.start[:(text.end - text.start) * is_text(run)]]
            texts.append(b"".join(pieces).decode().strip())
        return texts
