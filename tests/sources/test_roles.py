import pytest

from htmlmill.options import make_options
from htmlmill.output.footer import Recipe
from jobs import command, json_lines, rows, run, texts, write, write_table

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    "words", ["--html-column page,Source", "--html-column page --html-column source", "--config c"]
)
def test_unlike_tables_share_a_run(words):
    write("c", 'html_column = ["page", "source"]')
    write_table("in/a.parquet", {"source": ["https://a.example/"], "page": ["<p>a"], "html": ["<p>no"]})
    write("in/b.jsonl", json_lines({"page": None, "source": "<p>b"}))
    write("in/c.csv", "n,source\n1,<p>c\n")
    write_table("in/d.parquet", {"page": [4], "source": ["<p>d"]})
    command([*f"run in -o out {words} --carry".split(), ""])
    assert texts() == ["a", "b", "c", "d"]
    assert run(html_column=("page", "Source" if "Source" in words else "source"), carry="").converted == 0


def test_a_table_with_none_of_the_names_is_named():
    write_table("in.parquet", {"body": ["<p>a"]})
    assert "has no text column 'page,raw'" in command("run in.parquet -o out --html-column page,raw", status=2).stderr


def test_one_name_makes_the_recipe_that_stored_outputs_have_and_may_hold_a_comma():
    for value in ("page, raw", ["page, raw"]):
        assert Recipe.of(make_options({"html_column": value})).chosen == {"html_column": "page, raw"}
    write_table("in.parquet", {"page": ["<p>no"], "page, raw": ["<p>a"]})
    run("in.parquet", html_column="page, raw")
    assert [row["text"] for row in rows()] == ["a"]
