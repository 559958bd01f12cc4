import os

import pytest

from htmlmill import UsageError
from htmlmill.urls.mirrors import find_site
from jobs import column, command, json_lines, rows, run, tar_of, texts, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("path", "url"),
    [
        ("a b/é#1.html", "a%20b/%C3%A9%231.html"),
        ("100%.html", "100%25.html"),
        ("a%20b.html", "a%2520b.html"),
        ("index.php?id=3&to=a%2Fb c?.html", "index.php?id=3&to=a%2Fb%20c?.html"),
        ("index.php@id=3", "index.php?id=3"),
        ("why?/@me/logo@2x.html", "why%3F/@me/logo@2x.html"),
        ("wiki/File:A_(b).html.gz", "wiki/File:A_(b).html"),
        (os.fsdecode(b"caf\xe9"), "caf%E9"),
        ("jquery.ui/a.html", "jquery.ui/a.html"),
    ],
)
def test_a_path_is_spelled_as_its_url(path, url):
    location = f"/var/www/example.org/public/{path}"
    site = find_site("https://example.org/docs/", "/var/www/example.org/public", [location])
    assert site.url_of(location) == f"https://example.org/docs/{url}"


MIRROR = ["Example.org/docs/a.html", "Example.org/b.html", "cdn.example+8080/c.html", "index.html"]
HOSTS = ["https://example.org/docs/a.html", "https://example.org/b.html", "https://cdn.example:8080/c.html", None]


@pytest.mark.parametrize("base", ["https://", "HTTPS://example.org", "https://example.org/docs/"])
@pytest.mark.parametrize("inputs", ["in", "in/*", "in/**/*.html", "in.tar", "shell"])
def test_a_mirrors_pages_get_the_hosts_of_their_folders(base, inputs):
    pages = {f"2024/{name}": f"<p>{number}".encode() for number, name in enumerate(MIRROR)}
    write("in.tar", tar_of(pages))
    for name, page in pages.items():
        write(f"in/{name}", page)
    inputs = [f"in/2024/{name}" for name in os.listdir("in/2024")] if inputs == "shell" else inputs
    run(inputs, base_url=base, executor="inline")
    assert [row["url"] for row in sorted(rows(), key=lambda row: row["text"])] == HOSTS


def test_links_resolve_and_a_new_url_redoes_the_page():
    write("in/docs/a.html", "<a href=b.html>b</a>")
    write("in/t.jsonl", json_lines({"html": "<a href=b.html>b</a>", "url": "https://own.example/"}))
    command("run in -o out --links --base-url https://example.org")
    assert texts() == ["[b](https://example.org/docs/b.html)", "[b](https://own.example/b.html)"]
    assert run(["in/docs", "in/t.jsonl"], links=True, base_url="https://example.org/").converted == 1
    assert sorted(column("url")) == ["https://example.org/a.html", "https://own.example/"]


@pytest.mark.parametrize(
    "base", ["example.org", "https://me:secret@example.org/", "https://example.org/?a", "https://"]
)
def test_a_base_that_cannot_serve_is_refused(base):
    write("in/a.html", "<p>a")
    with pytest.raises(UsageError, match=r"base_url: .*https://example\.org/") as error:
        run(base_url=base)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("globs", "left"),
    [
        (["tags"], "ad"),
        (["b.html", "d.*"], "ac"),
        (["tags/*.html"], "ad"),
        (["/tags/"], "acd"),
        (["./in/tags"], "acd"),
        (["site/**/*.html"], "ab"),
        (["{here}/in/site", "x,y"], "ab"),
        (["**/tags/**"], "ad"),
        (["{name}", "TAGS", "{name}/**", "{name}/**/*.html"], "abcd"),
    ],
)
def test_exclude(globs, left, here):
    for name in ("a.html", "tags/b.html", "site/tags/c.html", "site/d.html"):
        write(f"in/{name}", f"<p>{name[-6]}")
    flags = [word for glob in globs for word in ("--exclude", glob.format(here=here, name=here.name))]
    assert ("excluded" in command(["run", "in", "-o", "out", *flags]).stderr) == (left != "abcd")
    assert "".join(texts()) == left


def test_exclude_redoes_nothing_and_its_rows_go_with_prune():
    write("in/a.html", "<p>a")
    write("in/b.jsonl", json_lines({"html": "<p>b"}))
    run()
    write("c.toml", 'exclude = ["*.jsonl"]')
    assert (run(config="c.toml").converted, texts()) == (0, ["a", "b"])
    assert (run(exclude="*.jsonl", prune=True).converted, texts()) == (0, ["a"])
    with pytest.raises(UsageError, match="apart from what --exclude leaves out"):
        run(exclude=["*"])
