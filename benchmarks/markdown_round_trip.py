"""Render each page's Markdown with markdown-it-py, and compare its words with the plain text's."""

import argparse
import re
from collections import Counter
from html import unescape
from itertools import pairwise
from pathlib import Path
from statistics import mean

from corpora import read_pages
from markdown_it import MarkdownIt

import htmlmill

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def word_pairs(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(["", *re.findall(r"[^\W\d_]+", text.casefold())]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    scores, with_html = [], 0
    for html, url, _ in read_pages(parser.parse_args().corpus):
        tokens = RENDERER.parse(htmlmill.convert(html, url=url, format="markdown", images=False).text or "")
        with_html += any(part.type.startswith("html") for token in tokens for part in [token, *(token.children or ())])
        rendered = unescape(re.sub("<[^>]*>", "", RENDERER.renderer.render(tokens, RENDERER.options, {})))
        found, wanted = word_pairs(rendered), word_pairs(htmlmill.convert(html, url=url).text or "")
        scores.append(2 * (found & wanted).total() / (found.total() + wanted.total()) if found or wanted else 1)
    print(f"word-pair F1 {mean(scores):.5f}, lowest {min(scores):.4f}; raw HTML in {with_html} of {len(scores)} pages")


if __name__ == "__main__":
    main()
