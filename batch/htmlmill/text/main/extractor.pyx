"""Removes from an outline all runs but those of the main content. What is left is written like any other page."""

cimport cython

from htmlmill.text.core.buffer cimport append_repeated, keep_first, release, reset
from htmlmill.text.core.outline cimport Extent, Run, is_text, run_at, text_of
from htmlmill.text.core.scan cimport is_empty
from htmlmill.text.main.analysis cimport KIND_COUNT, all_blocks
from htmlmill.text.main.beliefs cimport blend_beliefs
from htmlmill.text.main.blocks cimport IN_CAPTION, Block, add_up_blocks, block_at, count_of, cut_blocks
from htmlmill.text.main.choice cimport choose_blocks
from htmlmill.text.main.context cimport describe_context, feature_count, screen_blocks
from htmlmill.text.main.covers cimport find_covers, measure_covers
from htmlmill.text.main.features cimport describe_blocks, local_feature_count
from htmlmill.text.main.footers cimport remove_footers
from htmlmill.text.main.forest cimport LANES
from htmlmill.text.main.kind cimport describe_page
from htmlmill.text.main.landmarks cimport find_landmarks
from htmlmill.text.main.regions cimport find_regions
from htmlmill.text.main.tallies cimport tally_blocks
from htmlmill.text.main.wording cimport read_subject

cdef enum:
    LONGEST_WINDOW = 65536  # Blocks. It bounds the matrix, at the price of describing a longer page twice.

FEATURES, LOCAL_FEATURES = feature_count(), local_feature_count()


@cython.final
cdef class Extractor:
    def __init__(self, Outline outline, model):
        self.outline = outline
        self.screen, self.judge, *self.kinds = [<Forest?>forest for forest in model]

    def __dealloc__(self):
        release(&self.page.blocks.memory)
        release(&self.page.regions.memory)
        release(&self.page.tallies.memory)
        release(&self.page.tally_slots.memory)
        release(&self.page.matrix)
        release(&self.covers.memory)

    cdef int keep_main(self, Span title, Span summary) except -1:
        cdef Analysis* page = &self.page
        read_subject(&self.subject, title, summary)
        cut_blocks(self.outline, &self.subject, &page.blocks)
        if not count_of(&page.blocks):
            return 0
        find_covers(self.outline, &self.names, &page.blocks, &self.covers)
        if not self.outline.has_keep and remove_footers(self.outline, &page.blocks, &self.covers):
            measure_covers(self.outline, &page.blocks, &self.covers)
        find_regions(self.outline, &self.names, &page.blocks, &page.regions, &self.covers)
        add_up_blocks(&page.blocks)
        tally_blocks(page)
        find_landmarks(page)
        self._judge_blocks()
        describe_page(self.outline, page, not is_empty(summary), self.page_features)
        for kind in range(<int>KIND_COUNT):
            page.kinds[kind] = (<Forest>self.kinds[kind]).judge_one(self.page_features, KIND_FEATURES)
        choose_blocks(page, self.outline.has_keep)
        if self.observer is not None:
            self.observer(self)
        return self._drop_runs()

    cdef int _judge_blocks(self) except -1:
        cdef Analysis* page = &self.page
        cdef int start, count = count_of(&page.blocks)
        for start in range(0, count, LONGEST_WINDOW):
            self._describe_window(start)
            self.screen.judge(page, all_blocks(page))
        screen_blocks(page)
        for start in range(0, count, LONGEST_WINDOW):
            if start != page.window.start:
                self._describe_window(start)
            describe_context(page)
            self.judge.judge(page, page.judged)
        return blend_beliefs(page)

    cdef int _describe_window(self, int start) except -1:
        cdef Analysis* page = &self.page
        page.window = Extent(start, min(start + <int>LONGEST_WINDOW, count_of(&page.blocks)))
        page.stride = page.window.end - start + LANES
        reset(&page.matrix)
        append_repeated(&page.matrix, 0, page.stride * feature_count())
        return describe_blocks(page)

    cdef int _drop_runs(self) except -1:
        """An image or a rule on a line of its own stays if the text on both sides of it does, but for its caption."""
        cdef Stack* blocks = &self.page.blocks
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
                    block.kept or block.holder == IN_CAPTION) and not block.follows_footer:
                run.breaks, breaks = breaks, 0
                run_at(self.outline, kept)[0] = run[0]
                kept += 1
        keep_first(&self.outline.runs, kept)
        return 0

    def texts(self):
        """The blocks' texts, for training's observer."""
        cdef Block* block
        cdef Run* run
        cdef Span text
        texts = []
        for number in range(count_of(&self.page.blocks)):
            block, pieces = block_at(&self.page.blocks, number), []
            for index in range(block.runs.start, block.runs.end):
                run = run_at(self.outline, index)
                text = text_of(self.outline, run)
                pieces += [b" " if run.gap or run.breaks else b"", text.start[:(text.end - text.start) * is_text(run)]]
            texts.append(b"".join(pieces).decode().strip())
        return texts

    def features(self):
        """The blocks' matrix, the blocks for which all of it is filled in, the page's row, and the blocks' beliefs."""
        beliefs = [block_at(&self.page.blocks, index).belief for index in range(count_of(&self.page.blocks))]
        return (self.page.matrix.data[:self.page.matrix.size], slice(self.page.judged.start, self.page.judged.end),
                self.page_features[:KIND_FEATURES], beliefs)
