"""Each speed-up beside its target."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.figures import Figure


def draw(figures: Sequence[Figure], path: Path) -> None:
    from matplotlib.figure import Figure as Canvas

    shown = [(f.measure, f.value, f.least, f.verdict) for f in reversed(figures) if f.least and f.value]
    names, values, targets, verdicts = zip(*shown, strict=True)
    canvas = Canvas((8, 0.9 + 0.45 * len(shown)), layout="constrained")
    axes = canvas.subplots()
    axes.barh(names, values, 0.6, color=["#2f6fb5" if each == "pass" else "#c4622d" for each in verdicts])
    axes.scatter(targets, names, s=420, marker="|", color="black", label="target", zorder=3)
    for row, (value, target) in enumerate(zip(values, targets, strict=True)):
        axes.annotate(
            f"{value:.1f}x", (max(value, target), row), (6, 0), textcoords="offset points", va="center"
        )
    axes.set_xlabel("times as fast as the baseline")
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper right", markerscale=0.6)
    canvas.savefig(path, dpi=110)
