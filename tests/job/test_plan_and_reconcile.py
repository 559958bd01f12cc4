"""The incremental algorithm, on an output that is a dict of footers. No file is touched and no process started."""

from collections import Counter
from dataclasses import replace
from itertools import count
from random import Random

import pyarrow as pa
import pytest

from htmlmill import UsageError
from htmlmill.job.inspect import Findings, Inspected
from htmlmill.job.names import AbsentSources
from htmlmill.job.plan import make_plan
from htmlmill.job.reconcile import in_input_order, reconcile
from htmlmill.job.units import make_units, with_shards
from htmlmill.options import make_options
from htmlmill.output.footer import FileRecord, Recipe, schema_digest, unpack_schema
from htmlmill.output.rewrite import revised
from htmlmill.output.shards import Shard
from htmlmill.output.winners import winners
from htmlmill.sources.formats import files
from htmlmill.sources.roles import Roles
from htmlmill.sources.types import Inspection, Piece, Source
from htmlmill.storage import Local

EDITIONS = count(1)


class Crash(Exception):
    pass


def source(name):
    """A new edition of a file. Its time stands for its content: a table's number of pieces and its extra column."""
    edition = next(EDITIONS)
    kind = "parquet" if name.endswith(".parquet") else "files"
    return Source(Local(), f"/in/{name}", kind, 1000 + edition, edition, edition, True, base="/in", name=name)


def inspected(unit):
    if unit.first.is_page_file:
        return Inspected(files.inspection(1), files.ROLES)
    schema = pa.schema({"html": pa.binary(), f"extra{unit.first.mtime % 2}": pa.int64()})
    return Inspected(Inspection(schema, [Piece(1)] * (1 + unit.first.mtime % 3)), Roles(0, passed=(1,)))


class Store:
    def __init__(self):
        self.shards, self.changes_left = {}, None

    def change(self, add=None, remove=None):
        if self.changes_left is not None:
            if not self.changes_left:
                raise Crash
            self.changes_left -= 1
        if add:
            self.shards[add.name] = Shard(add.name, add.name, add)
        else:
            del self.shards[remove.name]

    def view(self, units, options):
        shards = list(self.shards.values())
        return with_shards(
            units, shards, Recipe.of(options), lambda source, was, _: (source.name, source.mtime) == was[:3:2]
        ), shards

    def run(self, sources, damaged=(), **settings):
        """Returns how many shards were converted, and the last reconciliation."""
        options = make_options({"shard_bytes": 60_000}, settings)
        units, shards = self.view(
            make_units(sorted(sources, key=lambda source: source.name), options.shard_bytes), options
        )
        stored = {record.name for shard in shards for record in shard.footer.files}
        absent = stored - {source.name for source in sources}
        absent = AbsentSources(absent, absent if options.prune else set())
        findings = Findings({unit.first.name: inspected(unit) for unit in units if unit.needs_work})
        plan = make_plan(units, shards, findings, absent, options, "/out")
        assignments = [assignment for file in plan.files for assignment in file]
        for work in assignments:
            records = [
                FileRecord(source.name, source.size, source.mtime, source.ctime, source.mtime)
                for source in work.sources
            ]
            problems = {source.name: "damaged" for source in work.sources if source.name in damaged}
            footer = replace(work.footer, files=records, rows=len(records), layout=schema_digest(plan.schema))
            self.change(add=replace(footer, counts={"decoder": {}}, problems=problems, retry=bool(problems)))
        while True:
            units, shards = self.view(units, options)
            steps = reconcile(units, shards, absent, options, plan.serial)
            if not steps.obsolete and not steps.to_rewrite:
                self.order = [shard.footer.first_name for shard in in_input_order(steps.kept, units)]
                return len(assignments), steps
            for shard in steps.obsolete:
                self.change(remove=shard)
            for shard in steps.to_rewrite:
                footer = revised(shard, steps.kept[shard], schema_digest(steps.schema))
                self.change(add=replace(footer, rows=len(footer.files)))
                self.change(remove=shard)

    def rows(self):
        """Each as its file's name, edition and piece."""
        footers = [shard.footer for shard in self.shards.values()]
        return sorted((record.name, record.mtime, footer.piece) for footer in footers for record in footer.files)

    def schemas(self):
        return {shard.footer.layout for shard in self.shards.values()}


