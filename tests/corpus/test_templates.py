"""`--drop-templates`, and the other steps of `--preset search`."""

import hashlib
import random

import pytest

from corpus.nights import crawl, curate, fetch, outcome, prose
from htmlmill.corpus import session
from htmlmill.corpus.engine import passes
from htmlmill.corpus.tables import parts
from jobs import command, table, write_table

pytestmark = pytest.mark.usefixtures("here")
NOTICE = "Our views are not those of the harbour board."
MENU = "<ul>" + "".join(f"<li><a href=/{label}>{label}</a>" for label in ("Home", "Tides", "Fees")) + "</ul>"


def own(seed, words=30):
    return f"{prose(seed, words).capitalize()}."


def site(layout, count=8, folder=""):
    """`{0}` and `{1}` are paragraphs of a page's own, and `{2}` is its number."""
    seeds = [f"{folder}{number}" for number in range(count)]
    return [
        fetch(seed, html=layout.format(f"<p>{own(seed)}</p>", f"<p>{own(seed * 2)}</p>", at))
        for at, seed in enumerate(seeds)
    ]


def trimmed(*fetches, **options):
    crawl(*fetches, **options)
    return outcome(drop_templates=True)[0]


def keeping(line, texts):
    return {key for key, text in texts.items() if line in text}


@pytest.mark.parametrize("options", [{}, {"sections": True}, {"format": "markdown"}])
def test_menus_promotions_and_signatures_go(options):
    promotion = "<p>Never miss a tide: <a href='/join?from={2}'>join our list</a> today!</p>"
    footer = f"<hr><h3>About this site</h3><p>{NOTICE}<p>Ann Lee<br>© 2024 Harbour Office"
    texts = trimmed(*site(f"{MENU}<h1>Page {{2}}</h1>{{0}}{promotion}{{1}}{footer}"), **options)
    assert texts["3"].removeprefix("# ") == f"Page 3\n\n{own('3')}\n\n{own('33')}"


@pytest.mark.parametrize("options", [{}, {"sections": True}, {"format": "markdown"}])
@pytest.mark.parametrize(
    "layout",
    [
        "<h1>Abstract</h1>{0}<h2>What is it good for?</h2>{1}",
        "{0}<p><b>Ingredients</b></p>{1}",
        "{0}<p>Each of the following steps must be taken before you set sail:</p>{1}",
        "<pre>import tides\n\n# Always connect before you ask for anything.\ntides.connect()</pre>{0}",
        "{0}<pre>pip install tides</pre>",
        "{0}<pre>Install-Module Az\nConnect-AzAccount</pre>",
        "{0}<h2>Is boat {2} safe for children?</h2><p>No, it is not safe for them at all.<h2>Boat {2}</h2>{1}",
        "{0}<pre>SELECT name FROM boats;</pre>{1}<pre>$ make test\nAll tests have passed.\n}}</pre>",
        "{0}<table><tr><th>Day<th>Fee<tr><td>Monday<td>It is free of charge on that day.</table>",
        "{0}<dl><dt>Place<dd>The hall at the end of the north pier.</dl>",
        "{0}<p>Category: Moorings<p>Time:<p>From noon until late",
        "{0}<h2>Availability</h2><p>In stock",
        "{0}<p>Only $19.99",
        "{0}<ul><li>Size {2}<li>It is made of oak and brass.</ul>{1}",
    ],
)
def test_what_a_page_needs_stays(layout, options):
    crawl(*site(layout), **options)
    assert outcome(drop_templates=True) == outcome()


def test_a_line_that_differs_in_a_number_stays_even_where_the_number_is_common():
    fetches = [
        fetch(f"{number}", f"{own(number)}<p>It holds {4 + 2 * (number > 17)} people in all.<p>{NOTICE}")
        for number in range(20)
    ]
    texts = trimmed(*fetches)
    assert len(keeping("people in all", texts)) == 20 and not keeping(NOTICE, texts)


