"""Small pages and parts of pages, made by the grammar in synthetic.toml and filled with the text of real articles.

| in the grammar | means |
|---|---|
| `{name}` | One of that name's forms. A page keeps to one, as a template does, unless the name starts with `any_` |
| `{name 2-5}` | So many of them |
| `[one|other]` | One of these. A page keeps to it too |
| `«text»` | Boilerplate. All else is main content |
"""

import json
import re
import tomllib
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path
from random import Random

GRAMMAR: dict[str, list[str]] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_NAME, _CHOICE = re.compile(r"\{(\w+)(?: (\d+)-(\d+))?\}"), re.compile(r"\[([^\[\]]*)\]")
_NOT_CONTENT = re.compile("«[^«»]*»|<title>.*?</title>")
_LINE_END = re.compile(r"</?(?:p|div|li|h\d|tr|d[dt]|pre|br|math|header|figcaption|blockquote)\b[^>]*>")
_TAG, _BARE_VALUE = re.compile("<[^>]*>"), re.compile(r"\b(class|id|role|itemprop)=([\w-]+)")


@dataclass
class Texts:
    """Lines of real articles, to fill pages with."""

    paragraphs: list[str]
    sentences: list[str]
    words: list[str]

    @classmethod
    def of(cls, articles: list[str]) -> "Texts":
        lines = [re.sub("[«»]", "", line).strip() for article in articles for line in article.splitlines()]
        paragraphs = [line for line in lines if 110 < len(line) < 360 and line[0].isalpha() and line[-1] == "."]
        sentences = [sentence + "." for line in paragraphs if 35 < len(sentence := line[:-1].split(". ")[0]) < 150]
        return cls(paragraphs, sentences, re.findall(r"[^\W\d_]{4,10}", " ".join(sentences)))


def generate(name: str, texts: Texts, random: Random) -> tuple[str, str]:
    """The markup for a name of the grammar, and its main text."""

    def words(least: int, most: int) -> str:
        return " ".join(random.choice(texts.sentences).split()[: random.randint(least, most)]).rstrip(".,:")

    def declared_ingredient() -> str:
        ingredients.append(f"{random.randint(1, 400)} {words(1, 4)}")
        return ingredients[-1]

    def expand(name: str) -> str:
        if name == "recipe_data":
            return json.dumps({"@type": "Recipe", "recipeIngredient": ingredients})
        if name in fillers:
            return escape(str(fillers[name]()))
        form = random.choice(GRAMMAR[name])
        form = form if name.startswith("any_") else chosen.setdefault(name, form)
        form = _CHOICE.sub(lambda match: choose(match[1].split("|")), form)
        return _NAME.sub(repeat, form)

    def choose(options: list[str]) -> str:
        """The option that this page takes. An end tag goes with its start tag."""
        key = "|".join(options).replace("</", "<")
        return options[places.setdefault(key, random.randrange(len(options)))]

    def repeat(match: re.Match[str]) -> str:
        return "".join(expand(match[1]) for _ in range(random.randint(int(match[2] or 1), int(match[3] or 1))))

    chosen: dict[str, str] = {}
    places: dict[str, int] = {}
    ingredients: list[str] = []
    headline = words(2, 9)
    fillers = {
        "headline": lambda: headline,
        "title": lambda: words(3, 9),
        "phrase": lambda: words(2, 6),
        "word": lambda: random.choice(texts.words),
        "sentence": lambda: random.choice(texts.sentences),
        "prose": lambda: random.choice(texts.paragraphs),
        "declared_ingredient": declared_ingredient,
        "digit": lambda: random.randint(1, 9),
        "number": lambda: random.randint(10, 400),
        "year": lambda: random.randint(2005, 2025),
    }
    markup = expand(name)
    text = _TAG.sub("", _LINE_END.sub("\n", _NOT_CONTENT.sub("\\n", markup)))
    return _BARE_VALUE.sub(r"\1='\2'", re.sub("[«»]", "", markup)), unescape(text)
