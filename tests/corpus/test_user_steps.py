"""`curate --step`: the user's own functions and classes."""

import json
import os
import re
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pytest

import htmlmill
from corpus.nights import crawl, curate, fetch, outcome, pages, prose
from corpus.test_chunk import write_tokenizer
from htmlmill.corpus.tables import parts
from jobs import column, command, snapshot, table, write
from workers.test_ray import isolated  # noqa: F401

pytestmark = pytest.mark.usefixtures("here")
EXAMPLES = Path(__file__).parents[2] / "examples/_steps"
MINE = """
import os, threading
from helper import score

LOCK = threading.Lock()  # Pickle cannot take this.

class Score:
    def __init__(self):
        with open(os.environ["MADE"], "a") as file:
            print(os.getpid(), file=file)

    def __call__(self, batch):
        assert "html_content" not in batch.schema.names and 0 < len(batch) <= 1024
        scores = [score(text) for text in batch["text"].to_pylist()]
        return {"score": scores, "drop_reason": ["zero" if not value else None for value in scores]}
"""


def write_step(monkeypatch):
    write("code/mine.py", MINE), write("code/helper.py", "def score(text): return int(text.split()[1]) % 4 / 4")
    monkeypatch.setenv("MADE", os.path.abspath("made"))


def many(count):
    """A text such as "page 404" would be an error page."""
    return [fetch(f"{number}", f"page {10_000 + number}") for number in range(count)]


def inline(*steps, **options):
    return outcome(steps=steps, executor="inline", **options)


def test_a_class_is_made_once_in_each_worker_and_its_drops_are_accounted_for(monkeypatch):
    write_step(monkeypatch), crawl(*many(3000), fetch("gone", status=404))
    flags = ["--step", "code/mine.py:Score", "--where", "score > 0.5", "--dropped", "d.parquet", "--workers", "2"]
    summary = json.loads(command(["curate", "rows", "-o", "corpus", *flags, "--json"]).stdout)
    assert summary["dropped"] == {"not_found": 1, "where": 1500, "zero": 750}
    assert column("score", "corpus") == [0.75] * 750 and column("reason", "d.parquet").count("zero") == 750
    assert len(makers := Path("made").read_text().split()) == len(set(makers)) == 2
    assert json.loads(command("report corpus --json").stdout)["dropped"]["zero"] == 750
    assert re.search(r"zero +given by a --step +750", command("report corpus").stdout)


def test_steps_run_in_order_after_the_filters_and_before_masks_and_duplicates():
    crawl(fetch("a", "Write to ann@farm.example 1"), fetch("b", "Write to ann@farm.example 2"), fetch("c", "Stub"))
    seen = []

    def first(batch):
        seen.extend(batch["text"].to_pylist())
        return {"text": pc.utf8_rtrim(batch["text"], " 12"), "size": pc.utf8_length(batch["text"])}

    def second(batch):
        return {"size": pc.add(batch["size"], batch["text_words"])}

    kept, gone = inline(first, second, min_words=2, mask="email", drop_templates=True)
    assert seen == ["Write to ann@farm.example 1", "Write to ann@farm.example 2"]
    assert (kept, gone) == ({"a": "Write to email@example.com"}, [("b", "duplicate", "a"), ("c", "stub")])
    assert column("size", "corpus") == [27 + 3]


def test_all_that_follows_from_the_text_follows_a_new_one():
    german = "Die Fähre legt jeden Morgen um sieben Uhr ab und bringt die Leute über den Fluss in die Stadt."
    crawl(fetch("a", "The ferry leaves at seven every morning and takes the people across the river to the town."))
    inline(lambda batch: {"text": [german]})
    [row], page = table("corpus").to_pylist(), htmlmill.convert(f"<p>{german}")
    names = ["text", "text_hash", "text_words", "text_language", "text_language_score"]
    assert [row[name] for name in names] == pytest.approx([getattr(page, name) for name in names])
    assert inline(lambda batch: {"text": [None]}) == ({}, [("a", "empty")])


def test_the_language_of_an_edited_text_is_that_of_its_prose():
    listing = "# This is the loop that waits for the tide, and it wakes the crew when there is water\n" * 30
    crawl(fetch("a", f"Die Fähre legt jeden Morgen um sechs Uhr am Nordkai ab.<pre>{listing}</pre>"))
    inline(lambda batch: {"text": [batch["text"][0].as_py().replace("sechs", "sieben")]})
    [row] = table("corpus").to_pylist()
    assert "sieben" in row["text"] and row["text_language"] == "de"


def test_a_lambda_runs_in_workers_and_types_may_widen(monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 2)
    crawl(*pages(6))
    values = dict(enumerate([None, None, 1, 2, 2.5, 3]))
    curate(steps=lambda batch: {"n": [values[int(text[-1])] for text in batch["text"].to_pylist()]}, workers=2)
    assert table("corpus")["n"].type == pa.float64() and column("n", "corpus") == list(values.values())


def test_numpy_pandas_and_a_module_from_a_config_file():
    pytest.importorskip("pandas")
    write("mine/steps.py", "def ones(batch): return {'one': batch.to_pandas().text_words.to_numpy('float32') / 2}")
    write("c.toml", 'steps = ["mine.steps:ones"]\ncolumns = ["text", "one"]'), crawl(*pages(2))
    command("curate rows -o corpus --config c.toml")
    assert table("corpus")["one"].type == pa.float32() and column("one", "corpus") == [1, 1]


