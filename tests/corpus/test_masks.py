"""`--mask`."""

import hashlib
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, outcome
from jobs import column, table, write

pytestmark = pytest.mark.usefixtures("here")

MAIL, IP = "email@example.com", "192.0.2.1"
MASKED = {
    "Write to Jane.Doe+x@mail.corp.co.uk.": f"Write to {MAIL}.",
    "'o'neil@corp.ie', <ann@example.org>;bob@b.io": f"'{MAIL}', <{MAIL}>;{MAIL}",
    "请联系jane@corp.cn谢谢": f"请联系{MAIL}谢谢",
    "jürgen@bücher.de, иван@почта.рф": f"{MAIL}, {MAIL}",
    r"[jane\_doe@corp.com](mailto:jane_doe@corp.com?cc=bob%40corp.com)": f"[{MAIL}](mailto:{MAIL}?cc={MAIL})",
    r"Ask jane [at] corp [dot] com, bob(at)corp.de or eve \[at\] corp.de": f"Ask {MAIL}, {MAIL} or {MAIL}",
    "Ask jane at corp dot com or {ann, bob}@uni.edu": f"Ask {MAIL} or {MAIL}",
    "ann@uni.edu1 ann@uni.edu0123 456 li@163.com2 a@b.agency3": f"{MAIL}1 {MAIL}0123 456 {MAIL}2 {MAIL}3",
    "**ann**@uni.edu ann@*uni.edu* ann**@**uni.edu `ann`@uni.edu **a@b.de**": f"{MAIL} {MAIL} {MAIL} {MAIL} **{MAIL}**",
    "?e=ann%40uni%2Eedu&x mailto:%61%6e%6e@%75ni.ed%75 a%2540b%C3%BC.de": f"?e={MAIL}&x mailto:{MAIL} {MAIL}",
    "[Mail zed.q@leak.edu](#mail-zed-q-leak-edu) [Top](#top)": f"[Mail {MAIL}](#{MAIL}) [Top](#top)",
    "self.care@clinic.org, ann at a dot uni dot edu": f"{MAIL}, {MAIL}",
    "Chrome 93.184.216.34, Windows server 6.1.76.1": f"Chrome {IP}, Windows server {IP}",
    "ann@uni.edu*Corresponding author": f"{MAIL}*Corresponding author",
    "Seen at 93.184.216.34, 81.2.69.160:8080 and 8.8.8.8.": f"Seen at {IP}, {IP}:8080 and {IP}.",
    "81.2.69.160,81.2.69.161 81.2.69.0-81.2.69.255 81.2.69.160.51234": f"{IP},{IP} {IP}-{IP} {IP}.51234",
    "来自81.2.69.160的": f"来自{IP}的",
    "ip.addr==81.2.69.160 ?u=http%3A%2F%2F81.2.69.160": f"ip.addr=={IP} ?u=http%3A%2F%2F{IP}",
    "The server is at 1.2.3.4": f"The server is at {IP}",
    "From 2a00:1450:4001:81b::200e: http://[2606:4700::1111]/": "From 2001:db8::1: http://[2001:db8::1]/",
    "::ffff:81.2.69.160 ::ffff:8.9.1.2": f"::ffff:{IP} ::ffff:{IP}",
    "::ffff:5102:45a0, 64:ff9b::5102:45a0, 2002:5102:45a0::1": "2001:db8::1, 2001:db8::1, 2001:db8::1",
    "2001:0:4136:e378:8000:63bf:aefd:ba5f fe80::5efe:5102:45a0": "2001:db8::1 2001:db8::1",
    "Room 2\tchen AT ics.uni.edu, or ann AT uni DOT edu": f"Room 2\t{MAIL}, or {MAIL}",
    "Bob, bob @ corp.org; ann @corp.org; eve_at_corp.de": f"Bob, {MAIL}; {MAIL}; {MAIL}",
    "List run by ann at uni.edu, bob at uni.edu": f"List run by {MAIL}, {MAIL}",
    "Try jo dot lee at corp dot org or li42 at uni.edu": f"Try {MAIL} or {MAIL}",
}
UNTOUCHED = [
    "npm i name@1.3.0 @scope/pkg@latest react@18.2.0-rc.1 x@v2.beta1 logo@2x.png",
    "git clone git@github.com:a/b.git; follow @jane.doe, 3 @ 4.50, or look at corp.com",
    "10.1.2.3 192.168.0.1 172.16.0.9 127.0.0.1 169.254.1.1 255.255.255.0 224.0.0.1 0.0.0.0 fe80::1 fd00::2 ::1",
    "Version 4.0.100.2, v1.2.3.40, Oracle 11.2.0.4, name@1.3.0.1, Chrome/120.0.0.0, pkg==1.2.3.40, a-2.1.0.77.tar.gz",
    "I was at the dot com party. y = self.a@self.weight + x@w.transpose(); gem@1.0.rc1",
    "Chrome 120.0.61.129, Windows 6.1.76.1, EC 3.4.21.62, Rp 1.250.100.200",
    "Server: openresty/1.9.7.1",
    "38.17.6.2. Security",
    "1.3.6.1.4.1.311 999.1.1.1 1.234.567.890 2023:10:12 20:15:30 std::vector 2c:54:91:88:c9:e3",
    "Learn more at npr dot org. Tickets are sold at the door, or streaming at show dot com.",
    "Use the forum at board.uni.edu, your address @uni.edu, or SHOP AT CORP.COM. Follow us @ corp.com",
    "y = x @ self.wq + a @ np.pi, 3 @ 4.pm, somewhere at uni.edu",
    "2002:c0a8:101::1 ::ffff:c0a8:101 ::ffff:10.0.0.1 a::b::c",
    f"{MAIL} {IP}",
]


