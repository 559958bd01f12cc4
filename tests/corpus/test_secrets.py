"""No URL in a corpus, its chunks, its changes or its dropped rows has a secret."""

import pyarrow as pa
import pytest

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, outcome
from htmlmill.urls.keys import page_key, page_keys
from jobs import column, run, table, write_table

pytestmark = pytest.mark.usefixtures("here")

NAMES = (
    "access_token private_token refresh_token id_token csrfmiddlewaretoken authToken X-Amz-Security-Token os_password "
    "user%5Bpassword%5D pwd ASPSESSIONIDQQGGQ client_secret apiKey subscription-key osCsid SAMLResponse oobCode"
)


def key_of(query):
    url = f"{SITE}a?{query}"
    assert page_keys(pa.array([url])).to_pylist() == [page_key(url)] == [page_key(page_key(url))]
    return page_key(url).removeprefix(f"{SITE}a")


@pytest.mark.parametrize("name", NAMES.split())
def test_a_name_that_can_mean_nothing_else_goes(name):
    assert key_of(f"{name}=7&p=2") == key_of(f"p=2&{name}=S3CRET") == "?p=2"


@pytest.mark.parametrize("name", ["sessionid", "session_id", "JSESSIONID", "PHPSESSID"])
def test_a_session_goes_unless_it_is_a_conference_s(name):
    assert key_of(f"{name}=S3CRET&p=2") == key_of(f"p=2&{name}=123456789") == "?p=2"
    assert key_of(f"{name}=101") == f"?{name}=101"


@pytest.mark.parametrize(
    "query",
    [
        *("keyword=a1", "author=b2", "tokenizer=bpe32k", "session=2", "session=spring2024", "key=7", "token=BTC"),
        *("token_type=erc20", "pageToken=CgwI8Z7xAbCdEf012345", "sig=graph", "passport=5", "show_password=1"),
        *("design=2", "secretary=4", "monkey=1", "title=Why?", "pass=1", "secret=true", "s=oak+paddle"),
        *("code=AB12CD34EF56GH78IJ", "code=7&state=ny"),
    ],
)
def test_a_name_that_tells_pages_apart_stays(query):
    assert key_of(query) == f"?{query}"


def test_a_doubtful_value_becomes_a_digest_and_a_signature_goes():
    for name in ("token", "session", "sid", "key", "share_token", "s", "state=1&code"):
        one, other = key_of(f"{name}=0123456789abcdefS3CRET"), key_of(f"{name}=0123456789abcdefOTHER1")
        assert one != other and "CRET" not in one
    assert "fish" not in key_of("pass=swordfish") != key_of("pass=goldfish")
    assert key_of("sv=2022-11-02&sig=ab%2Bc%3D") == "?sv=2022-11-02"


@pytest.mark.parametrize(
    "path", ["(S(S3CRETlit3py55t21z5v55vlm25s55))/a", "in/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.S3CRET/a"]
)
def test_a_path_loses_a_secret_that_shows_what_it_is(path):
    [key] = page_keys(pa.array([SITE + path])).to_pylist()
    assert "CRET" not in key and key.endswith("/a") and page_key(key) == key


@pytest.mark.parametrize(
    "headers",
    [
        {"Server": "nginx", "Set-Cookie": "id=S3CRET", "Link": "</p2?access_token=S3CRET>; rel=next"},
        {"server": ["nginx"], "set-cookie": ["a=S3CRET", "b=S3CRET"]},
        [{"name": "Server", "value": "nginx"}, {"name": "Authorization", "value": "Bearer S3CRET"}],
        pa.scalar([("Server", "nginx"), ("Cookie", "S3CRET")], pa.map_(pa.string(), pa.string())),
        "Set-Cookie: id=S3CRET; Path=/\r\nServer: nginx",
        '{"Set-Cookie": ["a=\\"S3CRET", "S3CRET"], "X-Api-Key": "S3CRET", "Server": "nginx"}',
    ],
)
def test_headers_lose_their_cookies_and_logins(headers):
    own = {"response_headers": [headers], "crawl": pa.StructArray.from_arrays([pa.array([headers])], ["headers"])}
    write_table("t.parquet", {"url": [SITE], "html": ["<p>Bake"], "cookie": ["Ginger"]} | own)
    run("t.parquet", "rows"), curate()
    written = str(table("corpus").to_pylist())
    assert "CRET" not in written and written.count("nginx") == 2 and "Ginger" in written


@pytest.mark.parametrize(
    "inner",
    [
        "https://b.example/?access_token=S3CRET",
        "https%3A%2F%2Fb.example%2F%3Fx%3D1%26token%3DS3CRET",
        "https%253A%252F%252Fann%253AS3CRET%2540b.example%252F",
    ],
)
def test_a_nested_url_loses_its_secret(inner):
    assert "CRET" not in (key := key_of(f"next={inner}&p=2")) and "b.example" in key and key.endswith("&p=2")


def test_nothing_that_is_passed_around_has_one():
    url = "https://robin:S3CRET@example.org/a?private_token=S3CRET&p=1#refresh_token=S3CRET"
    head = "<link rel=canonical href='/a?p=1&sessionid=S3CRET'>"
    text = "<h1 id=top>Top</h1><a href='/b?os_password=S3CRET'>Next</a> <a href='?'>Here</a>"
    others = {"referrer": url, "log": {"hops": [url]}, "note": f'{{"from": "{url}"}} and so on'}
    others["links"] = ["/z?password=S3CRET", "see [this](../y?p=1&api_key=S3CRET)"]
    page = fetch("", text, head=head, url=url, id=url, **others)
    crawl(page, page | {"url": url.replace("p=1", "p=2")}, format="markdown", sections=True, outlinks=True)
    assert url in column("url", "rows")
    curate(html=False, dropped="dropped.parquet")
    htmlmill.chunk("corpus", "chunks", quiet=True)
    htmlmill.chunk("rows", "chunks-of-rows", quiet=True)
    htmlmill.diff("none", "corpus", "changes.parquet", missing_ok=True, quiet=True)
    for name in ("corpus", "dropped.parquet", "chunks", "chunks-of-rows", "changes.parquet"):
        assert len(table(name)) and "CRET" not in (written := str(table(name).to_pylist())) and "robin" not in written
    assert column("url", "corpus") == [f"{SITE}a?p=1"] and f"[Next]({SITE}b)" in column("text", "corpus")[0]


def test_a_url_that_a_page_shows_is_its_text():
    crawl(fetch("a", "Connect to postgres://user:password@localhost/db"), format="markdown")
    assert "user:password@" in outcome()[0]["a"]
