"""import-linter cannot read Cython, so this holds the compiled modules to the same layers."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_compiled_modules_import_only_from_their_own_layer_and_below():
    layers = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]["layers"]
    depth = {name: place for place, layer in enumerate(layers) for name in layer.split(" : ")}
    package = ROOT / "batch/htmlmill"
    imports = [
        (path.relative_to(package), imported)
        for path in [*package.rglob("*.pyx"), *package.rglob("*.px[di]")]
        for imported in re.findall(
            r'^\s*(?:from |c?import |include ")htmlmill[./](\w+)', path.read_text(), re.MULTILINE
        )
    ]
    assert imports
    assert [(path, name) for path, name in imports if depth[name] < depth[path.parts[0]]] == []
