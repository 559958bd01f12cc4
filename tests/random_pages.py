"""Seeded generators of pages, for the property tests and the fuzzer."""

import re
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
SELECTABLE = [
    *[""] * 4,
    *[' class="ad"', " class='wide\tad  Ad'", " CLASS=advert", ' class="a&#100; x&amp;y"', " id=top", " id=Top"],
    *[" data-x", " data-x=en-GB", ' DATA-X="en fr"', " data-x=en data-x=no", " lang=EN", " data-original=a.png"],
]
TYPES = "html head body div p P ul li table tbody tr td h2 a span b x-part".split()
CONDITIONS = [
    *".ad .Ad .wide .x\\&y #top [data-x] [DATA-X=en] [data-x=''] [data-x~=fr] [data-x|=en] [data-x^=e]".split(),
    *"[data-x$=GB] [class*=d] [class^=''] [lang=en] [data-original] [data-lazy-src] [href^='/'] [hidden]".split(),
    *":first-child :nth-child(2) :nth-child(2n+1) :nth-child(-n+2) :root".split(),
]
LOOK_AHEAD = [
    *":last-child :only-child :empty :has(b) :contains(rope) :lang(en) [data-x!=en] :nth-last-child(2)".split(),
    *[":nth-last-child(odd)", ":nth-last-child(-n+2)", ":nth-last-child(n+2)", ":has(> .ad)"],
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
# What sets off the rules for word ends, folds, listings and controls.
RULE_TAGS = (
    "a button code dd del div h2 i img input li math ol p picture pre slot source span svg table td template th tr ul"
)
RULE_ATTRIBUTES = [
    *(
        f" class={name}"
        for name in "line line ln gutter blob-code cm-line copy fragment note headerlink material-icons sr-only mobile "
        "desktop old-price badge flex collapse MathJax katex fa-check hljs emoji task".split()
    ),
    *" hidden| hidden=until-found| role=tabpanel| aria-hidden=true| aria-expanded| aria-label=Yes| href=#a".split("|"),
    *" id=B:0| id=P:1| id=S:0| id=S:1| shadowrootmode=open| slot=a| name=a| type=checkbox| data-line| alt=😀".split(
        "|"
    ),
    *[" style=white-space:pre", " style=font-weight:400", " style=visibility:hidden", " srcset='a,b 2x,'", " src=a"],
    *[" type=math/tex", " data-cfemail=2b4a6b1a051905", " style=display:inline"],
]
# For `structure`: how a page starts, and its tags, attributes and texts.
STRUCTURES = [
    (
        "<math>",
        "apply plus minus divide power root sin pi "
        "mi mn mo mtext ms mrow mfrac msqrt mroot msub msubsup munder mover munderover mmultiscripts mprescripts "
        "mtable mtr mlabeledtr mfenced menclose mspace semantics annotation mphantom m:math",
        "linethickness=0|open=[|close|separators=;⟨|mathvariant=bold|notation=box|width=1em|encoding=tex",
        "x|sin|2|α|𝐯|\\|$| |<mo>(</mo>|<mo>)</mo>|<mo>^</mo>|<mo>′</mo>|<mo>∑</mo>|<mi></mi>",
    ),
    (
        "<div class=tabs>",
        "div div a label button li h2 pre span",
        "role=tab|role=tabpanel|role=tablist|class=tabs|class=lang|id=a|href=#a|for=a|aria-selected=true|hidden",
        "Tide|Copy|sh|<wbr>|<b role=tab>A</b><b role=tab href=#a>B</b>|<p role=tabpanel>C</p>|<label for=tab>D</label>",
    ),
    (
        "<p>",
        "p p div span b ul ol li table td",
        "face=Symbol|style=font-family:Symbol|"
        "style=mso-list:Ignore|style='mso-list:l0 level2'|style=font:7pt|style=margin-left:1in|class=lst-kix_a-1|"
        "aria-level=3|reversed|hidden",
        f"·|o|1.|(iv)|Tide|<p><b>Keel</b></p>|<p><b>2.1 Bay</b></p>|{'rope ' * 20}|"
        "<p><i style=mso-list:Ignore>a)</i>Oar",
    ),
    ("<table>", "tr td td td th p table", "colspan=2|rowspan=2|colspan=300", "<td>$|<td>(1|<td>)|<td>%|<td>|<td>2|a"),
    (
        "<ac:layout>",
        "ac:structured-macro ac:parameter ac:plain-text-body ac:link ac:image ac:task ac:placeholder ri:page time p",
        'ac:name="code"|ac:name="title"|ac:name="info"|ri:content-title="a"|ri:value="/b"|/',
        "Tide|<![CDATA[a<b]]>|<![CDATA[|<!--|&amp;",
    ),
]
RULE_TEXTS = [
    *"1 2 1. 2) • - # ¶ Copy search Tide Tide Tide $48 $ $$ ~ [x] * _ ? <br> &nbsp;".split(),
    *r"\( \) \[ \begin{a} \end{a}".split(),
    *[
        "1\n2",
        "\n",
        " ",
        "a\n b\nc",
        "cafÃ©",
        "Ã\xa0",
        "â€",
        "Р‘РёР±",
        "\ue000",
        "<!--$?-->",
        "<!--/$-->",
        "rope " * 50,
    ],
    "<script>a</script>",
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


def selector(random, depth=1, looks_ahead=False):
    """One that often matches something on a page of `well_formed` with `SELECTABLE` attributes."""
    css = _compound(random, depth, looks_ahead)
    for _ in range(random.choice([0, 0, 1, 1, 2])):
        css += random.choice([" ", " ", " > ", " > ", " + ", " ~ "]) + _compound(random, depth, looks_ahead)
    return css


def selectable(random, html):
    """The page with more attributes, and at times without the tags that a browser implies."""
    html = re.sub(r"<(?!script)[a-z][a-z0-9-]*(?=>)", lambda tag: tag[0] + "".join(random.sample(SELECTABLE, 2)), html)
    return re.sub(r"</?(html|head|body)\b[^>]*>", "", html) if random.random() < 0.3 else html


def _compound(random, depth, looks_ahead):
    css = random.choice(["", "", "", "*", random.choice(TYPES), random.choice(TYPES)])
    for _ in range(random.choice([0, 1, 1, 2]) or not css):
        if depth and random.random() < 0.2:
            inner = [
                _compound(random, 0, looks_ahead).replace(":has", ":contains").replace("> .", "") for _ in range(2)
            ]
            css += random.choice([f":not({inner[0]})", f":not({inner[0]} > {inner[1]})", f":is({', '.join(inner)})"])
        else:
            css += random.choice(LOOK_AHEAD if looks_ahead and random.random() < 0.5 else CONDITIONS)
    return css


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


def interface(random, depth=5):
    """Well nested more often than not, and dense with the markup that special rules look for."""
    tags, attributes = random.sample(RULE_TAGS.split(), 6), random.sample(RULE_ATTRIBUTES, 6)
    return _nested(random, tags, attributes, random.sample(RULE_TEXTS, 6), depth)


def structure(random):
    """The same for one of the kinds of markup whose structure is recovered."""
    start, tags, attributes, texts = random.choice(STRUCTURES)
    attributes = [f" {attribute}" for attribute in attributes.split("|")]
    return start + "".join(_nested(random, tags.split(), attributes, texts.split("|"), 4) for _ in range(3))


def _nested(random, tags, attributes, texts, depth):
    def content(depth):
        pieces = []
        for _ in range(random.randint(1, 3)):
            if not depth or random.random() < 0.3:
                pieces.append(random.choice(texts))
            else:
                tag, end = random.choice(tags), random.random() < 0.95
                start = f"<{tag}{''.join(random.sample(attributes, random.choice([0, 1, 1, 2])))}>"
                pieces.append(start + content(depth - 1) + f"</{tag}>" * end)
        return "".join(pieces)

    return content(depth)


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
