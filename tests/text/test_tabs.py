"""A tab's label goes before its panel."""

import pytest

ONE, TWO = "<p>Use apt.</p>", "<p>Use dnf.</p>"
PAIRED = "Debian\n\nUse apt.\n\nFedora\n\nUse dnf."
TABS = {
    "ARIA, by order": "<div><ul role=tablist><li role=tab>Debian<li role=tab>Fedora</ul>"
    f"<div><div role=tabpanel>{ONE}</div><div role=tabpanel hidden>{TWO}</div></div></div>",
    "aria-controls": "<div role=tablist><button role=tab aria-controls=b>Fedora</button>"
    "<button role=tab aria-controls=a><svg></svg><span>Debian</span></button></div>"
    f"<div id=a role=tabpanel>{ONE}</div><div id=b role=tabpanel hidden>{TWO}</div>",
    "aria-labelledby": "<div><div role=tablist><div role=tab id=b>Fedora</div><div role=tab id=a>Debian</div>"
    f"</div></div><section aria-labelledby=a>{ONE}</section><section aria-labelledby=b>{TWO}</section>",
    "Bootstrap": "<ul class='nav nav-tabs'><li><a data-bs-toggle=tab href=#a>Debian</a><li>"
    f"<a href=#b>Fedora</a></ul><div class=tab-content><div id=a>{ONE}</div><div id=b>{TWO}</div></div>",
    "links to fragments": "<div class=tabs><ul><li><a href=#tabs-1>Debian</a><li><a href=#tabs-2>Fedora</a></ul>"
    f"<div id=tabs-1>{ONE}</div><div id=tabs-2>{TWO}</div></div>",
    "a shared key": "<div class=with-tabs><div><button data-toggle=a>Debian</button><button data-toggle=b>"
    f"Fedora</button></div><div data-togglable=a>{ONE}</div><div data-togglable=b>{TWO}</div></div>",
    "buttons with a script": "<div class=tab><button>Debian</button><button>Fedora</button></div>"
    f"<div class=tabcontent>{ONE}</div><div class=tabcontent style=display:none>{TWO}</div>",
    "MkDocs": "<div class=tabbed-set><input type=radio id=a><input type=radio id=b><div class=tabbed-labels>"
    "<label for=a>Debian</label><label for=b>Fedora</label></div><div class=tabbed-content>"
    f"<div class=tabbed-block>{ONE}</div><div class=tabbed-block>{TWO}</div></div></div>",
    "VitePress": "<div class=vp-code-group><div class=tabs><input type=radio id=a><label for=a>Debian</label>"
    "<input type=radio id=b><label for=b>Fedora</label></div><div class=blocks>"
    f"<div class='language-sh active'>{ONE}</div><div class=language-bash>{TWO}</div></div></div>",
    "radio buttons, then siblings": "<div><input type=radio id=tab1><label for=tab1>Debian</label><input type=radio "
    f"id=tab2><label for=tab2>Fedora</label><section>{ONE}</section><section>{TWO}</section></div>",
    "radio buttons and named panels": "<div><input type=radio id=a><input type=radio id=b><div><label for=a>Debian"
    f"</label><label for=b>Fedora</label></div><div class='one panel'>{ONE}</div><div class='two panel'>{TWO}</div>",
    "an icon first, and deep": "<div role=tablist><u><u><u><a role=tab></a></u></u></u><u><u><u><a role=tab>Debian</a>"
    "</u></u></u><u><u><u><a role=tab>Fedora</a></u></u></u></div>"
    f"<div role=tabpanel></div><div role=tabpanel>{ONE}</div><div role=tabpanel>{TWO}</div>",
}
OTHERS = {
    "a form": "<form><div><input type=radio id=a><label for=a>Debian</label><input type=radio id=b>"
    f"<label for=b>Fedora</label></div><div>{ONE}</div><div>{TWO}</div></form>",
    "contents": f"<p><a href=#a>Debian</a> <a href=#b>Fedora</a><div id=a>{ONE}</div><div id=b>{TWO}</div>",
    "links to other pages": "<div class=tabs><a href=/a>Debian</a> <a href=/b>Fedora</a></div>"
    f"<div class=tab-body><div>{ONE}</div><div>{TWO}</div></div>",
    "a filter of cards": "<div role=tablist><button role=tab>Debian</button><button role=tab>Fedora</button></div>"
    f"<div class=grid><div class=card>{ONE}</div><div class=card>{TWO}</div></div>",
    "too many panels": "<div role=tablist><button role=tab>Debian</button><button role=tab>Fedora</button></div>"
    f"<div role=tabpanel></div><div role=tabpanel>{ONE}</div><div role=tabpanel>{TWO}</div>",
}


@pytest.mark.parametrize("page", TABS.values(), ids=TABS)
def test_labels_go_before_their_panels(text, markdown, page):
    assert text(page) == markdown(page) == PAIRED


@pytest.mark.parametrize("page", OTHERS.values(), ids=OTHERS)
def test_other_controls_stay_in_place(text, page):
    assert text(page).split() == "Debian Fedora Use apt. Use dnf.".split()


def test_the_only_panel_gets_the_selected_label(text):
    strip = (
        "<div role=tablist><b role=tab aria-selected=true>Debian</b> <b role=tab aria-selected=false>Fedora</b></div>"
    )
    assert text(f"{strip}<div role=tabpanel>{ONE}</div>") == "Fedora\n\nDebian\n\nUse apt."


@pytest.mark.parametrize(
    "panel",
    ["<div role=tab aria-controls={0}>{1}</div><div id={0}>{2}</div>", "<div id={0}><h2><span>{1}</h2>{2}</div>"],
)
def test_a_panel_that_has_its_title_gets_no_second(text, panel):
    strip = "<p><a role=tab href=#a>Debian</a> <a role=tab href=#b>Fedora</a></p>"
    page = f"{strip}<div>{panel.format('a', 'Debian', ONE)}{panel.format('b', 'Fedora', TWO)}</div>"
    assert text(page) == f"Debian Fedora\n\n{PAIRED}"


def test_tabs_within_tabs(text):
    inner = TABS["ARIA, by order"]
    page = inner.replace("Debian", "Server").replace("Fedora", "Desktop").replace(ONE, inner)
    assert text(page).split("\n\n") == ["Server", *PAIRED.split("\n\n"), "Desktop", "Use dnf."]


def test_selectors_see_labels_where_the_page_has_them(text):
    page = TABS["ARIA, by order"]
    assert text(page, drop="[role=tablist]") == text(page, keep="[role=tabpanel]") == "Use apt.\n\nUse dnf."


@pytest.mark.parametrize("tabs", TABS.values(), ids=TABS)
def test_the_main_content_keeps_labels(text, tabs):
    prose = "<p>The lock keeper opens the upper gates at dawn, and logs every boat that passes before noon.</p>"
    page = f"<nav><a href=/>Home</a></nav><main><h1>Install</h1>{prose}{tabs}{prose.replace('upper', 'lower')}</main>"
    assert PAIRED in text(page, content="main")
