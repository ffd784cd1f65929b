"""Counts how often a task is sure, and how often rightly."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from deskhand.actions.captions import fit, shares_a_word
from deskhand.engine.store.menus import MenuPath
from deskhand.tasks.menu_index import SURE, meant
from training.paths.corpus import Case

Outcome = tuple[Case, Mapping[MenuPath, float]]
THRESHOLDS = sorted({0.5, 0.7, 0.8, 0.85, 0.9, 0.95, SURE})


def is_named(case: Case) -> bool:
    """Whether an entry has its very words, so that a task wouldn't ask for the meaning."""
    return any(shares_a_word(case.words, path[-1]) and fit(case.words, path).sure for path in case.paths)


def report(outcomes: Sequence[Outcome]) -> str:
    answerable = sum(bool(case.right) for case, _ in outcomes)
    lines = [f"{answerable} requests have an answer, and {len(outcomes) - answerable} have none."]
    for threshold in THRESHOLDS:
        found = [(c, f) for c, chances in outcomes if (f := meant(c.words, chances, c.language, threshold))]
        sure = [each.path in case.right for case, each in found if each.sure]
        offered = sum(each.path in case.right for case, each in found)
        lines.append(
            f"From {threshold:.2f}: {sum(sure)} sure and right, {len(sure) - sum(sure)} sure and wrong, "
            f"{offered - sum(sure)} only offered"
        )
    return "\n".join(lines)
