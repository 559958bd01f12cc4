"""Rewrites Confluence's storage format, which its API and its backups give, as HTML.

It is XHTML with elements of its own. A browser would drop their code, which is CDATA, and show their settings.
"""

import re
from dataclasses import dataclass, field
from html import escape

# What stands for an element's start tag and its end tag. One that is named nowhere leaves only its content.
ELEMENTS = {
    "ac:layout-section": ("<div>", "</div>"),
    "ac:layout-cell": ("<div>", "</div>"),
    "ac:rich-text-body": ("<div>", "</div>"),
    "ac:adf-content": ("<div>", "</div>"),
    "ac:caption": ("<figcaption>", "</figcaption>"),
    "ac:task-list": ("<ul>", "</ul>"),
}
# These hold settings, hints for the editor, or a second copy.
UNSEEN = {
    "ac:adf-attribute",
    "ac:adf-fallback",
    "ac:adf-parameter",
    "ac:placeholder",
    "ac:task-id",
    "ac:task-uuid",
}
MACROS = {"ac:structured-macro", "ac:macro"}
NOTES = {"info", "note", "panel", "tip", "warning"}
INLINE_MACROS = {"jira", "status"}
# Of a macro's parameters a reader sees only its title, and an issue's key.
SHOWN_PARAMETERS = {"title", "key"}
# What a link with no text of its own shows of its resource, the best first.
RESOURCE_NAMES = ("ri:content-title", "ri:filename", "ri:value", "ri:username", "ri:space-key")

# No alternative can fail after a long search, so that the time is linear.
_MARKUP = re.compile(
    r"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    r"|<(?P<slash>/?)(?P<name>(?:ac|ri):[\w-]++|time\b)(?P<attributes>(?:=\"[^\"<]*+\"|[^<>])*+)>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)=("[^"]*+"|'[^']*+')""")
_DEEPEST = 256  # Deeper elements leave only their content.
_MOST_UNCLOSED = 4  # How many open elements an end tag looks at.


@dataclass
class _Element:
    name: str
    attributes: dict[str, str]  # With their character references.
    start: int  # Where its content starts among the pieces.
    # What its children have told of it: a macro's parameters, or a link's resource.
    settings: dict[str, str] = field(default_factory=dict)


def as_html(page: bytes) -> bytes:
    source = page.decode()
    pieces: list[str] = []
    stack = [_Element("", {}, 0)]
    position = 0
    for markup in _MARKUP.finditer(source):
        pieces.append(source[position : markup.start()])
        position, name = markup.end(), markup["name"]
        if markup["cdata"] is not None and len(stack) > 1:
            pieces.append(escape(markup["cdata"], quote=False))
        elif name is None or (name == "time" and not markup["attributes"].endswith("/")):
            pieces.append(markup[0])
        elif markup["slash"]:
            while any(element.name == name for element in stack[-_MOST_UNCLOSED:]):
                if _close(stack, pieces) == name:
                    break
        elif len(stack) < _DEEPEST:
            attributes = {key: value[1:-1] for key, value in _ATTRIBUTE.findall(markup["attributes"])}
            pieces.append("")  # Room for its start tag.
            stack.append(_Element(name, attributes, len(pieces)))
            if markup["attributes"].endswith("/"):
                _close(stack, pieces)
    return "".join([*pieces, source[position:]]).encode()


def _close(stack: list[_Element], pieces: list[str]) -> str:
    """Ends the innermost element, and returns its name."""
    element = stack.pop()
    parent = stack[-1]
    if element.name in UNSEEN:
        del pieces[element.start :]
    elif element.name in ("ac:parameter", "ac:default-parameter", "ac:task-status"):
        key = element.attributes.get("ac:name", element.name)
        parent.settings[key] = "".join(pieces[element.start :])
        del pieces[element.start :]
    elif element.name.startswith("ri:"):
        parent.settings |= element.attributes
    else:
        pieces[element.start - 1], end_tag = _tags_of(element, parent)
        pieces.append(end_tag)
    return element.name


def _tags_of(element: _Element, parent: _Element) -> tuple[str, str]:
    """What stands before and after an element's content."""
    name, attributes, settings = element.name, element.attributes, element.settings
    if name in MACROS:
        return _macro_tags(attributes.get("ac:name", ""), settings)
    if name == "ac:plain-text-body":
        return "<pre>", "</pre>"
    if name in ("ac:link-body", "ac:plain-text-link-body"):
        parent.settings["body"] = name
    elif name == "ac:link":
        names = [*map(settings.get, RESOURCE_NAMES), attributes.get("ac:anchor")]
        label = "" if "body" in settings else next(filter(None, names), "")
        return f"<a{_attribute('href', settings.get('ri:value'))}>{_as_text(label)}", "</a>"
    elif name == "ac:image":
        source = settings.get("ri:value") or settings.get("ri:filename")
        return f"<img{_attribute('src', source)}{_attribute('alt', attributes.get('ac:alt'))}>", ""
    elif name == "ac:emoticon":
        named = {"tick": "✓", "cross": "✗"}.get(attributes.get("ac:name", ""), "")
        return _as_text(attributes.get("ac:emoji-fallback", named)), ""
    elif name == "time":
        return _as_text(attributes.get("datetime", "")), ""
    elif name == "ac:task":
        is_done = settings.get("ac:task-status", "").strip() == "complete"
        return f"<li><input type=checkbox disabled{' checked' if is_done else ''}>", "</li>"
    return ELEMENTS.get(name, ("", ""))


def _macro_tags(macro: str, parameters: dict[str, str]) -> tuple[str, str]:
    shown = " ".join(value for key, value in parameters.items() if key in SHOWN_PARAMETERS)
    if macro == "anchor":
        return f"<a{_attribute('name', parameters.get('') or parameters.get('ac:default-parameter'))}>", "</a>"
    if macro == "mathinline":
        return f"<math{_attribute('alttext', parameters.get('body'))}></math>", ""
    if macro in INLINE_MACROS:
        return f"<span class=lozenge>{shown}", "</span>"
    language = parameters.get("language", "").strip()
    classes = "admonition" if macro in NOTES else language and f"language-{language}"
    return f"<div{_attribute('class', classes)}><p>{shown}</p>", "</div>"


def _as_text(value: str) -> str:
    return value.replace("<", "&lt;")


def _attribute(name: str, value: str | None) -> str:
    return ' {}="{}"'.format(name, value.replace('"', "&quot;")) if value else ""
