"""The columns that follow from the text."""

import unicodedata
from random import Random

import duckdb
import pyarrow as pa
import pytest

import htmlmill
from htmlmill.rows.derived import languages, prose_sample, word_counts

GERMAN = "<p>Die Fähre legt jeden Morgen um sechs Uhr am Nordkai ab und ist gegen Mittag wieder im Hafen.</p>"
ENGLISH = "<p>We use cookies to improve your experience, and by staying here you agree to our use of them.</p>"


def test_the_hash_is_that_of_the_text_alone_and_sql_can_compute_it():
    assert htmlmill.convert("<p>abc").text_hash == "ba7816bf8f01cfea414140de5dae2223"
    page = htmlmill.convert("<title>T</title><div>Grüße</div>")
    assert duckdb.execute("select left(sha256(?), 32)", [page.text]).fetchall() == [(page.text_hash,)]
    failed = htmlmill.convert(b"%PDF-1.4")
    assert (failed.text_hash, failed.text_words, failed.text_language) == (None, None, None)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("", 0),
        ("## It's well-known\n\n* one — two | 3.5", 5),
        ("Привет,\u00a0мир", 2),
        ("港の案内。Open 24時間", 8),
        ("안녕하세요 세계", 2),
        ("[a b](https://example.org/c)", 2),
    ],
)
def test_words(text, count):
    assert word_counts([text.encode()]) == [count]


def test_words_are_counted_alike_at_every_alignment():
    random = Random(1)
    for _ in range(3000):
        text = "".join(random.choices("aZ09@[`{/:*~   \né—", [4] * 16 + [1, 1], k=random.randrange(200)))
        assert word_counts([text.encode()]) == [sum(any(map(str.isalnum, word)) for word in text.split())], text


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    ("html", "language"),
    [
        (f"<html lang=en>{GERMAN}", "de"),
        (ENGLISH * 3 + GERMAN * 30 + ENGLISH, "de"),
        (
            "<li><a href='https://example.org/the/long/path/to/some/other/page/here.html'>Read more</a>" * 99
            + GERMAN * 2,
            "de",
        ),
        (
            "<pre>"
            + "    if (the_value is not None) { return this.value + other.value * something; }\n" * 50
            + "</pre>"
            + GERMAN * 2,
            "de",
        ),
        ("<p>המעבורת יוצאת בכל בוקר בשעה שש מהרציף הצפוני וחוזרת לנמל לפני הצהריים", "he"),
        ("<p>渡輪每天早上六點從北碼頭出發，中午以前回到港口。", "zh"),
        ("<p>12:30 14:45 1,200", None),
        (
            "<p>Platform Engineering Dept.の定例MTGをMain Conference Roomで開催しました。<li>Kubernetes Cluster Upgrade"
            "の進捗について<li>Customer Support Dashboardの改善<li>Security Review Processの見直し",
            "ja",
        ),
    ],
    ids=range(8),
)
def test_the_language_is_that_of_the_prose(html, language, format):
    assert htmlmill.convert(html, format=format).text_language == language


COMMENTED = (
    "<pre>" + "# This is the loop that waits for the tide, and it wakes the crew when there is water\nwait()\n" * 30
)
COMMENTED += "</pre>"
PARTS = (
    "<table><tr><th>Part<th>Use" + "<tr><td>Winch<td>It is what the crew would use to haul the ferry from the quay" * 30
)
PARTS += "</table>"
MENU = "<nav><li>Home<li>Products and services<li>About the company<li>Contact us</nav>"


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    ("html", "language"),
    [
        (GERMAN * 2 + COMMENTED, "de"),
        (f"<p>Größe 🌊</p>{COMMENTED}{GERMAN}{PARTS}{GERMAN}", "de"),
        (f"<p>So sieht die Schleife für die Fähre aus:</p>{COMMENTED}", "de"),
        (GERMAN * 2 + r"<p>\[ \text{the height of the water that they have at the quay} = h \]" * 30, "de"),
        (COMMENTED, "en"),
        (PARTS, "en"),
        (MENU + "<pre>" + GERMAN[3:-4] * 5 + "</pre>", "de"),
        (MENU + "<table><tr><th>Tag<th>Plan" + f"<tr><td>Montag<td>{GERMAN}" * 5 + "</table>", "de"),
    ],
    ids=range(8),
)
def test_blocks_have_a_say_in_the_language_only_without_prose(html, language, format):
    page = htmlmill.convert(html, format=format)
    [row] = htmlmill.convert_batch(pa.record_batch({"html": [html]}), format=format).to_pylist()
    assert page.text_language == row["text_language"] == language
    assert page.text_language_score == row["text_language_score"] > 0.9


