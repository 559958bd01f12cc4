# Finds the day of publication among the dates that a page only shows, by how they stand to its headline and its prose.
#
# No tag or class has to say that it is a date. What tells it from the dates of a story, an event, a comment or a list:
# it is a field of a short line, beside the headline or right after the text, and the only one in such a place.

cdef enum Form:
    UNREAD, NO_DATELINE, OPENS_PARAGRAPH, IN_SHORT_LINE, STANDS_ALONE

# A place in the text that looks like a date.
cdef struct Dateline:
    Node* node
    int position
    Span value  # Of a <time> that shows no date itself.
    uint32_t path  # A hash of the elements around it.
    int form
    int indent  # The bytes before it in its line.
    uint32_t label
    uint32_t names  # What the elements right around it are called. A <time> is called a date.
    Date date
    bint is_signed  # An author's label or a time of day goes with it.

cdef enum:
    FIRST_SHOWN_YEAR = 1990
    MOST_DATELINES = 40
    MOST_GLANCES = 150  # At digits that may be a date's.
    MOST_TRIES = 12
    LIST_SAMPLE = 3  # Of the dates that follow each other in like places, so many tell that they are a list.
    SIMILAR_LEVELS = 3  # Up to this far above a date, the classes of list items are alike. Further up they may count.
    # Bytes.
    LONGEST_SEARCH = 30_000
    DATELINE_REACH = 160
    BEFORE_DATE_IN_TEXT = 100
    BESIDE_LONE_DATE = 32
    LONGEST_TEASER_LINK = 60
    LONGEST_TEASER = 600
    SHORTEST_TITLE = 8
    LONGEST_TITLE = 250
    BEFORE_ITS_HEADLINE = 200
    SHORTEST_PROSE = 70  # Of one text between tags.
    LEAST_STORY = 140
    STORY_REACH = 3000
    AFTER_STORY = 400
    # Nodes.
    AROUND_DATELINE = 600
    CELLS_OF_DATA = 4  # A row of a layout seldom has as many with text.
    # More links than these are a menu.
    LINKS_BEFORE_HEADLINE = 4
    LINKS_BEFORE_STORY = 20