def test_a_host_holds_many_sites_and_a_folder_may_have_its_own_template():
    signed, plain = f"{{0}}<p>{NOTICE}", "{0}"
    people = [row for name in "abcdefgh" for row in site(signed, 2, f"~{name}/")]
    texts = trimmed(
        *site(plain, 90), *people, *site(signed, 5, "~ann/x"), *site(signed, 12, "club/"), *site(signed, 2, "y")
    )
    assert {key[:2] for key in keeping(NOTICE, texts)} == {*(f"~{name}" for name in "abcdefgh"), "y0", "y1"}
    assert not any(key.startswith("~ann") for key in keeping(NOTICE, texts))


def test_copies_and_earlier_nights_of_a_page_count_once():
    text = f"{own('a')}<p>{NOTICE}"
    copies = [fetch(f"a?{number}", text) for number in range(9)] + [
        fetch("b", f"{own(night)}<p>{NOTICE}", day=night) for night in range(1, 9)
    ]
    assert keeping(NOTICE, trimmed(*copies, *site("{0}", 5))) == {"a?0", "b"}


def test_a_post_that_archives_repeat_a_long_shared_text_and_text_files_stay_whole():
    post, chapter = f"<p>{own('post')}", "".join(f"<p>{own(number, 80)}" for number in range(5))
    files = [fetch(f"~f/{number}", html=f"{own(number)}\n\n{NOTICE}", content_type="text/plain") for number in range(6)]
    crawl(*site("{0}", 20), *site(f"{{0}}{post}", 6, "tag/"), *site(f"{{0}}{chapter}", 6, "~v/"), *files)
    assert outcome(drop_templates=True) == outcome()


def test_no_page_becomes_empty_and_sections_and_hashes_follow():
    layout = f"{MENU}<h1 id=t>Page {{2}}</h1>{{0}}<h2>Tides</h2>{{1}}<h2>Small print</h2><p>{NOTICE}"
    texts = trimmed(*site(layout), fetch("bare", html=f"{MENU}<p>{NOTICE}"), sections=True)
    assert keeping(NOTICE, texts) == {"bare"}
    row = table("corpus").to_pylist()[0]
    assert [(section["path"], row["text"][section["start"] : section["end"]]) for section in row["sections"]] == [
        (["Page 0"], f"Page 0\n\n{own('0')}\n\n"),
        (["Page 0", "Tides"], f"Tides\n\n{own('00')}"),
    ]
    assert (row["text_hash"], row["text_words"]) == (hashlib.sha256(row["text"].encode()).hexdigest()[:32], 63)
    assert "templates removed: from 8 pages" in command("curate rows -o corpus --drop-templates").stderr


@pytest.mark.parametrize("options", [{"sections": True}, {"format": "markdown"}])
def test_no_heading_or_page_is_left_bare(options):
    about = fetch("about", html=f"<h1>About us</h1><p>Ann Lee<p>{NOTICE}")
    fetches = site(f"<h1>Boat {{2}}</h1>{{0}}<h2>Care of boat {{2}}</h2><p>Oil it once a year.<p>{NOTICE}")
    crawl(*fetches, about, **options)
    texts, gone = outcome(preset="search")
    assert not gone and keeping(NOTICE, texts) == {"about"} and len(keeping("Oil it", texts)) == 8


@pytest.mark.parametrize("duplicates", ["exact", "near"])
def test_what_is_left_is_judged_again_and_each_duplicate_names_a_page_that_stays(duplicates):
    def signed(path, text):
        return fetch(path, f"{text}<p>{NOTICE}")

    same, few = own("same", 12), own("few", 11)
    menu = "<p>".join(f"Harbour {label}" for label in ("Home", "Tides", "Fees", "Boats", "Staff"))
    twins = [fetch("a", same), signed("bb", same), signed("ccc", same)]
    crawl(
        *site(f"{{0}}<p>{NOTICE}<p>{menu}"),
        *twins,
        fetch("s", f"Slide 1.<p>{menu}"),
        fetch("ss", f"Slide 1.<p>{menu}"),
        signed("w", few),
        signed("ww", few),
    )
    assert outcome(
        drop_templates=True, duplicates=duplicates, min_words=10, where="text_words <> 11 or text like 'Slide%'"
    )[1] == [
        *(("bb", "duplicate", "a"), ("ccc", "duplicate", "a")),
        *(("s", "stub"), ("ss", "stub"), ("w", "where"), ("ww", "where")),
    ]


