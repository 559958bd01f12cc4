"""`page_license` is the licence of the page's own text, and never that of a picture or one that it only mentions."""

import json

import pytest

import htmlmill

CC = "https://creativecommons.org"
BY_SA = f"{CC}/licenses/by-sa/4.0/"
LINK = f"<a href={BY_SA}>CC BY-SA 4.0</a>"
MARKED = f"<a rel='noopener license' href={BY_SA}>CC BY-SA 4.0</a>"
BADGE = f"<a href={BY_SA}><img src=/badge.png></a>"
STORY = "<p>" + "The mill at the head of the creek stood idle for sixty years. " * 20 + "</p>"
SETTINGS = [{}, {"engine": "elements"}, {"format": "markdown", "content": "main"}, {"keep": "h1"}]


def license_of(head="", within="", below=""):
    page = f"<title>The mill</title>{head}<main><h1>The mill</h1>{STORY}{within}{STORY}</main>{below}"
    [found] = {
        htmlmill.convert(page, url="https://creek.example/mill", **settings).page_license for settings in SETTINGS
    }
    return found


def linked(**item):
    return f"<script type=application/ld+json>{json.dumps(item)}</script>"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (f"{CC}/licenses/by/4.0", "CC-BY-4.0"),
        ("//creativecommons.org/licenses/by-nc-nd/4.0/?ref=chooser-v1", "CC-BY-NC-ND-4.0"),
        ("http://www.creativecommons.org/licenses/BY-ND/2.5/", "CC-BY-ND-2.5"),
        (f"https://web.archive.org/web/2013/{CC}/licenses/by/3.0/", "CC-BY-3.0"),
        (f"{CC}/licenses/by-sa/3.0/de/", "CC-BY-SA-3.0-DE"),
        (f"{CC}/licenses/by-sa/3.0/de/legalcode", "CC-BY-SA-3.0-DE"),
        (f"{CC}/licenses/by-sa/3.0/deed.de", "CC-BY-SA-3.0"),
        (f"{CC}/licenses/by/4.0/legalcode.de", "CC-BY-4.0"),
        (f"{CC}/licenses/by-nc-sa/3.0/igo/", "CC-BY-NC-SA-3.0-IGO"),
        (f"{CC}/licenses/by-sa/2.1/jp/", "CC-BY-SA-2.1-JP"),
        # SPDX has no id for these ports.
        (f"{CC}/licenses/by-sa/2.5/ch/", "CC-BY-SA-2.5"),
        (f"{CC}/licenses/by-nc/2.1/es/", "CC-BY-NC-2.0"),
        (f"{CC}/licenses/by-nd-nc/1.0/", "CC-BY-NC-ND-1.0"),
        (f"{CC}/publicdomain/zero/1.0/deed.fr", "CC0-1.0"),
        (f"{CC}/publicdomain/mark/1.0/", "CC-PDM-1.0"),
        (f"{CC}/licenses/publicdomain/", "CC-PDDC"),
        (f"{CC}/licenses/by/5.0/", None),
        (f"{CC}/licenses/by-sa-nd/4.0/", None),
        (f"{CC}/licenses/by/", None),
        (f"{CC}/licenses/by/4.", None),
        (f"{CC}/about/", None),
        ("https://www.gnu.org/copyleft/fdl.html", None),
    ],
)
def test_a_url_gives_its_spdx_id(url, expected):
    assert license_of(head=f"<link rel=license href='{url}'>") == expected
    assert license_of(below=f"<footer><a href='{url}'>Licence</a></footer>") == expected


