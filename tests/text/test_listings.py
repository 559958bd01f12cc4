"""Code as highlighters and forges write it."""

import pytest

import htmlmill

LINES = ["if tide:", "    moor(41)", "", "42"]
CODE = "\n".join(LINES)


def each(template, between=""):
    return between.join(
        template.format(n=n, line=line, padded=line.replace(" ", "&nbsp;")) for n, line in enumerate(LINES, 7)
    )


def gutter_table(numbers, code=f"<pre>{CODE}</pre>"):
    return f"<table><tr><td>{numbers}</td><td>{code}</td></tr></table>"


LISTINGS = {
    "Pygments": "<pre>" + each('<span class="linenos"> {n}</span>{line}\n'),
    "old Pygments": "<pre>" + each('<span class="lineno">{n}</span> {line}\n'),
    "Pygments table": gutter_table(
        "<div class=linenodiv><pre>" + each("<span class=normal>{n}</span>\n") + "</pre></div>"
    ),
    "Chroma, minified": "<pre><code>"
    + each("<span class=line><span class=ln><a href=#l>{n}</a></span><span class=cl>{line}\n</span></span>"),
    "Rouge": "<pre class=highlight><code><table class=rouge-table><tr><td class='rouge-gutter gl'><pre class=lineno>"
    + each("{n}\n")
    + f"</pre></td><td class=rouge-code><pre>{CODE}\n</pre></td></tr></table></code></pre>",
    "Hexo": gutter_table(
        "<pre>" + each("<span class=line>{n}</span><br>") + "</pre>",
        "<pre>" + each("<span class=line>{line}</span><br>"),
    ),
    "unnamed numbers": "<pre>" + each("<span style=color:grey><b>{n}</b></span>{line}\n"),
    "unnamed gutter": gutter_table(each("{n}<br>")),
    "highlight.js": "<pre><code><table class=hljs-ln>"
    + each("<tr><td class='hljs-ln-line hljs-ln-numbers'>{n}<td class='hljs-ln-line hljs-ln-code'>{line}"),
    "Shiki": "<pre><code>" + each("<span class=line><span>{line}</span></span>", "\n"),
    "Shiki, minified": "<pre><code>" + each("<span class='line x{n}'><span>{line}</span></span>"),
    "rehype-pretty-code": "<pre><code style=display:grid>" + each("<span data-line>{line}</span>"),
    "Docusaurus": "<pre><code>"
    + each(
        "<span class='token-line codeLine_a'><span class=codeLineNumber_b></span>"
        "<span class=codeLineContent_c>{line}</span><br></span>"
    ),
    "Expressive Code": "<pre><code>"
    + each(
        "<div class=ec-line><div class=gutter><div class=ln aria-hidden=true>{n}</div></div>"
        "<div class=code>{line}</div></div>"
    ),
    "VitePress": f"<div><button class=copy></button><pre>{CODE}</pre><div class=line-numbers-wrapper aria-hidden=true>"
    + each("<span class=line-number>{n}</span><br>"),
    "react-syntax-highlighter": "<pre><code>"
    + each("<span class='linenumber react-syntax-highlighter-line-number'>{n}</span>{line}\n"),
    "Tailwind": "<pre>"
    + each(
        "<div class=table-row><span class='table-cell select-none'>{n}</span><span class=table-cell>{line}</span></div>"
    ),
    "a code element a line": "<pre>" + each("<code>{line}</code>"),
    "GitHub": "<table class=highlight>"
    + each(
        "<tr>\n<td class='blob-num' data-line-number={n}></td>\n<td class='blob-code blob-code-inner'>{line}</td></tr>"
    ),
    "GitLab": "<div class=line-numbers>"
    + each("<a class=file-line-num href=#L{n}>{n}</a>\n")
    + "</div><div><pre>"
    + each("<span class=line>{line}</span>", "\n"),
    "Doxygen": "<div class=fragment>"
    + each("<div class=line><a id=l{n}></a><span class=lineno>   {n}</span>&#160;{line}</div>\n"),
    "Javadoc": "<pre>" + each("<span class=source-line-no>00{n}</span><span id=line-{n}>{line}</span>\n"),
    "rustdoc": "<pre class=src-line-numbers>" + each("<a href=#{n} id={n}>{n}</a>\n") + f"</pre><pre class=rust>{CODE}",
    "SyntaxHighlighter": "<table><tr><td class=gutter>"
    + each("<div class='line number{n}'>{n}</div>")
    + "<td class=code><div class=container>"
    + each("<div class='line number{n}'><code>{padded}</code></div>"),
    "CodeMirror": "<div class=cm-gutters aria-hidden=true>"
    + each("<div class=cm-gutterElement>{n}</div>")
    + "</div><div class=cm-content>"
    + each("<div class=cm-line>{line}</div>"),
    "button before": f"<div><div class=bar><button><svg></svg><span>Copy code</span></button></div><div><pre>{CODE}",
    "button after": f"<div><pre>{CODE}</pre><button class=copyButton_a>Kopieren</button></div>",
    "button inside": f"<pre><code>{CODE}</code><button>Run</button><span class=copy-code-btn>复制代码</span></pre>",
    "no button element": f"<div class=code-copy>Copy</div><pre>{CODE}",
    "code in a block": f"<div><code>{CODE}</code></div>",
    "code in a paragraph": f"<p><code>\n{CODE}\n</code></p>",
    "code with breaks": "<p><code>" + each("{padded}", "<br>\n") + "</code>",
    "code with a language": f"<code class=hljs>{CODE}</code>",
}


