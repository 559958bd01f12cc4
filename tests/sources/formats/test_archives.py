import gzip
import io
import os
import random
import tarfile
import tracemalloc
import zipfile

import pytest

from htmlmill import UsageError
from jobs import SMALL, column, command, json_lines, mhtml_of, rows, run, tar_of, texts, warc_record, write, zip_of

pytestmark = pytest.mark.usefixtures("here")
PACKERS = {"a.tar": tar_of, "a.tgz": lambda members: tar_of(members, "w:gz"), "a.ZIP": zip_of}
MANY = {f"{at:03}.html": f"<p>{at}<!--{random.Random(at).randbytes(4500).hex()}-->".encode() for at in range(100)}


@pytest.mark.parametrize("name", PACKERS)
def test_members_count_as_they_would_in_a_folder(name):
    members = {
        "crawl/example.org/é.html": b"<p>page",
        "crawl/example.org/about": b"<!doctype html><p>bare",
        "crawl/example.org/wiki/Node.js": b"<!doctype html><p>wiki",
        "crawl/example.org/p.html.gz": gzip.compress(b"<p>gzip"),
        "crawl/example.org/app.js": b"let a",
        "crawl/example.org/data.json": b'{"body": "plain"}',
        "crawl/example.org/photo?id=3": b"\x89PNG",
        "saved.html": b"<p>saved",
        "saved_files/frame.html": b"<p>frame",
        "saved.mhtml": mhtml_of(b"<p>mhtml", "https://other.example/"),
        "big.html": b"<p>" + bytes(3_000_000),
    }
    write(name, PACKERS[name](members))
    for member, data in members.items():
        write(f"in/{member}", data)
    settings = {"max_page_bytes": "2MB", "max_failed": 1, "base_url": "https://"}
    packed, unpacked = run(name, **settings), run("in", "unpacked", **settings)
    assert packed.skipped.total() == unpacked.skipped.total() == 4 and not packed.errors()
    assert [row | {"id": row["id"].replace(name, "in"), "source": None} for row in rows()] == [
        row | {"source": None} for row in rows("unpacked")
    ]
    assert texts() == ["bare", "gzip", "mhtml", "page", "saved", "wiki"]


@pytest.mark.parametrize("name", PACKERS)
def test_a_large_archive_is_shared_among_workers(name):
    write(name, PACKERS[name](MANY))
    assert run(name, workers=2, **SMALL).shards_written > 7
    assert column("text") == [str(number) for number in range(100)]


def test_nothing_is_unpacked_and_no_link_is_followed(here):
    write("secret.html", "<p>secret")
    with tarfile.open("a.tar", "w") as archive:
        for name in ("../up.html", f"{here}/absolute.html"):
            member = tarfile.TarInfo(name)
            member.size = 9
            archive.addfile(member, io.BytesIO(b"<p>inside"))
        link = tarfile.TarInfo("link.html")
        link.type, link.linkname = tarfile.SYMTYPE, str(here / "secret.html")
        archive.addfile(link)
    assert run("a.tar").skipped == {"link in an archive": 1}
    assert texts() == ["inside"] * 2 and "a.tar/up.html" in column("id")
    assert sorted(os.listdir()) == ["a.tar", "out", "secret.html"] and not (here.parent / "up.html").exists()


def test_of_two_members_with_one_name_the_later_counts_also_in_appended_archives():
    write("a.tar", tar_of([("a.html", b"<p>old"), ("b.html", b"<p>b")]) + tar_of({"./a.html": b"<p>new"}))
    assert run("a.tar").complete
    assert texts() == ["b", "new"]


def test_names_in_a_zip_are_utf8_even_without_the_flag():
    write("a.zip", zip_of({"xx.html": b"<p>a"}).replace(b"xx.html", "é.html".encode()))
    run("a.zip")
    assert column("id") == ["a.zip/é.html"]


@pytest.mark.parametrize("name", ["a.tar", "a.tgz"])
@pytest.mark.parametrize("damage", ["in a page", "between members", "header"])
def test_a_damaged_tar_keeps_its_first_pages_and_is_named(name, damage):
    data = tar_of(MANY)
    at = data.rindex(b"050.html", 0, data.index(b"<p>50<"))
    data = {"in a page": data[: at + 2000], "between members": data[:at], "header": data[:at] + b"x" + data[at + 1 :]}[
        damage
    ]
    write(name, gzip.compress(data) if name == "a.tgz" else data)
    assert run(name, **SMALL).problems
    assert list(filter(None, column("text"))) == [str(number) for number in range(50)]