@cython.final
cdef class Datelines:
    cdef Dateline found[MOST_DATELINES]
    cdef int count
    cdef Outline* outline
    cdef Clues clues
    cdef Titles titles
    cdef Node* headline  # The one that `Clues` chose, or NULL.
    cdef Locale locale
    cdef bint says_article
    cdef Buffer passage

    def __init__(self, Clues clues):
        self.clues, self.titles = clues, clues.titles

    def __dealloc__(self):
        release(&self.passage)

    cdef int choose(self, Date* date, Date in_url) except -1:
        """Returns its `Source`. `in_url` has the year and the month that the URL names, if it does."""
        cdef Dateline* line
        cdef Dateline* best = NULL
        cdef int source, best_source = NO_SOURCE, tries = MOST_TRIES
        self.outline = self.clues.outline
        self.headline = clue_at(self.clues, self.clues.headline).element if self.clues.headline >= 0 else NULL
        self._collect()
        self._collect_times()
        for index in range(self.count):
            line = &self.found[index]
            if not tries or best_source == DATELINE:
                break
            tries -= line.form == UNREAD
            if self._read(line) == NO_DATELINE:
                continue
            if in_url.year and (line.date.year != in_url.year or line.date.month != in_url.month):
                continue
            if (source := self._source_of(line, in_url.year != 0)) < best_source:
                best, best_source = line, source
        if best:
            best.form = UNREAD  # Its text has to be in the passage again.
            self._read(best)
            date[0] = best.date
        return best_source

    cdef void _collect(self) noexcept:
        cdef Span text = whole(&self.outline.text), own
        cdef Bytes p = text.start
        cdef Node* node = self.outline.root
        self.count = 0
        if self.titles.is_matched and self.headline:
            p += max(0, self.headline.position - BEFORE_ITS_HEADLINE - LONGEST_DATELINE)
        text.end = min(text.end, p + LONGEST_SEARCH)
        for _ in range(MOST_GLANCES):
            p = find_date_syntax(p, text.end)
            if p == text.end or self.count == MOST_DATELINES:
                return
            if not _looks_like_date(text, p):
                p += 1
                continue
            node = _text_node_at(self.outline, node, p - text.start)
            own = text_in(self.outline, node)
            if node.context & IN_LISTING:
                own.end = text_in(self.outline, parent_of(node)).end
            elif not node.context & (IN_SVG | IN_TEMPLATE) and p - own.start <= (
                    BEFORE_DATE_IN_TEXT if own.end - p <= LONGEST_DATELINE else LONGEST_PLACE + BEFORE_DIGITS):
                self._add(node, p - text.start, literal(b""))
            p = min(own.end, text.end)

    cdef int _collect_times(self) except -1:
        """Those whose text is such as "3 days ago", and whose attribute has the date."""
        cdef Clue* clue
        cdef Node* text
        for index in range(self.clues.found.count):
            clue = clue_at(self.clues, index)
            if clue.source == TIME and clue.value.start < clue.value.end and self.count < MOST_DATELINES and (
                    text := first_text_in(clue.element)):
                shown = text_in(self.outline, clue.element)
                if find_date_syntax(shown.start, shown.end) == shown.end:
                    self._add(text, text.position, value_of_clue(self.clues, clue))
        return 0

    cdef inline void _add(self, Node* node, int position, Span value) noexcept:
        cdef Dateline* line = &self.found[self.count]
        line.node, line.position, line.value = node, position, value
        line.form, line.path, line.date = UNREAD, _path_of(self.outline, node), NO_DATE
        self.count += self.count < LIST_SAMPLE or not (line.path == line[-1].path == line[-LIST_SAMPLE].path)

    cdef int _read(self, Dateline* line) except -1:
        """Returns its form."""
        if line.form != UNREAD:
            return line.form
        cdef Bytes mark = read_passage(&self.passage, self.outline, line.node, line.position, DATELINE_REACH)
        cdef Span passage = whole(&self.passage), own = line_around(passage, span(mark, mark))
        if size_of(trimmed(own)) == len(b"2024"):  # A leaf of a calendar has a line for each part.
            own.start = line_above(passage, line_above(passage, own)).start
        line.form = NO_DATELINE
        cdef Span start = span(own.start, min(own.end, mark + BEFORE_DIGITS))
        line.date = find_date(start, self.locale)
        cdef bint is_doubtful = not line.date.year and self.locale.order == UNKNOWN_ORDER
        line.date = find_date(start, ANY_LOCALE) if is_doubtful else line.date  # It may still show a list.
        cdef Span shown = line.date.written
        if not is_empty(line.value):
            line.date, is_doubtful = read_declared(line.value, self.locale), False
            line.date.written, shown = line.value, span(mark, min(mark + text_size(line.node), own.end))
        if not line.date.year:
            return NO_DATELINE
        line.label = label_of(passage, shown)
        if line.label == OTHER_DAY and is_empty(line.value):  # The day of publication may follow in the same line.
            second = find_date(span(shown.end, own.end), self.locale)
            if second.year and label_of(passage, second.written) == POSTED:
                line.date, line.label, shown, is_doubtful = second, POSTED, second.written, False
        cdef Span before = span(own.start, shown.start), rest = span(shown.end, own.end)
        line.indent, line.names = size_of(before), _names_of_field(self.outline, line.node)
        line.label = line.label or (POSTED if line.names & NAMES_PUBLISHED else 0)
        # "As of" with a time of day is how German news sites stamp a story.
        if is_doubtful or line.label == OTHER_DAY or line.label == AS_OF and not has_time(rest):
            return NO_DATELINE
        if is_period(before, rest) or is_in_name(before, rest) or (
                not line.label and has_other_label(before if count_letters(before) else line_above(passage, own))):
            return NO_DATELINE
        if size_of(before) + size_of(rest) <= LONGEST_DATELINE and is_field(before, rest, line.label):
            line.form = STANDS_ALONE if size_of(before) + size_of(rest) <= BESIDE_LONE_DATE else IN_SHORT_LINE
            line.is_signed = (words_in(before) | words_in(rest)) & BY or has_time(rest)
        elif opens_paragraph(before, rest, line.label):
            line.form, line.is_signed = OPENS_PARAGRAPH, False
        if line.form != NO_DATELINE and line.label != POSTED and is_event(passage, own):
            line.form = NO_DATELINE
        return line.form

    cdef int _source_of(self, Dateline* line, bint is_in_url) except -1:
        cdef Node* headline = self._headline_above(line.node) or self._headline_below(line.node)
        cdef int source = NO_SOURCE
        if headline and (line.label == POSTED or self.says_article or line.is_signed and self.titles.is_matched
                         or self._has_story_below(line.node)) or is_in_url and line.form != OPENS_PARAGRAPH:
            source = DATELINE
        elif line.form != OPENS_PARAGRAPH and self._ends_story(line):
            source, headline = LABELLED_END if line.label == POSTED else END, self.headline
        if source == NO_SOURCE or self._is_about_other(line, headline, source == DATELINE) or (
                self._is_in_list(line, headline)):
            return NO_SOURCE
        return source

    cdef Node* _headline_above(self, Node* date) noexcept:
        """A standfirst and a caption may stand between, but not the story.

        Any heading will do if nothing stands between, but a teaser's keeps the date for itself.
        """
        cdef Node* node = date
        cdef Node* heading
        cdef int prose = 0
        while node.up and date - node < AROUND_DATELINE and prose <= LONGEST_TEASER and (
                date.position - node.position < STORY_REACH):
            node -= 1
            if not is_text_node(node):
                continue
            prose += _prose_in(node)
            heading = _heading_around(node)
            if self._is_headline(node, heading):
                return node
            if heading and not holds(heading, date):
                if node.marks & LINKED and text_size(heading) > BESIDE_LONE_DATE:
                    return NULL
                if not node.marks & LINKED and date.position - after(heading).position <= LONGEST_LABEL and (
                        text_size(heading) > 2 * SHORTEST_TITLE and not self._has_story_above(node, STORY_REACH)):
                    return node
        return NULL

    cdef Node* _headline_below(self, Node* date) noexcept:
        cdef Node* node = date
        cdef int links = 0
        while (node := node + 1) < self.outline.end and node - date < AROUND_DATELINE and (
                node.position - after(date).position < BEFORE_ITS_HEADLINE and links <= LINKS_BEFORE_HEADLINE):
            links += node.role == ROLE_LINK and text_size(node) > 0
            if is_text_node(node) and self._is_headline(node, _heading_around(node)):
                return node
        return NULL

    cdef bint _is_headline(self, Node* text, Node* heading) noexcept:
        """Without headings, as in a layout of tables, it is a text that says the title."""
        if self.headline and holds(self.headline, text):
            return True
        return (heading or not text.marks & LINKED) and SHORTEST_TITLE <= text_size(text) <= LONGEST_TITLE and (
            self.titles.is_said_by(text_in(self.outline, text)))

    cdef bint _has_story_below(self, Node* date) noexcept:
        """Not beyond the site's menu, above which today's date may stand beside the site's name."""
        cdef Node* node = date
        cdef int size = 0, links = 0
        while node < self.outline.end and size < LEAST_STORY and node.position - date.position < STORY_REACH and (
                node - date < STORY_REACH and (links <= LINKS_BEFORE_STORY or self.titles.is_matched)):
            size += _prose_in(node)
            if node.role == ROLE_LINK and text_size(node):
                links += first_byte(href_or_id(self.outline, node)) != c"#"
            node += 1
        return size >= LEAST_STORY

    cdef bint _has_story_above(self, Node* last, int reach) noexcept:
        cdef Node* node = last
        cdef int size = 0
        while node.up and size < 3 * LEAST_STORY and last.position - node.position < reach and last - node < reach:
            node -= 1
            size += _prose_in(node)
        return size >= 3 * LEAST_STORY

    cdef bint _ends_story(self, Dateline* line) noexcept:
        """Comments and teasers have a heading above them. A date with no label has to follow the prose closely."""
        cdef Node* node = line.node
        if not self.headline or line.node < self.headline or not (
                line.label == POSTED or line.form == STANDS_ALONE or line.names & NAMES_DATE):
            return False
        while line.label != POSTED and not _prose_in(node):
            node -= 1
            if node <= self.headline or line.node - node > AROUND_DATELINE or node.role == ROLE_HEADING or (
                    line.position - after(node).position > AFTER_STORY):
                return False
        return self._has_story_above(line.node, STORY_REACH) and not (
            line.label != POSTED and _leads_prose(self.outline, line.node))

    cdef bint _is_about_other(self, Dateline* line, Node* headline, bint is_by_headline) noexcept:
        """By the elements around it that are not around the headline too."""
        cdef Node* node = line.node
        cdef Node* box = node
        cdef uint32_t names
        cdef bint is_beside = False
        cdef bint is_close = headline and max(
            headline.position - line.position, line.position - after(headline).position) <= BEFORE_DATE_IN_TEXT
        for level in range(DEEPEST_LOOK):
            node = parent_of(node)
            if node.role == ROLE_ROOT or not node.up or headline and holds(node, headline):
                break
            names, box = page_names_of(self.outline, node), node if text_size(node) <= LONGEST_TEASER else box
            # hAtom requires "updated", so themes put it on the only date that they show.
            if names & NAMES_OTHER_DATE and level <= SIMILAR_LEVELS and not (
                    line.label == POSTED or names & NAMES_PUBLISHED
                    or has_token(classes_of(self.outline, node), b"updated")):
                return True
            if names & NAMES_ENTRY and not is_close or names & NAMES_BANNER or _is_other_work(self.outline, node):
                return True
            if node.tag == TAG_ARTICLE and headline and _is_in_article(headline) or (
                    node.tag == TAG_FIGURE and line.form != STANDS_ALONE):
                return True
            # A small box beside the headline is the article's own margin, whatever its class.
            if node.tag in (TAG_ASIDE, TAG_FOOTER) or names & NAMES_SITE_FRAME:
                is_beside |= node.tag == TAG_ASIDE or not is_by_headline or text_size(node) > LONGEST_TEASER // 2
        return is_beside and not (_is_in_article(node) or line.label == POSTED) or (
            not (is_close and self.titles.is_matched) and _is_in_teaser(line.node, box))

    cdef bint _is_in_list(self, Dateline* line, Node* headline) except -1:
        """Whether another day stands in a place like its own. The replies in a thread do, but they are later."""
        cdef Dateline* other
        cdef bint is_listed = False
        for index in range(self.count):
            other = &self.found[index]
            if other == line or other.path != line.path:
                continue
            if is_listed:
                other.form = NO_DATELINE
            elif (self._read(other) != NO_DATELINE or other.date.year and abs(other.indent - line.indent) < 4) and (
                    not other.label & OTHER_DAY and day_number(other.date) != day_number(line.date)):
                is_listed = not (headline and headline < line.node and other.node > line.node and line.is_signed
                                 and day_number(other.date) > day_number(line.date))
                other.form = NO_DATELINE
        return is_listed


