"""Structure that word processors and filings write as looks."""

import pytest

import htmlmill

PADDING = "<span style='font:7.0pt \"Times New Roman\"'>&nbsp;&nbsp; </span>"
PROSE = "<p>The lock keeper opens the upper gates at dawn, and logs every boat that passes before noon.</p>"


def word(marker, words, level=1):
    return (
        f"<p class=MsoListParagraph style='text-indent:-.25in;mso-list:\nl0 level{level} lfo1'><![if !supportLists]>"
        f"<span><span style='mso-list:Ignore'>{marker}{PADDING}</span></span><![endif]>{words}<o:p></o:p></p>\n"
    )


def filtered(marker, words, margin=""):
    return f"<p class=MsoListParagraphCxSpMiddle style='{margin}'><span>{marker}{PADDING}</span>{words}</p>"


def docs(tag, level, *items, start=1):
    return f"<{tag} class='c1 lst-kix_ab1-{level} start' start={start}><li>{'<li>'.join(items)}</{tag}>"


LISTS = {
    "bullets": (
        word("·", "Oar") + word("o", "Blade", 2) + word("§", "Tip", 3) + word("Ø", "Sail") + "<p>Done",
        "* Oar\n  * Blade\n    * Tip\n* Sail\n\nDone",
    ),
    "pictures and icons": (word("<img src=a.gif>", "A rope") + word("\uf0b7", "A net"), "* A rope\n* A net"),
    "numbers": (word("1.", "Row") + word("·", "Hard", 2) + word("2)", "Rest"), "1. Row\n  * Hard\n2. Rest"),
    "letters": (word("(a)", "Row") + word(PADDING + "iv.", "Hard", 2), "a. Row\n  iv. Hard"),
    "clauses": (word("2.1", "Fees") + word("§ 3", "Terms"), "2.1 Fees\n\n§ 3 Terms"),
    "text between": (word("·", "Oar") + "<p>Then" + word("o", "Blade", 2), "* Oar\n\nThen\n\n* Blade"),
    "filtered": (
        filtered("·", "Oar") + filtered("o", "Blade", "margin-left:1.0in") + filtered("·", "Sail"),
        "* Oar\n  * Blade\n* Sail",
    ),
    "small print": ("<p>o<span style='font-size:7pt'>2</span> rises", "o2 rises"),
    "Google Docs": (
        docs("ul", 0, "Oar") + docs("ul", 1, "Blade", "Grip") + docs("ul", 2, "Tape") + docs("ul", 0, "Sail"),
        "* Oar\n  * Blade\n  * Grip\n    * Tape\n* Sail",
    ),
    "Google Docs' numbers": (
        docs("ol", 0, "Row") + docs("ul", 1, "Hard") + docs("ol", 0, "Rest", start=2),
        "1. Row\n  * Hard\n2. Rest",
    ),
    "Word Online": (
        "<div><ul><li data-aria-level=1><p>Oar</ul></div><div><ul><li data-aria-level=2><p>Blade</ul></div>",
        "* Oar\n  * Blade",
    ),
    "nested already": (
        "<ul><li aria-level=1>Oar<ul><li aria-level=2>Blade</ul><li aria-level=1>Sail</ul>",
        "* Oar\n  * Blade\n* Sail",
    ),
}


@pytest.mark.parametrize(("page", "expected"), LISTS.values(), ids=LISTS)
def test_lists(text, page, expected):
    assert text(page) == expected


def test_lists_in_markdown(markdown):
    assert markdown(LISTS["numbers"][0]) == markdown(LISTS["Google Docs' numbers"][0]) == "1. Row\n   * Hard\n2. Rest"


def table(*rows):
    """A cell that starts with ">" spans two columns."""
    cells = (
        "".join(f"<td colspan={1 + cell.count('>')}>{cell.lstrip('>')}" for cell in row.split("|")) for row in rows
    )
    return f"<table><tr>{'<tr>'.join(cells)}</table>"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            ["Year|>>2031||>>2030", "Tolls|$|1,200|||$|—|", "Dredging|>(340|)||>(15|)", "Net|$|(8|)||€|7|"],
            ["Year|2031|2030", "Tolls|$1,200|$—", "Dredging|(340)|(15)", "Net|$(8)|€7"],
        ),
        (["Year|>Change|", "Tolls||4.5|%", "Fees||(2|)%"], ["Year|Change", "Tolls|4.5%", "Fees|(2)%"]),
        (["Sign|Rate", "$|1.00", "€|0.92"], None),
        (["Item|Value|Unit", "Silt|12|%", "Sand|30|%"], None),
        (["$|End of line", "(|Opens a group"], None),
    ],
)
def test_signs_join_their_numbers(text, rows, expected):
    assert text(table(*rows)).replace("\t", "|").splitlines() == (expected or rows)


