"""Seeded generators of pages, for the property tests and the fuzzer."""

from html import escape

WORDS = [*["rope", "keel", "Tide", "bay", "12", "1999", "é", "naïve", "港", "船です", "мост"], "x" * 40]
SYNTAX = [
    *'* ** _ __ # ## | ` `` ``` [ ] ( ) ! < > & \\ ~ ~~ - --- + = : . , " 1. 2) « 。 ©'.split(),
    *["<b>", "<script>", "</div>", "&amp;", "&#35;", "[a](b)", "![a](b)", "[a]:", "<http://a.b>", "<a@b.c>", "<!--"],
]
INLINE = ["span", "b", "strong", "i", "em", "code", "small", "x-part"]
ATTRIBUTES = [
    *[""] * 12,
    " hidden",
    ' style="display:none"',
    ' style="display:block"',
    ' style="display:inline"',
    ' style="white-space:pre-line"',
    " class='a > b' data-x=\"</div>\"",
]
URLS = ["/a", "b c", "../d(e", "#f", "https://example.org/x_(y)?a=1&copy;=2|3", "javascript:go()", "\\`<g>"]
MARKUP = [
    *"< > </ /> <! <? <!-- --> --!> <![CDATA[ ]]> = \" ' & &# &#x &amp &notit; &#0; &#xD800; &#1114112; ;".split(),
    *["\0", "\r", "\r\n", "\n", "\t", " ", "\x0b", "\x7f", "\x85", "\xa0", "\xad", "\u200b", "\u3000", "\ufeff", "😀"],
    *[" hidden", " reversed", " start=-5", " value=999999999999", " colspan=1000", " rowspan=0", " rowspan=3"],
    *[" href=../../a", " src=//b", " alt=]", " class=MathJax", " class=latex", " class=language-c", " type=math/tex"],
    *[" aria-hidden=true", " display=block", " encoding=application/x-tex", " alttext=a", " rel=canonical"],
    *[' style="white-space:pre"', ' style="white-space:pre-wrap"', ' style="display:flex;/*', " style=display:inline"],
    *[" name=description content=a", ' type="application/ld+json">"datePublished":"1', " charset=koi8-r", "<?xml "],
]


def text(random, tricky):
    pieces = random.choices(WORDS + SYNTAX * tricky, k=random.randint(1, 4))
    return "".join(escape(piece) + random.choice(["", " ", " ", "\n  ", "&nbsp;"]) for piece in pieces)


def phrase(random, tricky, depth=3, in_link=False):
    pieces = []
    for _ in range(random.randint(0, 4)):
        roll = random.random()
        if roll < 0.5 or not depth:
            pieces.append(text(random, tricky))
        elif roll < 0.6:
            pieces.append(random.choice(["<br>", "<wbr>", "<!-- <p> -->", "<script>a<b</script>", " "]))
        elif roll < 0.65:
            pieces.append(f'<img src="{escape(random.choice(URLS))}" alt="{text(random, tricky)}">')
        elif roll < 0.75 and not in_link:
            pieces.append(f'<a href="{escape(random.choice(URLS))}">{phrase(random, tricky, depth - 1, True)}</a>')
        else:
            pieces.append(_element(random, random.choice(INLINE), phrase(random, tricky, depth - 1, in_link)))
    return "".join(pieces)


def blocks(random, tricky, depth=3):
    return "".join(_block(random, tricky, depth) for _ in range(random.randint(1, 3)))


def well_formed(random, tricky=True):
    return f"<!DOCTYPE html><html><head><title>{text(random, tricky)}</title></head><body>{blocks(random, tricky)}"


def tag_soup(random, tags):
    """A few tags used many times reach deeper states than many used once."""
    names = random.sample(tags, random.randint(1, 10))
    pieces = []
    for _ in range(random.randint(1, 120)):
        roll = random.random()
        if roll < 0.45:
            pieces.append(f"<{random.choice(names)}{''.join(random.choices(MARKUP, k=random.choice([0, 0, 1, 3])))}>")
        elif roll < 0.65:
            pieces.append(f"</{random.choice(names)}>")
        else:
            pieces.append(random.choice(random.choice([WORDS, SYNTAX, MARKUP])))
    return "".join(pieces)


def _element(random, tag, content):
    return f"<{tag}{random.choice(ATTRIBUTES)}>{content}</{tag}>"


def _block(random, tricky, depth):
    def several(*tags):
        contents = (
            blocks(random, tricky, depth - 1) if random.random() < 0.3 else phrase(random, tricky, 2)
            for _ in range(random.randint(1, 3))
        )
        return "".join(_element(random, random.choice(tags), content) for content in contents)

    kind = random.choice(
        ["p", "p", "h2", "pre", "", "hr"] + ["div", "blockquote", "ul", "ol", "dl", "table"] * (depth > 0)
    )
    match kind:
        case "":
            return phrase(random, tricky)
        case "hr":
            return "<hr>"
        case "p" | "h2" | "pre":
            return _element(random, kind, phrase(random, tricky))
        case "ul" | "ol":
            return f'<{kind} start="{random.choice([1, 1, 0, 9])}">{several("li")}</{kind}>'
        case "dl":
            return _element(random, kind, several("dt", "dd"))
        case "table":
            rows = "".join(f"<tr>{several('td', 'td', 'th')}</tr>" for _ in range(random.randint(1, 3)))
            return _element(
                random, kind, rows.replace("<td>", random.choice(["<td>", "<td colspan=2>", "<td rowspan=2>"]), 1)
            )
    return _element(random, kind, blocks(random, tricky, depth - 1))