cdef uint32_t _path_of(Outline* outline, Node* node) noexcept:
    cdef uint32_t path = 0
    for level in range(DEEPEST_LOOK):
        node = parent_of(node)
        path = path * 33 + node.tag + 1
        if level < SIMILAR_LEVELS and node.flags & HAS_CLASS:
            path += meaning_of(classes_of(outline, node)).first_name >> 8
        if not node.up:
            break
    return path


cdef inline bint _looks_like_date(Span text, Bytes p) noexcept:
    """At a year of the web with a day near it, or at the first sign in "6.05.24"."""
    cdef Bytes near = p - min(p - text.start, BEFORE_DIGITS)
    if text.end - p < 4:
        return False
    if not is_digit(p[0]):
        return p > text.start and is_digit(p[-1]) and (p[2] == p[0] or p[3] == p[0])
    if not FIRST_SHOWN_YEAR <= _digits(p, 4) <= LAST_URL_YEAR:
        return False
    if text.end - p > 6 and (p[4] in b"-./" and is_digit(p[5]) and (p[5] < c"2" or not is_digit(p[6])) or p[4] >= 0xE5
                             or p[4] == c"." and p[5] == c" "):
        return True
    while near < p:  # Other years, as in a list of months, are no days.
        if is_digit(near[0]) and (near + 1 == p or not is_digit(near[1])) and not (
                near - text.start > 2 and FIRST_SHOWN_YEAR <= _digits(near - 3, 4) <= LAST_URL_YEAR):
            return True
        near += 1
    return False