def masked(texts, mask="email,ip"):
    pq.write_table(pa.table({"id": range(len(texts)), "text": texts}), "texts.parquet")
    summary = curate("texts.parquet", mask=mask, duplicates="keep", max_shrink="100%")
    return column("text", "corpus"), summary.masked


def test_addresses_go_and_their_look_alikes_stay():
    assert masked([*MASKED, *UNTOUCHED])[0] == [*MASKED.values(), *UNTOUCHED]


def test_each_kind_is_masked_and_counted_alone():
    text = "a@corp.com b@corp.com 81.2.69.160"
    assert masked([text], "email") == ([f"{MAIL} {MAIL} 81.2.69.160"], {"email": 2})
    assert masked([text], "ip") == ([f"a@corp.com b@corp.com {IP}"], {"ip": 1})


def test_no_column_keeps_an_address_and_all_that_follows_from_the_text_is_new():
    head = "<title>By jane@corp.com</title><meta name=description content='At 81.2.69.160'>"
    head += "<meta name=author content='Jane jane@corp.com'><link rel=canonical href=/c?u=jane@corp.com>"
    body = "<h1 id=jane@corp.com>Ask jane@corp.com</h1><a href=mailto:jane@corp.com>Mail</a><h2>Next</h2>End"
    crawl(fetch("a", html=head + body), fetch("b", "No heading"), fetch("c", html=""), format="markdown", sections=True)
    assert "jane@" in str(table("rows").drop_columns(["text", "html_content"]).to_pylist())
    summary = curate(mask="email,ip")
    row, other = table("corpus").to_pylist()
    assert "corp.com" not in str(row) and "81.2" not in str(row) and "html_content" not in row
    assert (row["title"], row["description"], other["text"]) == (f"By {MAIL}", f"At {IP}", "No heading")
    assert row["text_hash"] == hashlib.sha256(row["text"].encode()).hexdigest()[:32]
    assert [(section["path"][-1], row["text"][section["start"] : section["end"]]) for section in row["sections"]] == [
        *((f"Ask {MAIL}", f"# Ask {MAIL}\n\n[Mail](mailto:{MAIL})\n\n"), ("Next", "## Next\n\nEnd"))
    ]
    assert summary.masked == {"email": str(row).count("@example.com"), "ip": 1}
    assert f"masked: email {summary.masked['email']}, ip 1" in summary.lines()[-1]


