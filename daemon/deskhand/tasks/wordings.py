"""What a command with values may be called in a menu or on a button."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deskhand.core.text import mentions
from deskhand.language.spans import Value

_INTRODUCTION = re.compile(
    r"""(?:\s(?:called|named|titled|for|with|to|as|into|in|by|the|a|name))*\s*["“'„«]?$""", re.I
)
_SIGNING_IN = re.compile(r"(?:log|sign)(?: me)?[ -]?(?:in|on)\b", re.I)
_FIRST_ONLY = re.compile(r"\b(?:first|next|once)\b", re.I)


def signs_in(goal: str) -> bool:
    return bool(_SIGNING_IN.match(goal))


def commands_for(goal: str, values: Sequence[Value], thing: str = "") -> list[str]:
    """Returns the command's possible names, the likeliest first. `thing` is what was selected for it."""
    head = _head(goal.replace(thing, "", 1) if thing else goal, goal, values)
    verb, roles = head.split()[0].casefold(), {value.role for value in values}
    if signs_in(goal):
        return ["log in", "sign in"]
    if verb == "save":
        return ["save as"]
    if "replacement" in roles and verb != "rename":
        return ["replace", "find and replace"]
    if verb in ("go", "jump"):
        return [head, "go to", "jump to"]
    return list(dict.fromkeys([head, "find"] if roles == {"search"} else [head]))


def buttons_for(goal: str, values: Sequence[Value]) -> list[str]:
    commands = commands_for(goal, values)
    verb = commands[0].split()[0]
    if verb == "replace":
        return ["replace"] if _FIRST_ONLY.search(goal[: values[0].start]) else ["replace all", "replace"]
    return list(dict.fromkeys([*commands, verb] if not signs_in(goal) else commands))


def object_of(goal: str, values: Sequence[Value]) -> str:
    """Returns the "draft.txt" of "rename draft.txt to final.txt"."""
    found = re.fullmatch(
        r"""(?:rename|copy|move|duplicate) (?:the (?:file|folder) )?["“']?(.+?)["”']? (?:to|as) ["“']?""",
        goal[: values[-1].start],
        re.I,
    )
    return found[1] if found else ""


def left_over(goal: str, values: Sequence[Value], shown: str) -> list[str]:
    """Returns the names and numbers that are neither a value nor on view, and so would be dropped."""
    start = values[0].start
    for value in values:
        goal = goal[: value.start] + " " * (value.end - value.start) + goal[value.end :]
    names = re.findall(r"\S*\d\S*|\b[A-Z]\w+", goal[start:])
    return [name for name in names if not mentions(shown, name)]


def _head(words: str, goal: str, values: Sequence[Value]) -> str:
    """Returns what stands before the first value, without the words that lead up to it."""
    start = max(0, values[0].start - (len(goal) - len(words)))
    return " ".join(_INTRODUCTION.sub("", words[:start]).split()) or goal
