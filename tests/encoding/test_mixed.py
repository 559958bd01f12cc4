"""Pages with a template in UTF-8 and text in a legacy encoding, or the other way round."""

import pytest

import htmlmill
from encoding.texts import CHINESE, GERMAN, JAPANESE, LEGACY, RUSSIAN, encode, page

FRENCH = "Le marché est fermé à midi, mais la crêperie reste ouverte."
KOREAN = "오늘은 날씨가 좋아서 친구와 함께 시장에 다녀왔습니다."
THAI = "วันนี้อากาศดีมาก เราจะไปเดินเล่นที่ตลาดกับเพื่อน"
EIGHT_BIT = [(text, encoding) for text, encoding in LEGACY if encoding != "iso-2022-jp"]
MENUS = [
    ("Главная Новости Контакты", "Привет, как дела у вас сегодня. ", "windows-1251"),
    ("Главная", RUSSIAN, "koi8-r"),
    ("Société", FRENCH, "windows-1252"),
    ("首页 新闻 联系我们", CHINESE, "gbk"),
    ("ホーム", JAPANESE, "shift_jis"),
    ("처음 소식", KOREAN, "euc-kr"),
    ("หน้าแรก", THAI, "windows-874"),
    ("मुख्य पृष्ठ 😀", GERMAN, "windows-1252"),
]


def decoded_and_written(*parts, **evidence):
    """Each part is a text and its encoding."""
    decoded = htmlmill.decode(b"".join(encode(text, encoding) for text, encoding in parts), **evidence)
    return (decoded.html, decoded.replacements), ("".join(text for text, _ in parts), 0)


@pytest.mark.parametrize(("menu", "text", "encoding"), MENUS, ids=[encoding for _, _, encoding in MENUS])
@pytest.mark.parametrize(("menus", "texts"), [(1, 1), (1, 200), (3, 1), (30, 10), (200, 1)])
@pytest.mark.parametrize("label", [None, "utf-8", "legacy"])
def test_utf8_menu_and_legacy_article(menu, text, encoding, menus, texts, label):
    content_type = label and f"text/html; charset={encoding if label == 'legacy' else label}"
    parts = (f"<li>{menu}</li>" * menus, "utf-8"), (f"<p>{text * texts}</p>", encoding)
    for order in (parts, parts[::-1]):
        decoded, written = decoded_and_written(*order, content_type=content_type)
        assert decoded == written


@pytest.mark.parametrize(("text", "encoding"), EIGHT_BIT, ids=[encoding for _, encoding in EIGHT_BIT])
@pytest.mark.parametrize("times", [1, 10])
def test_one_sentence_in_both_encodings(text, encoding, times):
    decoded, written = decoded_and_written((f"<p>{text}", "utf-8"), (f"<p>{text}" * times, encoding))
    assert decoded == written


@pytest.mark.parametrize(
    ("before", "text", "after", "encoding"),
    [
        ("Новости: ", RUSSIAN, " — Главная", "windows-1251"),
        ("Новости «", RUSSIAN[:-1], "»", "windows-1251"),
        ("作者：", CHINESE, "更多内容", "gbk"),
        ("お知らせ：", JAPANESE, "続きを読む", "shift_jis"),
    ],
)
@pytest.mark.parametrize("times", [1, 20])
def test_both_encodings_in_one_line(before, text, after, encoding, times):
    line = (f"<h1>{before}", "utf-8"), (text, encoding), (f"{after}</h1>", "utf-8")
    decoded, written = decoded_and_written(*line, (f"<p>{text}</p>" * times, encoding))
    assert decoded == written


@pytest.mark.parametrize(
    ("words", "text", "encoding"),
    [
        ("图片 食品 目录 职业 小雪 位 状态 UI状", CHINESE, "gbk"),
        ("2006年 B単 的", JAPANESE, "euc-jp"),
        ("책 처 첫 SK처 3D째", KOREAN, "euc-kr"),
        ("ยก รถ ลด", THAI, "windows-874"),
        ("Её", RUSSIAN, "windows-1251"),
    ],
)
def test_legacy_words_that_are_valid_utf8_by_chance(words, text, encoding):
    decoded, written = decoded_and_written((page("<li>".join([*words.split(), text])), encoding))
    assert decoded == written


def test_words_valid_by_chance_in_a_mixed_page():
    decoded, written = decoded_and_written(("<p>首页 联系我们", "utf-8"), (f"<li>图片<li>食品<p>{CHINESE}", "gbk"))
    assert decoded == written


def test_row_names_the_legacy_encoding_if_it_holds_most_of_the_page():
    decoded = htmlmill.decode("<p>Главная".encode() + f"<p>{RUSSIAN * 3}".encode("cp1251"))
    assert (decoded.encoding, decoded.source) == ("windows-1251", "detected")


def test_utf8_description_is_read_but_one_word_in_a_link_is_left():
    body = page(RUSSIAN * 9).encode("cp1251")
    assert "Новости порта" in htmlmill.decode('<meta name=description content="Новости порта">'.encode() + body).html
    raw = '<a href="/?q=Jäger">'.encode() + page(GERMAN * 9).encode("cp1252")
    assert htmlmill.decode(raw).html == raw.decode("cp1252")


def test_cut_utf8_in_a_mixed_page_is_counted():
    decoded = htmlmill.decode(f"<p>{RUSSIAN * 3}".encode("cp1251") + "<p>Главная страница".encode()[:-1])
    assert (decoded.html, decoded.replacements) == (f"<p>{RUSSIAN * 3}<p>Главная страниц\ufffd", 1)


@pytest.mark.parametrize(("text", "encoding"), [(CHINESE, "gbk"), (KOREAN, "euc-kr"), (RUSSIAN, "windows-1251")])
def test_legacy_block_leaves_symbols_and_other_scripts_alone(text, encoding):
    items = "<li>".join(["©", "·", "½", "😀", "\ue900", "Հայերեն", "हिन्दी", "ქართული", text * 20])
    decoded, written = decoded_and_written((f"<li>{items}", "utf-8"), (f"<p>{text}", encoding))
    assert decoded == written


@pytest.mark.parametrize(("text", "encoding"), [(GERMAN, "windows-1252"), (RUSSIAN, "koi8-r"), (CHINESE, "gbk")])
def test_byte_order_mark_of_an_included_file(text, encoding):
    decoded, written = decoded_and_written(("<body>\ufeff", "utf-8"), (f"<p>{text * 3}", encoding))
    assert decoded == written


@pytest.mark.parametrize(("text", "encoding"), EIGHT_BIT, ids=[encoding for _, encoding in EIGHT_BIT])
def test_byte_order_mark_joined_to_legacy_text(text, encoding):
    assert htmlmill.decode(b"\xef\xbb\xbf" + encode(text, encoding)).html == text
