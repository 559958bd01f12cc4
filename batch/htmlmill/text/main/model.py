"""The boosted trees that choose the main content. `make train` writes model.json."""

from functools import cache

from htmlmill.text.main.forest import Forest


@cache
def shipped_model() -> Forest:
    import json
    from pathlib import Path

    return Forest(json.loads(Path(__file__).with_name("model.json").read_bytes())["trees"])
