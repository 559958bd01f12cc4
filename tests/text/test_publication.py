"""`published`, `published_date` and `byline` are the page's own, and never a comment's or a teaser's."""

import json
from datetime import date

import pytest

import htmlmill

HEADLINE = "The tide mill turns again"
TITLE = f"<title>{HEADLINE} | Creek Gazette</title>"
H1 = f"<h1>{HEADLINE}</h1>"
STORY = "<p>" + "The mill at the head of the creek stood idle for sixty years. " * 20 + "</p>"
URL = "https://creekgazette.example/mill"
DAY = date(2024, 5, 6)
SETTINGS = [{}, {"engine": "elements"}, {"format": "markdown", "content": "main"}, {"keep": "p"}]


def linked(*items):
    return "".join(f'<script type="application/ld+json">{json.dumps(item)}</script>' for item in items)


def article(**values):
    return {"@type": "NewsArticle", "headline": HEADLINE} | values


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def field(name, markup, url=URL):
    """It is the same under any settings."""
    [value] = {getattr(htmlmill.convert(TITLE + markup + STORY, url=url, **settings), name) for settings in SETTINGS}
    return value


@pytest.mark.parametrize(
    ("markup", "published"),
    [
        (linked(article(datePublished="2024-05-06T23:30:00-07:00")), "2024-05-06T23:30:00-07:00"),
        (linked({"@graph": [{"@type": "WebPage"}, article(datePublished="2024-05-06")]}), "2024-05-06"),
        (linked(article(comment={"datePublished": "2025-01-01"}, datePublished="2024-05-06")), "2024-05-06"),
        (
            linked(article(headline="Ferry fares rise", datePublished="2020-01-02"), article(datePublished="20240506")),
            "20240506",
        ),
        (
            '<script type=application/ld+json>{"@type": "Article", "x": "a "b" c", "datePublished": "2024-05-06",}'
            "</script>",
            "2024-05-06",
        ),
        ('<meta property="article:published_time" content="2024-05-06T00:10:00+09:00">', "2024-05-06T00:10:00+09:00"),
        (linked(article(datePublished={"@type": "Date", "@value": "2024-05-06"})), "2024-05-06"),
        (linked({"@type": "schema:Article", "schema:datePublished": "2024-05-06"}), "2024-05-06"),
        (linked(article(**{"http://schema.org/datePublished": [{"@value": "2024-05-06"}]})), "2024-05-06"),
        (meta("citation_publication_date", "2024/05/06"), "2024/05/06"),
        (meta("citation_publication_date", "2024/12") + meta("citation_online_date", "2024/05/06"), "2024/12"),
        (meta("pubdate", "1714996800"), "1714996800"),
        (meta("date", "Mon, 06 May 2024 10:00:00 GMT"), "Mon, 06 May 2024 10:00:00 GMT"),
        (f'{H1}<span itemprop="datePublished" content="2024-05-06">Monday</span>', "2024-05-06"),
        (f'<article>{H1}<time datetime="2024-05-06T10:00">Monday</time></article>', "2024-05-06T10:00"),
        (
            f"{H1}<p>Updated <time datetime=2025-01-01></time><p>Published <time datetime=2024-05-06></time>",
            "2024-05-06",
        ),
        (f"{H1}<p>Veröffentlicht am 6. Mai 2024</p>", "6. Mai 2024"),
        (f"{H1}<div class=date>2024年5月6日</div>", "2024年5月6日"),
        (f"<html lang=en-US>{H1}<div class=date>05/06/2024</div>", "05/06/2024"),
        (f"<html lang=fr>{H1}<div class=date>06/05/2024</div>", "06/05/2024"),
    ],
)
def test_the_date_comes_from_each_source(markup, published):
    assert (field("published", markup), field("published_date", markup)) == (published, DAY)


@pytest.mark.parametrize(
    "markup",
    [
        linked({"@type": "Comment", "datePublished": "2024-05-06"}),
        linked({"@type": "ItemList", "itemListElement": [article(datePublished="2024-05-06")]}),
        linked(article(dateModified="2024-05-06")),
        meta("date", "1970-01-01T00:00:00Z"),
        meta("date", "2023-02-29"),
        f"{H1}<aside><time datetime=2024-05-06>Monday</time></aside>",
        f"{H1}<div itemscope itemtype=https://schema.org/Comment><time itemprop=datePublished>2024-05-06</time></div>",
        f"{H1}<p>Last updated 6 May 2024</p>",
        f"{H1}<p>The wheel first turned on 6 May 2024, to the cheers of the parish.</p>",
        f"{H1}<div class=date>05/06/2024</div>",
    ],
)
def test_other_dates_and_doubtful_ones_are_left_out(markup):
    assert field("published_date", markup) is None


