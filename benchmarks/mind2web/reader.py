"""Mind2Web's task files, as steps that a ranker can be scored or trained on."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError

from benchmarks.mind2web.operations import read_action
from benchmarks.mind2web.page import Node, nodes_of
from benchmarks.mind2web.records import read_records
from deskhand.core.errors import BadInputError
from deskhand.ranking.results import Listed
from deskhand_parsers.geometry import Box

# The recording tool marked the right element with these, so a ranker that saw them could cheat.
_GIVES_IT_AWAY = "data_pw_testid_buckeye"


@dataclass(frozen=True)
class Step:
    task: str
    history: list[str]
    """The true actions before this one, such as "[button]  Search -> CLICK"."""
    candidates: list[Listed]
    """In the order of the page, which tells nothing of the answer."""
    positives: list[int]
    """The places of the right candidates. Empty where the data set's own cleaning lost the element."""
    operation: str = "CLICK"
    """The right one with its value, such as "TYPE Oslo"."""
    options: dict[int, list[str]] = field(default_factory=dict)
    """The entries of each select, by its place."""
    ends_task: bool = True


def _decoded(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


class _Candidate(BaseModel):
    tag: str
    backend_node_id: Annotated[str, BeforeValidator(str)]
    attributes: Annotated[dict[str, Any], BeforeValidator(_decoded)] = {}


class _Operation(BaseModel):
    op: str
    value: str | None = None


class _Action(BaseModel):
    operation: _Operation | None = None
    cleaned_html: str
    pos_candidates: list[_Candidate]
    neg_candidates: list[_Candidate]


class _Task(BaseModel):
    confirmed_task: str
    action_reprs: list[str]
    actions: list[_Action]


def read_steps(paths: Iterable[str | Path]) -> Iterator[Step]:
    """A folder stands for the .json and .jsonl files under it. Only one task is in memory at a time."""
    for path in _files(paths):
        for number, record in enumerate(read_records(path), 1):
            task = _task(record, f"{path}, task {number}")
            for index, action in enumerate(task.actions):
                step = _step(task.confirmed_task, task.action_reprs[:index], action)
                operation = _operation(action, task.action_reprs[index])
                yield replace(step, operation=operation, ends_task=index == len(task.actions) - 1)


def _files(paths: Iterable[str | Path]) -> list[Path]:
    """All of them first, so that a mistyped name doesn't end a run after an hour."""
    files = []
    for path in map(Path, paths):
        found = sorted([*path.rglob("*.json"), *path.rglob("*.jsonl")]) if path.is_dir() else [path]
        if not (found and path.exists()):
            raise BadInputError(
                f"There is no task file at {path}. Give Mind2Web's .json files or their folder."
            )
        files += found
    return files


def _task(record: object, where: str) -> _Task:
    try:
        task = _Task.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise BadInputError(f"{where}: {problem}. Give files in Mind2Web's task format.") from error
    if len(task.action_reprs) != len(task.actions):
        raise BadInputError(f"{where}: action_reprs and actions differ in length. Give one for each action.")
    return task


def _step(task: str, history: list[str], action: _Action) -> Step:
    nodes = nodes_of(action.cleaned_html)
    unseen = Node(len(nodes), {})
    by_id = {each.backend_node_id: each for each in (*action.neg_candidates, *action.pos_candidates)}
    order = sorted(by_id, key=lambda name: (nodes.get(name, unseen).place, len(name), name))
    right = {candidate.backend_node_id for candidate in action.pos_candidates}
    candidates = [_listed(by_id[name], nodes.get(name, unseen)) for name in order]
    positives = [index for index, name in enumerate(order) if name in right]
    entries = ([each.text for each in nodes.get(name, unseen).options if each.text] for name in order)
    options = {index: texts for index, texts in enumerate(entries) if texts}
    return Step(task, history, candidates, positives, options=options)


def _operation(action: _Action, in_words: str) -> str:
    told = read_action(in_words)
    operation = action.operation or _Operation(op=told.operation, value=told.value)
    if operation.op in ("TYPE", "SELECT"):
        return f"{operation.op} {operation.value or ''}".strip()
    return "CLICK"  # as the data set itself files hovering and Enter


def _listed(candidate: _Candidate, node: Node) -> Listed:
    attributes = {
        name: str(value)
        for name, value in (node.attributes | candidate.attributes).items()
        if value not in (None, "") and name != "backend_node_id" and not name.startswith(_GIVES_IT_AWAY)
    }
    label = attributes.get("aria_label") or attributes.get("aria-label", "")
    return Listed(candidate.tag, label, node.text, _box(attributes.get("bounding_box_rect", "")), attributes)


def _box(rectangle: str) -> Box | None:
    """A node that isn't drawn has "-1,-1,-1,-1"."""
    try:
        x, y, width, height = map(float, rectangle.split(","))
        box = Box(round(x), round(y), round(x + width), round(y + height))
    except (ValueError, OverflowError):
        return None
    return box if box.area else None
