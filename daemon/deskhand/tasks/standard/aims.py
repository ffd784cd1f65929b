"""What a standard command is for: the selection, everything, the document, or something else."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.actions.app_names import Name
from deskhand.actions.widgets.documents import occurrences, words_in
from deskhand.actions.wording import group, stripped_of
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.text import mentions, same_stem, squashed
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of
from deskhand_parsers.screen import Element

SELECTION, PAGE = ("selection",), ("a_page",)
DOCUMENT = (*SELECTION, *PAGE, "everything", "a_text", "a_document")
_ONTO_THE_CLIPBOARD = re.compile(r"(?!cut )\w+ (.+) (?:on|onto|to|in|into) (?:the|my) clipboard", re.I)
_FOR_ALL_TEXT: tuple[Goal, ...] = ("copy", "cut", "bold", "italic", "underline")


def names_only(groups: tuple[str, ...], name: str) -> bool:
    """Whether the name has no word but theirs. An empty one has none."""
    return not stripped_of(" ".join(Name.of(name).words), *groups)


def names_the_document(name: str, view: View) -> bool:
    return names_only(DOCUMENT, name) or set(Name.of(name).words) <= set(Name.of(front(view).title).words)


def is_for_everything(intent: Intent) -> bool:
    return group("everything").occur_in(intent.name or intent.words)


def recognised(intent: Intent) -> Intent:
    """Gives words their standard goal where the reader heard none, if they are its caption and no more."""
    if intent.goal not in ("command", "open") or intent.values:
        return intent
    verb, _, rest = intent.words.casefold().partition(" ")
    if verb in ("undo", "redo") and not stripped_of(rest, "just_done", "glue"):
        return replace(intent, goal="undo" if verb == "undo" else "redo", name="")
    if intent.goal == "command" and (copied := _ONTO_THE_CLIPBOARD.fullmatch(intent.words)):
        return replace(intent, goal="copy", name=copied[1])
    words, goals = " ".join(Name.of(intent.name or intent.words).words), _FOR_ALL_TEXT
    if group("a_dialog").occur_in(words):
        said, goals = stripped_of(words, "a_dialog").split(), ("print",)
    elif intent.goal == "command" and group("everything").occur_in(words):
        said = stripped_of(words, "everything", "a_text").split()
    else:
        return intent
    for goal in goals if len(said) == 1 else ():
        if _says(goal, said[0]):
            return replace(intent, goal=goal, name="")
    return intent


def turns_on(intent: Intent) -> bool:
    return not group("undoing").occur_in(intent.words)


def wants_the_style(intent: Intent) -> bool:
    """False for "unbold it" or "make it not bold". The "out" of "so that it stands out" takes nothing off."""
    words = intent.words.replace(intent.value or " ", " ").replace(intent.name or " ", " ")
    said, undoing = stripped_of(words, "glue").split(), group("undoing")
    places = [at for at, word in enumerate(said) if _says(intent.goal, word)]
    before = [word for at in places for word in said[max(0, at - 2) : at]]
    last = said[-1:] if len(said) - 2 in places else []
    prefixed = [word for word in said if word.startswith("un")]
    return not any(map(undoing.are, (*said[:1], *before, *last, *prefixed)))


def names_some_text(intent: Intent, view: View) -> bool:
    """Whether the words have one of the document's, which the reader took for no name or value."""
    if intent.name or group("selection").occur_in(intent.words) or group("pointing").occur_in(intent.words):
        return False
    said = stripped_of(intent.words, "glue", "linking", "light", "verbs", "undoing", "everything").split()
    text = words_in(view)
    return any(occurrences(text, word) for word in said if not _says(intent.goal, word))


def _says(goal: Goal, word: str) -> bool:
    return any(same_stem(word, squashed(caption)) for caption in captions_of(goal))


def the_one_called(words: str, view: View) -> Element | None:
    found = named(Command.click(words, after_verb=True), view) if Name.of(words).key else []
    found = [element for element in found if element in in_front(view)]
    found = [element for element in found if element.interactive] or found
    if not found and group("tabs").occur_in(words) and (name := stripped_of(words, "tabs", "glue")):
        found = [e for e in in_front(view) if e.tag == "tab" and mentions(e.text, name)]
    return found[0] if len(found) == 1 else None