@pytest.mark.parametrize(
    ("html", "language"),
    [
        (
            "<p>模型使用 multi-head self-attention mechanism 和 feed-forward network，训练时采用 label smoothing。" * 9,
            "zh",
        ),
        (
            "<p>支援 Dynamic Island、Always-On Display 與 ProMotion Technology，搭載 Super Retina Display 和新的相機。",
            "zh",
        ),
        (
            "<li>Kubernetes Cluster Upgrade 的进度<li>Customer Support Dashboard 的改进<li>Security Review 的调整" * 2,
            "zh",
        ),
        ("<p>Platform Engineering Team의 Weekly Meeting은 Main Conference Room에서 열립니다." * 3, "ko"),
        ("<p>The word 你好 means hello, 谢谢 is thanks, and 再见 is what you say when you leave a friend.", "en"),
        ("<p>Das Wort 北京 bedeutet nördliche Hauptstadt, und 南京 ist die südliche.", "de"),
        (f"{MENU}<li>简体中文<li>日本語<p>Industrial pumps since 1952", "en"),
    ],
    ids=range(7),
)
def test_latin_terms_do_not_make_a_sentence_english_and_quoted_words_do_not_make_it_chinese(html, language):
    assert htmlmill.convert(html).text_language == language


FRENCH = "<p>Le bac part chaque matin à six heures du quai nord, et il est de retour dans le port pour midi.</p>"
SPANISH = "<p>El barco sale del muelle norte a las seis y vuelve al puerto con los pasajeros antes del mediodía.</p>"
CHINESE = "<p>渡轮每天早上六点从北码头出发，中午以前回到港口，旅客可以在船上买票。</p>"
JAPANESE = "<p>フェリーは毎朝六時に北の桟橋を出発し、昼までには港へ戻ってきます。</p>"
WELSH = "<p>Mae y fferi yn gadael y cei bob bore am chwech ac yn dod i y porthladd cyn y prynhawn gyda y post.</p>"


@pytest.mark.parametrize("html", [ENGLISH, GERMAN, FRENCH, SPANISH, CHINESE, JAPANESE, WELSH], ids=range(7))
@pytest.mark.parametrize("times", [1, 3, 40])
def test_a_text_in_one_language_scores_nearly_one(html, times):
    page = htmlmill.convert(html * times)
    assert 0.9 < page.text_language_score <= 1
    assert page.text_language == htmlmill.convert(html).text_language


@pytest.mark.parametrize(
    ("one", "other"),
    [(ENGLISH, GERMAN), (GERMAN, FRENCH), (SPANISH, ENGLISH), (CHINESE, ENGLISH), (ENGLISH, WELSH)],
    ids=range(5),
)
def test_the_score_is_the_share_of_the_text_in_its_language(one, other):
    for html, share in [(one * 20 + other * 20, 0.5), ((one + other) * 5, 0.5), (one * 30 + other * 10, 0.75)]:
        assert htmlmill.convert(html).text_language_score == pytest.approx(share, abs=0.12)


def test_some_english_does_not_take_a_text_in_another_script():
    russian = "<p>Паром отходит от северного причала каждое утро в шесть часов и возвращается в порт к полудню.</p>"
    page = htmlmill.convert((russian * 4 + ENGLISH * 2) * 5)
    assert (page.text_language, page.text_language_score) == ("ru", pytest.approx(0.77, abs=0.12))


def test_a_batch_has_the_scores_that_pages_have():
    pages = [GERMAN * 5 + ENGLISH * 3, "<p>12:30", "", JAPANESE]
    scores = htmlmill.convert_batch(pa.record_batch({"html": pages}))["text_language_score"].to_pylist()
    assert scores == [htmlmill.convert(page).text_language_score for page in pages]
    assert scores[1:3] == [None, None]


def test_no_text_upsets_the_detector_or_escapes_the_samples_bound():
    random = Random(1)
    parts = [
        "word ",
        "and the ",
        "\n",
        "```",
        "](",
        ")",
        "]",
        "/",
        "語" * 30,
        "x" * 70,
        "\x85",
        "\x00",
        "\ufffe",
        "\ufdd0",
        "\U0001ffff",
    ]
    for _ in range(2000):
        text = "".join(random.choices([*parts, chr(random.randrange(0xD800))], k=random.randrange(300))).encode()
        sample = prose_sample(text, 300).decode()
        assert len(sample.encode()) < 700 and "Cc" not in map(unicodedata.category, sample)
        languages([text])
