"""A changed rule under `[domains]` redoes only the shards that have its pages."""

import json
import shutil
from pathlib import Path
from random import Random

import pyarrow.parquet as pq
import pytest

import htmlmill
from faults import die_at_change
from htmlmill.errors import UsageError
from jobs import SMALL, command, json_lines, rows, run, snapshot, texts, write, write_table

pytestmark = pytest.mark.usefixtures("here")
HOSTS = [f"{name}.example" for name in "abcd"]
DROP = {"drop": "nav"}


def page(host, number):
    return f"<p>{host} {number}<nav>menu</nav><aside>note</aside><!--{'x' * 10_000}-->"


def write_crawl():
    """A table with ten pages of each host in turn, which makes a shard of each."""
    urls = [f"https://www.{host}/{number}" for host in HOSTS for number in range(10)]
    pages = [page(host, number) for host in HOSTS for number in range(10)]
    write_table("in/crawl.parquet", {"url": urls, "html": pages}, row_group_size=10, compression="none")


def assert_like_a_fresh_run(output="out", **options):
    shutil.rmtree("fresh", ignore_errors=True)
    run("in", "fresh", executor="inline", **SMALL, **options)
    assert rows(output) == rows("fresh")


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_only_the_pieces_of_its_host_are_redone(output):
    write_crawl()
    assert run("in", output, **SMALL).shards_written == 4
    for domains, converted in [
        ({"b.example": DROP}, 10),
        ({"b.example": DROP, "c.example/3": DROP}, 10),
        ({"b.example": DROP, "c.example/3": DROP, "other.example": DROP, "*.org": DROP}, 0),
        ({"c.example/3": DROP}, 10),
        ({"www.*": DROP}, 40),
    ]:
        assert run("in", output, executor="inline", domains=domains, **SMALL).converted == converted
        assert_like_a_fresh_run(output, domains=domains)
        before = snapshot(output)
        assert run("in", output, executor="inline", domains=domains, **SMALL).converted == 0
        assert snapshot(output) == before
        for name, table in [("ours", output), ("theirs", "fresh")]:
            htmlmill.curate(table, f"{name}.parquet", quiet=True, executor="inline")
        assert pq.read_table("ours.parquet").equals(pq.read_table("theirs.parquet"))


def test_page_files_and_small_tables():
    for host in HOSTS:
        write(f"in/{host}.jsonl", json_lines({"url": f"https://{host}/", "html": page(host, "row")}))
        for number in range(12):
            write(f"in/{host}/~{number}/index.html", page(host, number))
    run(**SMALL)
    domains = {"a.example": DROP, "a.example/~1": {"keep": "aside"}}
    assert 13 <= run(domains=domains, **SMALL).converted < 26
    assert texts().count("note") == 1
    assert_like_a_fresh_run(domains=domains)


def test_rows_whose_source_is_gone_and_html_too_hinder_only_rules_for_their_own_hosts():
    write_crawl()
    run(html=False, **SMALL)
    Path("in/crawl.parquet").unlink()
    write("in/e.example/a.html", page("e.example", 0))
    assert run(domains={"e.example": DROP}, html=False, **SMALL).kept == 40
    with pytest.raises(UsageError, match="other settings"):
        run(domains={"a.example": DROP}, html=False, **SMALL)


def test_killed_runs_with_changing_rules_lose_no_row(inject):
    random = Random(3)
    write_crawl()
    run(**SMALL)

    def some_rules():
        return {host: {"drop": random.choice(["nav", "aside"])} for host in HOSTS if random.random() < 0.4}

    for _ in range(8):
        write(
            "job.toml",
            "".join(
                f'domains."{pattern}".drop = {json.dumps(rule["drop"])}\n' for pattern, rule in some_rules().items()
            ),
        )
        write("changes", "")
        inject(die_at_change(random.randint(2, 5)))
        command("run in -o out --config job.toml --shard-bytes 100KB --executor inline", status=None)
        inject()
        run(executor="inline", domains=(domains := some_rules()), **SMALL)
        assert_like_a_fresh_run(domains=domains)
        htmlmill.curate("out", "corpus.parquet", quiet=True, executor="inline")
        assert pq.read_metadata("corpus.parquet").num_rows == 40


def test_a_rule_that_matches_no_page_is_named(capsys):
    write("in.jsonl", json_lines({"url": "https://docs.a.example/guide/1", "html": "<p>Text"}))
    domains = {name: {"drop": "nav"} for name in ("a.example", "*.example/guide", "a.example/gide", "b.example")}
    for _ in range(2):
        summary = run("in.jsonl", domains=domains)
        assert (summary.unmatched_rules, summary.exit_status) == (["a.example/gide", "b.example"], 0)
        assert "under [domains]: a.example/gide, b.example" in capsys.readouterr().err