@pytest.mark.parametrize(
    ("body", "message", "has_traceback"),
    [
        ("return {'n': [1 / 0]}", "ZeroDivisionError", True),
        ("raise SystemExit(0)", "SystemExit", True),
        ("return {'n': [1]}", "1 values of `n` for a batch of", False),
        (
            "return {'n': [1 if batch['url'][0].as_py()[-2] == '/' else 'a'] * len(batch)}",
            "first as int64 and then as string",
            False,
        ),
        ("return [1] * len(batch)", "must return a dict", False),
        ("return {'drop_reason': [True] * len(batch)}", "must be string", False),
        ("return {'page_key': ['a'] * len(batch)}", "cannot set `page_key`", False),
    ],
)
def test_a_step_that_goes_wrong_is_named_and_the_old_corpus_stays(body, message, has_traceback):
    crawl(*many(1100)), curate(), write("mine.py", f"def step(batch):\n    {body}\n")
    before = snapshot("corpus")
    said = command("curate rows -o corpus --step mine.py:step --workers 1", status=1, traceback=has_traceback).stderr
    assert "the step mine.py:step" in said and message in said and "bug" not in said
    assert (body in said) == has_traceback and snapshot("corpus") == before
    assert sorted(os.listdir()) == ["corpus", "crawl", "mine.py", "rows"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("mine.py", "FILE.py:NAME"),
        ("yours.py:f", "does not exist"),
        ("mine.py:scroe", "score"),
        ("none:f", "no module"),
    ],
)
def test_a_step_that_is_not_there_is_a_wrong_call(step, message):
    crawl(*pages(1)), write("mine.py", "def score(batch): return {}")
    with pytest.raises(htmlmill.UsageError, match=message):
        curate(steps=step)
    assert not os.path.exists("corpus")


def test_the_examples(monkeypatch):
    write_tokenizer(), monkeypatch.setenv("TOKENIZER", "tokenizer.json")
    crawl(fetch("spam", "Best CASINO jackpot now"), fetch("news", f"A casino has closed. {prose(1, 80)}"), fetch("b"))
    kept, gone = inline(f"{EXAMPLES}/word_list.py:drop_spam", f"{EXAMPLES}/count_tokens.py:CountTokens")
    assert (list(kept), gone) == (["news", "b"], [("spam", "listed_words")])
    long, short = column("tokens", "corpus")
    assert long > 84 > short >= 2


ON_RAY = """
import os, shutil, sys, ray, htmlmill
from htmlmill.corpus import session

os.mkdir("elsewhere"), os.chdir("elsewhere")
ray.init(num_cpus=2, include_dashboard=False)
os.chdir("..")
import_tables = session.import_tables
session.import_tables = lambda *given: (shutil.rmtree("code"), import_tables(*given))  # No worker can read the files.
factor = 10
steps = ["code/mine.py:Score", lambda batch: {"points": [factor * score for score in batch["score"].to_pylist()]}]
htmlmill.curate("rows", "corpus", steps=steps, executor="ray", quiet=True)
"""


def test_on_ray_the_workers_need_no_file(isolated, monkeypatch):  # noqa: F811
    write_step(monkeypatch), crawl(*pages(4))
    isolated(sys.executable, "-c", ON_RAY)
    assert column("points", "corpus") == [2.5, 5, 7.5] and not os.path.exists("code")


def test_what_a_step_prints_is_seen_but_does_not_spoil_the_json():
    crawl(*pages(3)), write("mine.py", "def look(batch):\n    print('saw', len(batch))\n    return {}")
    result = command("curate rows -o corpus --step mine.py:look --json")
    assert "saw 3" in result.stderr and json.loads(result.stdout)["rows_out"] == 3


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_paths_follow_the_headings_that_a_step_changes_or_removes(format):
    page = "<h1>Crew</h1><p>Who sails.<h2>Ann Bell</h2><p>She steers.<h3>Watches</h3><p>Two a day."
    crawl(fetch("a", page), format=format, sections=True)

    def paths_after(edit):
        inline(lambda batch: {"text": list(map(edit, batch["text"].to_pylist()))})
        return [section["path"] for section in column("sections", "corpus")[0]]

    renamed = paths_after(lambda text: text.replace("Ann Bell", "[name]"))
    assert renamed == [["Crew"], ["Crew", "[name]"], ["Crew", "[name]", "Watches"]]
    removed = paths_after(lambda text: re.sub(r".*Ann Bell\n+", "", text))
    assert removed[-1] == ["Crew", "Watches"] and "Ann" not in str(removed)


def test_a_score_that_is_no_number_meets_no_condition():
    crawl(*many(3))
    summary = curate(steps=[lambda batch: {"score": [float("nan"), 0.9, 0.1]}], where="score > 0.5")
    assert column("score", "corpus") == [0.9] and "is null for 1" in summary.warnings[0]


def test_a_condition_may_name_the_column_of_a_step_that_no_row_reached():
    crawl(*many(3))
    steps = lambda batch: {"drop_reason": ["spam"] * len(batch)}, lambda batch: {"score": [1] * len(batch)}
    assert curate(steps=steps, where="score > 0").dropped == {"spam": 3}


def test_a_column_of_empty_dicts_names_its_step():
    crawl(*many(3))
    with pytest.raises(OSError, match=r"the step .* gave only empty dicts in `names`"):
        inline(lambda batch: {"names": [{}] * len(batch)})
