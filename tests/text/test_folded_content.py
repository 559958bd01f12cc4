"""Hidden elements that a reader can open, and those that are not content."""

import pytest

ANSWER = "<p>Boats leave hourly.</p>"
LINKS = "".join(f"<li><a href=/{number}>Boats {number}</a>" for number in range(5))
PROSE = "<p>The gates were lifted out in November, and the oak was replaced plank by plank behind the quay.</p>"
NONE = 'style="display:none"'

FOLDED = {
    "Radix accordion": "<h3><button aria-controls=radix-:r1: aria-expanded=false>When</button></h3>"
    f"<div id=radix-:r1: role=region aria-labelledby=t data-state=closed hidden>{ANSWER}</div>",
    "Radix collapsible": f"<button aria-controls='x c' aria-expanded=false>When</button><p>So<div id=c hidden>{ANSWER}",
    "Headless UI": f"<div id=headlessui-disclosure-panel-3 hidden {NONE}>{ANSWER}</div>",
    "MUI tab": f"<div role=tabpanel hidden id=simple-tabpanel-1>{ANSWER}</div>",
    "Bootstrap tab": f"<div id=nav-tabContent><div class=tab-pane id=nav-times role=tabpanel hidden>{ANSWER}",
    "Bootstrap collapse": f"<div class='panel-collapse collapse' {NONE}>{ANSWER}</div>",
    "Elementor toggle": f"<div class='elementor-tab-content elementor-clearfix' {NONE}>{ANSWER}</div>",
    "WooCommerce reviews": f"<div class=woocommerce-Tabs-panel role=tabpanel {NONE}>{ANSWER}<form><input><textarea>",
    "Shopify, in the product's form": f"<form><div class=collapsible-content {NONE}>{ANSWER}</div></form>",
    "jQuery UI": f"<div class='ui-accordion-content ui-helper-reset' aria-hidden=true {NONE}>{ANSWER}</div>",
    "Chakra": f"<div class=chakra-collapse style='overflow:hidden;display:none'>{ANSWER}</div>",
    "Alpine": f"<div x-show=open x-collapse {NONE}>{ANSWER}</div>",
    "after a toggle": f"<div><button aria-expanded=false>When</button><div hidden>{ANSWER}</div></div>",
    "after a question": f"<h3>When do they leave?</h3><div {NONE}>{ANSWER}</div>",
    "definition": f"<dl><dt>When<dd {NONE}>{ANSWER}</dl>",
    "named by its group": f"<div class=faq><div><b>When</b><div class=a {NONE}>{ANSWER}</div></div></div>",
    "spoiler": f"<div class=spoiler_body {NONE}>{ANSWER}</div>",
    "read more": f"<p>Times.<span id=more {NONE}> Boats leave hourly.</span>",
    "invisible slide": f"<div class=carousel-item style=visibility:hidden>{ANSWER}</div>",
    "tab of links": "<div role=tabpanel hidden><a href=/t>Boats leave hourly.</a></div>",
    "in a wrapper that tells of the menu": f"<div class=menu-closed><main><div class=tab-pane hidden>{ANSWER}",
    "fold in a fold": f"<div role=tabpanel hidden><div class=accordion-body hidden>{ANSWER}</div></div>",
    "segment with no placeholder": f"<div hidden id=S:2a>{ANSWER}</div>",
}
NOT_CONTENT = {
    "menu": f"<button aria-expanded=false aria-controls=m>Open</button><div id=m hidden><ul>{LINKS}</ul></div>",
    "popup button": f"<button aria-haspopup=true aria-controls=m>Open</button><div id=m hidden>{ANSWER}</div>",
    "navbar": f"<div class='collapse navbar-collapse' {NONE}>{ANSWER}</div>",
    "accordion in a menu": f"<nav><div class=accordion-body hidden>{ANSWER}</div></nav>",
    "tab in a mega menu": f"<div class=mega-menu><div role=tabpanel hidden><ul>{LINKS}</ul></div></div>",
    "dialog": f"<button aria-controls=d>Open</button><div id=d role=dialog hidden>{ANSWER}</div>",
    "tab in a modal": f"<div class=modal><div role=tabpanel hidden>{ANSWER}</div></div>",
    "consent tab": f"<div id=onetrust-pc-sdk><div class=ot-acc-txt role=region aria-labelledby=c hidden>{ANSWER}",
    "cookie details": f"<div class='cookie-details collapse' {NONE}>{ANSWER}</div>",
    "form message": f"<div class=faq><b>Ask</b><div class=form-success {NONE}>{ANSWER}</div></div>",
    "live message": f"<h3>Was this useful?</h3><div aria-live=polite hidden>{ANSWER}</div>",
    "thanks": f"<h3>Was this useful?</h3><div id=feedback-yes hidden>{ANSWER}</div>",
    "folded form": "<button aria-expanded=false>Open</button><div hidden>Boats<input>Name<input></div>",
    "tooltip": f"<button aria-expanded=false>Open</button><div role=tooltip hidden>{ANSWER}</div>",
    "spam": f"<div {NONE}>{ANSWER}</div>",
    "hidden within a fold": f"<div role=tabpanel hidden><div hidden>{ANSWER}</div></div>",
    "fold within hidden": f"<div hidden><div role=tabpanel hidden>{ANSWER}</div></div>",
    "ordinary template": f"<x-y><template id=row>{ANSWER}</template></x-y>",
}


