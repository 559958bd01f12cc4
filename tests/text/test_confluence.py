"""Confluence's storage format."""

import pytest


def macro(name, body="", **parameters):
    settings = "".join(f'<ac:parameter ac:name="{key}">{value}</ac:parameter>' for key, value in parameters.items())
    return f'<ac:structured-macro ac:name="{name}" ac:schema-version="1">{settings}{body}</ac:structured-macro>'


def task(status, words):
    return (
        f"<ac:task>\n<ac:task-id>7</ac:task-id>\n<ac:task-status>{status}</ac:task-status>\n"
        f"<ac:task-body>{words}</ac:task-body></ac:task>"
    )


CODE = "<ac:plain-text-body><![CDATA[if a[b[0]]]]><![CDATA[> 1 &amp; <ac:x>:\n  go()]]></ac:plain-text-body>"
BODY = "<ac:rich-text-body><p>Mind the gate.</p></ac:rich-text-body>"
PAGE = '<ri:page ri:space-key="OPS" ri:content-title="Locks &amp; weirs > 2" />'
PAGES = {
    "code": (
        macro("code", CODE, language="py", title="run.py", theme="Midnight"),
        "run.py\n\n```py\nif a[b[0]]> 1 &amp; <ac:x>:\n  go()\n```",
    ),
    "a link's title": (f"<p>See <ac:link>{PAGE}</ac:link>.</p>", "See Locks & weirs > 2."),
    "a link's own text": (
        f"<p>See <ac:link>{PAGE}<ac:plain-text-link-body><![CDATA[a & b]]></ac:plain-text-link-body></ac:link>, "
        f"<ac:link>{PAGE}<ac:link-body><em>c</em></ac:link-body></ac:link></p>",
        "See a & b, *c*",
    ),
    "a file": ('<p><ac:link><ri:attachment ri:filename="plan.pdf" /></ac:link></p>', "plan.pdf"),
    "a user's key": ('<p>Ask <ac:link><ri:user ri:userkey="2c9680f7" /></ac:link> first</p>', "Ask first"),
    "an image": (
        '<ac:image ac:alt="Weir"><ri:url ri:value="https://a.org/b.png" /></ac:image>',
        "![Weir](https://a.org/b.png)",
    ),
    "a note": (macro("warning", BODY, icon="false", title="Danger"), "> Danger\n>\n> Mind the gate."),
    "a fold": (macro("expand", BODY, title="More"), "More\n\nMind the gate."),
    "a status": (f"<p>It is {macro('status', colour='Green', title='OPEN')} now</p>", "It is OPEN now"),
    "settings alone": (macro("toc", maxLevel="3") + '<ac:structured-macro ac:name="children" /><p>Text</p>', "Text"),
    "tasks": (
        f"<ac:task-list>{task('complete', 'Oil')}{task('incomplete', 'Paint')}</ac:task-list>",
        "* [x] Oil\n* [ ] Paint",
    ),
    "a layout": (
        "<ac:layout><ac:layout-section><ac:layout-cell><p>Left</p></ac:layout-cell><ac:layout-cell><p>Right"
        "<ac:placeholder>Type here</ac:placeholder></p></ac:layout-cell></ac:layout-section></ac:layout>",
        "Left\n\nRight",
    ),
    "a date": ('<p><ac:emoticon ac:name="tick" /> on <time datetime="2031-05-06" /></p>', "✓ on 2031-05-06"),
    "an extension": (
        '<ac:adf-extension><ac:adf-node type="panel"><ac:adf-attribute key="panel-type">note</ac:adf-attribute>'
        "<ac:adf-content><p>Once</p></ac:adf-content></ac:adf-node><ac:adf-fallback><p>Once</p></ac:adf-fallback>"
        "</ac:adf-extension>",
        "Once",
    ),
    "a resource left open": ('<p><ac:link><ri:page ri:content-title="Weirs"></ac:link>.</p>', "Weirs."),
    "left open": ("<p>Before <ac:link><ac:parameter>after", "Before after"),
}


@pytest.mark.parametrize(("page", "expected"), PAGES.values(), ids=PAGES)
def test_elements(markdown, page, expected):
    assert markdown(page) == expected
