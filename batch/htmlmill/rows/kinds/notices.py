"""Whether a page is no more than a notice on one topic, such as "not found".

The plainer and the more prominent the message, the more other text may stand beside it. Every doubt is for content.
"""

from dataclasses import dataclass
from itertools import chain, pairwise

from htmlmill.rows.kinds.messages import Strength, Topic, Word
from htmlmill.rows.kinds.page import Clause, Evidence, Line

# Bytes of other text. They were set by reading the pages of common servers and themes, and short real pages.
_BESIDE_WEAK = 30
_BESIDE_UNHEADED = 100
_BESIDE_CLEAR = 100
_BESIDE_ADVISED = 400
_BESIDE_CONFIRMED = 1000
_LONGEST_ADVICE = 320
_SHORT_LINE = 50
_FIRST_LINES = 7
_MOST_LINES = 200
_FREE_LINKS = 2
_FREE_ADVICE = 3
_MOST_UNHEADED = 1100  # Of all text outside links, if neither the title nor a heading has the message.


@dataclass
class _Notice:
    """The messages on one topic, by where they stand."""

    in_title: list[Clause]
    in_heading: list[Clause]
    in_text: dict[Line, list[Clause]]
    is_marked: bool

    @property
    def messages(self) -> set[Clause]:
        return {*self.in_title, *self.in_heading, *chain.from_iterable(self.in_text.values())}

    @property
    def is_prominent(self) -> bool:
        return bool(self.in_title or self.in_heading)


def strength_of_notice(page: Evidence, topic: Topic) -> int:
    """0 if the page is not such a notice."""
    notice = _read_notice(page, topic)
    strength = max((it.strength for it in notice.messages), default=0)
    is_error = page.heading.has(Word.ERROR) and any(not it.others for it in notice.in_heading)
    if strength == Strength.WEAK and (len(notice.messages) > 1 or is_error):
        strength = Strength.CLEAR
    if not (notice.is_marked or (strength and not page.is_article)) or _only_mentions(page, notice, topic):
        return 0
    others = [it for it in page.own if it.size and it is not page.heading and it not in notice.in_text]
    is_confirmed = len(notice.messages) + notice.is_marked > 1 and (
        notice.is_marked or (notice.is_prominent and strength == Strength.SENTENCE)
    )
    size = _size_of_rest(page, others, is_confirmed, strength)
    if any(it.has(Word.EXPLAINS) for it in others if not it.level) and (not is_confirmed or size > _BESIDE_ADVISED):
        return 0
    if size > (_BESIDE_CONFIRMED if is_confirmed else _allowance(page, notice, strength)):
        return 0
    return strength + sum(map(bool, (notice.in_title, notice.in_heading, notice.in_text))) + 2 * notice.is_marked


def _read_notice(page: Evidence, topic: Topic) -> _Notice:
    in_title = [] if page.title.has(Word.EXPLAINS) else [it for it in page.title.clauses if it.topic == topic]
    in_heading = _messages(page.heading, topic)
    lines = [line for line in page.own if line.size]
    if in_title or in_heading:
        start = max(0, lines.index(page.heading) - 2) if page.heading.level else 0
        lines = lines[start : start + _FIRST_LINES]
    read = (it for it in lines[:_MOST_LINES] if it is not page.heading and (len(lines) == 1 or not it.is_quoted))
    in_text = {line: found for line in read if (found := _messages(line, topic))}
    return _Notice(in_title, in_heading, in_text, topic == Topic.NOT_FOUND and page.says_not_found)


def _only_mentions(page: Evidence, notice: _Notice, topic: Topic) -> bool:
    """As "Apache: 404 Not Found" and "Page not found after deploy" do, whatever the text quotes."""
    heading = page.heading
    if notice.in_heading:
        is_guide = page.title.has(Word.EXPLAINS) and heading.text in page.title.text
        return is_guide and not (notice.is_marked or notice.in_text)
    is_subject = heading.text in page.title.text and not notice.is_marked and any(map(_says_more, heading.clauses))
    return is_subject or heading.has(Word.EXPLAINS) or any(it.topic == topic for it in heading.clauses)


def _says_more(clause: Clause) -> bool:
    not_found = Word.NEGATION.value | Word.FOUND.value
    return clause.others >= 2 and not clause.topic and clause.words & not_found == not_found