@pytest.mark.parametrize("name", FOLDED)
def test_folded_content_is_shown(name, text):
    assert "Boats leave hourly." in text(FOLDED[name])
    assert "Boats leave hourly." in text(FOLDED[name], format="markdown")


@pytest.mark.parametrize("name", NOT_CONTENT)
def test_what_is_not_content_stays_hidden(name, text):
    found = text(f"<h1>Ferry</h1>{NOT_CONTENT[name]}")
    assert found.startswith("Ferry")
    assert "Boats" not in found


@pytest.mark.parametrize("hiding", [NONE, "hidden", "style='visibility:hidden'"])
def test_a_wrapper_that_waits_for_a_script_is_shown(hiding, text):
    article = f"<h1>Lock</h1>{PROSE * 4}<div class=modal hidden>Sign in</div>"
    assert text(f"<p>Loading<div id=app {hiding}>{article}</div><script src=a></script>") == text(
        f"<p>Loading{article}"
    )


@pytest.mark.parametrize(
    "html",
    [
        f"{PROSE * 5}<div hidden><h2>Draft</h2>{PROSE * 4}</div><script src=a></script>",
        f"<p>Hello<div hidden><h2>Draft</h2>{PROSE * 4}</div>",
        f"<p>Hello<div hidden class=cookie-settings><h2>Draft</h2>{PROSE * 4}</div><script src=a></script>",
        f"<p>Hello<div hidden><h2>Draft</h2><ul>{LINKS * 20}</ul></div><script src=a></script>",
        f"<p>Hello<div hidden>Draft<p>{[{'a': number} for number in range(99)]}</div><script src=a></script>",
    ],
    ids=["the smaller part", "no script", "consent", "links", "data"],
)
def test_other_large_hidden_elements_stay_hidden(html, text):
    assert "Draft" not in text(html)


def boundary(number, fallback="<p>Loading"):
    return f'<!--$?--><template id="B:{number}"></template>{fallback}</p><!--/$-->'


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f'<main>{boundary(0)}</main><p>z</p><div hidden id="S:0"><p>a</p></div>', "a\n\nz"),
        (
            f'<div>{boundary(0)}{boundary(1)}</div><div hidden id="S:1"><p>c</p></div>'
            f'<div hidden id="S:0"><p>a</p><template id="P:2"></template></div><div hidden id="S:2"><p>b</p></div>',
            "a\n\nb\n\nc",
        ),
        (
            f'<div>{boundary(0)}{boundary(1)}</div><div hidden id="S:1"><p>a</p></div>'
            '<script>$RC("B:0","S:1")</script>',
            "a\n\nLoading",
        ),
        (f'<div>{boundary(0, "<!--$-->x<!--/$--><p>x")}z</div><div hidden id="S:0">a </div>', "a z"),
        (
            '<ol><li>a</li><template id="xP:f"></template><li>c</li></ol><div hidden id="xS:f"><li>b</li></div>',
            "1. a\n2. b\n3. c",
        ),
        (
            '<table><tr><td>a</td><template id="P:1"></template></tr></table>'
            '<table hidden><tr id="S:1"><td>b</td></tr></table>',
            "a\tb",
        ),
        ('<div hidden id="S:0">a<template id="P:0"></template></div>', "a"),
    ],
    ids=["in place", "nested", "paired by the script", "nested fallback", "list", "table", "own placeholder"],
)
def test_streamed_segments(html, expected, text):
    assert text(html) == expected


def host(shadow, children):
    return f"<x-card><template shadowrootmode=open>{shadow}</template>{children}</x-card>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (host("<h2><slot name=t></slot></h2><slot></slot>", "<p>b</p><span slot=t>a</span>c"), "## a\n\nb\n\nc"),
        (host("<slot name=t>a</slot> <slot>x</slot>", "b"), "a b"),
        (host("a", "<p slot=absent>x</p>x"), "a"),
        (host("<ul><slot></slot></ul>", "<li>a<li>b"), "* a\n* b"),
        (host("a " + host("<b><slot></slot></b>", "<slot></slot>"), "b"), "a **b**"),
        (host("<slot></slot> c", host("a <slot></slot>", "b")), "a b c"),
        ("<div><template shadowroot=open><!--lit-part--><style>p{}</style>a<!--/lit-part--></template></div>", "a"),
    ],
    ids=["named", "fallback", "unassigned", "list", "forwarded", "host as a child", "older name"],
)
def test_declarative_shadow_roots(html, expected, markdown):
    assert markdown(html) == expected