cdef Node* _text_node_at(Outline* outline, Node* first, int position) noexcept:
    cdef Py_ssize_t half, count = outline.end - first
    while count > 1:
        half = count // 2
        first += half if first[half].position <= position else 0
        count -= half
    return first


cdef uint32_t _names_of_field(Outline* outline, Node* node) noexcept:
    cdef uint32_t names = 0
    for _ in range(SIMILAR_LEVELS):
        node = parent_of(node)
        if text_size(node) <= LONGEST_DATELINE:
            names |= page_names_of(outline, node) | (NAMES_DATE if node.tag == TAG_TIME else 0)
    return names


cdef inline Node* _heading_around(Node* node) noexcept:
    for _ in range(SIMILAR_LEVELS):
        node = parent_of(node)
        if node.role == ROLE_HEADING:
            return node
    return NULL


cdef bint _is_in_article(Node* node) noexcept:
    for _ in range(DEEPEST_LOOK):
        if node.tag == TAG_ARTICLE:
            return True
        node = parent_of(node)
    return False


cdef bint _is_other_work(Outline* outline, Node* element) noexcept:
    """Or a table of data."""
    if element.role == ROLE_ROW:
        return _count_children(element) >= CELLS_OF_DATA
    return has_header_cells(element) or element.tag in (TAG_BLOCKQUOTE, TAG_NAV, TAG_SELECT, TAG_DIALOG) or (
        element.role == ROLE_LINK and text_size(element) > LONGEST_TEASER_LINK) or has(element, ATTR_ITEMTYPE) and (
        meaning_of_type(raw_value(outline, element, ATTR_ITEMTYPE)) & TYPE_OTHER != 0)