def test_a_cut_zip_is_named_and_a_broken_member_costs_one_row():
    data = zip_of({"a.html": b"<p>aaa", "b.html": b"<p>b"}, zipfile.ZIP_STORED)
    write("in/cut.zip", data[:-30])
    write("in/flipped.zip", data.replace(b"aaa", b"aab"))
    errors = command("run in -o out --max-failed 100%", status=1).stderr
    assert "cut.zip: it is a zip archive that is cut short" in errors and "its member a.html: Bad CRC" in errors
    assert column("status") == ["error", "ok"]


def test_warc_files_in_an_archive_fill_their_columns():
    write(
        "a.wacz", zip_of({"archive/a.warc.gz": gzip.compress(warc_record(b"<p>a", status="404 No")), "b.html": b"<p>b"})
    )
    run("a.wacz")
    assert (column("http_status"), column("warc_date")) == ([404, None], ["2024-05-06T07:08:09Z", None])


def test_a_table_in_an_archive_is_named_every_night():
    write("in/a.zip", zip_of({"a.html": b"<p>a", "more.jsonl": json_lines({"html": "<p>b"})}))
    for _ in range(2):
        assert "a.zip: more.jsonl in it cannot be read there; unpack" in command("run in -o out --quiet").stderr
    write("b.csv.zip", zip_of({"b.csv": b"id,html\n1,<p>b"}))
    assert "b.csv in it cannot be read there" in command("run b.csv.zip -o other", status=1).stderr


def test_an_archive_without_pages_is_no_input():
    write("in/photos.zip", zip_of({"a.png": b"\x89PNG"}))
    with pytest.raises(UsageError, match="no pages in"):
        run()
    write("in/a.html", "<p>a")
    assert run().skipped == {"image": 1}


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
@pytest.mark.parametrize("claimed", [None, 2_000_000])
def test_a_member_is_inflated_no_further_than_the_limit(method, claimed):
    data = zip_of(
        {"a.html": b"<p>a", "big": b"<html>" + b" " * (size := 60_000_000), "c.html": MANY["000.html"]}, method
    )
    write("a.zip", data.replace((size + 6).to_bytes(4, "little"), (claimed or size + 6).to_bytes(4, "little")))
    tracemalloc.start()
    try:
        run("a.zip", max_page_bytes="3MB", executor="inline")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert column("status") == ["ok", "error" if claimed else "too_large", "ok"] and texts() == ["0", "a"]
    assert peak < size // 2


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_damage_in_a_member_is_found_whatever_its_method(method):
    data = bytearray(zip_of({"a.html": MANY["000.html"], "b.html": b"<p>b"}, method))
    data[2000] ^= 1
    assert "its member a.html" in run(write("a.zip", bytes(data)), max_failed=1).errors()[0]
    assert column("status") == ["error", "ok"]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_wacz_of_wacz_files_gives_the_pages_of_all(method):
    def crawl(number):
        records = [warc_record(b"<p>%d" % at, number=at) for at in (number, number + 1)]
        members = {f"archive/{at}.warc.gz": gzip.compress(record) for at, record in enumerate(records)}
        return zip_of(members | {"pages/pages.jsonl": '{"id": 1}', "a.png": os.urandom(2 << 20)}, zipfile.ZIP_STORED)

    members = {"a.wacz": crawl(0), "b.wacz": crawl(2), "datapackage.json": '{"profile": "multi-wacz-package"}'}
    summary = run(write("all.wacz", zip_of(members, method)), shard_bytes=100)
    assert (summary.exit_status, summary.left_out, column("text")) == (0, {}, ["0", "1", "2", "3"])
    write("cut.wacz", zip_of(members | {"a.wacz": members["a.wacz"][:-50]}, method))
    assert "its member a.wacz: it is a zip archive that is cut short" in run("cut.wacz", "cut").errors()[0]
    assert texts("cut") == ["2", "3"]