def test_the_crawls_own_columns_are_masked_too():
    own = {"markdown": "Ask ann@corp.com", "text": "Ask ann@corp.com", "meta": {"to": ["ann@corp.com"], "n": 1}}
    crawl(fetch("a", "Ask ann@corp.com") | own)
    assert curate(mask="email").masked == {"email": 4}
    [row] = table("corpus").to_pylist()
    assert (row["markdown"], row["input_text"], row["meta"]) == (row["text"], f"Ask {MAIL}", {"to": [MAIL], "n": 1})

    tags = pa.array([[("by", "ann@corp.com")], None], pa.map_(pa.string(), pa.large_string()))
    images = [b"\x89PNG\0ann@corp.com", None]
    pq.write_table(pa.table({"id": [1, 2], "text": ["a", "b"], "tags": tags, "image": images}), "own.parquet")
    curate("own.parquet", "own", mask="email")
    assert (column("tags", "own"), column("image", "own")) == ([[("by", MAIL)], None], images)


def test_no_anchor_or_cut_heading_keeps_part_of_an_address():
    body = "<h1 id=top>Top</h1>A<h2 id=mail-zed-q-leak-edu>Mail zed.q@leak.edu</h2>B<h3 id=hours>Hours</h3>C"
    crawl(fetch("a", html=f"{body}<h2>{'x ' * 144}zed.q@leak.edu</h2>D"), sections=True)
    curate(mask="email")
    [row] = table("corpus").to_pylist()
    assert "zed" not in str(row) and [section["anchor"] for section in row["sections"]] == ["top", None, "hours", None]


def test_pages_that_differ_only_in_an_address_are_duplicates():
    crawl(fetch("a", "Ask ann@corp.com"), fetch("b", "Ask bob@corp.com"))
    assert outcome(mask="email") == ({"a": f"Ask {MAIL}"}, [("b", "duplicate", "a")])
    assert curate(mask="email").masked == {"email": 1}


def test_keys_lose_their_addresses_and_still_tell_pages_apart():
    paths = {"u/ann@corp.com": "One", "u/bob@corp.com": "Two", "u/eve@corp.com?x": "Two", "?ip=81.2.69.160": "Three"}
    pages = [fetch(path, text, id=SITE + path) for path, text in paths.items()]
    crawl(*pages, fetch("", "Four", url="http://93.184.216.34/a", id="4"))
    kept, [(_, reason, survivor)] = outcome(mask="email,ip")
    assert (reason, kept[survivor], kept["http://93.184.216.34/a"]) == ("duplicate", "Two", "Four")
    written = str([table("corpus").to_pylist(), pq.read_table("dropped.parquet").to_pylist()])
    assert len(set(column("id", "corpus"))) == 4 and "corp.com" not in written and "81.2" not in written

    curate("corpus", "again", mask="email,ip")
    assert table("again").to_pylist() == table("corpus").to_pylist()
    crawl(fetch("u/ann@corp.com", "New", day=2), name="next", rows="more")
    curate(["corpus", "more"], "later", mask="email,ip")
    changes = htmlmill.diff("corpus", "later", "changes.parquet", quiet=True)
    assert (changes.added, changes.changed, changes.deleted) == (0, 1, 0)


def test_the_summary_names_no_address():
    crawl(fetch("a", warc_date="some day"), name="ann@corp.com night")
    assert "ann@corp.com" in str(curate().warnings)
    summary = curate(mask="email")
    assert summary.warnings and "corp.com" not in json.dumps(vars(summary))


def test_the_html_is_refused():
    crawl(fetch("a"))
    write("c.toml", "html = true")
    for options in ({"config": "c.toml"}, {"html": True}, {"columns": "text,HTML_content"}):
        with pytest.raises(htmlmill.UsageError, match="html_content would keep every address"):
            curate(preset="pretraining", **options)
    curate(mask="ip", config="c.toml", html=False)
    assert "html_content" not in table("corpus").column_names
