"""Tags, and words in class, id, role and itemprop, that hint at what an element is for.

These are the names that templates give their parts, which are much the same whatever language a page is in. Whether a
hint speaks for or against its text is left to the model, so run `make train` after a change.
"""

# Around a page's content in nearly every design. The rule for short pages uses these as they are.
FURNITURE = {
    "nav": "<nav> navigation",
    "aside": "<aside> complementary",
    "footer": "<footer> contentinfo",
    "menu words": "nav navbar menu submenu megamenu dropdown navi subnav mainnav topnav menubar drawer offcanvas",
    "footer words": "footer foot colophon copyright",
    "sidebar words": "sidebar aside side rail secondary sidenav",
    "consent": "cookie cookies consent gdpr privacy cmp cmplz onetrust ot borlabs cli",
}

# Often inside the content's container too. The rules that mend lists and headings leave these out.
CLUTTER = FURNITURE | {
    "related": "related recommended recommendations popular trending similar more recent latest teaser upsell jp",
    "share": "share sharing social follow sharedaddy shariff facebook twitter like",
    "signup": "newsletter subscribe subscription signup login register cta paywall donate",
    "advert": "ad ads advert advertisement promo sponsor sponsored affiliate",
    "overlay": "<dialog> modal popup overlay dialog tooltip popover lightbox alert notice",
    "trail": "breadcrumb breadcrumbs crumb crumbs",
    "paging": "pagination pager prev next previous paging",
    "comment": "comment comments reply replies respond disqus commentlist kommentar kommentare",
    "contents table": "toc",
    "labels": "tags tag category categories cat taxonomy badge",
}

HINTS = CLUTTER | {
    "header": "<header> banner",
    "main": "<main> main",
    "article": "<article>",
    "section": "<section>",
    "form": "<form> form",
    "control": "<button> <select> <label> btn button",
    "figure": "<figure> <figcaption> caption credit credits figure",
    "list": "<ul> <ol> <dl>",
    "table": "<table>",
    "quotation": "<blockquote> quote",
    "code": "<pre> <code> highlight",
    "noscript": "<noscript>",
    "header words": "header masthead topbar head",
    "content": "content contents inhalt",
    "body": "body text prose richtext rich rte markdown wysiwyg bodytext editor",
    "entry": "entry article story hentry blog news",
    "post": "post",
    "forum": "message thread topic forum answer question cooked postbody discussion bbwrapper",
    "byline": "<time> meta byline date time published posted metadata info",
    "author": "author bio profile user avatar signature",
    "widget": "widget widgets",
    "unseen": "hidden hide sr visually screen skip invisible mobile none print",
    "card": "card item tile grid listing result results",
    "product": "product pdp",
    "description": "description desc details detail overview summary excerpt intro lead abstract subtitle",
    "review": "review reviews rating ratings feedback stars yotpo jdgm oke bv stamped loox",
    "testimonial": "testimonial testimonials",
    "purchase": "cart buy buybox checkout shipping delivery returns payment variant swatch quantity wishlist",
    "facts": "specs spec specification specifications features feature ingredients attributes benefits",
    "products": "products collection price offer",
    "folding": "<details> faq accordion tab tabs collapse",
    "filter": "filter filters facet facets sort search toolbar",
    "title": "title headline heading hero",
    "slider": "slider carousel swiper slide gallery",
    "notes": "footnote footnotes references reference sources disclaimer disclosure legal",
    "docs": "docs doc documentation document",
}

# How much of a page lies under these tells an article from a forum or a shop.
PAGE_KIND_HINTS = ("main", "article", "forum", "comment", "product", "card", "entry")