@pytest.mark.parametrize(
    ("path", "expected"),
    [("2024/05/06/mill", DAY), ("news/2024-05-06-mill", DAY), ("2024/05/06/", None), ("2024/05/06-tips", None)],
)
def test_a_date_in_the_url(path, expected):
    assert field("published_date", H1, f"https://example.org/{path}") == expected


def test_the_day_is_the_pages_own_where_it_declares_utc():
    markup = f"{meta('article:published_time', '2024-05-07T02:00:00Z')}{H1}<p>Published May 6, 2024</p>"
    assert (field("published", markup), field("published_date", markup)) == ("2024-05-07T02:00:00Z", DAY)


def test_a_declared_value_stays_even_if_it_is_no_day():
    markup = meta("article:published_time", "Spring 2024")
    assert (field("published", markup), field("published_date", markup)) == ("Spring 2024", None)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (linked(article(author="Ada Lark")), "Ada Lark"),
        (
            linked(article(author=[{"name": "Zoë Lark"}, {"givenName": "Bo", "familyName": "Tern"}])),
            "Zoë Lark, Bo Tern",
        ),
        (
            linked({"@graph": [article(author={"@id": "#a"}), {"@type": "Person", "@id": "#a", "name": "Ada Lark"}]}),
            "Ada Lark",
        ),
        (
            linked(
                {
                    "@graph": [
                        article(author=[{"@id": "#a"}, {"@id": "#b"}]),
                        {"@type": "Person", "@id": "#a", "name": "Ada Lark"},
                        {"@type": "Person", "@id": "#b", "name": "Bo Tern"},
                    ]
                }
            ),
            "Ada Lark, Bo Tern",
        ),
        (linked(article(author={"name": {"@language": "en", "@value": "Ada Lark"}})), "Ada Lark"),
        (linked(article(author={"@value": "Ada Lark"})), "Ada Lark"),
        (linked({"@type": "schema:Article", "schema:author": {"schema:name": "Ada Lark"}}), "Ada Lark"),
        (linked(article(author={"@type": "Role", "name": "Words", "author": {"name": "Ada Lark"}})), "Ada Lark"),
        (linked(article(author=[{"@type": "Role", "author": "Ada Lark"}, {"name": "Bo Tern"}])), "Ada Lark, Bo Tern"),
        (linked(article(comment={"author": "Bo Tern"})), None),
        (linked(article(author={"@type": "Organization", "name": "Gazette"})) + meta("author", "Ada Lark"), "Ada Lark"),
        (meta("author", "By Ada Lark"), "Ada Lark"),
        (meta("citation_author", "Lark, Ada") + meta("citation_author", "Tern, Bo"), "Lark, Ada; Tern, Bo"),
        (meta("article:author", "https://social.example/ada"), None),
        (meta("author", "admin"), None),
        (meta("author", "Creek Gazette"), None),
        (f"{H1}<span itemprop=author itemscope><span itemprop=name>Ada Lark</span></span>", "Ada Lark"),
        (f"{H1}<a rel=author href=/ada>Ada Lark</a>", "Ada Lark"),
        (f"{H1}<p class=byline>By Ada Lark and Bo Tern, Senior Reporter</p>", "Ada Lark, Bo Tern"),
        (f"{H1}<p>Von Ada Lark | 6. Mai 2024</p>", "Ada Lark"),
        (f"{H1}<p>By the time the tide turned, the wheel was free.</p>", None),
        (f"{H1}<p>Photo by <span class=author>Bo Tern</span></p>", None),
        (f"{H1}{STORY}<div class=comment><span class=author>Bo Tern</span></div>", None),
    ],
)
def test_the_byline(markup, expected):
    assert field("byline", markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            f"{H1}<div class=byline><span class=author-title>Rural Affairs Editor</span> <a class=author-name "
            "href=/ada>Ada Lark</a></div>",
            "Ada Lark",
        ),
        (f"{H1}<p>By <x-role>Chief Political Correspondent</x-role> <x-name>Ada Lark</x-name>", "Ada Lark"),
        (f"{H1}<table><tr><td>By Science Editor Ada Lark</table>", "Ada Lark"),
        (f"{H1}<p class=byline>Ada Lark Senior Reporter</p>", "Ada Lark"),
        (f"{H1}<p class=byline><b>Director of Research</b> <b>Ada Lark</b></p>", "Ada Lark"),
        (f"{H1}<p class=autor><b>Politische Korrespondentin</b> <b>Ada Lark</b></p>", "Ada Lark"),
        (f"{H1}<p class=auteur><b>Rédactrice en chef</b> <b>Ada Lark</b></p>", "Ada Lark"),
        (f"{H1}<p class=byline>Rural Affairs Editor</p>", None),
        (meta("author", "Ada Lark, Software Engineer"), "Ada Lark"),
        (meta("author", "Managing Editor, Ada Lark"), "Ada Lark"),
        (meta("author", "Staff Writer"), None),
    ],
)
def test_a_job_title_is_no_byline(markup, expected):
    assert field("byline", markup) == expected


