import base64

import pytest

from jobs import mhtml_of, rows, run, table, write

pytestmark = pytest.mark.usefixtures("here")


def test_the_page_comes_with_its_url_and_its_time_as_in_warc():
    write("in/a.MHT", mhtml_of("<p>é <a href=b>on</a>".encode(), "https://example.org/x/a?q=1"))
    write("in/b.html", "<p>b")
    run(format="markdown", base_url="https://base.example/")
    assert [(row["url"], row["warc_date"], row["text"]) for row in rows()] == [
        ("https://example.org/x/a?q=1", "2024-05-06T07:08:09Z", "é [on](https://example.org/x/b)"),
        ("https://base.example/b.html", None, "b"),
    ]
    run("in/b.html", "plain")
    assert "warc_date" not in table("plain").column_names


def test_the_root_is_found_by_its_id_and_decoded_by_its_headers():
    page = base64.encodebytes("<p>Привет".encode("koi8-r")).decode()
    write(
        "in/saved-as.html",
        'MIME-Version: 1.0\nContent-Type: multipart/related; boundary=B; start="<root>"\n\nFor MIME readers.\n'
        "--B\nContent-Type: text/html\n\n<p>frame\n"
        "--B\nContent-ID: <root>\nContent-Location: file:///C:/1/a.htm\nContent-Transfer-Encoding: base64\n"
        f'Content-Type: text/html; charset="koi8-r"\n\n{page}\n--B--\n',
    )
    run()
    assert [(row["text"], row["encoding_source"], row["url"]) for row in rows()] == [("Привет", "header", None)]


def test_the_limit_is_on_the_page_and_a_cut_one_is_an_error():
    data = mhtml_of(b"<p>some words")
    write("in/a.mhtml", data.replace(b"a frame", b"x" * 3_000_000))
    write("in/b.mhtml", mhtml_of(b"<p>" + b"x" * 30_000))
    write("in/c.mhtml", data[: data.index(b" words")])
    write("in/d.mhtml", data.replace(b": text/html", b": image/png"))
    run(max_page_bytes="20KB")
    assert [row["status"] for row in rows()] == ["ok", "too_large", "error", "not_html"]
    assert [row["text"] for row in rows()][::2] == ["some words", "some"]
