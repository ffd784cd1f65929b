"""The texts that a clause gives, each with its role, and those among them that must stay secret."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from deskhand.core.secrets import SECRET_NAME
from deskhand.core.values import iso_date
from deskhand.language.clauses import unquoted
from deskhand.language.goals import Goal
from deskhand.language.reader import Span
from deskhand.language.sentences import Said
from deskhand.language.spans import Role

_ROLES: dict[Goal, Role] = {
    "find": "search",
    "save_as": "file",
    "export": "file",
    "log_in": "user",
    "create": "name",
    "rename": "name",
}
_BY = re.compile(r"(?<=\d) ?(?:by|x|×|mal|por|sur) ?", re.I)
# A plain word there is more likely a caption's, as in "password settings".
_NAMED_SECRET = re.compile(
    rf"(?:{SECRET_NAME.pattern})(?::| is)? "
    r"(?:from (?P<old>\S+)(?: to (?P<new>\S+))?|(?P<odd>\S*[^a-z\s.,]\S*))",
    re.I,
)


@dataclass(frozen=True)
class Value:
    text: str = field(repr=False)
    start: int
    end: int
    """Its place in the clause, within its quotes if it has any."""
    role: Role
    label: str = ""
    """What the clause calls its field."""


def values_in(said: Said) -> tuple[Value, ...]:
    spans, targets = said.spans("value", "secret", "old", "new"), said.spans("target")
    values = []
    for span in spans:
        raw = said.clause.text[span.start : span.end]
        text, own = unquoted(raw), _target_of(span, spans, targets)
        label = said.clause.text[own.start : own.end] if own else ""
        role = _role(said.reading.goal, span, text, label)
        values.append(Value(text, span.start + (text != raw), span.end - (text != raw), role, label))
    if len(values) == 2 and _BY.fullmatch(said.clause.text, values[0].end, values[1].start):
        return replace(values[0], label="width"), replace(values[1], label="height")
    return tuple(values)


def secrets_named_in(words: str) -> list[str]:
    """Returns what follows a word such as "password", in case the reader has missed it."""
    return [
        unquoted(text)
        for found in _NAMED_SECRET.finditer(words)
        for text in found.group("old", "new", "odd")
        if text
    ]


def _target_of(span: Span, spans: list[Span], targets: list[Span]) -> Span | None:
    """Returns the target beside a value: before it, unless the clause ends with one, as "3 rows" does."""
    if not targets:
        return None
    if targets[-1].start > spans[-1].start and targets[0].start > spans[0].start:
        near = next((target for target in targets if target.start > span.start), None)
    else:
        near = next((target for target in reversed(targets) if target.start < span.start), None)
    between = sorted((near.start, span.start)) if near else (0, 0)
    return None if any(between[0] < other.start < between[1] for other in spans) else near


def _role(goal: Goal, span: Span, text: str, label: str) -> Role:
    if span.part == "secret" or (goal in ("set", "type", "write") and SECRET_NAME.search(label)):
        return "password"
    if span.part in ("old", "new") and goal != "rename":
        return "search" if span.part == "old" else "replacement"
    if goal in _ROLES:
        return _ROLES[goal]
    if re.fullmatch(r"\S+@\S+\.\w+", text):
        return "email"
    return "date" if iso_date(text, day_first=True) else "number" if text.isdecimal() else "other"