@pytest.mark.parametrize(
    "job",
    [
        *("Politikredakteurin", "Chefreporter", "Online-Redakteur", "Gastautor", "Volontärin", "Pressesprecherin"),
        *("Leitender Redakteur", "Freie Autorin", "Wissenschaftlicher Mitarbeiter", "Chef vom Dienst"),
        *("Redakteur Politik", "Stellv. Ressortleiter Wirtschaft", "Eindredacteur"),
    ],
)
def test_a_title_in_one_word_or_with_its_beat_is_no_byline(job):
    for markup in (meta("author", job), f"{H1}<p class=author>{job}</p>"):
        assert field("byline", markup) is None
    for markup in (
        meta("author", f"Ada Lark, {job}"),
        meta("author", f"Ada Lark {job}"),
        f"{H1}<p class=byline>Von Ada Lark, {job}</p>",
        f"{H1}<p class=byline>Von Ada Lark {job}</p>",
        f"{H1}<p class=byline>Von {job} Ada Lark</p>",
        f"{H1}<div class=author><div>{job}</div><div>Ada Lark</div></div>",
        f"{H1}<p class=author-title>{job}</p><p class=author-name>Ada Lark</p>",
    ):
        assert field("byline", markup) == "Ada Lark", markup


@pytest.mark.parametrize("name", ["Ada Leiter", "Ada Freier", "Ada Sprecher-Lark", "Ada Head", "Ada Hochleitner"])
def test_a_surname_that_is_also_a_job_stays(name):
    assert field("byline", meta("author", name)) == name
    assert field("byline", f"{H1}<p class=byline>Von {name}, Leiterin der Lokalredaktion</p>") == name
    assert field("byline", meta("author", f"{name}, Leiter Digitales")) == name


@pytest.mark.parametrize(
    "page",
    [
        f"{H1}<p>High water at six.<p>Powered by <a href=/about>Millwright 2</a><br>By <a href=/x>Tern Works</a>.<p>x",
        f"{H1}<p>High water at six.<p>Theme by <a rel=author href=/x>Bo Tern</a>",
        meta("author", "Millwright Team") + meta("generator", "Millwright 2.1") + H1,
        meta("author", "Bo Tern") + meta("description", "Responsive HTML5 template for sailors") + H1,
        meta("author", "ternworks.com") + H1,
        meta("author", "Bo Tern") + f"{H1}{STORY}<p>Designed by <a href=/x>Bo Tern</a>",
    ],
    ids=range(6),
)
def test_the_maker_of_the_software_or_the_theme_is_no_byline(page):
    assert htmlmill.convert(TITLE + page, url=URL).byline is None


def test_nothing_is_left_over_from_the_page_before():
    assert field("byline", linked(article(author="Ada Lark", datePublished="2024-05-06"))) == "Ada Lark"
    assert [field(name, H1) for name in ("byline", "published", "published_date")] == [None] * 3


@pytest.mark.parametrize(
    "odd",
    [
        "<script type=application/ld+json>" + '{"mainEntity":' * 50_000 + "</script>",
        "<script type=application/ld+json>" + "[" * 50_000 + '"\\ud800\\u12' + "</script>",
        H1 + ("<time>" + "3 May 2021 " * 36) * 500,
    ],
    ids=["objects", "arrays", "dates"],
)
def test_deep_and_broken_markup_spoils_no_declared_date(odd):
    assert field("published_date", meta("article:published_time", "2024-05-06") + odd) == DAY
