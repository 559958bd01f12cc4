"""Sites to put a test's content in. All of their boilerplate has the word "Elsewhere"."""

PARAGRAPHS = [
    "The gates were lifted out in November, when the river was low enough for a crane to stand on the old towpath. "
    "Each one weighs three tonnes, and neither had been out of the water since the year of the great frost.",
    "Behind the customs house the carpenters copied every plank from the pieces that survived. They used green oak "
    "from a wood six miles upstream, because it swells as it soaks and so closes its own joints.",
    "The ironwork was in better shape than anyone had hoped. Only two straps had to be forged again, and the smith "
    "found the original drawings for them in a drawer of the harbour office.",
    "Boats will be let through from the first week of April, two at a time and by daylight only. The trust expects "
    "the tolls to pay for the work within nine years, if the summers are kind.",
    "A second lock, at the far end of the cut, is still shut. Its walls have begun to lean inwards, and the engineers "
    "say that they must be taken down to the footings before anything else is tried.",
]
REMARKS = [
    "My uncle kept this lock for thirty years, and he always said that the lower gate would outlast him. I am glad to "
    "see that he was right, and gladder still that somebody has cared enough to mend it.",
    "Fine work, but where are all these visitors meant to leave their cars? The lane is blocked every Sunday as it is, "
    "and the council has never answered a single one of our letters about it.",
    "We took a narrowboat through in the summer before it closed, and it needed four of us to move the beam. I hope "
    "that the new one is better balanced, since none of us is any younger.",
    "Green oak is a mistake in brackish water, whatever the carpenters say. Ours was eaten through by shipworm in "
    "eleven years, and we had to replace the lot with greenheart at twice the price.",
]


def prose(start=0, stop=None):
    return "".join(f"<p>{text}</p>" for text in PARAGRAPHS[start:stop])


def links(count=12):
    return "".join(f'<li><a href="/section/{number}">Elsewhere {number}</a></li>' for number in range(count))


def news_site(content, title="Lock gates return", footer=""):
    icons = "".join(f'<a href="https://social.example/{name}"><img src="/{name}.png" alt=""></a>' for name in "abcd")
    return f"""<title>{title} | River Post</title><meta name="description" content="News from the river.">
    <header class="site-header"><a class="logo" href="/"><img src="/logo.png" alt=""></a>
    <nav class="menu"><ul>{links()}</ul></nav><form class="search"><input name="q"><button>Elsewhere</button></form>
    <div class="social-share">{icons}</div></header>
    <div class="cookie-notice">Elsewhere you agreed to cookies, which this site uses.</div>
    <div class="wrap"><main>{content}</main>
    <aside class="sidebar"><div class="widget popular"><h3>Elsewhere on this site</h3><ul>{links()}</ul></div>
    <div class="advert"><a href="https://shop.example/a"><img src="/ad.png" alt="">Elsewhere for less</a></div></aside>
    </div><footer><ul>{links(4)}</ul><p>© Elsewhere Trust</p>{footer}</footer>"""
