"""What class names and ids say about an element. Structure and ARIA come first; these fill in the rest.

| entry | matches |
|---|---|
| `word` | That word anywhere in a name. Words end at anything but a letter, and in camelCase |
| `word*` | Also the start or the end of a longer word, as in "commentlist" and "postcomment" |
| `two-words` | Two in a row |
| `.name` | A whole name |
| `<tag>` | Any element with that tag, for hints only |

Letter case is ignored. The keys of LEADING, TEXT and PAGE are the members of `TextName` and `PageName` in core.pxd.
"""

_CONSENT = "cookie* cookies consent* gdpr* cmplz onetrust ot cky coi fides cybot borlabs didomi rodo"

# Looked up for every element, so only its first name counts (for admonitions, its first three).
LEADING = {
    "admonition": ".admonition .admonitionblock .theme-admonition .markdown-alert .callout .bd-callout .notecard "
    ".custom-block .starlight-aside .kg-callout-card .nextra-callout .book-hint .gdoc-hint .notices .alert "
    ".confluence-information-macro .ghd-alert .ghd-spotlight .tip .caution .important .danger .attention .hint .note "
    ".warning .seealso .hint-container",
    # One line of a listing that has no <pre>.
    "code_line": ".blob-code .react-file-line .react-code-text .cm-line .codemirror-line .view-line .ace_line "
    ".crayon-line .urvanov-syntax-highlighter-line .token-line .ec-line",
    "any_line": ".line",
    # MathJax's drawing of a formula, which its MathML or its TeX follows.
    "drawing": ".mathjax .mathjax_preview .mathjax_display .mathjax_svg .mathjax_svg_display .mathjax_chtml "
    ".mathjax_mathml .mathjax_phtml .mjx-chtml .mjxc-display",
    # All elements in these are tokens of code or mathematics.
    "token_holder": ".katex .katex-html .sig .code-header .member-signature .type-signature .memname .memitemright "
    ".texhtml",
    "struck": ".line-through .text-decoration-line-through .strikethrough .strike",
    # The labels of tabs, or those and their panels.
    "tab_strip": ".tab .tabs .nav-tabs .tablist .tab-list .tabs-list .tab-nav .tabs-nav .tab-links .tab-buttons "
    ".tab-labels .tabbed-labels .tab-headers .tab-titles .ui-tabs .ui-tabs-nav",
    "edit_link": ".mw-editsection",
}

# For the rules about the text.
TEXT = {
    # Where words end.
    "separate": "badge chip pill tag lozenge mlabel sidenote side-note marginnote margin-note footnote btn button "
    "tooltip count counter",
    "spaced": ".block .d-block .inline-block .d-inline-block ml mr ms me mx pr ps pe px",
    "row": ".flex .inline-flex .grid .d-flex .d-inline-flex .d-grid muistack chakra-stack",
    "word_part": "dropcap dropcaps drop-cap initial first-letter letter char highlight highlighted hilite .hl mark hit "
    "match searchword text-run normal-text token hljs sig .pre replaceable mord .sup .sub superscript subscript",
    # A text that may be there twice.
    "for_screen_readers": "sr visually-hidden visuallyhidden screen-reader screenreader offscreen off-screen a11y "
    "assistive hidden-label hidden-text .clipped .element-invisible .vh",
    "for_some_screens": "hidden hide none visible show-for mobile desktop tablet phone",
    # Controls.
    "permalink": "permalink headerlink anchor anchorjs hash header-link heading-link deep-link self-link",
    "icon_font": "material-icons material-icon material-symbols google-symbols mat-icon md-icon mui-icon .v-icon "
    ".q-icon ligature",
    "icon": "icon icons fa fas far bi glyphicon octicon lucide dashicons",
    "tick": "check checkmark tick yes",
    "cross": "times xmark cross close remove bi-x lucide-x octicon-x icon-x",
    "emoji": "emoji emojione twemoji emoticon smiley smilie smilies smile",
    "old_price": "line-through strikethrough strike-through text-strike price-strike strike-price .strike old-price "
    "price-old oldprice was-price price-was compare-at",
    "task": "task tasks todo to-do checklist",
    # Listings.
    "line": "line .giallo-l .block .table-row .flex",
    "line_number": "lineno linenos linenodiv linenum linenums linenumber linenumbers line-no line-nr linenr line-num "
    "line-nums line-number line-numbers .ln ln-numbers lnt lnum lnr lnlinks gutter gutters blob-num .crayon-nums "
    "highlighter-nums .select-none .user-select-none",
    "listing": "language lang hljs highlight sourcecode prettyprint code-block codeblock whitespace-pre",
    "copy": "copy copybutton copybtn clipboard",
    "tabs": "tab tabs tabbed tablist tablinks tabpanel tabcontent",
    # Hidden elements that a reader can open, and those that are not content.
    "folded": "accordion accordian akkordeon collapse collapsible collapsable collapsed disclosure expander expand "
    "expandable expanded faq faqs answer spoiler tab tabs tabbed tabpanel tabcontent toggle toggler togglebox "
    "read-more readmore show-more more-text more-content .more full-text transcript slide slides slideshow carousel "
    "wow aos",
    "menu": "menu menus submenu megamenu nav navbar navigation subnav dropdown flyout toc filter filters facet facets",
    "overlay": "modal dialog popup popover lightbox overlay drawer offcanvas off-canvas privacy login signin signup "
    f"newsletter cart minicart share {_CONSENT.replace('*', '')}",
    "message": "error errors success invalid validation feedback response thanks thank confirmation message alert "
    "loading loader spinner skeleton tooltip template search form gform empty sticky print seo",
}

