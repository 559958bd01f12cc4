# What readers write: a thread keeps every post and its author, and any other page loses its comments.
#
# Labelled threads mostly leave the authors out, so the models do too. Without them, a thread reads as one person's
# words.

cdef enum:
    LEAST_BODY = 20  # Percent. A block that is less probable counts against the element that holds it.
    LEAST_IN_BODIES = 50  # Percent of the kept text.
    # The sizes that count against it for each date and line, so that a body beats the whole post around it.
    COST_OF_TIME = 30
    COST_OF_LINE = 10

cdef enum InPost:
    STARTS_POST = 1, CONTINUES_POST

cdef uint64_t POST_TEXT = hint_mask("body"), PART_OF_POST = hint_mask("body", "content", "forum", "post", "comment")
cdef uint64_t BESIDE_POST = hint_mask("control", "share", "bio", "advert", "nav")


cdef int average_along_paths(Analysis* page) except -1:
    """Move each line of a post towards the mean probability of its path, since the posts have one template."""
    cdef int index
    cdef Block* block
    cdef Group* alike
    for index in range(page.groups.count):  # The second model has had these sums, so they are free for new ones.
        group_at(page, index).expected = group_at(page, index).likely = 0
    for index in range(page.likely.start, page.likely.end):
        block = block_at(page, index)
        alike = group_at(page, block.same_path)
        alike.expected += <int64_t>block.size * block.probability // 255
        alike.likely += block.size
    for index in range(page.likely.start, page.likely.end):
        block = block_at(page, index)
        alike = group_at(page, block.same_path)
        if own_region(page, index).repeated:
            block.probability = (block.probability + 2 * share(alike.expected, alike.likely)) // 3
    return 0


cdef int keep_posts(Analysis* page) except -1:
    """Keep the whole body of every post, even if it is one word or a link."""
    cdef int index, end = 0, bodies = _group_of_bodies(page)
    cdef Extent thread = Extent(page.possible.start, page.possible.end + FARTHEST_NAME)
    cdef ElementNotes* notes
    for index in range(1, page.elements.count):
        notes = notes_on(page, index)
        if not notes.path:
            continue
        if notes.path == bodies and holds(thread, notes.blocks.start) or _is_declared_body(page, notes):
            if notes.blocks.end > end:  # A reply may stand in the body that it answers.
                _keep_body(page, notes)
                end = notes.blocks.end
            block_at(page, notes.blocks.start).in_post = STARTS_POST
    return add_up_kept(page)


cdef int _group_of_bodies(Analysis* page) except -1:
    """Group the elements by their path of tags and classes. The bodies' group has the most text and the least else.

    A path starts afresh above an element that is named as a part of a post, since replies nest to any depth, and the
    first post may stand elsewhere. Returns 0 if no group has enough of the kept text.
    """
    cdef int index, best = 0
    cdef bint is_named
    cdef uint32_t parent_key
    cdef ElementNotes* notes
    cdef ElementNotes* parent
    cdef Group* alike
    cdef Sums own
    for index in range(1, page.elements.count):
        notes = notes_on(page, index)
        if not notes.blocks.end or notes.is_set_aside:
            continue
        parent = notes_on(page, element_at(page.layout, index).parent)
        is_named = notes.hints & PART_OF_POST != 0 and element_at(page.layout, index).node.flags & HAS_CLASS != 0
        if is_named:  # A box in a side bar may be built as the posts are.
            parent_key = (parent.name + (region_at(page, notes.region).near_hints & SITE_FRAME)) * 0x9E3779B1U
        else:
            parent_key = group_at(page, parent.path).key
        notes.path = find_group(page, (parent_key + notes.name + 1) * 0x2545F491U)
        alike, own = group_at(page, notes.path), sums_in(page, notes.blocks)
        alike.count += is_named or own.kept > 0
        if is_named and not own.kept:  # The models may take all the replies for comments on the first post.
            continue
        alike.size += own.kept
        alike.votes += own.expected - <int64_t>own.size * LEAST_BODY // 100
        alike.votes -= COST_OF_TIME * own.times + COST_OF_LINE * own.lines
    for index in range(1, page.elements.count):
        alike = group_at(page, notes_on(page, index).path)
        if alike.count > 1 and alike.votes > group_at(page, best).votes:
            best = notes_on(page, index).path
    return 0 if under(group_at(page, best).size, LEAST_IN_BODIES, sums_in(page, page.kept).kept) else best


cdef inline bint _is_declared_body(Analysis* page, ElementNotes* notes) except -1:
    """Whether microdata calls it the text of a posting or a comment."""
    return notes.hints & DECLARED_TEXT != 0 and notes.hints & POST_TEXT != 0 and (
        region_at(page, notes.region).all_hints & POSTING != 0)


