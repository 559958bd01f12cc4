"""`--quality`."""

import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpus.nights import crawl, curate, fetch, outcome, prose
from htmlmill import UsageError
from htmlmill.corpus.filters.measures import Measurer
from htmlmill.corpus.filters.quality import RULES
from jobs import column, table, write

pytestmark = pytest.mark.usefixtures("here")

ALL = "gopher,c4,fineweb"
LINES = [
    "The ferry leaves the harbour at dawn and returns with the evening mail.",
    "Most of its passengers are farmers who have business in town.",
    "In winter a storm can keep them ashore for several days.",
    "Nobody on the island remembers when that last caused real trouble.",
    "Visitors should book early because there is room for twelve cars only.",
    "Bicycles and dogs travel free throughout the year.",
]
GOOD = "\n".join(LINES)
WORDS = prose(1, 400).split()


def filler(seed, words):
    return f"The rest of it {prose(seed, words)}."


def repeating(n):
    """Runs of n words, each twice, and just so many that only the rule for that length minds."""
    runs = [" ".join(f"w{chr(97 + run)}{chr(97 + at)}xy" for at in range(n)) for run in range(8)]
    parts = [f"{run} q{chr(97 + index)}" for index, run in enumerate(runs * 2)]
    text = f"{GOOD}\n{' '.join(parts)} {prose(2, 900)}"
    return text[: int(8 * n * 5 / ((20.5 - n) / 100))]


BROKEN = {
    "gopher_duplicate_paragraphs": "\n\nShare\n\n".join(LINES),
    "gopher_duplicate_paragraph_characters": "\n\n".join([*LINES, filler(1, 40), filler(1, 40)]),
    "gopher_duplicate_lines": "\nShare\n".join(LINES),
    "gopher_duplicate_line_characters": "\n".join([*LINES, filler(1, 40), filler(1, 40)]),
    **{
        f"gopher_top_{n}_gram": GOOD
        + "".join(f" {' '.join(['buy', 'our', 'new', 'hat'][:n])} {word}" for word in WORDS[:k])
        for n, k in ((2, 30), (3, 11), (4, 6))
    },
    **{f"gopher_duplicate_{n}_grams": repeating(n) for n in range(5, 11)},
    "gopher_few_words": "\n".join(LINES[:4]),
    "gopher_many_words": f"{GOOD} {prose(1, 100_000)}",
    "gopher_short_words": f"{GOOD} {' '.join(a + b for a in 'abcdefghijklmno' for b in 'abcdefghijklmno')}",
    "gopher_long_words": f"{GOOD} {' '.join(word * 9 for word in WORDS[:30])}",
    "gopher_hashes": f"{GOOD} #{' #'.join(WORDS[:12])}",
    "gopher_ellipses": f"{GOOD} {'... '.join(WORDS[:12])}",
    "gopher_bullet_lines": "\n".join(f"{bullet} {line}" for bullet, line in zip("*-•" * 2, LINES, strict=True)),
    "gopher_ellipsis_lines": GOOD.replace("mail.", "mail…").replace("town.", "town..."),
    "gopher_alphabetic_words": f"{GOOD} {' '.join(map(str, range(100, 115)))}",
    "gopher_stop_words": f"the {prose(3, 80)}",
    "c4_lorem_ipsum": f"{GOOD}\nHere is Lorem Ipsum again.",
    "c4_curly_brackets": f"{GOOD}\nThen write main() {'{'} there.",
    "c4_few_sentences": f"{GOOD.replace('.', ' and', 2).replace(chr(10), ' ')}\nHome\nAbout us",
    "fineweb_line_punctuation": GOOD.replace(".", ""),
    "fineweb_short_lines": "\n".join([GOOD, *(" ".join(WORDS[at : at + 3]) for at in range(0, 39, 3))]),
    "fineweb_duplicate_line_characters": f"Share this page\n{GOOD}\nShare this page",
    "fineweb_lines_per_word": "\n".join(
        f"{word * 9}x {word * 8}y {word}z" + "." * (at < 9) for at, word in enumerate(WORDS[:60])
    )
    + "\nof the end",
}


