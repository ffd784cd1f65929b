"""The model card's figures: python -m training.spans.measure"""

from __future__ import annotations

import json
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from deskhand.language.spans import SpanRanker

HELD_OUT = Path(__file__).with_name("held_out.txt")
_VALUE = re.compile(r"\[([^]|]+)\|(\w+)\|([^]]*)]")


@dataclass(frozen=True)
class Case:
    goal: str
    values: list[tuple[str, str, str]]
    """Each one's text, role and field."""
    other_field: str


def read_cases(path: Path) -> list[Case]:
    cases = []
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            marked, _, other_field = line.partition(" ~ ")
            cases.append(Case(_VALUE.sub(r"\1", marked), _VALUE.findall(marked), other_field))
    return cases


def measure(ranker: SpanRanker, cases: list[Case]) -> dict[str, list[bool]]:
    marks = defaultdict(list)
    for case in cases:
        for text, role, field in case.values:
            best = ranker.rank(case.goal, field, secret=role == "password")[0]
            marks["fields whose first span is right"].append(best.text == text)
            if best.chance >= 0.5:
                marks["spans with a chance of 0.5 that are right"].append(best.text == text)
        if case.other_field:
            best = ranker.rank(case.goal, case.other_field)[0]
            marks["unrelated fields left alone"].append(best.chance < 0.5)
    return marks


if __name__ == "__main__":
    shipped, held_out = SpanRanker(), read_cases(HELD_OUT)
    results = measure(shipped, held_out)
    began = time.process_time()
    for each in held_out:
        shipped.rank(each.goal, "Name")
    milliseconds = round((time.process_time() - began) * 1000 / len(held_out), 1)
    figures = {name: f"{sum(marks)} of {len(marks)}" for name, marks in results.items()}
    print(json.dumps({**figures, "milliseconds a call": milliseconds}, indent=1))
