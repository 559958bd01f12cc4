"""Draws the benchmark's rates for docs/figures.md."""

from pathlib import Path

import matplotlib.pyplot as plt
from timing import Rates


def draw(sets: dict[str, Rates], path: Path) -> None:
    """A column for each set of pages, with a scale of its own, and a row for each race that all of them have."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "htmlmill", "font.size": 9})
    races = {
        race: tools
        for race, tools in next(iter(sets.values())).items()
        if all(race in races_of_set for races_of_set in sets.values())
    }
    names = {
        race: [tool for tool in tools if all(tool in races_of_set[race] for races_of_set in sets.values())]
        for race, tools in races.items()
    }
    heights = [len(tools) + 0.6 for tools in names.values()]
    size = (3 + 3 * len(sets), 0.25 * sum(heights) + 0.3 * len(races) + 0.6)
    figure, rows = plt.subplots(
        len(races), len(sets), figsize=size, height_ratios=heights, sharex="col", sharey="row", squeeze=False
    )
    for panels, (race, tools) in zip(rows, names.items(), strict=True):
        colours = ["#1f6fb2" if name.startswith("htmlmill") else "#a9b1b8" for name in tools]
        for panel, rates in zip(panels, sets.values(), strict=True):
            bars = panel.barh(tools, [rates[race][name] for name in tools], color=colours)
            panel.bar_label(bars, fmt="{:,.0f}", padding=3)
            panel.margins(x=0.15)
            panel.spines[["top", "right", "bottom"]].set_visible(False)
            panel.tick_params(length=0, labelbottom=False)
        panels[0].set_title(race, loc="left", fontsize=9, fontweight="bold")
        panels[0].invert_yaxis()
    for panel, title in zip(rows[0], sets, strict=True):
        panel.annotate(title, (0, 1), (0, 24), xycoords="axes fraction", textcoords="offset points", fontsize=11)
    figure.supxlabel("MB of HTML a second")
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None})
