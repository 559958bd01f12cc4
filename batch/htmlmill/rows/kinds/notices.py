"""Whether a page is no more than a notice on one topic, such as "not found".

The plainer and the more prominent the message, the more other text may stand beside it. Every doubt is for content.
"""

from htmlmill.rows.kinds.messages import Strength, Topic, Word
from htmlmill.rows.kinds.page import Clause, Evidence, Line

# Bytes of other text. They were set by reading the pages of common servers and themes, and short real pages.
_BESIDE_WEAK = 30
_BESIDE_UNHEADED = 100
_BESIDE_CLEAR = 120
_BESIDE_ADVISED = 400
_BESIDE_CONFIRMED = 1000
_LONGEST_ADVICE = 320
_SHORT_LINE = 50
_FIRST_LINES = 6
_MOST_UNHEADED = 1100  # Of all text outside links, if neither the title nor a heading has the message.


def strength_of_notice(page: Evidence, topic: Topic) -> int:
    """0 if the page is not such a notice."""
    lines = [line for line in page.own if line.size]
    heading = next((it for it in lines if it.level == 1), None) or next((it for it in lines if it.level), None)
    in_heading = _messages(heading, topic) if heading else []
    in_title = [] if page.title.has(Word.EXPLAINS) else [it for it in page.title.clauses if it.topic == topic]
    is_headed_otherwise = bool(heading and heading.level == 1 and not in_heading and not _is_exclamation(heading))
    if heading and not in_heading and (heading.has(Word.EXPLAINS) or any(it.topic == topic for it in heading.clauses)):
        return 0  # As in "Apache: 404 Not Found", which the title repeats.
    start = lines.index(heading) if heading and (in_heading or in_title) else 0
    first = [it for it in lines[max(0, start - 2) :] if it is not heading][:_FIRST_LINES]
    said = [it for it in (first if in_heading or in_title else lines) if not it.is_code and _messages(it, topic)]
    in_text = [clause for line in said for clause in _messages(line, topic)]
    is_marked = topic == Topic.NOT_FOUND and page.says_not_found

    found = {*in_title, *in_heading, *in_text}
    strength = max((it.strength for it in found), default=0)
    if strength == Strength.WEAK and (len(found) > 1 or heading and in_heading and heading.has(Word.ERROR)):
        strength = Strength.CLEAR
    if not (strength or is_marked) or page.is_article and not is_marked:
        return 0
    others = [it for it in lines if it is not heading and not any(it is line for line in said)]
    is_confirmed = is_marked and bool(found) or bool(in_title or in_heading) and strength == Strength.SENTENCE
    is_advised = any(_is_advice(it) for it in page.own if not it.level)
    size = _size_of_rest(page, others)
    if any(it.has(Word.EXPLAINS) for it in others if not it.level) and (not is_confirmed or size > _BESIDE_ADVISED):
        return 0

    if is_confirmed:
        allowed = _BESIDE_CONFIRMED
    elif is_marked or strength > Strength.WEAK and (in_heading or in_title):
        allowed = _BESIDE_ADVISED if is_advised or _is_servers_own(page, heading) else _BESIDE_CLEAR
    elif in_heading or in_title:
        allowed = -1 if is_headed_otherwise else _BESIDE_WEAK if is_advised else 0
    elif not _stands_for_page(page, said, in_text, heading if is_headed_otherwise else None):
        return 0
    else:
        allowed = _BESIDE_UNHEADED if strength > Strength.WEAK else 0 if len(page.lines) == len(said) else -1
    return strength + bool(in_title) + bool(in_heading) + bool(in_text) + 2 * is_marked if size <= allowed else 0


def _stands_for_page(page: Evidence, said: list[Line], messages: list[Clause], headline: Line | None) -> bool:
    """A message that neither the title nor the first heading has may be about a part, such as the comments."""
    if sum(it.size for it in page.lines) > _MOST_UNHEADED and not any(0 < it.level <= 2 for it in said):
        return False
    if headline is None:
        return True
    if sum(bool(it.level) for it in page.own if it.size) > 2:
        return False
    # A witty headline, or the site's name, may stand above the message. A product's name may too.
    on_page = [it for it in messages if it.words & Word.PAGE.value]
    if headline.text.casefold() in page.title.text.casefold():
        return any(it.strength == Strength.SENTENCE for it in on_page)
    return bool(on_page) or messages[0].topic == Topic.REFUSAL


def _is_servers_own(page: Evidence, heading: Line | None) -> bool:
    """A server's default page has one message as its title and heading, and no site around it."""
    is_alone = len(page.own) == len(page.lines) and all(line.size for line in page.lines)
    return is_alone and heading is not None and heading.text == page.title.text


def _messages(line: Line, topic: Topic) -> list[Clause]:
    """A line that says something else first, as "Apache: 404 Not Found" does, only mentions the error."""
    found = []
    for clause in line.clauses:
        if clause.topic == topic and (found or clause.strength == Strength.SENTENCE or _opens(line, clause)):
            found.append(clause)
    return [] if line.level and line.has(Word.EXPLAINS) else found


def _opens(line: Line, clause: Clause) -> bool:
    return not any(it.others for it in line.clauses[: line.clauses.index(clause)])


def _is_exclamation(line: Line) -> bool:
    return not any(it.others for it in line.clauses)


def _is_advice(line: Line) -> bool:
    return len(line.text.encode()) <= _LONGEST_ADVICE and line.has(Word.ADVICE)


def _size_of_rest(page: Evidence, others: list[Line]) -> int:
    """Short lines are mostly labels. Advice and the excerpts of teasers belong on an error page."""
    excerpts = {id(line) for above, line in zip(page.own, page.own[1:], strict=False) if above.level and not above.size}
    advice = {id(line) for line in [it for it in others if _is_advice(it)][:3]}
    counted = (it for it in others if id(it) not in excerpts and id(it) not in advice and not _is_exclamation(it))
    return sum(it.size if it.size > _SHORT_LINE else it.size // 2 for it in counted)
