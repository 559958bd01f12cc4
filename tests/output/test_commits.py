import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from faults import die_at_change
from jobs import (
    SMALL,
    command,
    run,
    texts,
    write,
    write_pages,
    write_rows,
    write_table,
)

pytestmark = pytest.mark.usefixtures("here")
RUN = "run in -o out --shard-bytes 100KB --workers 2"


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_a_crash_before_any_rename_or_delete_loses_and_repeats_nothing(inject, output):
    """Each crash is followed both by a plain run, and by one after the changed inputs have gone as well."""
    write_pages("work/in", 6)
    old = write_rows("work/in/t.parquet", 20, "old")
    write("work/in/z/stays.html", "<p>stays")
    run("work/in", f"work/{output}", **SMALL)
    os.remove("work/in/001.html")
    write("work/in/002.html", "<p>changed")
    pages = [f"<p>new {number}</p><!--{number:010000}-->" for number in range(20)]
    write_table("work/in/t.parquet", {"html": pages, "extra": range(20)}, row_group_size=10)
    new = sorted(f"new {number}" for number in range(20))
    same = ["page 0", "page 1", "page 3", "page 4", "page 5", "stays"]

    for number in itertools.count(1):
        shutil.copytree("work", crashed := f"crashed{number}")
        inject(die_at_change(number))
        status = command(f"run in -o {output} --shard-bytes 100KB --workers 1", status=None, cwd=crashed).returncode
        inject()
        if status == 0:
            break
        assert status == -signal.SIGKILL and not Path(crashed, output, "_SUCCESS").exists()
        shutil.copytree(crashed, gone := f"gone{number}")
        assert run(f"{crashed}/in", f"{crashed}/{output}", **SMALL).complete
        assert texts(f"{crashed}/{output}") == sorted([*same, "changed", *new])

        os.remove(f"{gone}/in/002.html")
        os.remove(f"{gone}/in/t.parquet")
        assert run(f"{gone}/in", f"{gone}/{output}", **SMALL).complete
        choices = [sorted([*same, page, *table]) for page in ("page 2", "changed") for table in (old, new)]
        assert texts(f"{gone}/{output}") in choices
    assert number > 6


def test_a_shard_is_on_disk_before_it_is_named_and_before_the_old_one_goes(inject):
    write("in/a.html", "<p>one")
    run()
    write("in/a.html", "<p>other")
    inject("""
import os, stat
def logged(name, original):
    def call(target, *rest):
        what = ("folder" if stat.S_ISDIR(os.fstat(target).st_mode) else "file") if name == "fsync" else target[-7:]
        with open("log", "a") as file:
            print(name, what, end=", ", file=file)
        return original(target, *rest)
    setattr(os, name, call)
for name in ("fsync", "replace", "unlink"):
    logged(name, getattr(os, name))
""")
    command(RUN)
    steps = [step.split()[0] if step.endswith("tmp") else step for step in Path("log").read_text().split(", ")]
    wanted = [
        "unlink SUCCESS",
        "fsync folder",
        "fsync file",
        "replace",
        "fsync folder",
        "unlink parquet",
        "fsync folder",
    ]
    remaining = iter(steps)
    assert all(step in remaining for step in wanted), steps


def test_a_short_soak(request):
    soak = request.config.rootpath / "benchmarks/soak.py"
    assert "found each page once" in subprocess.check_output([sys.executable, soak, "--kills", "3"], text=True)
