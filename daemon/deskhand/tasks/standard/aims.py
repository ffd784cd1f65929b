"""What a standard command is for: the selection, everything, the document, or something else."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.actions.app_names import Name
from deskhand.actions.wording import group, stripped_of
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.text import mentions, same_stem, squashed, words_of
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of
from deskhand_parsers.screen import Element

# Words in English, German, Spanish, French and Portuguese, without their accents.
SELECTION = re.compile(
    r"selec\w+|highlighted|auswahl|ausgewahlt\w*|markier\w+|te?xt[eo]?|it|isso|eso|ca|cells?|zellen?|celdas?|cell?ul[ea]s?"
)
EVERYTHING = re.compile(r"all|everything|whole|entire|alles?|ganze[ns]?|gesamte[ns]?|tod[oa]|toute?|tudo")
PAGE = re.compile(
    r"(?:web)?(?:pag(?:e|ina)|seite|site)|tab|reiter|pestana|onglet|aba|guia|separador|one"
    r"|folder|ordner|carpeta|dossier|pasta|sheet|blatt|hoja|feuille|planilha"
)
DOCUMENT = re.compile(
    rf"{PAGE.pattern}|{SELECTION.pattern}|{EVERYTHING.pattern}|do[ck]ument[eo]?|doc|file|datei|ar[cq][hu]ivo"
    r"|fich(?:ier|eiro|ero)|changes|anderungen|cambios|modifications|alteracoes|work|arbeit|trabajo|travail"
    r"|trabalho|spreadsheet|workbook|presentation|letter|notes?|view|ansicht|vista|vue|zoom|size"
    r"|blank|empty"
)
_TEXT = re.compile(r"te?xt[eo]?|do[ck]ument[eo]?|it")
_DIALOG = re.compile(r"dialog(?:ue|o)?|box")
_ONTO_THE_CLIPBOARD = re.compile(r"(?!cut )\w+ (.+) (?:on|onto|to|in|into) (?:the|my) clipboard", re.I)
_FOR_ALL_TEXT: tuple[Goal, ...] = ("copy", "cut", "bold", "italic", "underline")
# The reader gives "remove the bold" and "leave the full screen" the goal of their opposites.
_UNDOING = re.compile(
    r"un(?:bold|italic|underlin)\w*|remove|rid|off|not|without|exit|leave|quit|out|end|stop"
    r"|nicht|kein\w*|ohne|entfern\w*|aus|raus|beende\w*|verlass\w*"
    r"|quita\w*|sin|sal(?:ir|e|ga)?|desactiv\w+|enlev\w+|retir\w+|supprim\w+|sans|pas|quitte\w*|sor(?:s|tir)"
    r"|tir[ae]r?|remov\w+|sem|sai[ar]?|desativ\w+"
)


def names_only(pattern: re.Pattern[str], name: str) -> bool:
    """Whether the name has no word but those. An empty one has none."""
    return all(map(pattern.fullmatch, Name.of(name).words))


def names_the_document(name: str, view: View) -> bool:
    return names_only(DOCUMENT, name) or set(Name.of(name).words) <= set(Name.of(front(view).title).words)


def is_for_everything(intent: Intent) -> bool:
    return any(map(EVERYTHING.fullmatch, words_of(intent.name or intent.words)))


def recognised(intent: Intent) -> Intent:
    """Gives words their standard goal where the reader heard none, if they are its caption and no more."""
    if intent.goal not in ("command", "open") or intent.values:
        return intent
    verb, _, rest = intent.words.casefold().partition(" ")
    if verb in ("undo", "redo") and not stripped_of(rest, "just_done", "glue"):
        return replace(intent, goal="undo" if verb == "undo" else "redo", name="")
    if intent.goal == "command" and (copied := _ONTO_THE_CLIPBOARD.fullmatch(intent.words)):
        return replace(intent, goal="copy", name=copied[1])
    words, goals = Name.of(intent.name or intent.words).words, _FOR_ALL_TEXT
    if any(map(_DIALOG.fullmatch, words)):
        said, goals = [word for word in words if not _DIALOG.fullmatch(word)], ("print",)
    elif intent.goal == "command" and any(map(EVERYTHING.fullmatch, words)):
        said = [word for word in words if not (EVERYTHING.fullmatch(word) or _TEXT.fullmatch(word))]
    else:
        return intent
    for goal in goals if len(said) == 1 else ():
        if any(same_stem(said[0], squashed(caption)) for caption in captions_of(goal)):
            return replace(intent, goal=goal, name="")
    return intent


def turns_on(intent: Intent) -> bool:
    return not any(map(_UNDOING.fullmatch, words_of(intent.words.replace("'", " "))))


def the_one_called(words: str, view: View) -> Element | None:
    found = named(Command.click(words, after_verb=True), view) if Name.of(words).key else []
    found = [element for element in found if element in in_front(view)]
    found = [element for element in found if element.interactive] or found
    if not found and group("tabs").occur_in(words) and (name := stripped_of(words, "tabs", "glue")):
        found = [e for e in in_front(view) if e.tag == "tab" and mentions(e.text, name)]
    return found[0] if len(found) == 1 else None
