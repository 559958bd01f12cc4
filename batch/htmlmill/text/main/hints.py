"""Tags, and words in class, id, role, rel and itemprop, that hint at what an element is for.

These are the names that templates give their parts, which are much the same whatever language a page is in. A word
with a star also matches at the start or the end of a longer one, as "comment*" does in "commentlist" and "postcomment".
The models are told of every hint, so run `make train` after a change.
"""

# Around a page's content in nearly every design.
FURNITURE = {
    "nav": "<nav> navigation*",
    "aside": "<aside> complementary",
    "footer": "<footer> contentinfo",
    "menu": "nav* navbar* menu* dropdown navi drawer offcanvas",
    "foot": "footer* foot colophon copyright*",
    "sidebar": "sidebar* aside side rail secondary sidenav sidebox",
    "consent": "cookie* cookies consent* gdpr cmplz onetrust ot borlabs didomi rodo cybot",
    "trail": "breadcrumb* breadcrumbs* crumb crumbs",
    "paging": "pagination* pager* prev next previous paging pagenav",
}

# Often inside the content's container too.
CLUTTER = FURNITURE | {
    "related": "related* recommend* recirc* popular* trending similar more readmore recent* latest teaser* upsell jp "
    "yarpp crp outbrain taboola mostread hot rank ranking tuijian xiangguan promoted suggested suggestions",
    "share": "share* sharing social* sociable follow shariff facebook twitter like addthis addtoany fenxiang",
    "signup": "newsletter* subscribe* subscription signup login* register cta paywall* donate mailchimp optin",
    "advert": "ad ads adv advert* adsense adsbygoogle dfp gpt promo sponsor* affiliate werbung anzeige reklama",
    "overlay": "<dialog> modal* popup* overlay dialog tooltip popover lightbox",
    "comment": "comment* comments* respond disqus dsq kommentar* komentarz* comentario* pinglun cmt trackback* "
    "pingback* kommentare kommentarer komentarze comentarios commenti reacties",
    "labels": "tags* tag tagcloud category categories cat taxonomy badge labels keywords",
    "form": "<form> form",
    "control": "<button> <select> <label> btn button actions tools",
    "caption": "<figcaption> caption* credit credits",
    "unseen": "hidden hide sr visually screen skip* invisible mobile none print noprint",
    "bio": "bio signature sig about",
}

HINTS = CLUTTER | {
    "header": "<header> banner",
    "main": "<main>",
    "article": "<article>",
    "section": "<section>",
    "figure": "<figure> figure image img photo picture video media",
    "list": "<ul> <ol>",
    "terms": "<dl>",
    "table": "<table>",
    "quotation": "<blockquote> quote*",
    "code": "<pre> <code> highlight",
    "head": "header* masthead topbar head",
    "logo": "logo* brand branding site sitename",
    "contents table": "toc",
    "notice": "alert notice note warning admonition callout infobox factbox",
    "content": "content* contents inhalt main",
    "body": "body* text* prose richtext rich rte markdown wysiwyg editor txt paragraph",
    "entry": "entry* article* story* hentry blog* news* commentary",
    "post": "post*",
    "reply": "reply* replies",
    "forum": "message* thread* topic* forum* answer* question* cooked postbody discussion* bbwrapper bbp msg",
    "time": "<time> date* time timestamp published posted pubdate",
    "byline": "meta* metadata* byline info source",
    "author": "author* profile* user* username* avatar poster nickname creator fn authi",
    "widget": "widget* widgets",
    "card": "card item tile grid listing result results",
    "product": "product pdp",
    "description": "description* desc details detail overview summary excerpt intro lead abstract subtitle standfirst",
    "review": "review* reviews rating ratings feedback stars yotpo jdgm oke bv stamped loox testimonial*",
    "purchase": "cart buy buybox checkout shipping delivery returns payment variant swatch quantity wishlist",
    "facts": "specs spec specification* features feature ingredients attributes benefits",
    "products": "products collection offer",
    "price": "price*",
    "folding": "<details> accordion tab tabs collapse",
    "faq": "faq faqs",
    "filter": "filter filters facet facets sort search* toolbar",
    "title": "title* headline heading hero",
    "slider": "slider carousel swiper slide gallery",
    "notes": "footnote* footnotes references reference sources disclaimer disclosure legal",
    "docs": "docs doc documentation document",
}

# A name with one of these, such as "has-sidebar" or "comments-open", tells of the page and not of its element.
STATES = "has with without no open closed enabled disabled allowed"
# What follows one of these in a name, as in "tag-advertising", is what a post is about.
SUBJECTS = "tag category"


def mask(*names: str) -> int:
    """The bits that stand for these hints in compiled code."""
    return sum(1 << list(HINTS).index(name) for name in names)
