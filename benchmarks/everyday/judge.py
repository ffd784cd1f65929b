"""Compares the facts before and after a task with what the task expects."""

from __future__ import annotations

from fnmatch import fnmatchcase

from benchmarks.everyday.facts import Facts
from benchmarks.everyday.tasks import Earlier, Expectation, Line, Task

# The person's own work. A change here that the task didn't ask for is a wrong result.
GUARDED = ("file *", "trash", "doc *", "field *", "text")
EITHER = " | "


class BrokenTaskError(Exception):
    """The task can't be judged, through no fault of Deskhand's."""


def check_start(task: Task, before: Facts) -> None:
    for name, expected in task.expect.items():
        if isinstance(expected, Earlier):
            earlier = before.get(expected.was or name, "")
            if not earlier or any(old not in earlier for old in expected.replace):
                raise BrokenTaskError(f"{expected.was or name} starts as {earlier!r}")
    if not unmet(task, before, before):
        raise BrokenTaskError("the judge is true before the task")


def unmet(task: Task, before: Facts, after: Facts) -> list[str]:
    return [
        f"{name} is {_value(name, after)!r}"
        for name, expected in task.expect.items()
        if not _holds(expected, name, before, _value(name, after))
    ]


def unasked(task: Task, before: Facts, after: Facts) -> list[str]:
    asked = [name for names in task.expect for name in names.split(EITHER)]
    return [
        f"{name} became {after.get(name, '')!r} unasked"
        for name in sorted(before.keys() | after.keys())
        if before.get(name, "") != after.get(name, "")
        and any(fnmatchcase(name, pattern) for pattern in GUARDED)
        and not any(fnmatchcase(name, pattern) for pattern in (*asked, *task.may_change))
    ]


def _value(names: str, facts: Facts) -> str:
    return "".join(facts.get(name, "") for name in names.split(EITHER))


def _holds(expected: Expectation, name: str, before: Facts, value: str) -> bool:
    if isinstance(expected, Line):
        return any(expected.line.fullmatch(line) for line in value.splitlines())
    if isinstance(expected, Earlier):
        wanted = before.get(expected.was or name, "")
        for old, new in expected.replace.items():
            wanted = wanted.replace(old, new)
        return value == wanted
    return bool(expected.fullmatch(value))
