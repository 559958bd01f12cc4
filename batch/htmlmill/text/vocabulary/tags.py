"""What each tag means, as data. A tag that is not named here is an ordinary inline element.

The keys of the tables are the members of the enums in core.pxd.
"""

_HEADINGS = "h1 h2 h3 h4 h5 h6"
_SECTIONS = (
    "address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer header "
    "hgroup listing main menu nav ol p pre search section summary ul"
)
_TABLE_PARTS = "table caption colgroup tbody td tfoot th thead tr"

# Line ends that a tag asks for before and after itself: 1 is a new line, 2 leaves a blank one.
BREAKS = {
    1: f"{_SECTIONS} {_TABLE_PARTS} dd dt form hr legend li optgroup option plaintext xmp",
    2: f"p {_HEADINGS}",
}

# What an element does to the text (HTML standard, "Rendering").
ROLES = {
    "hidden": "audio datalist iframe meter noembed noframes progress rp rt rtc style textarea video",
    "template": "template",
    "dialog": "dialog",
    "script": "script",
    "title": "title",
    "metadata": "base link meta",
    "root": "html body head",
    "heading": _HEADINGS,
    "bullets": "ul menu dir",
    "numbers": "ol",
    "item": "li",
    "description": "dd",
    "quote": "blockquote",
    "preformatted": "pre listing plaintext xmp",
    "table": "table",
    "row_group": "tbody tfoot thead",
    "row": "tr",
    "cell": "td th",
    "caption": "caption",
    "line_break": "br",
    "rule": "hr",
    "link": "a",
    "image": "img image amp-img",
    "source": "source",
    "input": "input",
    "code": "code kbd samp tt",
    "quotation": "q",
    "superscript": "sup",
    "select": "select",
    "option": "option",
    "svg": "svg",
    "svg_text": "text",
    "svg_html": "foreignobject",
    "svg_note": "desc metadata",
    "math": "math m:math mml:math",
}

# How its text is set.
MARKS = {
    "strong": "b strong",
    "emphasis": "em i",
    "code": "code kbd samp tt",
    "struck": "del s strike",
}

# How a tag changes the stack of open elements (HTML standard, 'The "in body" insertion mode' and the table modes).
NESTING = {
    "block": f"{_SECTIONS} hr plaintext xmp",
    "heading": _HEADINGS,
    "item": "li",
    "definition": "dd dt",
    "formatting": "b big code em font i s small strike strong tt u",
    "anchor": "a nobr",
    "button": "button",
    "form": "form",
    "select": "select",
    "option": "option optgroup",
    "input": "input",
    "ruby_part": "rb rp rt rtc",
    "table": "table",
    "table_section": "caption col colgroup tbody tfoot thead",
    "row": "tr",
    "cell": "td th",
    "template": "template",
    "foreign": "svg math m:math mml:math",
    "document": "html head body frameset",
}

# How the bytes after a start tag are read.
CONTENT = {
    "script": "script",
    "raw": "iframe noembed noframes style xmp",
    "escapable": "textarea title",
    "plaintext": "plaintext",
}

TRAITS = {
    "void": "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr",
    # An unrelated end tag cannot close these.
    "special": f"{_SECTIONS} {_HEADINGS} {_TABLE_PARTS} applet button dd dt form li marquee noscript object select "
    "template",
    # An end tag inside these cannot close anything outside.
    "scope": "applet caption marquee object select table td template th",
    # A new list item closes the last one through these, although they are special.
    "item_transparent": "address div p",
    # These end SVG or MathML that was left open.
    "leaves_foreign": f"{_HEADINGS} b big blockquote body br center code dd div dl dt em embed head hr i img li "
    "listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var",
    # These SVG and MathML elements hold HTML.
    "holds_html": "annotation-xml desc foreignobject mi mn mo ms mtext title",
    # Any other tag starts the body.
    "fits_head": "base basefont bgsound link meta noframes script style template title",
}

# What the rules about words, controls and folds know of a tag. One that is named nowhere counts as "is_named".
FLAGS = {
    "is_named": "canvas cite mat-icon md-icon small time",
    "is_link": "a",
    "is_control": "button label select summary textarea",
    "joins_words": "mark rb ruby sub sup var wbr",
    "is_raised": "sup",
    "is_struck": "del s strike",
    "is_icon_font": "mat-icon md-icon",
    "is_heading": f"{_HEADINGS} caption dt figcaption summary",
    "is_container": "article aside blockquote details div dl figure main p section",
}

# Tags that are only told apart, as by the features for main content.
OTHER = "abbr bdi bdo dfn ins picture slot"

# The attributes that are read are the members of `Attribute`. These are other names for them.
SYNONYMS = {
    "data_lazy_src": "data-original data-original-src data-orig-src data-lazy data-lazyload data-lazy-load data-echo "
    "data-actualsrc data-delayed-url data-pagespeed-lazy-src data-cfsrc data-img-url nitro-lazy-src lazy-src",
    "data_srcset": "data-lazy-srcset data-original-set nitro-lazy-srcset",
    "aria_checked": "aria-selected",
    "aria_level": "data-aria-level",
    "for": "data-bs-target data-bs-toggle data-tab data-target data-togglable data-toggle",  # What it shows.
    "colspan": "aria-colspan",
    "rowspan": "aria-rowspan",
    "data_formula": "data-latex data-tex data-math data-equation data-equation-content",
    "href": "xlink:href",
    "shadowrootmode": "shadowroot",
    "type": "notation face",  # Of MathML's <menclose>, and of <font>.
    "width": "linethickness",  # Of MathML's <mfrac>.
}
