# cython: infer_types=True
"""Takes all runs out of a layout but those of the main content.

docs/contributing/main-content.md gives the method.
"""

from htmlmill.text cimport publication

from functools import cache

from htmlmill.text.vocabulary import furniture, names
from htmlmill.text.vocabulary.furniture import phrase_mask
from htmlmill.text.vocabulary.names import hint_mask

include "outline.pxi"
include "runs.pxi"
include "core/phrases.pxi"
include "main/words.pxi"
include "main/subject.pxi"
include "main/blocks.pxi"
include "main/regions.pxi"
include "main/frame.pxi"
include "main/analysis.pxi"
include "main/series.pxi"
include "main/landmarks.pxi"
include "main/features.pxi"
include "main/context.pxi"
include "main/forest.pxi"
include "main/explanation.pxi"
include "main/clutter.pxi"
include "main/notices.pxi"
include "main/sequels.pxi"
include "main/gaps.pxi"
include "main/headings.pxi"
include "main/entries.pxi"
include "main/products.pxi"
include "main/manuals.pxi"
include "main/choice.pxi"

cdef enum:
    LONGEST_WINDOW = 65536  # Blocks. It bounds the matrix, at the price of describing a longer page twice.

# For training.
FEATURES, LOCAL_FEATURES, KIND_UNIT = feature_count(), local_feature_count(), KIND_STEP
# Whether a block may be content, by what is close to it. Whether it is, by how it lies among those that may be. And
# whether the page is part of a manual, an article or a blog's post, a forum's thread, offers one product, or lists many
# things.
FOREST_NAMES = ("screen", "judge", "manual", "article", "thread", "product", "index")


@cache
def shipped_model():
    """`make train` writes model.json."""
    import json
    from pathlib import Path

    return load_model(json.loads((Path(__file__).parent / "main/model.json").read_bytes()))


def load_model(parts):
    """A part that is not trained yet changes no belief."""
    return {name: Forest(parts.get(name, [])) for name in FOREST_NAMES}


@cython.final
cdef class Extractor:
    cdef Layout* layout
    cdef Forest screen, judge
    cdef list kinds
    cdef Analysis page
    cdef Stack holdings
    cdef uint8_t page_features[KIND_FEATURES]
    cdef public object observer  # Training's view: called with the extractor once it has chosen a page's blocks.

    def __init__(self, model):
        self.screen, self.judge, *self.kinds = [<Forest?>model[name] for name in FOREST_NAMES]

    def __dealloc__(self):
        release(&self.page.blocks.memory)
        release(&self.page.regions.memory)
        release(&self.page.tallies.memory)
        release(&self.page.tally_slots.memory)
        release(&self.page.matrix)
        release(&self.holdings.memory)

    def keep_main(self, Document document not None, list notes):
        cdef Analysis* page = &self.page
        cdef Outline* outline = &document.outline
        self.layout = page.layout = &document.layout
        page.outline, page.explains, of_frame = outline, notes is not None, None
        read_subject(&page.subject, document)
        cut_blocks(self.layout, &page.subject, &page.blocks)
        if not count_of(&page.blocks):
            return
        find_holdings(outline, self.layout, &page.blocks, &self.holdings)
        add_up_blocks(&page.blocks)
        if not outline.has_keep and (mark_footers(outline, self.layout, &page.blocks, &self.holdings)
                                     | mark_dialogs(outline, self.layout, &page.blocks, &self.holdings)):
            of_frame = explain_frame(page) if page.explains else None
            remove_marked(self.layout, &page.blocks, &self.holdings)
        find_regions(outline, self.layout, &page.subject, &page.blocks, &page.regions, &self.holdings)
        add_up_blocks(&page.blocks)
        tally_blocks(page)
        find_series(page)
        find_landmarks(page)
        self._judge_blocks()
        choose_blocks(page)
        if page.explains:
            notes += explain_choice(page, of_frame)
        if self.observer is not None:
            self.observer(self)
        self._drop_runs()

    cdef int _judge_blocks(self) except -1:
        cdef Analysis* page = &self.page
        cdef int start, count = count_of(&page.blocks)
        for start in range(0, count, <int>LONGEST_WINDOW):
            self._describe_window(start)
            self.screen.judge(page, all_blocks(page))
        screen_blocks(page)
        describe_page(page, self.page_features)
        for kind in range(<int>KIND_COUNT):
            page.kinds[kind] = (<Forest>self.kinds[kind]).judge_one(self.page_features, KIND_FEATURES)
        # Such a page is kept nearly whole, so the screen's word will do. Training, with no judge yet, needs every row.
        if self.judge.size and (is_manual(page) or is_short(page)):
            return 0
        for start in range(0, count, <int>LONGEST_WINDOW):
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
        cdef bint stays
        for index in range(self.layout.runs.count):
            while number < count_of(blocks) and index >= block.runs.end:
                number += 1
                block = block_at(blocks, number)
            run = run_at(self.layout, index)
            breaks = max(breaks, run.breaks)
            if index >= block.runs.start:
                stays = block.kept
            else:
                stays = block_at(blocks, number - 1).kept and (block.kept or block.holder == IN_CAPTION) and (
                    not block.follows_frame)
            if stays:
                run.breaks, breaks = breaks, 0
                run_at(self.layout, kept)[0] = run[0]
                kept += 1
        keep_first(&self.layout.runs, kept)
        return 0

    def texts(self):
        """The blocks' texts, for training's observer."""
        return [text_of_block(self.layout, block_of(&self.page, index)) for index in range(all_blocks(&self.page).end)]

    def features(self):
        """The blocks' matrix, the blocks for which all of it is filled in, and the page's row."""
        return (self.page.matrix.data[:self.page.matrix.size], slice(self.page.judged.start, self.page.judged.end),
                self.page_features[:KIND_FEATURES])
