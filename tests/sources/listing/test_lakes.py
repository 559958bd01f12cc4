import glob
import json
import os

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from htmlmill import UsageError
from htmlmill.sources.listing.delta import live_files
from htmlmill.storage import Local
from jobs import column, command, run, texts, write, write_table

pytestmark = pytest.mark.usefixtures("here")


def add(words, mode="append", day="a b/é"):
    pages = pa.table({"html": [f"<p>{word}" for word in words], "day": [day] * len(words)})
    write_deltalake("in/t", pages, mode=mode, partition_by="day")


def commit(*actions):
    version = DeltaTable("in/t").version() + 1
    write(f"in/t/_delta_log/{version:020}.json", "".join(f"{json.dumps(action)}\n" for action in actions))


def allow(feature):
    return {
        "protocol": {
            "minReaderVersion": 3,
            "minWriterVersion": 7,
            "readerFeatures": [feature],
            "writerFeatures": [feature],
        }
    }


def first_action(kind):
    with open(f"in/t/_delta_log/{0:020}.json") as log:
        return next(action[kind] for action in map(json.loads, log) if kind in action)


@pytest.mark.parametrize("inputs", ["in", "in/t", "in/t/*/*.parquet", "in/t/*", "shell"])
def test_the_output_follows_a_delta_tables_live_rows_without_prune(inputs):
    def night():
        assert run(glob.glob("in/t/*/*.parquet") if inputs == "shell" else inputs, executor="inline").complete
        return "".join(texts())

    add("abc")
    add("de")
    assert night() == "abcde"
    DeltaTable("in/t").delete("html = '<p>b'")
    assert night() == "acde"
    add("xy", "overwrite")
    assert night() == "xy" and column("day") == ["a b/é"] * 2


def test_a_run_on_one_partition_keeps_the_rows_of_the_others():
    add("a", day="1")
    add("b", day="2")
    run("in/t")
    run("in/t/day=2")
    assert texts() == ["a", "b"]


def test_a_log_counts_even_if_it_is_excluded():
    add("a")
    add("b", "overwrite")
    run(exclude="*.json")
    assert texts() == ["b"]


def test_a_live_file_that_is_missing_is_named():
    add("a", day="1")
    add("b", day="2")
    run()
    os.remove(*glob.glob("in/t/day=1/*"))
    assert "it is in the log, but missing" in run().errors()[0]
    assert texts() == ["a", "b"]


def test_a_log_in_a_store_is_copied_from_a_late_checkpoint():
    class Store:
        walk, open = Local().walk, Local().open

    for word in "abcd":
        add(word, "overwrite")
        DeltaTable("in/t").create_checkpoint()
    add("e")
    root = os.path.abspath("in/t")
    assert live_files(Store(), root).keys() == live_files(Local(), root).keys() == set(DeltaTable(root).file_uris())


VECTOR = {
    "storageType": "u",
    "pathOrInlineDv": "vBn[lx{q8@P<9BNH/isA",
    "offset": 1,
    "sizeInBytes": 36,
    "cardinality": 1,
}


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (lambda: [allow("deletionVectors")], None),
        (
            lambda: [
                allow("deletionVectors"),
                {"remove": {"path": first_action("add")["path"], "dataChange": True}},
                {"add": first_action("add") | {"deletionVector": VECTOR}},
            ],
            "deletion vectors",
        ),
        (lambda: [allow("somethingNew")], "somethingNew"),
        (lambda: [{"add": first_action("add") | {"path": "file:///elsewhere/day=1/a.parquet"}}], "outside its folder"),
        (lambda: [{"add": first_action("add") | {"path": "Xy/a.parquet"}}], "do not name its partitions"),
    ],
)
def test_features_that_cannot_be_honoured_are_named_and_the_old_rows_stay(actions, message):
    add("ab")
    write("in/c.html", "<p>c")
    run()
    commit(*actions())
    errors = run(prune=True).errors()
    assert message in errors[0] if message else not errors
    assert texts() == ["a", "b", "c"]


def test_column_mapping_is_refused():
    write_deltalake("in", pa.table({"html": ["<p>a"]}), configuration={"delta.columnMapping.mode": "name"})
    with pytest.raises(UsageError, match="column mapping"):
        run()


def test_without_the_extra_a_delta_table_names_it(inject):
    add("a")
    inject("import sys; sys.modules['deltalake'] = None")
    assert "pip install '.[delta]'" in command("run in -o out", status=2).stderr


@pytest.mark.parametrize("inputs", ["in", "in/t/data", "in/t/data/day=1/a.parquet", "in/**/*.parquet"])
@pytest.mark.parametrize(
    ("mark", "title"), [("metadata/v1.metadata.json", "Iceberg"), (".hoodie/hoodie.properties", "Hudi")]
)
def test_iceberg_and_hudi_are_named_and_give_no_row(inputs, mark, title):
    write_table("in/t/data/day=1/a.parquet", {"html": ["<p>deleted"]})
    write(f"in/t/{mark}", "{}")
    with pytest.raises(UsageError, match=f"in/t: it is an? {title} table, which htmlmill does not read; export"):
        run(inputs, executor="inline")
    write("a.html", "<p>a")
    assert title in run([inputs, "a.html"], executor="inline").errors()[0]
    assert run(
        [inputs, "a.html"], exclude="*.parquet" if inputs.endswith("parquet") else ["t", "data"], executor="inline"
    ).complete
    assert texts() == ["a"]