cdef int _count_children(Node* element) noexcept:
    """Those with text, up to a few."""
    cdef Node* child = element + 1
    cdef int count = 0
    for _ in range(2 * CELLS_OF_DATA):
        if child < after(element):
            count, child = count + (text_size(child) > 0), after(child)
    return count


cdef bint _is_in_teaser(Node* date, Node* box) noexcept:
    """A heading that is a link stands next to it, in an element without the page's headline."""
    cdef Node* node = date - min(date - box, DEEPEST_LOOK // 2)
    while (node := node + 1) < after(box) and node - date < DEEPEST_LOOK // 2:
        if is_text_node(node) and node.marks & LINKED and text_size(node) > 2 * SHORTEST_TITLE and node != date and (
                -BEFORE_ITS_HEADLINE < node.position - date.position < BEFORE_DATE_IN_TEXT and _heading_around(node)):
            return True
    return False


cdef inline int _prose_in(Node* node) noexcept:
    return text_size(node) if is_text_node(node) and text_size(node) >= SHORTEST_PROSE and (
        not node.marks & LINKED) else 0


cdef bint _leads_prose(Outline* outline, Node* date) noexcept:
    """As the date of a comment or of an entry in a diary does."""
    cdef Node* node = date
    while (node := node + 1) < outline.end and node - date < DEEPEST_LOOK and node.role != ROLE_HEADING and (
            node.position - after(date).position < BESIDE_LONE_DATE):
        if _prose_in(node):
            return parent_of(parent_of(parent_of(date))) <= node < after(parent_of(parent_of(parent_of(date))))
    return False
