"""How many pages `--drop-templates` changes, and how many of them change again when a crawl has 1% more pages.

python benchmarks/curation/templates.py ROWS
"""

import sys
import tempfile
from statistics import mean

import pyarrow.parquet as pq

import htmlmill

DRAWS = 20


def texts(corpus: str, output: str, **options: object) -> dict[str, str]:
    htmlmill.curate(corpus, output, quiet=True, columns="text", **options)
    return dict(zip(*pq.read_table(output, columns=["page_key", "text"]).to_pydict().values(), strict=True))


def main(rows: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pages, output = f"{folder}/pages", f"{folder}/output"
        htmlmill.curate(rows, pages, quiet=True, html=False, duplicates="near")
        plain, whole = texts(pages, output), texts(pages, output, drop_templates=True)
        print(f"{sum(text != plain[key] for key, text in whole.items()):,} of {len(plain):,} pages lose lines")
        shares = []
        for draw in range(DRAWS):
            fewer = texts(pages, output, drop_templates=True, where=f"hash(page_key || '{draw}') % 101 > 0")
            shares.append(mean(whole.get(key) != text for key, text in fewer.items()))
        print(f"1% more pages change {mean(shares):.2%} of the others on average, and {max(shares):.2%} at most")


if __name__ == "__main__":
    main(sys.argv[1])
