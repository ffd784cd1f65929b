"""Whole goals on web sites with the steps that reach them, written out, or drawn from phrases/goals.toml."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from training.ranker.actions import PHRASES
from training.ranker.written import REQUESTS

ROLES = {"a": "link", "input": "textbox", "select": "combobox", "td": "gridcell", "li": "option"}


@dataclass(frozen=True)
class Move:
    tag: str
    caption: str
    value: str
    others: list[str]
    """Where the caption is a value from the goal, the values that a page would offer beside it."""

    @property
    def done(self) -> str:
        """As Mind2Web writes a previous action."""
        verb = (
            f"{'SELECT' if self.tag in ('select', 'combobox') else 'TYPE'}: {self.value}"
            if self.value
            else "CLICK"
        )
        return f"[{ROLES.get(self.tag, self.tag)}]  {self.caption} -> {verb}"


def errands() -> list[list[tuple[str, list[Move]]]]:
    """For each site of requests/errands.txt, its goals with their steps."""
    sites = (REQUESTS / "errands.txt").read_text("utf-8").split("\n\n")[1:]
    return [list(map(_errand, site.splitlines())) for site in sites]


def _errand(line: str) -> tuple[str, list[Move]]:
    goal, _, steps = line.partition(" >> ")
    parts = (step.split(" = ") for step in steps.split("; "))
    controls = ((control.partition(" "), "".join(value)) for control, *value in parts)
    return goal, [Move(tag, caption, value, []) for (tag, _, caption), value in controls]


def patterns() -> list[dict[str, list[str]]]:
    return list(_file()["goal"])


def draw_goal(pattern: int, random: Random) -> tuple[str, list[Move]]:
    goal = patterns()[pattern]
    drawn = {}
    for name in _file()["values"]:
        drawn[name], drawn[f"{name}2"] = random.sample(values(name), 2)
    moves = []
    for step in goal["steps"]:
        if step.startswith("?") and random.random() < 0.5:
            continue
        tag, _, rest = step.lstrip("?").partition(": ")
        captions, _, value = rest.partition(" = ")
        template = random.choice(captions.split(" | "))
        caption, slot = template.format(**drawn), re.search(r"\{([a-z]+)2?\}", template)
        others = [template.replace(slot[0], other) for other in values(slot[1])] if slot else []
        moves.append(Move(tag, caption, value.format(**drawn), [o for o in others if o != caption]))
    return random.choice(goal["says"]).format(**drawn), moves


def values(name: str) -> list[str]:
    return str(_file()["values"][name]).split(", ")


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads((PHRASES / "goals.toml").read_text("utf-8"))
