"""The Spark SQL in the manual gives what `curate` and `diff` give, and Spark reads their files."""

import random
import re
from pathlib import Path

import htmlmill
from curate.nights import SITE, crawl, curate, fetch
from htmlmill.curate import stretches
from jobs import table

MANUAL = Path(__file__).parents[2] / "docs" / "corpus.md"
SPELLINGS = ["{}", " {}#part", "{}?api_key=k", "{}?password=p&passwd=q#x", "{};jsessionid=1", "{}?passwd=p;apikey=k"]


def night(day, chance):
    for number in chance.sample(range(200), 150):
        site = chance.choice([SITE, SITE.replace("//", "//me:p@ss@")])
        text = chance.choice([number % 60] * 4 + [chance.randrange(999)])
        yield fetch(
            "",
            f"Text {text}",
            chance.choice([200] * 9 + [301, 304, 403, 404, 429, 503]),
            head=chance.choice(["", "", "", f"<link rel=canonical href=/{chance.randrange(4) * 60 + number % 60}#a>"]),
            url=chance.choice(SPELLINGS).format(f"{site}{number}"),
            warc_date=f"2024-05-0{day}{chance.choice(['', 'T01:02Z', 'T03:04:05.678+02:00'])}",
            x_robots_tag=chance.choice([None] * 12 + ["noai", "tdm-reservation", "otherbot: noai"]),
        ) | chance.choice([{}] * 12 + [{"html": None}, {"html": "%PDF-1.4"}, {"url": None}])


def test_the_manuals_sql_agrees_with_the_commands(spark, here, monkeypatch):
    monkeypatch.setattr(stretches, "PART_ROWS", 150)
    chance = random.Random(1)
    for day in (1, 2, 3):
        crawl(*night(day, chance), name=f"{day}")
        curate(output=f"corpus-{day}")
    summary = htmlmill.diff("corpus-2", "corpus-3", "changes.parquet", quiet=True)
    assert min(summary.added, summary.changed, summary.deleted, summary.unchanged) > 0
    for view, folder in (("rows", "rows"), ("old_corpus", "corpus-2")):
        spark.read.parquet(str(here / folder)).createOrReplaceTempView(view)
    [sql] = re.findall(r"```sql\n(.*?);\n```", MANUAL.read_text(), re.S)
    for statement in sql.split(";\n"):
        spark.sql(statement)
    for view, path in (("corpus", "corpus-3"), ("changes", "changes.parquet")):
        expected = {row["page_key"]: row for row in table(path).to_pylist()}
        for frame in (spark.table(view), spark.read.parquet(str(here / path))):
            assert {row["page_key"]: row.asDict(True) for row in frame.collect()} == expected
            assert frame.count() == len(expected)
