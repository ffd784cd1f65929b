"""What the held-out cases say: accuracy by source, and the reliability plot."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from deskhand.ranking.ranker import SURE
from training.ranker.scorer import Outcome

EDGES = (0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 1.001)


def summary(outcomes: Sequence[Outcome]) -> str:
    lines = []
    groups = {
        source: [o for o in outcomes if o.source == source] for source in sorted({o.source for o in outcomes})
    }
    groups |= {"by meaning": [o for o in outcomes if o.lead is not None], "all": list(outcomes)}
    for name, own in groups.items():
        found = [o.right for o in own if o.confidence >= SURE and not o.doubtful]
        present, right = sum(o.present for o in own), sum(o.right for o in own)
        lines.append(
            f"{name}: {len(own)} cases, {present} with a target, {right} first, "
            f"{len(found)} found, {sum(found)} rightly"
        )
    bins = _bins(outcomes)
    error = sum(count * abs(said - seen) for said, seen, count in bins) / sum(count for _, _, count in bins)
    return "\n".join([*lines, f"expected calibration error: {error:.1%}"])


def plot(outcomes: Sequence[Outcome], path: Path) -> None:
    from matplotlib.figure import Figure

    said, seen, counts = (np.array(column) for column in zip(*_bins(outcomes), strict=True))
    figure = Figure(figsize=(5, 4.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.axvspan(SURE, 1, color="#dcefdc", label="may be found")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":", label="perfectly calibrated")
    errors = np.sqrt(seen * (1 - seen) / counts)
    axes.errorbar(said, seen, errors, marker="o", color="#1f5fa8", label="held-out cases, with their number")
    for x, y, count in zip(said, seen, counts, strict=True):
        axes.annotate(str(count), (x, y), xytext=(-7, 4), textcoords="offset points", ha="right", fontsize=8)
    axes.set(
        xlim=(-0.04, 1), ylim=(0, 1.04), xlabel="Confidence", ylabel="Share of best candidates that are right"
    )
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path)


def _bins(outcomes: Sequence[Outcome]) -> list[tuple[float, float, int]]:
    """The mean confidence, the share that is right, and the count."""
    said, seen = np.array([(o.confidence, o.right) for o in outcomes if o.lead is not None]).T
    places = np.digitize(said, EDGES)
    return [
        (float(said[places == p].mean()), float(seen[places == p].mean()), int((places == p).sum()))
        for p in np.unique(places)
    ]
