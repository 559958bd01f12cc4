"""Where a text is cut."""

import random
from collections import Counter
from statistics import mean

import pytest

import htmlmill
from corpus.nights import prose
from htmlmill.corpus.chunking.chunker import Chunker
from htmlmill.corpus.chunking.limits import Characters


def pieces(text, most=1500, sections=(), blocks=()):
    chunker = Chunker(Characters(most), "", False)
    chunker.add(0, "key", None, None, text.encode(), list(sections), list(blocks), False)
    return chunker.take()["text"].to_pylist()


def of_page(html, most=1500, **options):
    page = htmlmill.convert(html, sections=True, **options)
    sections = [(section["start"], section["path"], section["anchor"]) for section in page.sections]
    return pieces(page.text, most, sections)


def sentences(seed, count):
    return [f"{prose(f'{seed} {number}', 8 + number % 9).capitalize()}." for number in range(count)]


def test_any_text_is_cut_within_the_limit_and_only_blank_space_is_lost():
    chance = random.Random(1)
    atoms = [
        "word",
        "é",
        "語。",
        " ",
        "  ",
        "\t",
        "\n",
        "\n\n",
        "\r\n",
        ". A",
        ":",
        "x" * 70,
        " " * 90,
        "e\u0301",
    ]
    for _ in range(1500):
        text, most = "".join(chance.choices(atoms, k=chance.randrange(120))), chance.choice([1, 2, 7, 40, 100, 400])
        starts = sorted({0, *chance.choices(range(len(text) or 1), k=chance.randrange(8))})
        sections = [(start, ["h"] * chance.randrange(4), None) for start in starts]
        rest = text
        for piece in pieces(text, most, sections):
            skipped, found, rest = rest.partition(piece)
            assert len(piece) <= most and piece.strip() and found and not skipped.strip()
        assert not rest.strip()


def test_a_word_that_fits_is_never_broken():
    chance = random.Random(2)
    for _ in range(300):
        words = ["x" * chance.choice([1, 3, 30, 99, 100]) for _ in range(30)]
        assert [word for piece in pieces(" ".join(words), 100) for word in piece.split()] == words


def test_long_sections_stand_alone_and_short_ones_join_their_subsections_or_the_one_before():
    long = [f"<p>{prose(seed, 70)}" for seed in range(3)]
    html = (
        "<p>Home<h1>Guide</h1><p>Hi<h2>A</h2>{}<h2>Note</h2><p>Mind<h2>B</h2><h3>B1</h3>{}<h2>C</h2>{}<h2>End</h2>Bye"
    )
    found = [[line for line in piece.split("\n\n") if len(line) < 9] for piece in of_page(html.format(*long))]
    assert found == [["Home", "Guide", "Hi", "A", "Note", "Mind"], ["B", "B1"], ["C", "End", "Bye"]]


def test_many_short_sections_are_cut_only_at_headings():
    found = of_page("".join(f"<h2>Q{number}</h2><p>{prose(number, 9)}<p>{prose(-number, 9)}" for number in range(99)))
    assert len(found) > 5 and all(piece.startswith("Q") and len(piece) > 250 for piece in found)


@pytest.mark.parametrize("joint", ["\n\n", "\r\n\r\n", "\n", " "])
def test_paragraphs_rows_and_sentences_stay_whole(joint):
    parts = sentences(1, 300)
    if joint != " ":
        parts = [" ".join(parts[at : at + 3]) for at in range(0, 300, 3)]
    found = pieces(joint.join(parts))
    assert len(found) > 10 and all(piece.startswith(tuple(parts)) and piece.endswith(tuple(parts)) for piece in found)


def test_scripts_without_spaces_are_cut_after_sentences_and_marks_stay_with_their_letters():
    text = "".join(f"「これは{number}番目の文です、本当に。」" for number in range(300))
    assert all(piece.endswith("。」") for piece in pieces(text, 200))
    assert all(piece.startswith("ก") for piece in pieces("กี่" * 300, 100))


def test_a_heading_stays_with_its_text_and_a_listing_stays_whole():
    listing = "\n\n".join(f"step({number}, {prose(number, 3)!r})" for number in range(25))
    for seed in range(20):
        before, after = " ".join(sentences(seed, 3))[:280], " ".join(sentences(-seed, 30))
        html = f"<h1>Top</h1><p>{before}<h2>{'Long heading ' * 5}end</h2><p>{after}<pre>{listing}</pre><p>{after}"
        found = of_page(html, format="markdown")
        assert not any(piece.endswith("heading end") for piece in found) and any(listing in piece for piece in found)


@pytest.mark.parametrize("joint", ["\n\n", "\n", " "])
def test_an_edit_changes_few_chunks_however_long_the_section_is(joint):
    chance, parts, added = random.Random(3), sentences(2, 600), []
    old = Counter(pieces(joint.join(parts)))
    for number in range(60):
        at = chance.randrange(len(parts))
        edited = [*parts[:at], *sentences(f"new {number}", number % 3), *parts[at + number % 2 :]]
        added.append((Counter(pieces(joint.join(edited))) - old).total())
    assert 0.5 < mean(added) < 1.5 and max(added) <= 6


def test_a_sea_of_blank_lines_is_passed_over():
    assert pieces("a" + " \n" * 500_000 + " b") == ["a", " b"]
