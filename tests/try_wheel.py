"""Uses an installed htmlmill as a user would: outside the checkout, and with no compiler or anything else on PATH.

`make wheel` and cibuildwheel run it with the Python of a fresh environment that has the wheel.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

import htmlmill

CHECKOUT = Path(__file__).resolve().parents[1]
COMMAND = Path(sys.executable).with_name("htmlmill")


def main():
    assert not Path(htmlmill.__file__).is_relative_to(CHECKOUT / "batch"), "this is the checkout, not a wheel"
    with TemporaryDirectory() as folder:

        def call(*arguments):
            subprocess.run([COMMAND, *arguments], cwd=folder, env={"PATH": ""}, stdout=subprocess.DEVNULL, check=True)

        call("run", CHECKOUT / "examples", "-o", "rows", "--content", "main")
        call("curate", "rows", "-o", "corpus", "--duplicates", "near")
        call("report", "rows", "--html", "report.html")
        nights = sorted(CHECKOUT.glob("examples/_nights/*.warc"))
        call("run", *nights, "-o", "nights", "--content", "main", "--sections")
        for preset, pages in {"search": 6, "pretraining": 5}.items():
            call("curate", "nights", "-o", preset, "--preset", preset)
            assert len(pq.read_table(Path(folder, preset))) == pages
        call("chunk", "search", "-o", "chunks")
        assert len(pq.read_table(Path(folder, "chunks"))) == 7
        corpus = pq.read_table(Path(folder, "corpus")).to_pydict()
    # These need the parts of the package that are not Python: the extensions, the models and the language detector.
    assert {"en", "fr", "ru", "ja"} <= set(corpus["text_language"]), corpus["text_language"]
    assert set(corpus["status"]) == {"ok"} and min(corpus["text_share"]) < 1
    print(f"htmlmill {htmlmill.__version__} works from {Path(htmlmill.__file__).parent}")


if __name__ == "__main__":
    main()
