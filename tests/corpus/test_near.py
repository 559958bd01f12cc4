import random

import pytest

from corpus.nights import crawl, fetch, outcome, prose
from htmlmill.corpus.engine.scan import Scanner, compare
from htmlmill.rows.derived import word_counts

pytestmark = pytest.mark.usefixtures("here")


def shingles(text):
    scanner = Scanner()
    scanner.read(text)
    return scanner.shingles()


def near(*fetches):
    crawl(*fetches)
    return outcome(duplicates="near")


def test_copies_with_a_line_at_each_end_go_and_other_pages_stay():
    originals = [fetch(f"{n}", prose(n, 250)) for n in range(200)]
    copies = [fetch(f"{n}/copy", f"{prose(-n - 1, 12)}<p>{prose(n, 250)}<p>{prose(n + 999, 12)}") for n in range(200)]
    assert near(*copies, *originals)[1] == sorted((f"{n}/copy", "near_duplicate", f"{n}") for n in range(200))


@pytest.mark.parametrize("letters", [range(0x4E00, 0x5200), range(0xE01, 0xE2F)])
def test_scripts_without_spaces(letters):
    one, other = ("".join(map(chr, random.Random(seed).choices(letters, k=600))) for seed in (1, 2))
    copy = f"{one[:300]}{other[:3]}{one[300:]}"
    assert near(fetch("a", one), fetch("b", other), fetch("c", copy))[1] == [("c", "near_duplicate", "a")]


@pytest.mark.parametrize(("added", "is_found"), [(90, True), (101, False)])
def test_the_similarity_is_the_stated_one(added, is_found):
    text = prose(1, 404)  # 400 shingles.
    assert bool(near(fetch("a", text), fetch("b", f"{text} {prose(2, added)}"))[1]) == is_found


def test_a_chain_of_small_changes_joins_no_distant_pages():
    words = prose(1, 1000).split()
    kept, gone = near(*(fetch(f"{n:02}", " ".join(words[20 * n : 20 * n + 300])) for n in range(30)))
    assert len(kept) >= 15 and gone and all(abs(int(path) - int(survivor)) == 1 for path, _, survivor in gone)


def test_pages_that_are_mostly_one_template_stay_apart_and_their_copies_are_still_found():
    def page(path, own, head=""):
        return fetch(path, f"{prose('menu', 900)}<p>{own}<p>{prose('footer', 100)}", head=head)

    articles = [page(f"{n}", prose(n, 50)) for n in range(20)]
    products = [page(f"p{n}", prose(n + 50, 8), f"<title>Product {10**n}</title>") for n in range(3)]
    assert near(*articles, page("7?print", f"{prose(7, 50)} Print"))[1] == [("7?print", "near_duplicate", "7")]
    assert near(*products)[1] == []


def test_another_site_may_give_a_copy_another_title():
    first = fetch("a", f"{prose(1, 10)} {prose(2)}", head="<title>Ours</title>")
    second = fetch(
        "", f"{prose(3, 10)} {prose(2)}", head="<title>Theirs</title>", url="https://elsewhere.example/story"
    )
    assert near(first, second)[0].keys() == {"a"}


def test_short_texts_are_compared_exactly():
    texts = ["C++", "C#", "!!!", "???", "It costs $5 a month for a year", "It costs €5 a month for a year", "C#"]
    assert near(*(fetch(f"{n}", text) for n, text in enumerate(texts)))[1] == [("6", "duplicate", "1")]


def test_a_duplicate_names_a_page_that_stays():
    gone = near(fetch("a", prose(1)), fetch("bb", f"{prose(1)} more"), fetch("ccc", f"{prose(1)} more"))[1]
    assert gone == [("bb", "near_duplicate", "a"), ("ccc", "near_duplicate", "a")]


def test_shingles_ignore_case_and_punctuation_and_follow_text_words():
    assert shingles("Één, two — “three” four\n* five six.".encode()) == shingles("één two three four five six".encode())
    chance = random.Random(3)
    for _ in range(500):
        text = "".join(chance.choices("ab1 \n.,é語ก\u3000\u0301😀𠀀", k=chance.randrange(60))).encode()
        assert len(shingles(text)) == max(word_counts([text])[0] - 4, 0) * 8


def test_the_comparison_is_that_of_sets():
    chance = random.Random(4)
    for _ in range(200):
        texts = [chance.choices("ab", k=chance.randrange(40)) for _ in "12"]
        one, other = ({tuple(words[at : at + 5]) for at in range(len(words) - 4)} for words in texts)
        found = compare(*(shingles(" ".join(words).encode()) for words in texts))
        assert found[:2] == (len(one & other), (len(one - other), len(other - one)))