# For the page's date, author, licence and kind.
PAGE = {
    "author": "author authors authorname byline bylines autor autoren autore auteur auteurs writer postedby",
    "date": "date datetime dateline timestamp postdate datum fecha tarih posted",
    "published": "published pubdate publishdate pubtime publish publication",
    "other_date": "updated update modified lastmod edited event events expires deadline today current release "
    "reviewed delivery start-date date-start end-date date-end start-time end-time startdate enddate dtstart dtend",
    "other_subject": "comment comments reply related teaser widget sidebar caption credit photographer image photo "
    "quote testimonial review reviewer book bio description job role position avatar social label recent popular "
    "latest card origin location modal",
    "entry": "comment* comments* reply replies related* testimonial* kommentar*",
    "license": "license licenses licence licensing lizenz licencia licenza copyright cc-license",
    "credit": "caption* credit credits image img photo* picture thumbnail media video gallery attachment bild foto",
    "site_frame": "footer* sidebar* navbar* menu* newsletter* widget-area",
    "banner": f"modal popup cmp {_CONSENT}",
    # The element that a framework fills, and what it shows until then.
    "mount": ".root .app .__next .__nuxt .___gatsby .q-app .svelte .react-root .app-root .main-app .ember-app",
    "placeholder": "skeleton* spinner* preloader* splash* loader* loading",
    # On <body>, in WordPress, Magento and Shopify.
    "not_found": ".error404 .cms-noroute-index .cms-index-noroute .cms-no-route .template-404",
}

# The rest are hints for the choice of the main content. Its models are told of each, so a change needs `make train`.
# Around a page's content in nearly every design.
SITE_FRAME = {
    "nav": "<nav> navigation*",
    "aside": "<aside> complementary",
    "footer": "<footer> contentinfo",
    "menu": "nav* navbar* menu* dropdown navi drawer offcanvas",
    "foot": "footer* foot colophon copyright*",
    "sidebar": "sidebar* aside side rail secondary sidenav sidebox",
    "consent": _CONSENT,
    "trail": "breadcrumb* breadcrumbs* crumb crumbs",
    "paging": "pagination* pager* prev next previous paging pagenav",
    "contents table": "toc of-contents tableofcontents",
}

# Often inside the content's container too.
BOILERPLATE = SITE_FRAME | {
    "related": "related* recommend* recirc* popular* trending similar more readmore recent* latest teaser* upsell "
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

HINTS = BOILERPLATE | {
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
    "notice": "alert notice note warning caution danger admonition callout infobox factbox",
    "content": "content* contents inhalt main",
    "body": "body* text* prose richtext rich rte markdown wysiwyg editor txt paragraph",
    "entry": "entry* article* story* hentry blog* news* commentary",
    "post": "post*",
    "forum": "message* thread* topic* forum* answer* question* cooked postbody discussion* bbwrapper bbp msg "
    "reply* replies",
    "time": "<time> date* time timestamp published posted pubdate",
    "byline": "meta* metadata* byline info source",
    "author": "author* profile* user* username* avatar poster nickname creator fn authi",
    "widget": "widget* widgets",
    "card": "card item tile grid listing result results",
    "product": "product pdp",
    "description": "description* desc details detail overview summary excerpt intro lead abstract subtitle standfirst",
    "review": "review* reviews rating ratings feedback stars yotpo jdgm oke bv stamped loox testimonial*",
    "purchase": "cart buy buybox checkout shipping delivery returns payment variant swatch quantity wishlist",
    "facts": "specs spec specification* features feature ingredient* instruction* attributes benefits",
    "products": "products collection offer",
    "price": "price*",
    "folding": "<details> accordion tab tabs collapse",
    "faq": "faq faqs",
    "filter": "filter filters facet facets sort search* toolbar",
    "title": "title* headline heading hero",
    "slider": "slider carousel swiper slide gallery",
    "notes": "footnote* footnotes endnotes references reference bibliography sources disclaimer disclosure legal",
    "docs": "docs doc documentation document",
    # No name gives these. An element has them if it holds a field for a mail address or a password, or a <textarea>.
    "address field": "",
    "text field": "",
    # Nor these. They stand for microdata: a type such as Comment or DiscussionForumPosting, and a property such as
    # articleBody or recipeIngredient.
    "posting": "",
    "declared text": "",
}

# These two hold for PAGE and HINTS.
# A name with one of these, such as "has-sidebar" or "comments-open", tells of the page and not of its element.
STATES = "has with without no open closed enabled disabled allowed"
# What follows one of these in a name, as in "tag-advertising", is what a post is about.
SUBJECTS = "tag category status tweak"


def hint_mask(*names: str) -> int:
    """The bits that stand for these hints in compiled code."""
    return sum(1 << list(HINTS).index(name) for name in names)