def verdicts(texts, languages="en", quality=ALL, **options):
    """Each text as it is kept, or why it is not."""
    columns = {"id": range(len(texts)), "text": texts} | (
        {"text_language": [languages] * len(texts)} if languages else {}
    )
    pq.write_table(pa.table(columns), "texts.parquet")
    curate("texts.parquet", quality=quality, duplicates="keep", dropped="dropped.parquet", max_shrink="100%", **options)
    found = {row["id"]: row["text"] for row in table("corpus").to_pylist()}
    found |= {row["id"]: row["reason"] for row in pq.read_table("dropped.parquet").to_pylist()}
    return [found[index] for index in range(len(texts))]


def test_each_rule_drops_under_its_own_name():
    assert list(BROKEN) == list(RULES)
    lenient = {"gopher_long_words": False}
    assert verdicts([GOOD, *BROKEN.values()])[:-1] == [GOOD, *BROKEN][:-1]
    assert verdicts([BROKEN["fineweb_lines_per_word"]], thresholds=lenient) == ["fineweb_lines_per_word"]


def test_a_set_applies_only_its_own_rules():
    texts = [BROKEN[name] for name in ("gopher_hashes", "c4_lorem_ipsum", "fineweb_line_punctuation")] + [
        f"Home\n{GOOD}"
    ]
    assert verdicts(texts, quality="gopher") == ["gopher_hashes", *texts[1:]]
    assert verdicts(texts, quality="c4") == [texts[0], "c4_lorem_ipsum", texts[2], GOOD]
    assert verdicts(texts, quality="fineweb") == [*texts[:2], "fineweb_line_punctuation", texts[3]]


def test_c4_removes_lines_and_citations_and_keeps_paragraphs():
    litter = ["Skip this", "Please enable JavaScript {now}.", "This site uses cookies.", f"One is {'x' * 1001} long."]
    cited = GOOD.replace("mail.", "mail.[12][citation needed]").replace("town.", "town[] [sic][0].[edit]")
    text = "\n\n".join([litter[0], cited, *litter[1:], "  No mark ends this line"])
    assert verdicts([text], quality="c4") == [
        f"{GOOD.replace('town.', 'town[] [sic][0].')}\n\n  No mark ends this line"
    ]
    assert curate("texts.parquet", quality="c4").lines()[-1] == "  removed: 4 lines by C4's rules"


def test_c4_leaves_urls_whole():
    links = "See <a href='https://x.org/s[2]?f[0]=a&g[1]=b'>the list</a>[3] or https://x.org/?g[1]=b for more."
    crawl(fetch("a", "<p>".join([*LINES, links])), format="markdown")
    [before], [after] = (table("rows")["text"].to_pylist(), outcome(quality="c4")[0].values())
    assert "s[2]?" in before and after == before.replace("\\[3\\]", "").replace("[3]", "") != before


def test_the_signs_of_a_list_are_no_words():
    markers = ["* [ ] ", "  * [x] ", "12. "] * 7
    text = "\n".join(
        [GOOD, *(f"{marker}Pack {a} {b}." for marker, a, b in zip(markers, WORDS[::2], WORDS[1::2], strict=False))]
    )
    assert verdicts([text], quality="gopher") == [text]


