import pyarrow as pa
import pytest

import htmlmill
from rows.kind_pages.account_forms import ACCOUNT_FORMS, BESIDE_AN_ACCOUNT_FORM
from rows.kind_pages.blocked import BLOCKED
from rows.kind_pages.content import CONTENT
from rows.kind_pages.file_list import FILE_LIST, LIKE_A_FILE_LIST
from rows.kind_pages.http_error import HTTP_ERROR
from rows.kind_pages.needs_script import NEEDS_SCRIPT
from rows.kind_pages.not_found import NOT_FOUND
from rows.kind_pages.redirect import REDIRECT

KINDS = {
    "not_found": NOT_FOUND,
    "blocked": BLOCKED + ACCOUNT_FORMS,
    "http_error": HTTP_ERROR,
    "redirect": REDIRECT,
    "needs_script": NEEDS_SCRIPT,
    "file_list": FILE_LIST,
    "content": CONTENT + LIKE_A_FILE_LIST + BESIDE_AN_ACCOUNT_FORM,
}
SETTINGS = [
    {},
    {"format": "markdown", "content": "main"},
    {"engine": "elements"},
    {"keep": "footer"},
    {"drop": "h1, h2, p:last-child"},
]


@pytest.mark.parametrize(
    ("kind", "page"),
    [pytest.param(kind, page, id=f"{kind}-{place}") for kind in KINDS for place, page in enumerate(KINDS[kind])],
)
def test_a_page_has_its_kind_under_any_settings(kind, page):
    assert [htmlmill.convert(page, **settings).page_kind for settings in SETTINGS] == [kind] * len(SETTINGS)


@pytest.mark.parametrize(
    ("status", "page", "kind"),
    [
        (200, NOT_FOUND[0], "not_found"),
        (202, BLOCKED[7], "blocked"),
        (204, "", "http_error"),
        (206, CONTENT[0], "content"),
        (206, CONTENT[0][:-3000], "http_error"),
        (301, NOT_FOUND[0], "redirect"),
        (304, "", "http_error"),
        (304, None, "http_error"),
        (304, CONTENT[0], "content"),
        (403, CONTENT[0], "blocked"),
        (410, CONTENT[0], "not_found"),
        (429, CONTENT[0], "http_error"),
        (500, NOT_FOUND[0], "http_error"),
        (503, BLOCKED[0], "blocked"),
        (503, CONTENT[0], "http_error"),
    ],
)
def test_the_http_status_comes_first(status, page, kind):
    batch = pa.record_batch({"html": pa.array([page], pa.string()), "http_status": [status]})
    assert htmlmill.convert_batch(batch)["page_kind"].to_pylist() == [kind]


@pytest.mark.parametrize("page", FILE_LIST, ids=range(len(FILE_LIST)))
def test_all_of_a_file_list_is_its_main_content(page):
    assert htmlmill.convert(page, content="main").text == htmlmill.convert(page).text


def test_an_error_page_keeps_its_status_and_text():
    page = htmlmill.convert(NOT_FOUND[0])
    assert (page.status, page.text.split("\n")[0]) == ("ok", "404 Not Found")


@pytest.mark.parametrize(
    ("statuses", "kinds"),
    [
        (pa.array([b"404 \xff", b"\xff", None]).view(pa.string()), ["not_found", "content", "content"]),
        (pa.array([b"\xff", b"503"]).view(pa.string()).dictionary_encode(), ["content", "http_error"]),
        (pa.array([b"410 Gone"]), ["not_found"]),
        (pa.array([404.0, float("nan")]), ["not_found", "content"]),
        (pa.array([404, 200]).dictionary_encode(), ["not_found", "content"]),
        (pa.array([2**62, 404], pa.timestamp("s")), ["content", "content"]),
        (pa.nulls(1), ["content"]),
        (pa.array(["4.04E+02", "404.0", "4,04e2", "403.14"]), ["not_found"] * 3 + ["blocked"]),
        (pa.array(["4.04", "4.04E+03", "4040", "2.00E+02"]), ["content"] * 4),
    ],
    ids=range(9),
)
def test_no_status_column_fails_its_batch(statuses, kinds):
    batch = pa.record_batch({"html": ["<p>Tides"] * len(statuses), "status": statuses})
    assert htmlmill.convert_batch(batch)["page_kind"].to_pylist() == kinds
