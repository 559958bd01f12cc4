"""Removes from an outline all runs but those of the main content. What is left is written like any other page."""

cimport cython

from htmlmill.text.core.buffer cimport Stack, append_repeated, keep_first, release, reset
from htmlmill.text.core.outline cimport Run, is_text, run_at, text_of
from htmlmill.text.main.blocks cimport Block, block_at, count_of, cut_blocks
from htmlmill.text.main.choice cimport choose_blocks
from htmlmill.text.main.features cimport describe_blocks, feature_count
from htmlmill.text.main.forest cimport LANES
from htmlmill.text.main.regions cimport find_regions
from htmlmill.text.main.survey cimport tally_blocks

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
        choose_blocks(survey)
        return self._drop_runs()

    cdef int _drop_runs(self) except -1:
        """An image or a rule on a line of its own stays if the text on both sides of it does, but for its caption."""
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
        for number in range(count_of(&self.survey.blocks)):
            block, pieces = block_at(&self.survey.blocks, number), []
            for index in range(block.runs.start, block.runs.end):
                run = run_at(self.outline, index)
                text = text_of(self.outline, run)
                pieces += [b" " if run.gap or run.breaks else b"", text.start[:(text.end - text.start) * is_text(run)]]
            texts.append(b"".join(pieces).decode().strip())
        return texts
