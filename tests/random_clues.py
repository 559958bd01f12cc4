"""Random pages of what tells a page's date, byline, kind and sections, for fuzz.py."""

URLS = [None, "https://example.org/a/b?c", "example.ru", "http://ada-lark.example/", "//a/2024/05/06/b", "/20240506"]
URLS += [f"https://example.org/{path}" for path in ("2024/0506/", "2024/05/6", "2024-05-06-", "x/1999999999", "2024/")]
WORDS = (
    "By|Von|作者：|and|,|&|-|(|/|Ada Lark|van|Bo|张三|admin|Photo:|Published|Updated|Tide mill|May|年|th|6|31|"
    "2024|2024-05-06|T23:30:00|Z|+09:00|06.05.24|05/06/2024|Mon May 6 09:30:00 PDT|1714996800|20240506|404|Not found|"
    "Page|Log in|to continue|Enable JavaScript|We use cookies|Accept|Redirecting|Just a moment…|noai|é|"
    "CC BY-SA 3.0|listopada|Editor|Venue:|10:00|–|This work|domain is for sale|\n|.|'|@"
).split("|")
ELEMENTS = (
    "h1|h2 id=a|h3|section id=b|a name=c|a href=/x|span id=d|article|aside|footer|p|td|li|pre|time|button|noscript|"
    "time pubdate datetime='{}'|abbr class=published title='{}'|p class=byline|b class=date|a rel=author|b hidden|"
    "a href=//creativecommons.org/licenses/by/4.0/{}|a rel=license|time datetime='{}'|input type=password|form|img|"
    "b itemprop=author|b itemprop=name|b itemprop=datePublished content='{}'|div itemtype=/Comment|div itemtype=Article"
).split("|")
METAS = "author date article:published_time article:author og:title og:site_name og:type robots refresh".split()
KEYS = "@type @id name url author datePublished headline @graph mainEntity mainEntityOfPage givenName x".split()
KEYS += ["@value", "license", "schema:author"]
VALUES = ["Article", "WebPage", "Person", "#a", "\\u00e9\\ud83c\\udf0a", "\\ud800", "\\u12", "\\", "&amp;", '"']


def clues(random):
    parts = [f"<title>{phrase(random)}</title>"]
    for _ in range(random.randrange(12)):
        roll, element = random.random(), random.choice(ELEMENTS).format(phrase(random))
        if roll < 0.15:
            parts.append(f"<script type=application/ld+json>{linked_data(random, 4)}</script>")
        elif roll < 0.3:
            parts.append(f'<meta name={random.choice(METAS)} content="{phrase(random)}">')
        else:
            parts.append(f"<{element}>{phrase(random)}" + f"</{element.split()[0]}>" * (roll < 0.8))
    return "".join(parts)


def phrase(random):
    return "".join(word + random.choice(["", " ", " "]) for word in random.choices(WORDS, k=random.randrange(6)))


def linked_data(random, depth):
    roll = random.random()
    if not depth or (roll < 0.5 and depth < 4):
        return f'"{random.choice([phrase(random), random.choice(VALUES)])}"'
    items = [linked_data(random, depth - 1) for _ in range(random.randrange(6))]
    if roll > 0.85:
        return f"[{','.join(items)}]"
    return "{" + ",".join(f'"{random.choice(KEYS)}":{item}' for item in items) + "}"
