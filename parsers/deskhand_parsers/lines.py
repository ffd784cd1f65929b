"""A line of text as it is drawn, and where each of its words lies."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.geometry import Box

# Widths of characters, where an n has 1.
_WIDTHS = {
    **dict.fromkeys(" iljI.,:;!|'", 0.45),
    **dict.fromkeys('ftr()[]-/\\"J*', 0.65),
    **dict.fromkeys("mwMW%@…", 1.5),
}
_CAPITAL, _EAST_ASIAN = 1.15, 1.8
_WORTH_OF_A_GAP = 8
"""How much a wide gap counts against a word of unlikely width."""


class Word(NamedTuple):
    text: str
    box: Box


class Line(NamedTuple):
    text: str
    box: Box
    """Tight around the ink."""
    inked: bytes = b""
    """For each column of the box, whether it has ink. A line of one word needs none."""

    def words(self) -> list[Word]:
        """Cuts the line at the gaps that fit its text best. Gives nothing if it has too few gaps."""
        texts = self.text.split()
        if len(texts) < 2:
            return [Word(text, self.box) for text in texts]
        edges = np.diff(np.frombuffer(self.inked, np.bool_), prepend=False, append=False)
        starts, ends = np.flatnonzero(edges).reshape(-1, 2).T
        if len(starts) < len(texts):
            return []
        proportional = [sum(map(_width, text)) for text in texts], _WIDTHS[" "]
        monospaced = [float(len(text)) for text in texts], 1.0
        _, firsts = min(_best_cuts(starts, ends, *font) for font in (proportional, monospaced))
        spans = zip(starts[firsts].tolist(), np.roll(ends[np.array(firsts) - 1], -1).tolist(), strict=True)
        return [
            Word(text, self.box._replace(x1=self.box.x1 + left, x2=self.box.x1 + right))
            for text, (left, right) in zip(texts, spans, strict=True)
        ]


def _width(character: str) -> float:
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return _EAST_ASIAN
    return _WIDTHS.get(character, _CAPITAL if character.isupper() else 1.0)


def _best_cuts(
    starts: NDArray[np.intp], ends: NDArray[np.intp], widths: list[float], space: float
) -> tuple[float, list[int]]:
    """Shares a line's pieces of ink among words of those widths. Returns the cost and each word's first."""
    unit = (ends[-1] - starts[0]) / (sum(widths) + space * (len(widths) - 1))
    gaps = np.append(0, starts[1:] - ends[:-1]) / unit
    spans = (ends - starts[:, None]) / unit  # from the start of one piece to the end of another
    before = np.append(0, np.full(len(starts) - 1, np.inf))
    choices = []
    for width in widths:
        misfit = np.where(spans > 0, (spans - width) ** 2 / (0.3 + 0.1 * width), np.inf)
        costs = (before - _WORTH_OF_A_GAP * np.minimum(gaps, 1))[:, None] + misfit
        choices.append(costs.argmin(axis=0))
        before = np.append(np.inf, costs.min(axis=0)[:-1])
    firsts = [len(starts)]
    for choice in reversed(choices):
        firsts.insert(0, int(choice[firsts[0] - 1]))
    return float(costs[:, -1].min()), firsts[:-1]
