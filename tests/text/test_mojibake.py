"""UTF-8 that was read in another encoding and saved again."""

import pytest

import htmlmill


def garbled(text, encoding):
    return "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in text.encode())


@pytest.mark.parametrize(
    ("original", "encoding"),
    [
        ("café", "cp1252"),
        ("Voilà, aquí está", "cp1252"),
        ("“Tides” – high", "latin-1"),
        ("Über 5 °C", "cp1252"),
        ("Zażółć gęślą", "cp1252"),
        ("Библиотека открыта", "cp1252"),
        ("今天天气很好", "cp1252"),
        ("Ahoy 😀", "cp1252"),
        ("Библиотека открыта", "cp1251"),
        ("It’s open", "cp1251"),
        ("Dobrý večer, příteli", "cp1250"),
        ("It’s a crème", "mac_roman"),
        ("aşk", "mac_roman"),
    ],
)
def test_it_is_repaired_in_text_and_title(original, encoding, text):
    html = f"<title>{garbled(original, encoding)}</title><p>{garbled(original, encoding)}"
    page = htmlmill.convert(html.encode())
    assert (page.text, page.title, page.html_content) == (original, original, html)
    assert text(html) == original


def test_twice_garbled_or_beside_clean_text():
    assert htmlmill.convert(garbled(garbled("it’s née", "cp1252"), "cp1252")).text == "it’s née"
    assert htmlmill.convert("Ein schönes caf&Atilde;&copy;, „IRMÃ“").text == "Ein schönes café, „IRMÃ“"


@pytest.mark.parametrize(
    "clean",
    [
        "«AMANHÃ» E “IRMÃ”, MAÇÃ…",
        "«\xa0Il a été\xa0» dit-il, café\xa0…",
        "Der Fuß… „groß“ und Ä–Z",
        "PÅ’s bord, ÅÄÖ, Å²",
        "Рік СІРІ коні, Сёмга, РЁВ, С\xa0тобой",
        "PĂŞUNE şi ŢARĂ”",
        "2√π and a√π",
        "Úžasný DÉŠŤ, KNÍŽE",
        "3×½ × 2",
    ],
)
def test_clean_text_stays(clean):
    assert htmlmill.convert(clean).text == clean


def test_code_about_mojibake_stays_unless_the_page_has_it():
    assert htmlmill.convert("<p>It shows <code>cafÃ©</code>").text == "It shows cafÃ©"
    assert htmlmill.convert("<p>Itâ€™s <code>cafÃ©</code>").text == "It’s café"
