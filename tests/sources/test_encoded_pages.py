import base64
import gzip

import pytest

import htmlmill
from htmlmill.sources.encoded_pages import decode_page
from jobs import column, run, write_table

pytestmark = pytest.mark.usefixtures("here")


def test_base64_is_decoded_as_bytes_beside_strings_that_are_text():
    page = "<meta charset=windows-1251><p>Привет"
    raw = [page.encode("cp1251"), b"%PDF-1.7 and so on", gzip.compress(b"<p>" + bytes(9_000_000)), b"Too many requests"]
    values = [page, None, *(base64.b64encode(it).decode() for it in raw), "word"]
    write_table("in.parquet", {"html": values, "n": range(7)})
    run("in.parquet", max_page_bytes="1MB")
    assert column("text") == ["Привет", None, "Привет", None, None, "Too many requests", "word"]
    assert column("status")[3:5] == ["not_html", "too_large"]
    assert (column("n"), column("id")[-1]) == (list(range(7)), "in.parquet#6")


@pytest.mark.parametrize("page", ['<html>\n<p>Café\'s \\ "open"\n</html>', "<p>l'été</p>\r\n\t<p>x"])
def test_pages_as_pandas_and_database_dumps_spell_them(page):
    dumped = page.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")
    write_table("in.parquet", {"html": [repr(page.encode()), dumped]})
    run("in.parquet")
    assert column("html_content") == [page, page]


@pytest.mark.parametrize("value", [rb"<script>a='<p>\n</p>'</script>", rb"<p>C:\new</p>", b"<b>\\n</b>\n", b"b'day'"])
def test_a_page_s_own_backslashes_stay(value):
    assert decode_page(value, 1000) is None


@pytest.mark.parametrize(
    "value",
    [b"Forbidden", b"deadbeef" * 20, b"x" * 400, b"404\n", b"a b", b"<script>a='\\x3Cp>'</script>", b"C:\\x64 <b>\n"],
)
def test_values_that_only_resemble_an_encoding_stay(value):
    assert decode_page(value, 1000) is None


def test_one_page_in_base64_never_passes_for_text():
    page = htmlmill.convert(base64.b64encode(b"<!DOCTYPE html><p>x"))
    assert (page.status, page.error) == ("not_html", "the page is in Base64")