def test_markdown_gets_the_verdict_of_plain_text_and_stays_whole():
    def linked(line):
        return " ".join(
            f"<a href='/a_(b)/{{1}}#javascript'><b>{word}</b></a><img src=/i alt=1>" for word in line.split()
        )

    page = f"<h1>Ferry</h1><h3>How to get there</h3><blockquote>{linked(LINES[0])}<a href=#n>[1]</a></blockquote>"
    page += f"<ol><li>{linked(LINES[1])}<li><code>{LINES[2]}</code></ol><p>{LINES[3]} <a href=/n>2</a><p>{LINES[4]}"
    page += "<table><tr><th>Day<th>Boat<tr><td>Monday<td>the old one</table><pre>while late:\n  wait[0]</pre>"
    for format in ("text", "markdown"):
        crawl(fetch("a", html=page), fetch("b", html=f"<p>{linked(' '.join(LINES[:4]))}"), rows=format, format=format)
        kept, gone = outcome(format, quality=ALL)
        assert gone == [("b", "gopher_few_words")]
    assert kept["a"].startswith("# Ferry\n\n### How to get there\n\n> **[The](") and "#n)" not in kept["a"]
    assert "[2](https://example.org/n)" in kept["a"]
    assert kept["a"].endswith(
        "| Day | Boat |\n| --- | --- |\n| Monday | the old one |\n\n```\nwhile late:\n  wait[0]\n```"
    )
    assert verdicts([kept["a"]], languages=None) == [kept["a"]]  # No footer says that this is Markdown.


ARTICLES = {
    "de": "Die Fähre verlässt den Hafen im Morgengrauen und kehrt mit der Abendpost zurück. Die meisten Fahrgäste sind "
    "Bauern, die in der Stadt zu tun haben. Im Winter hält ein Sturm sie oft tagelang an Land. Niemand auf der Insel "
    "weiß noch, wann das zuletzt Schwierigkeiten machte. Besucher sollten früh buchen, denn es gibt nur zwölf Plätze.",
    "zh": "渡轮每天清晨离开港口，傍晚带着邮件返回。乘客大多是进城办事的农民，他们在码头上等候。\n"
    "冬天的风暴有时会让大家在岸上停留好几天，但是岛上没有人记得上一次出事是什么时候。\n"
    "游客应当提前订票，因为船上只有十二个车位。",
    "ja": "フェリーは夜明けに港を出て、夕方の郵便を積んで戻ります。乗客の多くは町に用事のある農家の人たちです。\n"
    "冬には嵐で何日も足止めされることがあります。最後に困ったのがいつだったか、誰も覚えていません。早めに予約してください。",
    "ko": "여객선은 새벽에 항구를 떠나 저녁 우편물을 싣고 돌아온다. 승객은 대부분 시내에 볼일이 있는 농부들이다. "
    "겨울에는 폭풍 때문에 "
    "며칠씩 발이 묶이기도 한다. "
    "마지막으로 문제가 생긴 때를 기억하는 사람은 없다. 방문객은 일찍 예약하는 것이 좋다.",
    "th": "เรือข้ามฟากออกจากท่าในตอนเช้าและกลับมาพร้อมจดหมายในตอนเย็น ผู้โดยสารส่วนใหญ่เป็นชาวนาที่มีธุระในเมือง "
    "ในฤดูหนาวพายุอาจทำให้ทุกคนต้องรออยู่บนฝั่งหลายวัน",
    "hi": "नाव सुबह बंदरगाह से निकलती है और शाम की डाक के साथ लौटती है। इसके अधिकतर यात्री किसान हैं जिन्हें शहर में काम होता है। "
    "सर्दियों में तूफ़ान उन्हें कई दिनों तक किनारे पर रोक सकता है। द्वीप पर किसी को याद नहीं कि पिछली बार परेशानी कब हुई थी। "
    "पर्यटकों को टिकट पहले लेना चाहिए क्योंकि जगह कम होती है।",
}


@pytest.mark.parametrize("languages", [None, "en_Latn"])
def test_other_languages_get_their_own_rules_even_if_the_table_does_not_name_them(languages):
    texts = [*ARTICLES.values(), "很长的一段没有空格" + "".join(map(chr, range(0x4E00, 0x5300))) + ARTICLES["zh"]]
    assert verdicts(texts, languages) == texts
    spam = ["便宜的手表，快来买吧。" * 30, "你好。", "12 34", "Uhren günstig kaufen und sparen. " * 20]
    assert all(verdict.startswith("gopher_") for verdict in verdicts(spam, languages))