def test_parts_partitions_and_workers_change_nothing(monkeypatch):
    fetches = [row for name in ("", "~a/", "~b/") for row in site(f"{MENU}{{0}}<p>{NOTICE} {name}", 12, name)]
    random.Random(1).shuffle(fetches)
    crawl(*fetches, sections=True)
    curate(preset="search", output="whole.parquet")
    monkeypatch.setattr(parts, "PART_ROWS", 5)
    monkeypatch.setattr(passes, "PARTITION_RECORDS", 8)
    monkeypatch.setattr(session, "FEW_ROWS", 0)
    assert curate(preset="search", output="split.parquet", workers=2).trimmed_pages == 36
    assert table("split.parquet") == table("whole.parquet")
    assert command("report split.parquet").stdout.replace("split", "whole") == command("report whole.parquet").stdout


def test_a_table_without_urls_is_one_site():
    write_table("t.parquet", {"id": range(6), "text": [f"{own(number)}\n\n{NOTICE}" for number in range(6)]})
    assert outcome("t.parquet", drop_templates=True)[0] == {f"{number}": own(number) for number in range(6)}


def test_a_stub_is_as_short_in_any_script_and_where_does_not_replace_the_rule():
    stubs = ["Slide 18 of 44", "第十八张幻灯片，共四十四张", "スライド十八、全四十四枚のうち", "สไลด์ที่สิบแปดจากทั้งหมด"]
    sentences = [
        "The ferry leaves the north pier at six and is back before noon.",
        "渡轮每天六点从北码头出发，中午之前返回港口。",
        "フェリーは毎朝六時に北の桟橋を出て、正午までに港へ戻ります。",
        "เรือข้ามฟากออกจากท่าเรือทางเหนือเวลาหกโมงและกลับมาก่อนเที่ยง",
    ]
    crawl(*(fetch(f"{at}", text) for at, text in enumerate(stubs + sentences)))
    texts, gone = outcome(preset="search", where="true")
    assert list(texts.values()) == sentences and {reason for _, reason in gone} == {"stub"}
    assert outcome(preset="search", min_words=0)[1] == []


def test_a_log_is_repetitive_but_a_table_of_numbers_and_a_long_text_are_not():
    chance = random.Random(1)
    lines = (
        f"2024-05-01 10:{second // 60}:{second % 60} INFO worker {chance.random()} has finished its job"
        for second in range(300)
    )
    tides = "".join(f"<tr><td>{number}<td>{chance.random():.2f}<td>{chance.random():.2f}" for number in range(300))
    thai = "".join(
        chance.choices([chance.choice("กขคงจดตนบปมยรลวสห") + letter for letter in "ากนมงดยว" * 4], k=200_000)
    )
    pages = {"log": f"<pre>{chr(10).join(lines)}", "spam": "请立即购买我们的产品。" * 200, "tides": f"<table>{tides}"}
    crawl(*(fetch(name, html) for name, html in (pages | {"prose": prose(1, 3000), "thai": thai}).items()))
    assert outcome(preset="search", where="true")[1] == [("log", "repetitive"), ("spam", "repetitive")]
    assert outcome(preset="search", max_repetition="100%")[1] == []


@pytest.mark.parametrize(
    "notice",
    [
        "This is documentation for Mill 1.9, which is no longer actively maintained.",
        "You are reading an old version of this guide. A newer one exists.",
        "Diese Anleitung ist veraltet und wird nicht mehr gepflegt.",
    ],
)
def test_a_notice_that_the_page_is_out_of_date_stays(notice):
    promotion = "Subscribe to our letter for weekly tips and offers."
    crawl(*(fetch(f"{number}", f"{notice}<p>{prose(number, 40).capitalize()}.<p>{promotion}") for number in range(8)))
    assert all(text.startswith(notice) and promotion not in text for text in outcome(drop_templates=True)[0].values())