def _allowance(page: Evidence, notice: _Notice, strength: int) -> int:
    """How much other text the page may have. It is negative if the page is content in any case."""
    is_headline = page.heading.level == 1 or page.heading.text.casefold() in page.title.text.casefold()
    is_headed_otherwise = is_headline and not notice.in_heading and not _is_exclamation(page.heading)
    if notice.is_marked or (notice.is_prominent and strength > Strength.WEAK):
        is_said_twice = notice.in_title and notice.in_heading and not {*notice.in_title} & {*notice.in_heading}
        is_plain = is_said_twice or _is_advised(page) or _is_servers_own(page) or _heads_with_sentence(notice)
        return _BESIDE_ADVISED if is_plain else _BESIDE_CLEAR
    if all(it.words & Word.WAIT.value for it in notice.messages) and _is_advised(page):
        return -1  # "Security check" and "Captcha" are subjects too, and a challenge sends nobody elsewhere.
    if notice.is_prominent:
        return -1 if is_headed_otherwise else _BESIDE_WEAK if _is_advised(page) else 0
    if not _stands_for_page(page, notice, is_headed_otherwise):
        return -1
    return _BESIDE_UNHEADED if strength > Strength.WEAK else 0 if len(page.lines) == len(notice.in_text) else -1


def _heads_with_sentence(notice: _Notice) -> bool:
    return any(it.topic == Topic.NOT_FOUND and it.strength == Strength.SENTENCE for it in notice.in_heading)


def _stands_for_page(page: Evidence, notice: _Notice, is_headed_otherwise: bool) -> bool:
    """A message that neither the title nor the first heading has may be about a part, such as the comments."""
    if sum(it.size for it in page.lines) > _MOST_UNHEADED:
        return False
    if page.heading.level and b"<textarea" in page.markup and any(it.topic == Topic.REFUSAL for it in notice.messages):
        return False  # A form for messages has its own test for robots.
    if not is_headed_otherwise:
        return True
    if sum(bool(it.level) for it in page.own if it.size) > 2:
        return False
    # A witty headline, or the site's name, may stand above the message. A product's name may too.
    on_page = [it for it in notice.messages if it.words & Word.PAGE.value]
    if page.heading.text.casefold() in page.title.text.casefold():
        return any(it.strength == Strength.SENTENCE for it in on_page)
    return bool(on_page) or any(it.topic == Topic.REFUSAL for it in notice.messages)


def _is_servers_own(page: Evidence) -> bool:
    """A server's default page has one message as its title and heading, and no site around it."""
    is_alone = len(page.own) == len(page.lines) and all(line.size for line in page.lines)
    return is_alone and page.heading.text == page.title.text


def _is_advised(page: Evidence) -> bool:
    return any(_is_advice(it) for it in page.after_heading if not it.level)


def _messages(line: Line, topic: Topic) -> list[Clause]:
    """A line that says something else first, as "Apache: 404 Not Found" does, only mentions the error."""
    found: list[Clause] = []
    for clause in line.clauses:
        if clause.topic == topic and (found or clause.strength == Strength.SENTENCE or _opens(line, clause)):
            found.append(clause)
    return [] if line.level and line.has(Word.EXPLAINS) else found


def _opens(line: Line, clause: Clause) -> bool:
    return not any(it.others for it in line.clauses[: line.clauses.index(clause)])


def _is_exclamation(line: Line) -> bool:
    return all(it.topic or not (it.others or it.words & ~(Word.FILLER.value | Word.ERROR.value)) for it in line.clauses)


def _is_advice(line: Line) -> bool:
    return len(line.text.encode()) <= _LONGEST_ADVICE and line.has(Word.ADVICE)


def _size_of_rest(page: Evidence, others: list[Line], is_confirmed: bool, strength: int) -> int:
    """Advice belongs on an error page, and so may links and teasers' excerpts. Short lines are often labels."""
    free = set([it for it in others if _is_advice(it)][:_FREE_ADVICE])
    if is_confirmed:
        free |= {line for above, line in pairwise(page.own) if above.level and not above.size}
    sizes = [it.size for it in others if it not in free and not _is_exclamation(it)]
    links = [] if is_confirmed or _is_advised(page) else [len(it.text) for it in page.after_heading if not it.size]
    halved = _SHORT_LINE if strength > Strength.WEAK else 0
    return sum(size if size > halved else size // 2 for size in sizes) + sum(links[_FREE_LINKS:])