@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_is_exact(name, text, markdown):
    assert text(LISTINGS[name]) == CODE
    assert markdown(LISTINGS[name]) == f"```\n{CODE}\n```"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<pre><span class=mi>1</span> egg\n<span class=mi>2</span> cups</pre>", "1 egg\n2 cups"),
        ("<pre><span class=k>1. </span>Row\n<span class=k>2. </span>Rest</pre>", "1. Row\n2. Rest"),
        ("<pre>goto <span class=line-number>10</span></pre>", "goto 10"),
        ("<p>Take bus <span class=line-number>42</span> north.", "Take bus 42 north."),
        ("<pre>1\n2\n3</pre><pre>a\nb\nc</pre>", "1\n2\n3\na\nb\nc"),
        ("<table><tr><th>In<th>Out<tr><td><pre>1\n2</pre><td><pre>3</pre></table>", "In\tOut\n1 ⏎ 2\t3"),
        ("<p>Press <button>Copy</button> and paste:<pre>a</pre>", "Press Copy and paste:\n\na"),
        ("<pre>f()</pre><pre class=line-numbers><code class=line-numbers>42</code></pre>", "f()\n42"),
        ("<h3>Copy</h3><pre>cp a b</pre>", "Copy\n\ncp a b"),
        ("<pre><code>let <button>tide</button> = 1</code></pre>", "let tide = 1"),
        ("<pre><code class=prompt>$ </code><code class=input>ls</code></pre>", "$ ls"),
        ("<p><code>git\n  commit</code> records it.", "git commit records it."),
        ("<p>Run <code>git\ncommit</code></p>", "Run git commit"),
        ("<div class=line>Row, row</div><div class=line>your  boat</div>", "Row, row\nyour boat"),
    ],
)
def test_what_only_looks_like_it_stays(html, expected, text):
    assert text(html) == expected


def test_two_listings_in_a_row_stay_two(markdown):
    assert markdown("<div class=fragment><div class=line>a</div></div>" * 2) == "```\na\n```\n\n```\na\n```"


def masked(address):
    return f'<span data-cfemail="2b{bytes(byte ^ 0x2B for byte in address.encode()).hex()}">[email protected]</span>'


@pytest.mark.parametrize("name", ["vue@3.4.0-beta.1", "core@v1.2.3", "jquery@3.x", "logo@2x.png", "git@a.example"])
def test_what_is_no_address_is_unmasked(name):
    assert htmlmill.convert(f"<code>get {masked(name)}</code>").text == f"get {name}"


@pytest.mark.parametrize("address", ["ann@harbour.example", "li@163.com", "a@1.2.example", "a@x.xn--p1ai", "\0"])
def test_an_address_stays_masked(address):
    assert htmlmill.convert(f"<pre>{masked(address)}").text == "[email protected]"


@pytest.mark.parametrize(
    "html",
    [
        "<div class=language-js><button class=copy></button><span class=lang>js</span><pre>a()</pre></div>",
        "<div><div><span class=language-name>JavaScript</span></div><pre class='brush: js'>a()</pre></div>",
        "<div><div><span>JS</span><button>Copy</button></div><div><pre><code class=language-js>a()</pre></div></div>",
        "<figure><figcaption>JavaScript</figcaption><pre class=language-js>a()</pre></figure>",
        "<div><div class=code-lang>js</div><pre>a()</pre></div>",
        "<pre><div><div>js<button>Copy code</button></div><div><code class=language-js>a()</code></div></div></pre>",
    ],
)
def test_a_label_of_the_language_goes(markdown, html):
    assert markdown(f"<p>Call it:</p>{html}") == "Call it:\n\n```js\na()\n```"


@pytest.mark.parametrize(
    "label", ["<h3>js</h3>", "<p>js</p>", "<div class=title>main.js</div>", "<p>In <span>js</span>"]
)
def test_a_title_of_a_listing_stays(text, label):
    assert text(f"<div>{label}<pre class=language-js>a()</pre></div>").split()[-2].endswith("js")