@pytest.mark.parametrize(
    "parts",
    [
        {"head": f"<link rel=copyright href={BY_SA}>"},
        {"head": f"<meta name=DC.Rights content='Open access, under the licence at {BY_SA}'>"},
        {"head": "<meta name=dcterms.license content='CC BY-SA 4.0'>"},
        {"head": "<meta name=copyright content='Creative Commons Attribution-ShareAlike 4.0 International'>"},
        {"head": f"<meta property=cc:license content={BY_SA}>"},
        {"head": linked(**{"@type": "Article", "license": BY_SA})},
        {"head": linked(**{"@type": "WebPage", "license": {"@type": "CreativeWork", "url": BY_SA}})},
        {"within": f"<div itemscope itemtype=https://schema.org/Article><link itemprop=license href={BY_SA}></div>"},
        {"within": f"<p><a property=dct:license href={BY_SA}>Licence</a>"},
        {"within": f"<p>{MARKED}"},
        {"within": f"<p>This article is licensed under {LINK}. The photos may not be used."},
        {"within": f"<p>Dieser Text steht unter {LINK}."},
        {"below": f"<footer>{LINK}</footer>"},
        {"below": "<footer><a rel=license href=/terms>CC BY-SA 4.0</a></footer>"},
        {"below": f"<div role=contentinfo><img src=logo.png>{LINK}</div>"},
        {"below": f"<site-footer>Text and photos: {LINK}</site-footer>"},
        {"below": f"<footer>Content: {LINK} | Icons: <a href={CC}/licenses/by/3.0/>CC BY</a></footer>"},
        {"below": f"<aside><img src=feed.png>{BADGE}</aside>"},
        {"below": f"<div class=x9f>© 2024 Creek Gazette, {LINK}</div>"},
        {"below": f"<table><tr><td>Los textos están bajo {LINK}</table>"},
        {"below": f"<div>本作品采用{LINK}进行许可。</div>"},
        {"within": f"<figure><figcaption><a href={CC}/licenses/by/2.0/>CC</a></figure>", "below": f"<footer>{LINK}"},
        {"head": f"<link rel=license href={BY_SA}>", "below": f"<footer><a href={CC}/licenses/by/2.0/>CC</a>"},
    ],
    ids=range(23),
)
def test_the_pages_own_licence(parts):
    assert license_of(**parts) == "CC-BY-SA-4.0"


@pytest.mark.parametrize(
    "parts",
    [
        {"within": f"<figure><img src=a.jpg><figcaption>Ada Lark, {MARKED}</figcaption></figure>"},
        {"within": f"<div class=x9f><img src=a.jpg><span>Ada Lark, {MARKED}</span></div>"},
        {"within": f"<div class=photo-credit>Ada Lark, {MARKED}</div>"},
        {"within": f"<p>Foto: Ada Lark, {MARKED}"},
        {"within": f"<p>写真: Ada Lark, {MARKED}"},
        {"within": f"<p itemscope itemtype=https://schema.org/ImageObject><link itemprop=license href={BY_SA}></p>"},
        {"within": f"<p>The archive has put its content under {LINK}, which pleased the parish."},
        {"within": f"<blockquote>This work is licensed under {MARKED}.</blockquote>"},
        {"within": f"<pre>&lt;a rel=license href={BY_SA}&gt;</pre>"},
        {"within": f"<div class=comment><p>This text is mine, under {MARKED}</div>"},
        {"below": f"<footer>All photos on this blog: {LINK}</footer>"},
        {"below": f"<footer>Website template by Bo Tern · released under {LINK}</footer>"},
        {"below": f"<footer>{BADGE}<br>All images are under a Creative Commons licence.</footer>"},
        {"below": f"<footer>{LINK} <a href={CC}/licenses/by-nc/4.0/>CC BY-NC</a></footer>"},
        {"head": f"<link rel=license href={BY_SA}>", "within": f"<a rel=license href={CC}/licenses/by-nd/4.0/>CC</a>"},
        {"head": "<meta name=copyright content='Photos: CC BY-SA 4.0'>"},
        {"head": linked(**{"@type": "Article", "image": {"@type": "ImageObject", "license": BY_SA}})},
        {"head": linked(**{"@type": "ImageObject", "license": BY_SA})},
    ],
    ids=range(18),
)
def test_credits_mentions_and_conflicts_give_none(parts):
    assert license_of(**parts) is None


@pytest.mark.parametrize("link", [LINK, MARKED], ids=["plain", "marked"])
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Comments are licensed under {}. Articles: all rights reserved", None),
        ("Metadata is available under {}", None),
        ("Weather data by Open-Meteo {}", None),
        ("Emoji by Twemoji, licensed under {}", None),
        ("Tide tables from Open Sea ({})", None),
        ("This site is NOT licensed under {}", None),
        ("Dieser Text steht nicht unter {}", None),
        ("Articles and comments are licensed under {}", "CC-BY-SA-4.0"),
        ("Creek Gazette by Ada Lark is licensed under {}", "CC-BY-SA-4.0"),
        ("© 2024 by Ada Lark, {}", "CC-BY-SA-4.0"),
        ("If not stated otherwise, this work is licensed under {}", "CC-BY-SA-4.0"),
    ],
)
def test_a_footer_says_what_is_licensed(words, expected, link):
    assert license_of(below=f"<footer>{words.format(link)}</footer>") == expected


def test_nothing_is_left_over_from_the_page_before():
    assert [license_of(below=footer) for footer in (f"<footer>{LINK}", "")] == ["CC-BY-SA-4.0", None]
