"""The pages are built as common servers, themes and services build theirs."""

MENU = "".join(f"<li><a href=/{number}>Rubric number {number}</a>" for number in range(150))
FOOTER = "<footer><p>© Creek Gazette. All rights reserved. Printed on the quay since the flood.</p></footer>"
BANNER = (
    "<div id=cookie-notice><h2>We value your privacy</h2><p>We use cookies to improve your visit, to show you "
    "personalised adverts and to count our readers.</p><button>Accept all</button> <button>Reject</button></div>"
)
LOGIN_BOX = "<aside><h2>Log in</h2><form><label>Name<input></label><label>Password<input type=password></label></aside>"
PROSE = (
    "<p>The tide mill at the head of the creek stood idle for sixty years before the parish agreed to mend it. "
    "Volunteers began by clearing the pond, which had filled with silt and reeds until one could walk across it.</p>"
)
SCRIPT = "<script src=/app.js></script>"
TEASERS = "".join(f"<h3><a href=/{number}>Story {number}</a></h3>{PROSE}" for number in range(8))


def bare(title, body, head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def themed(title, body, classes=""):
    header = f"<header><a href=/>Creek Gazette</a><nav><ul>{MENU}</ul></nav></header>"
    page = bare(title, f"{header}<div class=content>{body}</div>{LOGIN_BOX}{FOOTER}{BANNER}{SCRIPT}")
    return page.replace("<body>", f"<body class='{classes}'>")


def plain(title, body, head=""):
    """A site whose markup does not say what its menu and footer are."""
    top = "<div id=top><a href=/>Quay</a> <a href=/n>News</a> <a href=/s>Shop</a> <a href=/c>Contact</a></div>"
    bottom = "<div id=bottom>© 2024 Quay Ltd. <a href=/i>Imprint</a></div>"
    return bare(title, f"{top}<div id=main>{body}</div>{bottom}{SCRIPT}", head)
