"""What class names and ids say about an element, as data. Structure and ARIA come first; these fill in the rest.

`word` matches that word anywhere in a name, where words end at anything but a letter and in camelCase. `two-words`
matches two in a row, and `.name` matches a whole name. Letter case is ignored. The keys are the members of `Kind` in
core/names.pxd.
"""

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
    "edit_link": ".mw-editsection",
}

KINDS = {
    # Where words end.
    "separate": "badge chip pill tag lozenge mlabel sidenote marginnote btn button tooltip count counter",
    "spaced": ".block .d-block .inline-block .d-inline-block ml mr ms me mx pr ps pe px",
    "row": ".flex .inline-flex .grid .d-flex .d-inline-flex .d-grid muistack chakra-stack",
    "word_part": "dropcap dropcaps drop-cap initial first-letter letter char highlight highlighted hilite hl mark hit "
    "match searchword text-run normal-text token hljs sig .pre replaceable mord .sup .sub superscript subscript",
    # A text that may be there twice.
    "for_screen_readers": "sr visually-hidden visuallyhidden screen-reader screenreader offscreen off-screen a11y "
    "assistive hidden-label hidden-text .clipped .element-invisible .vh",
    "for_some_screens": "hidden hide none visible show-for mobile desktop tablet phone",
    # Litter.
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
    "line_holder": ".fragment .container",
    "copy": "copy copybutton copybtn clipboard",
    # Hidden elements that a reader can open, and those that are not content.
    "folded": "accordion accordian akkordeon collapse collapsible collapsable collapsed disclosure expander expand "
    "expandable expanded faq faqs answer spoiler tab tabs tabbed tabpanel tabcontent toggle toggler togglebox "
    "read-more readmore show-more more-text more-content .more full-text transcript slide slides slideshow carousel "
    "wow aos",
    "menu": "menu menus submenu megamenu nav navbar navigation subnav dropdown flyout toc filter filters facet facets",
    "overlay": "modal dialog popup popover lightbox overlay drawer offcanvas off-canvas cookie cookies consent gdpr "
    "cmplz onetrust ot cky coi fides cybot borlabs privacy login signin signup newsletter cart minicart share",
    "message": "error errors success invalid validation feedback response thanks thank confirmation message alert "
    "loading loader spinner skeleton tooltip template search form gform empty sticky print seo",
}
