# cython: infer_types=True
"""Chooses a page's main content, and takes all else out of its layout.

The layout holds the text as runs: stretches with one style on one line. They are grouped into blocks, such as a
paragraph, and models give each block its probability of being main content.
docs/contributing/main-content.md gives the method.
"""

from htmlmill.text cimport publication

from functools import cache

from htmlmill.text.vocabulary import boilerplate, names
from htmlmill.text.vocabulary.boilerplate import phrase_mask
from htmlmill.text.vocabulary.names import hint_mask

include "outline.pxi"
include "runs.pxi"
include "core/json.pxi"
include "core/phrases.pxi"
include "main/analysis.pxi"
include "main/words.pxi"
include "main/schema.pxi"
include "main/blocks.pxi"
include "main/regions.pxi"
include "main/footers.pxi"
include "main/series.pxi"
include "main/landmarks.pxi"
include "main/features.pxi"
include "main/page_types.pxi"
include "main/context.pxi"
include "main/forest.pxi"
include "main/explanation.pxi"
include "main/choice.pxi"
include "main/posts.pxi"
include "main/boxes.pxi"
include "main/gaps.pxi"
include "main/notices.pxi"
include "main/products.pxi"
include "main/headings.pxi"
include "main/containers.pxi"

# Training reads a block's `Row` as one-byte features, and needs its layout.
ROW_WIDTH = sizeof(Row)
FIRST_MODEL_WIDTH = sizeof(Features)  # The first model sees only so many of them.
FIRST_PROBABILITY_COLUMN = sizeof(Features) + sizeof(PageContext)  # Where the second model finds the first one's.
TYPE_PROBABILITY_STEP = TYPE_STEP  # The probability of a page's type is divided by this.
# A model for each tells whether the page is part of a manual, an article or a blog's post, a forum's thread, offers one
# product, or lists many things.
TYPE_NAMES = ("manual", "article", "thread", "product", "index")


@cache
def shipped_model():
    """The model that `make train` wrote."""
    import json
    from pathlib import Path

    return load_model(json.loads((Path(__file__).parent / "main/model.json").read_bytes()))


def load_model(trees):
    """The forests for these trees, by name. One that is not trained yet changes no probability.

    The first judges a block by what is close to it, and the second by how it lies among the likely ones. On a small
    page, "small" takes the second's place.
    """
    sizes = {"first": sizeof(Features), "second": sizeof(Row), "small": sizeof(Row)}
    sizes |= dict.fromkeys(TYPE_NAMES, sizeof(PageFeatures))
    return {name: Forest(trees.get(name, []), size) for name, size in sizes.items()}


@cython.final
cdef class Extractor:
    cdef Forest first_model, second_model, small_model
    cdef list type_models
    cdef Analysis page
    cdef PageFeatures page_features
    cdef public object observer  # Training's view: called with the extractor once it has chosen a page's blocks.

    def __init__(self, model):
        self.first_model, self.second_model = <Forest?>model["first"], <Forest?>model["second"]
        self.small_model = <Forest?>model["small"]
        self.type_models = [<Forest?>model[name] for name in TYPE_NAMES]

    def __dealloc__(self):
        release_analysis(&self.page)

    def keep_main(self, Document document not None, list notes):
        """Leaves only the main content in the document's layout. If `notes` is a list, it gets the explanation."""
        cdef Analysis* page = &self.page
        page.outline, page.layout, page.explains = &document.outline, &document.layout, notes is not None
        read_schema(page, document)
        cut_blocks(page)
        if not block_count(page):
            return
        read_elements(page)
        add_up_blocks(page)
        of_set_aside = None
        if not page.outline.has_keep and mark_footers(page) | mark_dialogs(page):  # Both must run, so no `or`.
            of_set_aside = explain_set_aside(page) if page.explains else None
            remove_set_aside(page)
        find_regions(page)
        add_up_blocks(page)
        group_blocks(page)
        find_series(page)
        find_landmarks(page)
        self._predict()
        choose_blocks(page)
        if page.explains:
            notes += explain_choice(page, of_set_aside)
        if self.observer is not None:
            self.observer(self)
        _drop_runs(page)

    cdef int _predict(self) except -1:
        """Give each block its probability, and the page its types."""
        cdef Analysis* page = &self.page
        describe_regions(page)
        restart(&page.rows, sizeof(Row))
        for index in range(block_count(page)):
            describe_block(page, index, &(<Row*>memset(push(&page.rows), 0, sizeof(Row))).features)
        self.first_model.predict(page, all_blocks(page), 0)
        find_likely(page)
        describe_page(page, &self.page_features)
        for index in range(<int>PAGE_TYPE_COUNT):
            page.types[index] = (<Forest>self.type_models[index]).predict_one(<uint8_t*>&self.page_features)
        # A manual is kept nearly whole, so the first model will do. Training, with no second yet, needs every row.
        if self.second_model.size and (is_manual(page) or page.outline.has_keep):
            return 0
        describe_context(page, &self.page_features, SETTLED if self.second_model.size else 0)
        (self.small_model if is_small(page) else self.second_model).predict(page, page.possible, SETTLED)
        return blend_probabilities(page)

    def texts(self):
        """The blocks' texts, for training's observer."""
        cdef Analysis* page = &self.page
        return [text_of_block(page.layout, block_at(page, index)) for index in range(block_count(page))]

    def features(self):
        """The blocks' rows, the blocks whose rows have their context too, and the page's row."""
        return (as_bytes(whole(&self.page.rows.memory)), slice(self.page.possible.start, self.page.possible.end),
                (<char*>&self.page_features)[:sizeof(PageFeatures)])


cdef int _drop_runs(Analysis* page) except -1:
    """Take out the runs that are not kept. An image or a rule on its own line stays if the text around it does."""
    cdef Layout* layout = page.layout
    cdef int run_index, block_index = 0, kept_runs = 0, breaks = 0
    cdef Block* block = block_at(page, 0)
    cdef Run* run
    cdef bint stays
    for run_index in range(layout.runs.count):
        while block_index < block_count(page) and run_index >= block.runs.end:
            block_index += 1
            block = block_at(page, block_index)
        run = run_at(layout, run_index)
        breaks = max(breaks, run.breaks)
        if run_index >= block.runs.start:
            stays = block.kept
        else:
            stays = block_at(page, block_index - 1).kept and (block.kept or block.holder == IN_CAPTION) and (
                not block.follows_set_aside)
        if stays:
            run.breaks, breaks = breaks, 0
            run_at(layout, kept_runs)[0] = run[0]
            kept_runs += 1
    keep_first(&layout.runs, kept_runs)
    return 0
