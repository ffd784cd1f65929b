"""What a standard command is for: the selection, everything, the document, or something else."""

from __future__ import annotations

import re

from deskhand.actions.app_names import Name
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.text import words_of
from deskhand.engine.view import View, front, in_front
from deskhand.language.intents import Intent
from deskhand_parsers.screen import Element

# Words in English, German, Spanish, French and Portuguese, without their accents.
SELECTION = re.compile(r"selec\w+|highlighted|auswahl|ausgewahlt\w*|markier\w+|te?xt[eo]?|it|isso|eso|ca")
EVERYTHING = re.compile(r"all|everything|whole|entire|alles?|ganze[ns]?|tod[oa]|toute?|tudo")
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


def turns_on(intent: Intent) -> bool:
    return not any(map(_UNDOING.fullmatch, words_of(intent.words.replace("'", " "))))


def the_one_called(words: str, view: View) -> Element | None:
    found = named(Command.click(words, after_verb=True), view) if Name.of(words).key else []
    return found[0] if len(found) == 1 and found[0] in in_front(view) else None
