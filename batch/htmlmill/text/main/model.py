"""The boosted trees that choose the main content. `make train` writes model.json."""

from functools import cache
from typing import NamedTuple

from htmlmill.text.main.forest import Forest


class Model(NamedTuple):
    screen: Forest  # Whether a block may be content, by what is close to it.
    judge: Forest  # Whether it is, by how it lies among those that may be.
    manual: Forest  # Whether the page is part of a manual.
    article: Forest  # Whether it is an article or a blog's post.
    thread: Forest  # Whether it is a forum's thread.
    product: Forest  # Whether it offers one product.


@cache
def shipped_model() -> Model:
    import json
    from pathlib import Path

    forests = json.loads(Path(__file__).with_name("model.json").read_bytes())
    return Model(*(Forest(forests[name]) for name in Model._fields))