def test_thresholds_come_from_the_config_for_all_languages_or_one():
    short, german = BROKEN["gopher_few_words"], ARTICLES["de"]
    write("c.toml", "[thresholds]\ngopher_few_words = 20\nc4_few_sentences = false\nc4_line_words = 1")
    assert verdicts([f"Home\n{short}", german], None, config="c.toml") == [f"Home\n{short}", german]
    write("c.toml", '[thresholds]\ngopher_few_words = 60\n[thresholds.en]\ngopher_alphabetic_words = "99%"')
    assert verdicts([GOOD, german], None, config="c.toml") == ["gopher_alphabetic_words", "gopher_few_words"]


@pytest.mark.parametrize(
    ("thresholds", "message"),
    [
        ({"gopher_few_word": 1}, "did you mean 'gopher_few_words'"),
        ({"gopher_hashes": 10}, "is a share"),
        ({"gopher_hashes": True}, "expected a number"),
        ({"gopher_hashes": -1}, "expected a number"),
        ({"german": {"gopher_hashes": 1}}, "no value of text_language"),
        (5, r"expected a table \[thresholds\]"),
    ],
)
def test_a_wrong_threshold_is_refused(thresholds, message):
    with pytest.raises(UsageError, match=message):
        verdicts([GOOD], thresholds=thresholds)


def measurer():
    settings = {"short_line": 30, "phrases": ["javascript"], "fewest_words": 3, "longest_word": 1000}
    return Measurer(stop_words=["the"], has_spaces=True, is_english=True, **settings)


def test_repeated_runs_of_words_are_measured_as_defined():
    chance, measure = random.Random(0), measurer().measure
    for _ in range(200):
        words = chance.choices(["ab", "cde", "éfgh"][: chance.randint(1, 3)], k=chance.randint(1, 120))
        measures, size = measure(" ".join(words).encode(), False)[0], len(" ".join(words))
        for n in range(2, 11):
            runs = [tuple(words[at : at + n]) for at in range(len(words) - n + 1)]
            if n < 5:
                run, count = max(Counter(runs).items(), key=lambda entry: entry[1], default=((), 0))
                assert measures[f"top_{n}_gram"] == (count > 1) * count * len(" ".join(run)) / size
                continue
            seen, repeated, at = set(), 0, 0
            while at < len(runs):
                is_repeat = runs[at] in seen
                seen.add(runs[at])
                repeated, at = repeated + is_repeat * len("".join(runs[at])), at + (n if is_repeat else 1)
            assert measures[f"duplicate_{n}_grams"] == repeated / size


def test_any_text_keeps_its_lines_and_stays_utf8():
    pieces = [
        *"\n\n\n  []()!\\`*|#>-.1{'\t\0é中\u0301😀",
        "```",
        "](",
        "[1]",
        "| --- |",
        "word ",
        "://",
        "www.",
        "1. ",
        "<",
    ]
    chance, measure = random.Random(0), measurer().measure
    for _ in range(20_000):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 40)))
        measures, edited = measure(text.encode(), chance.random() < 0.7)
        assert min(measures.values()) >= 0 and measures["alphabetic_words"] <= 1
        assert edited is None or edited.decode().count("\n") == text.count("\n")


def test_the_preset_filters_masks_and_finds_near_duplicates():
    article = "<p>" + "<p>".join([*LINES, filler(1, 60), "Ask the office at ferry@corp.com about it."])
    crawl(fetch("a", html=f"<p>Home{article}"), fetch("bb", html=f"{article} Thanks."), fetch("c", "Too short"))
    kept, gone = outcome(preset="pretraining")
    assert gone == [("bb", "near_duplicate", "a"), ("c", "language_score")]
    assert kept["a"].startswith(LINES[0]) and kept["a"].endswith("at email@example.com about it.")
    assert "html_content" not in table("corpus").column_names and column("text_words", "corpus") == [
        len(kept["a"].split())
    ]
