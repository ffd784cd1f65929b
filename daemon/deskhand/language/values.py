"""The texts that an intent gives: the span ranker's, mended where the grammar leaves no doubt."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deskhand.core.secrets import SECRET_NAME
from deskhand.language.clauses import Clause, unquoted
from deskhand.language.intents import Intent, without_landmarks
from deskhand.language.spans import Role, SpanRanker, Value

_SECRET = f"(?:{SECRET_NAME.pattern})"
# Each group is named after the role of its text.
_CERTAIN = (
    r"replace (?:(?:all|every|each|the first|the next) )?(?P<search>.+?) (?:with|by) "
    r"(?P<replacement>.+?)(?: everywhere)?",
    r"save (?:(?:this|it|the \w+) )?as (?P<file>(?!an? )\S+ .+)",
    r"(?:log|sign) ?in (?!(?:as|with|using|to|at|on|via) )(?P<user>\S+) (?P<password>\S+)",
    rf".+ (?:with|using) (?:the |my )?{_SECRET}:? (?P<password>.+)",
)
# A plain word there is more likely a caption's, as in "password settings".
_NAMED_SECRET = re.compile(rf"{_SECRET}(?::| is)? (?:from (?P<old>\S+)|(?P<odd>\S*[^a-z\s.,]\S*))", re.I)
_ROLES: tuple[Role, ...] = ("search", "replacement", "file", "user", "password")


def values_of(words: str, spans: SpanRanker) -> list[Value]:
    values, clause = without_landmarks(words, spans.values(words)), Clause.of(words)
    for pattern in _CERTAIN:
        if found := re.fullmatch(pattern, clause.outline, re.I):
            certain = [_value(clause, found, role) for role in _ROLES if role in found.groupdict()]
            if not {value.role for value in certain} <= {value.role for value in values}:
                apart = [v for v in values if all(v.end <= c.start or c.end <= v.start for c in certain)]
                return sorted([*apart, *certain], key=lambda value: value.start)
    return values


def passwords_in(intent: Intent, values: Sequence[Value]) -> list[str]:
    """Returns the texts to mask, values or not: a clause that fails is still quoted in the reason."""
    found = [value.text for value in values if value.role == "password"]
    if intent.value and re.search(_SECRET, intent.name, re.I):
        found.append(intent.value)
    if intent.kind not in ("step", "path"):
        found += [unquoted(each["old"] or each["odd"]) for each in _NAMED_SECRET.finditer(intent.words)]
    return found


def _value(clause: Clause, found: re.Match[str], role: Role) -> Value:
    start, end = found.span(role)
    return Value(unquoted(clause.text[start:end]), start, end, 1.0, role)
