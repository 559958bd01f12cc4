"""Draws the benchmark's rates for docs/performance.md."""

from pathlib import Path

import matplotlib.pyplot as plt


def draw(rates: dict[str, dict[str, float]], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "htmlmill", "font.size": 9})
    heights = [len(tools) + 0.6 for tools in rates.values()]
    figure, panels = plt.subplots(
        len(rates),
        figsize=(7, 0.3 * sum(heights) + 0.3 * len(rates)),
        height_ratios=heights,
        sharex=True,
        squeeze=False,
    )
    for (panel,), (title, tools) in zip(panels, rates.items(), strict=True):
        colours = ["#1f6fb2" if name.startswith("htmlmill") else "#a9b1b8" for name in tools]
        panel.bar_label(panel.barh(list(tools), list(tools.values()), color=colours), fmt="{:,.0f}", padding=3)
        panel.set_title(title, loc="left", fontweight="bold")
        panel.invert_yaxis()
        panel.spines[["top", "right", "bottom"]].set_visible(False)
        panel.tick_params(length=0, labelbottom=False)
    figure.supxlabel("MB of HTML a second")
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None})