def fresh(sources):
    store = Store()
    store.run(sources)
    return store


@pytest.mark.parametrize("seed", range(40))
def test_any_history_of_changes_crashes_and_parts_ends_like_a_fresh_run(seed):
    random, store = Random(seed), Store()
    names = [f"{number:02}.html" for number in range(25)] + ["05.parquet", "t.parquet"]
    inputs = {name: source(name) for name in names}
    editions = {(source.name, source.mtime): source for source in inputs.values()}
    settled = set()
    for _ in range(8):
        for name in random.sample(names, 4):
            if random.random() < 0.3:
                inputs.pop(name, None)
            else:
                inputs[name] = source(name)
                editions[name, inputs[name].mtime] = inputs[name]
        store.changes_left = random.choice([None, random.randrange(12)])
        parts, prune = random.choice([1, 1, 3]), random.random() < 0.3
        settled &= inputs.keys() if prune else settled
        try:
            for part in random.sample(range(parts), parts):
                _, steps = store.run(inputs.values(), shard=(part, parts), prune=prune)
        except Crash:
            assert settled <= set().union(*winners(store.shards.values()).values())
            continue
        assert not steps.is_pending and len(store.schemas()) == 1
        assert [row for row in store.rows() if row[0] in inputs] == fresh(inputs.values()).rows()
        assert max(Counter((name, piece) for name, _, piece in store.rows()).values()) == 1
        for name in settled:  # Gone or not, it has the whole of one edition.
            own_rows = [row for row in store.rows() if row[0] == name]
            assert own_rows and own_rows == fresh([editions[own_rows[0][:2]]]).rows()
        settled |= inputs.keys()
    store.changes_left = None
    store.run(inputs.values(), prune=True)
    assert (store.rows(), store.schemas()) == (fresh(inputs.values()).rows(), fresh(inputs.values()).schemas())
    assert store.run(inputs.values())[0] == 0


@pytest.mark.parametrize("name", ["a.html", "a.parquet"])
def test_a_damaged_edition_never_replaces_a_sound_one_but_is_better_than_nothing(name):
    old, new = source(name), source(name)
    store = fresh([old])
    store.run([new], damaged=[name])
    assert store.rows() == fresh([old]).rows()
    store = Store()
    store.run([new], damaged=[name])
    assert store.rows() == fresh([new]).rows()
    store.run([new])
    assert not any(shard.footer.problems for shard in store.shards.values())


def test_a_part_deletes_nothing_that_another_has_yet_to_replace():
    names = [f"{number}.parquet" for number in range(6)]
    store = fresh(list(map(source, names)))
    _, steps = store.run(list(map(source, names)), shard=(0, 2))
    assert steps.is_pending
    for name in names:
        footers = [shard.footer for shard in steps.kept if shard.footer.first_name == name]
        assert len(footers) == footers[0].pieces


def test_other_settings_are_refused_only_if_rows_would_stay():
    sources = [source("a.html"), source("b.parquet")]
    store = fresh(sources)
    with pytest.raises(UsageError, match="encoding=None"):
        store.run(sources[:1], encoding="koi8-r")
    store.run(sources[:1], format="markdown", prune=True, html=False)
    [shard] = store.shards.values()
    assert "html_content" not in unpack_schema(shard.footer.columns).names


def test_rows_of_absent_sources_come_last():
    sources = [source("a.html"), source("b.parquet"), source("c.html")]
    store = fresh(sources)
    store.run(sources[1:])
    assert list(dict.fromkeys(store.order)) == ["b.parquet", "c.html", "a.html"]
