"""What is shown by other means than words: strokes, ticks, icons and images."""

import pytest
from markdown_it import MarkdownIt

HEAD = "<table><tr><th>Plan<th>Tour<tr><td>Day<td>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<s>$48</s>$36", "~~$48~~ $36"),
        ("<del><p>Old</p><p>news</p></del>", "~~Old~~\n\n~~news~~"),
        ("<span style='text-decoration-line:underline line-through'>£14 </span>£9", "~~£14~~ £9"),
        ("Now $9, <span class='text-sm line-through'>$14</span>", "Now $9, ~~$14~~"),
        ("<span class=old-price>14 €</span> 9 €", "~~14 €~~ 9 €"),
        ("<span class='text-muted text-decoration-line-through'>Sold out</span>", "~~Sold out~~"),
        ("<span class=hover:line-through>$14</span> <del style=text-decoration:none>$9</del><s></s>", "$14 $9"),
        (
            "<ul><li><p><input type=checkbox checked disabled> Row<li><label><input type=checkbox>Rest",
            "* [x] Row\n* [ ] Rest",
        ),
        ("<ul class=todo-list><li><input type=checkbox id=a name=a checked>Row</ul>", "* [x] Row"),
        (
            "<ul><li><input type=checkbox name=colour>Red<li><input type=checkbox class=nav-toggle id=n>Docs",
            "* Red\n* Docs",
        ),
        (
            "Ahoy <img src=a alt=⛵️><img class=emoji src=b alt=:wave:> <img class=wp-smiley src=c alt=;)>",
            "Ahoy ⛵️:wave: ;)",
        ),
    ],
)
def test_meaning_stays(html, expected, both_formats):
    assert both_formats(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "a<s>(b)</s>c",
        "<b>a <s>b.</s></b>c",
        "<s><b>a</b> b</s>~",
        "~<s><code>a</code></s>",
        "<a href=/>a<s>b</s></a><s>c</s>",
    ],
)
def test_struck_text_renders_as_such(html, markdown):
    rendered = MarkdownIt().enable("strikethrough").render(markdown(html))
    assert rendered.count("<s>") == html.count("<s>")
    assert "~~" not in rendered


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<svg><title>Included</title><path/></svg>", "Included"),
        ("<span role=img aria-label=Yes><svg><title>tick</title></svg></span>", "Yes"),
        ("<img src=y.png alt=Yes>", "Yes"),
        ("<i class='bi bi-dash' title='Not included'></i>", "Not included"),
        ("<i class='fa-solid fa-check'></i>", "✓"),
        ("<svg class='lucide lucide-x'></svg>", "✗"),
        ("<i class=material-icons>check</i>", "check"),
        ("<i class=material-icons aria-label=Included>check</i>", "Included"),
        ("<input type=checkbox checked disabled>", "[x]"),
        ("<svg aria-label=Tick></svg> Daily", "Daily"),
        ("<p>Daily<p>Guided.<ul><li>Mill<li>Pond</ul>", "Daily • Guided. • Mill • Pond"),
        ("Every<br>day", "Every day"),
        ("<pre>a:\n  b</pre>", "a: ⏎   b"),
    ],
)
def test_a_cell(cell, expected, text):
    assert text(HEAD + cell) == f"Plan\tTour\nDay\t{expected}"


def test_a_layout_tables_images_have_no_labels(text):
    assert text("<table><tr><td><img src=a alt=Logo><td>Welcome<tr><td><img src=b alt=spacer><td></table>") == "Welcome"


def test_an_image_that_is_shown_needs_no_label(markdown):
    assert markdown(HEAD + "<img src=y.png alt=Yes>").endswith("| Day | ![Yes](y.png) |")


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ("<img srcset='s.jpg 1x,l.jpg 2x , m.jpg 1.5x'>", "l.jpg"),
        ("<img srcset='/w_9,h_9/l.jpg 900w, /w_1,h_1/s.jpg 100w'>", "/w_9,h_9/l.jpg"),
        ("<img src=a.jpg srcset='l.jpg 2x'>", "a.jpg"),
        ("<img src='data:image/gif;base64,R0' srcset='data:image/gif;base64,R0 1w' data-srcset='a.jpg 9w'>", "a.jpg"),
        ("<img src=/img/placeholder.svg srcset=a.jpg>", "a.jpg"),
        ("<img src=grey.gif data-lazy-src=a.jpg><noscript><img src=b.jpg alt=Pier></noscript>", "a.jpg"),
        ("<img src=a.jpg data-lazy=true>", "a.jpg"),
        ("<picture><source data-srcset='a.webp 1x'><img src='data:,'></picture><img>", "a.webp"),
        ("<picture><source srcset=a.webp><img src=a.jpg></picture>", "a.jpg"),
        ("<amp-img src=a.jpg></amp-img>", "a.jpg"),
    ],
)
def test_an_images_url(image, expected, markdown):
    assert markdown(image.replace("img ", "img alt=Pier ", 1)) == f"![Pier]({expected})"
