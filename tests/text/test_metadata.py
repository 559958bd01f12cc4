import pytest

import htmlmill

JSON_LD = '<script type="application/ld+json">{"a": 1, "datePublished" : "2024-05-06"}</script>'


@pytest.mark.parametrize("engine", ["visitor", "elements"])
@pytest.mark.parametrize(
    ("html", "name", "expected"),
    [
        ("<title> Tides &amp;\n<b> </title><title>Second</title>", "title", "Tides & <b>"),
        ("<body><svg><title>Icon</title></svg><template><title>No</title></template>", "title", None),
        ('<meta property="og:title" content="Shared"><title>Own</title>', "title", "Own"),
        ('<title> </title><meta name="twitter:title" content="b"><meta property="og:title" content="a">', "title", "a"),
        ('<html lang=" pt-BR "><meta http-equiv="content-language" content="en">', "lang", "pt-BR"),
        ('<html lang=""><meta http-equiv="Content-Language" content="de">', "lang", "de"),
        ('<p lang="fr">', "lang", None),
        (
            '<meta property="og:description" content="b"><meta content="a &lt;" NAME="Description">',
            "description",
            "a <",
        ),
        ('<meta name="description" content=" "><meta property="og:description" content="b">', "description", "b"),
        ('<link rel="canonical" href="../c?x=1&amp;y">', "canonical_url", "https://example.org/c?x=1&y"),
        ('<link rel="canonical" href="c"><base href="/d/">', "canonical_url", "https://example.org/d/c"),
        ('<link rel="canonical" href="javascript:a"><link rel="icon" href="i">', "canonical_url", None),
        (JSON_LD + '<meta property="article:published_time" content="2020-01-02">', "published", "2020-01-02"),
        ('<meta name="date" content="2026-01-01">' + JSON_LD, "published", "2024-05-06"),
        ('<meta property="article:modified_time" content="2020-01-02">', "published", None),
    ],
)
def test_declared(html, name, expected, engine):
    assert getattr(htmlmill.convert(html + "text", url="https://example.org/a/b", engine=engine), name) == expected
