"""A date that a page only shows is its day of publication by where it stands, whatever the markup calls it."""

from datetime import date

import pytest

import htmlmill

HEADLINE = "The tide mill turns again"
PARAGRAPH = "The mill at the head of the creek stood idle for sixty years, until the parish agreed to mend it. " * 2
STORY = f"<p>{PARAGRAPH}</p>" * 4
MENU = "".join(f"<a href=/{number}>Rubric {number}</a> " for number in range(30))
DAY = date(2024, 5, 6)

# Each puts a headline, a line and the rest of the page together in its own way.
LAYOUTS = {
    "no classes": "<h1>{0}</h1><p>{1}</p>{2}",
    "above": "<div><p>{1}</p><h1>{0}</h1></div>{2}",
    "headings": "<h1><a href=/>Creek Gazette</a></h1><h2>{0}</h2><h3>{1}</h3>{2}",
    "hashed": "<div class=css-1x8><h1 class=a9Zq>{0}</h1><div class=_3kP><span class=e4>{1}</span></div></div>{2}",
    "utilities": "<h1>{0}</h1><div class='flex items-start justify-end'><span class=mr-2>{1}</span></div>{2}",
    "components": "<x-head><h1>{0}</h1><div><x-stamp>{1}</x-stamp></div></x-head><x-body>{2}</x-body>",
    "table": "<table><tr><td><font size=5><b>{0}</b></font><tr><td><font size=1>{1}</font><tr><td>{2}</table>",
    "margin": "<article><h1>{0}</h1><aside><ul><li>Science<li>{1}</ul></aside>{2}</article>",
}


def day_of(body, head="", lang="en", url="https://creek.example/mill", title=f"{HEADLINE} | Creek Gazette"):
    page = f"<html lang={lang}><title>{title}</title>{head}<div>{MENU}</div>{body}"
    [found] = {htmlmill.convert(page, url=url, engine=engine).published_date for engine in ("visitor", "elements")}
    return found


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "line",
    [
        "May 6, 2024",
        "Ada Lark | Monday, 6 May 2024, 09:30 | 3 comments",
        "Kiel, 6. Mai 2024",
        "Datum: 06.05.24",
        "6.\u20095.\u20092024",
        "lunes 6 de mayo de 2024",
        "6 мая 2024",
        "2024年5月6日 09:30",
        "입력 2024.05.06. 오전 9:30",
        "Published 6 May 2024 - Updated 9 May 2024",
        "Updated 9 May 2024 | Published 6 May 2024",
        "May 9, 2024 (updated) | Published May 6, 2024",
        "6 May 2024 (updated 9 May 2024)",
    ],
)
def test_a_date_beside_the_headline(layout, line):
    assert day_of(LAYOUTS[layout].format(HEADLINE, line, STORY)) == DAY


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "line",
    [
        "Last updated 6 May 2024",
        "6 May 2024 (updated)",
        "Zuletzt geändert am 6. Mai 2024",
        "The wheel first turned on 6 May 2024, to the cheers of the parish.",
        "Notes for 6 May 2024",
        "In stores: 6 May 2024",
        "発売日：2024年5月6日",
        "4–6 May 2024",
        "6 May 2024 – 9 May 2024",
        "6 May 2024, 10:00–12:00",
        "6 May 2024<br>Venue: the mill",
        "Mill Studies, No. 6, May 2024",
        "tides-2024.05.06.zip",
    ],
)
def test_the_date_of_something_else(layout, line):
    assert day_of(LAYOUTS[layout].format(HEADLINE, line, STORY)) is None


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>{HEADLINE}</h1><p>Kiel, 6 May 2024 – {PARAGRAPH}</p>{STORY}",
        f"<h1>{HEADLINE}</h1><div><div>May</div><div>6</div><div>2024</div></div>{STORY}",
        f"<h1>{HEADLINE}</h1>{STORY * 3}<p>6 May 2024</p>",
        f"<h1>{HEADLINE}</h1>{STORY * 3}<h2>Share</h2><p>Erschienen am 6. Mai 2024 unter Mühlen</p>",
        f"<h1>{HEADLINE}</h1>{STORY * 3}<p><time datetime=2024-05-06>3 days ago</time></p>",
        f"<h1>{HEADLINE}</h1><span property='dc:date dc:created' content=2024-05-06>Monday</span>{STORY}",
        f"<h1>{HEADLINE}</h1><span class='entry-date updated'>6 May 2024</span>{STORY}",
        f"<h1>{HEADLINE}</h1><p>Stand: 06.05.2024 11:05 Uhr</p>{STORY}",
        f"<h1>{HEADLINE}</h1>" + "".join(f"<div><p>by ada, {day} May 2024, 09:30</p>{STORY}</div>" for day in (6, 7)),
        f"<h1>{HEADLINE}</h1><ul><li>Received: <time datetime=2023-04-01>1 April 2023</time><li>Accepted: <time "
        f"datetime=2023-11-20>20 November 2023</time><li>Published: <time datetime=2024-05-06>6 May 2024</time></ul>",
        "".join(f"<p><a href=/{year}>May {year}</a>" for year in range(1995, 2024))
        + f"<h2>{HEADLINE}</h2><div>6 May 2024</div>{STORY}",
    ],
    ids=range(11),
)
def test_other_places_of_the_pages_own_date(body):
    assert day_of(body) == DAY


