"""What the prompt offers while the person types. It goes by spelling alone, so no model runs for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rapidfuzz import fuzz

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.core.text import words_of
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import KINDS, Proposal
from deskhand.engine.view import View
from deskhand.ipc.messages import AGAIN, NUMBERS, Suggestion
from deskhand.language.intents import commands_in, single_step
from deskhand.ranking.scene import Item, Scene
from deskhand_parsers.screen import FIELD_TAGS, Element

MAX_SUGGESTIONS = 6
MAX_RECENT_AMONG_CONTROLS = 2
MAX_NAME_LENGTH = 80
SHORTEST_MISSPELT = 4
CLOSE_ENOUGH = 75
COMMANDS = {AGAIN: "repeat the last task", NUMBERS: "label every control"}
# Stands for the name in "click" or "type "x" into", which have none yet.
BLANK = "\N{OBJECT REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class Control:
    element: Element
    name: str
    """Empty where it has none. Never a field's content, which may be a password."""


def controls_of(view: View) -> list[Control]:
    """The focused window's first, so that they get the short numbers."""
    snapshot = view.snapshot

    def depth(item: Item) -> int:
        window = snapshot.window_at(item.box.centre)
        if window is None:
            return len(snapshot.windows)
        return -1 if window.id == snapshot.focus else snapshot.windows.index(window)

    items = sorted((item for item in Scene.of(view.screen).items if item.element.interactive), key=depth)
    return [Control(item.element, _name_of(item)) for item in items]


def suggest(
    words: str, recent: Sequence[str], view: View | None, controls: Sequence[Control]
) -> list[Suggestion]:
    commands = [
        Suggestion(words=command, detail=detail, kind="command", control=None)
        for command, detail in COMMANDS.items()
        if command.startswith(words.casefold()) and (command != AGAIN or (recent and words))
    ]
    on_screen = list(islice(_on_screen(words, view, controls), MAX_SUGGESTIONS)) if view and words else []
    offered = [suggestion["words"] for suggestion in on_screen]
    tasks = [
        Suggestion(words=task, detail="recent", kind="recent", control=None)
        for task in recent
        if task not in offered and (not words or _fit(words, task) > 1)
    ]
    room = MAX_SUGGESTIONS - len(commands)
    tasks = tasks[: max(MAX_RECENT_AMONG_CONTROLS, room - len(on_screen))]
    rest = [*on_screen[: room - len(tasks)], *tasks]
    # A word that is a command in full means the command, so Tab must not lead away from it.
    return [*commands, *rest] if words.casefold() in COMMANDS else [*rest, *commands]


def naming(words: str, step: Command, name: str) -> str:
    """The words with that name for their control, or "" if no wording reads back as just that step.

    The name comes from the screen, so "Save, then click Delete" must stay a name.
    """
    if not (name and step.words):
        return ""
    if step.action == "click" and not step.after_verb:
        words = f"click {step.words}"
    for target in (name, f'"{name}"'):
        for place in re.finditer(re.escape(step.words), words):
            named = words[: place.start()] + target + words[place.end() :]
            if (read := single_step(named)) and Input.of(read) == replace(Input.of(step), target=target):
                return named
    return ""


def _on_screen(words: str, view: View, controls: Sequence[Control]) -> Iterator[Suggestion]:
    step, unnamed = _only_step(words), _only_step(f"{words} {BLANK}")
    if unnamed and unnamed.words == BLANK:
        step, words = unnamed, f"{words} {BLANK}"
    if step is None or step.words is None:
        return
    fits = {
        index: 1 if step.words == BLANK else _fit(step.words, control.name)
        for index, control in enumerate(controls)
        if "disabled" not in control.element.state and (control.element.tag in FIELD_TAGS or not step.writes)
    }
    names = [control.name for control in controls]
    for index in sorted(filter(fits.get, fits), key=lambda index: -fits[index]):
        control = controls[index]
        if named := naming(words, step, control.name):
            detail = KINDS.get(control.element.tag, control.element.tag)
            if names.count(control.name) > 1:
                detail = f"{detail} {Proposal.at(Input.of(step), view, control.element).where}".strip()
            yield Suggestion(words=named, detail=detail, kind="control", control=index)


def _fit(typed: str, name: str) -> int:
    """From 0, for none, over 1 for a likely slip, up to 5 for the same."""
    wanted, own = words_of(typed), words_of(name)
    start, whole = "".join(wanted), "".join(own)
    if not (start and whole):
        return 0
    if whole.startswith(start):
        return 5 if whole == start else 4
    if all(any(word.startswith(part) for word in own) for part in wanted):
        return 3
    if len(start) > 2 and start in whole:
        return 2
    return int(len(start) >= SHORTEST_MISSPELT and fuzz.ratio(start, whole[: len(start)]) >= CLOSE_ENOUGH)


def _name_of(item: Item) -> str:
    name = item.label if item.tag in FIELD_TAGS else next(iter(item.names), "")
    name = " ".join(name.split()).removesuffix(":")
    return name if len(name) <= MAX_NAME_LENGTH else ""


def _only_step(words: str) -> Command | None:
    steps = steps_in(words)
    return steps[0] if len(steps) == 1 else None


def steps_in(words: str) -> list[Command]:
    """No steps for words that make no sense, as is usual while they are being typed."""
    try:
        return commands_in(words)
    except BadInputError:
        return []