cdef int _keep_body(Analysis* page, ElementNotes* body) except -1:
    cdef uint64_t around = region_at(page, body.region).all_hints
    cdef Block* block
    for index in range(body.blocks.start, body.blocks.end):
        block = block_at(page, index)
        block.kept |= not own_region(page, index).all_hints & ~around & BESIDE_POST
        block.in_post = CONTINUES_POST
    return 0


cdef enum:
    FARTHEST_NAME = 16  # Blocks from a post's body.
    LONGEST_SIGNATURE = 80
    # A line's score as a poster's name adds up from these.
    NAMED_AUTHOR = 3
    LINKS_TO_PROFILE = 3
    IN_USUAL_PLACE = 3
    LEAST_NAME_SCORE = 5
    LEAST_VOTING_SCORE = 2

cdef uint64_t ELSEWHERE = hint_mask("nav", "related", "overlay", "quotation", "share", "trail", "paging", "control")
cdef uint32_t NO_NAME = phrase_mask("member", "share", "signup", "paging", "reply")


cdef int keep_authors(Analysis* page) except -1:
    """Keep the line that names each post's author.

    It stands above the body, or after the one before. Each post votes for the path of its most name-like line.
    """
    cdef int index, name, usual = 0
    cdef Group* alike
    _mark_first_post(page)
    for index in range(page.kept.start, page.kept.end):
        if (name := _find_name(page, index, 0, LEAST_VOTING_SCORE)) >= 0:
            alike = group_at(page, block_at(page, name).same_path)
            alike.votes += 1
            usual = block_at(page, name).same_path if alike.votes > max(1, group_at(page, usual).votes) else usual
    for index in range(page.kept.start, page.kept.end):
        if (name := _find_name(page, index, usual, LEAST_NAME_SCORE)) >= 0:
            block_at(page, name).kept = True
    for index in range(page.kept.end, min(page.kept.end + FARTHEST_NAME, block_count(page))):
        if block_at(page, index).same_path == usual:  # The last post is signed below.
            block_at(page, index).kept = True
            break
    return add_up_kept(page)


cdef int _mark_first_post(Analysis* page) except -1:
    """Take the first kept line after the headline for a post's start. It may be the only post, or unlike the rest."""
    cdef Block* block
    for index in range(max(page.kept.start, headline_of(page) + 1), page.kept.end):
        block = block_at(page, index)
        if block.in_post or block.kept and block.size > LABEL_SIZE and not is_heading(block) and not block.has_time:
            block.in_post = STARTS_POST
            break
    return 0


cdef int _start_of_header(Analysis* page, int body) noexcept:
    """The first of the few blocks between a post's body and the one before."""
    cdef int start = body
    while start > max(body - FARTHEST_NAME, 0) and not block_at(page, start - 1).in_post:
        start -= 1
    return start


cdef int _find_name(Analysis* page, int body, int usual_path, int least) except -2:
    """Above a post that starts at this block, the first with the best score as a name. Under the least, -1."""
    cdef int index, score, best = -1
    if block_at(page, body).in_post != STARTS_POST:
        return -1
    for index in range(_start_of_header(page, body), body):
        score = _name_score(page, index, own_region(page, body).all_hints)
        score += IN_USUAL_PLACE if score and block_at(page, index).same_path == usual_path else 0
        if score >= least:
            best, least = index, score + 1
    return best


cdef int _name_score(Analysis* page, int index, uint64_t around_body) except -1:
    """How much a block is like a poster's name, from 0."""
    cdef Block* block = block_at(page, index)
    cdef Region* region = own_region(page, index)
    cdef uint64_t hints = region.all_hints & ~around_body | region.hints | block.inner_hints
    cdef Group* alike = group_at(page, block.same_path)
    if not 1 < block.size <= LONGEST_SIGNATURE or block.digits == block.size or index == headline_of(page) or (
            region.all_hints & ~around_body & ELSEWHERE):
        return 0
    cdef int score = 1
    if hints & AUTHOR:
        score += NAMED_AUTHOR
    if _links_to_profile(page, region):
        score += LINKS_TO_PROFILE
    if block.linked > 0 or block.strong > 0:
        score += 1
    score += may_be_name(block)
    if group_at(page, block.same_text).count >= max(3, alike.count):  # Every post has this line.
        score -= 2
    if block.wording.opening & NO_NAME or block.wording.of_title > 128:
        score -= 3
    if block.has_time and not block.inner_hints & AUTHOR:
        score -= 1
    return max(0, score)


cdef bint _links_to_profile(Analysis* page, Region* line) except -1:
    """Whether the line's first link has a word such as "user" or "member" in its URL."""
    cdef Node* element = element_at(page.layout, line.element).node
    cdef Span href
    for index in range(min(element.length, DEEPEST_LOOK) if element else 0):
        if element[index].tag == TAG_A:
            href = raw_value(page.outline, element + index, ATTR_HREF)
            return meaning_of(href).hints & AUTHOR != 0 or contains(href, b"member") or contains(href, b"/u/")
    return False