def sections(*lines, bold="<p><b>{}</b></p>"):
    return "".join(bold.format(line) + PROSE for line in lines)


@pytest.mark.parametrize(
    ("page", "headings"),
    [
        (sections("Tolls", "Who pays?"), ["## Tolls", "## Who pays?"]),
        (
            sections("1 Tolls", "1.1 Barges", bold="<div><font style='font-weight:bold'>{}</font><br></div>"),
            ["## 1 Tolls", "### 1.1 Barges"],
        ),
        ("<p><b>PART I</b>" + sections("Item 1A. Risks."), ["## PART I", "## Item 1A. Risks."]),
        ("<h1>Canal</h1>" + sections("Tolls", "<i>Barges</i>"), ["# Canal", "## Tolls", "### *Barges*"]),
        ("<h1>Canal</h1><h2>Use</h2>" + sections("Tolls", "Hours"), ["# Canal", "## Use"]),
        (
            sections("1. Tolls", bold="<p style='font: bold 10pt Times'>{}</p>") + "<p><b>2. Fines</b><p>None.",
            ["## 1. Tolls", "## 2. Fines"],
        ),
        (sections("Tolls"), []),
        (sections("Table 1. Tolls", "Fig. 2 The weir"), []),
        (sections("Keep off the gates.", "Note:", "Look out!", "2031", "<a href=/a>More</a>"), []),
        (sections("Ann", "Bob") * 3, []),
        (sections("Tolls", "Hours", bold="<p><b>{}</b> are set</p>"), []),
        ("<p><b>Tolls</b><p>Two<p><b>Hours</b><p>Six", []),
        (f"<ul><li>{sections('Tolls', 'Hours')}</ul>", []),
    ],
)
def test_bold_lines_that_head_sections(markdown, page, headings):
    assert [line for line in markdown(page).splitlines() if "#" in line] == headings


def test_they_start_sections_of_the_same_plain_text():
    page = "<a name=a></a>" + sections("Tolls", "Hours")
    row = htmlmill.convert(page, sections=True)
    assert [(section["path"], section["anchor"]) for section in row.sections] == [(["Tolls"], "a"), (["Hours"], None)]
    assert row.text == htmlmill.convert(page).text


def test_a_checklist_keeps_its_ticks():
    page = word("☐", "Oars") + word("☒", "Sail") + word("☑", "Bailer")
    assert htmlmill.convert(page).text == "* [ ] Oars\n* [x] Sail\n* [x] Bailer"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("5 <span style='font-family:Symbol'>m</span>g", "5 μg"),
        ("5 <span style='font-family:\"Symbol\",serif'><span><i>&#xF06D;</i></span></span>g", "5 μg"),
        ("p <font face=symbol>£ </font>0.05, <font face=Symbol>DW</font>", "p ≤ 0.05, ΔΩ"),
        ("<font face=Symbol>a<span style='font-family:Times'>-ray</span></font>", "α-ray"),
        ("5 <font face=Symbol>µ</font>g", "5 µg"),
        ("<span style='font-family:Symbol'>Pasted after a bullet</span>", "Pasted after a bullet"),
        ("<font face=Symbol><b>See</b> <a href=/faq>FAQ</a> or ask</font>", "See FAQ or ask"),
        ("<font face=Symbol>&#xF061; &#xF062; &#xF067; &#xF064;</font> rays", "α β γ δ rays"),
        ("<span style='font:italic 12pt Symbol'>10 m</span>g", "10 μg"),
        ("<span style='font:12pt Segoe UI Symbol'>Yes</span>", "Yes"),
        ("<p style='font-family:Symbol'>Yes", "Yes"),
        ("<span style=\"font-family:'Segoe UI Symbol'\">m</span>", "m"),
    ],
)
def test_the_symbol_font_gives_its_own_characters(text, markup, expected):
    assert text(markup) == expected