def test_a_heading_that_is_not_the_title_will_do():
    assert day_of(f"<h2>Wheel turns after sixty years</h2><h3>May 6, 2024</h3>{STORY}", title="Parish news") == DAY


def entries(form, days=(6, 3, 1)):
    return "".join(form.format(f"{day} May 2024", f"Story of the day number {day}", PARAGRAPH) for day in days)


@pytest.mark.parametrize(
    "body",
    [
        "<h1>News</h1>" + entries("<div><p>{0}</p><h2><a href=/x>{1}</a></h2><p>{2}</p></div>"),
        "<h1>News</h1>" + entries("<div><h2><a href=/x>{1}</a></h2><p>{0}</p><p>{2}</p></div>", [6]),
        "<h1>News</h1>" + entries("<p><b>{0}</b><p>{2}"),
        "<h1>News</h1><ul>" + entries("<li>{0}: {2}") + "</ul>",
        "<h1>Plan</h1><table><tr><th>Day<th>Topic" + entries("<tr><td>{0}<td>{2}", [6]) + "</table>",
        f"<h1>Plan</h1><table><tr><td>9/27/24<td>{PARAGRAPH}<tr><td>10/2/24<td>{PARAGRAPH}</table>",
        f"<h1>News</h1><ul><li>05/28/2024: {PARAGRAPH}<li>05/02/2024: {PARAGRAPH}</ul>",
        f"<h1>{HEADLINE}</h1>{STORY * 3}<h3>One reply</h3><div><b>Bo</b><p>6 May 2024</p><p>{PARAGRAPH}</div>",
        f"<h1>{HEADLINE}</h1>{STORY * 3}<div><b>Bo</b><p>6 May 2024</p><p>{PARAGRAPH}</div>",
        f"<h1>{HEADLINE}</h1><blockquote><p>High tide!</p><p>6 May 2024</p></blockquote>{STORY}",
        f"<p>Monday, 6 May 2024</p><div>{MENU}</div><h1>{HEADLINE}</h1>{STORY}",
        f"<h1>Creek Gazette</h1><p>Monday, 6 May 2024</p><div>{MENU}</div>{STORY}",
        f"<h1>{HEADLINE}</h1>{STORY * 3}<footer>6 May 2024</footer>",
        f"<h1>Spring Meeting</h1><p>6 May 2024</p>{STORY}",
        f"<body class='archive tag'><h1>Tag: mills</h1><p>6 May 2024</p>{STORY}",
    ],
    ids=range(15),
)
def test_lists_comments_and_todays_date_give_none(body):
    assert day_of(body, title="Creek Gazette") is None


@pytest.mark.parametrize("url", ["https://creek.example/", "https://creek.example/events/mill"])
def test_a_home_page_and_a_calendar_give_none(url):
    assert day_of(f"<h1>{HEADLINE}</h1><p>6 May 2024</p>{STORY}", url=url) is None


def test_the_month_in_the_url_chooses_among_dates():
    body = f"<h1>{HEADLINE}</h1><div>9 June 2024</div>{STORY}<h3>Filed</h3><p>6 May 2024</p>"
    assert day_of(body, url="https://creek.example/2024/05/mill") == DAY


def test_a_shown_date_beats_a_day_in_the_urls_slug():
    body = f"<article><h1>{HEADLINE}</h1><p>Published <time datetime=2024-05-06>6 May 2024</time>{STORY}</article>"
    assert day_of(body, url="https://creek.example/what-to-expect-on-2024-06-21-mill-day") == DAY


@pytest.mark.parametrize(
    ("name", "expected"), [("date", DAY), ("DC.date", DAY), ("article:published_time", date(2017, 1, 2))]
)
def test_a_shown_date_beats_only_a_general_meta(name, expected):
    assert day_of(f"<h1>{HEADLINE}</h1><p>6 May 2024</p>{STORY}", f"<meta name={name} content=2017-01-02>") == expected


@pytest.mark.parametrize(
    ("lang", "written", "expected"),
    [
        ("hr", "5. listopada 2024.", date(2024, 10, 5)),
        ("hr-HR", "5 listopada 2024", date(2024, 10, 5)),
        ("en", "5. listopada 2024.", date(2024, 10, 5)),
        ("pl", "5 listopada 2024", date(2024, 11, 5)),
        ("en", "5 listopada 2024", date(2024, 11, 5)),
        ("cs", "5. listopadu 2024", date(2024, 11, 5)),
        ("hr", "6. svibnja 2024.", DAY),
        ("en-PH", "05/06/2024", DAY),
        ("fil", "05/06/2024", DAY),
        ("en_us", "05/06/24", DAY),
        ("en-GB", "06/05/2024", DAY),
        ("de", "6.05.24", DAY),
        ("de", "Version 6.05.24", None),
        ("en", "6.05.24", None),
        ("de", f"Pressemitteilung vom 6. Mai 2024 | {PARAGRAPH}", DAY),
        ("en-CA", "06/05/2024", None),
        ("en", "05.26.2024", date(2024, 5, 26)),
    ],
)
def test_a_date_is_read_by_the_pages_language(lang, written, expected):
    assert day_of(f"<h1>{HEADLINE}</h1><p>{written}</p>{STORY}", lang=lang) == expected
