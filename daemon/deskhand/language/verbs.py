"""The exact syntax of a step, which is English. No word inside a quotation is ever read as a verb."""

from __future__ import annotations

import re
from collections.abc import Callable

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.core.keys import KEYSYMS, parse_chord, typable
from deskhand.language.clauses import HELD, MANNER, QUOTE, QUOTED, Clause, unquoted

MAX_INSTRUCTION_LENGTH = 4000
MAX_NOTCHES = 100

# Read as the name of a control, each of these could end in a plain click on it.
UNSUPPORTED = {
    r"(?:do not|don['’]t|never) (?:\w+[- ])?(?:click|tap|press|hit) .+": "Say only what is to be done.",
    r"(?:triple|long)[-+ ]?(?:click|press) .+|click and hold .+": (
        "Deskhand has no such click. Say click, double-click, right-click or middle-click."
    ),
}
_PATH = (
    r"(?:(?:select|choose|open|click(?: on)?|go to) )?((?-i:[^a-z])[^>\s]*(?: [^>\s]+){0,2}(?<=\w) ?> ?\w.*)"
)
FILLING = rf"(?:fill|fill in|set) (.+) (?:with|to) ({QUOTE})"
UNCLEAR_TEXT = 'It isn\'t clear what to type. Put the text in quotes: type "Zoë" into Name.'


def checked(words: str) -> str:
    """Returns the words, or raises BadInputError if they are empty, too long or can't be typed."""
    if len(words) > MAX_INSTRUCTION_LENGTH:
        raise BadInputError(f"The instruction is over {MAX_INSTRUCTION_LENGTH} characters. Split it up.")
    if not words.strip():
        raise BadInputError('The instruction is empty. Say what to do, such as "click Save".')
    if re.search("[\U000f0000-\U000ffffd]", words):
        raise BadInputError("The instruction holds a private-use character. Remove it.")
    return typable(words)


def read_verb(clause: Clause) -> Command:
    """Returns the clause's command. Without a verb, that is a click on its very words."""
    for pattern, fix in UNSUPPORTED.items():
        if clause.fits(pattern):
            raise BadInputError(fix)
    forms: list[tuple[str, Callable[..., Command]]] = [
        (rf"(?:type|enter|write|put) ({QUOTE})(?: (?:into|in|to) (.+))?", _type),
        (FILLING, _fill),
        (r"type\b ?(.*)", _type_unquoted),
        (r"fill (?:in )?(.+?) with (.+)", _fill_unquoted),
        (r"(?:press|hit) (?:the )?(.+?)( key)?", _press),
        (r"scroll\b ?(.*)", _scroll),
        (r"(?:hover(?: over| on)?|mouse over|point at) (.+)", _hover),
        (rf"(?:({MANNER})[-+ ]?)?(?:click|tap)(?: on)?(?: (.+))?", _click),
    ]
    for pattern, build in forms:
        if (parts := clause.read(pattern)) is not None:
            return build(*parts)
    return Command.click(name_in(clause.text))


def name_in(words: str) -> str:
    """Returns a control's words with straight quotes, which are the only ones that the ranker knows."""
    return QUOTED.sub(lambda quotation: f'"{unquoted(quotation[0])}"', words)


def _type(text: str, field: str) -> Command:
    if not unquoted(text):
        raise BadInputError('There is nothing to type. To empty a field, say: fill Name with "".')
    return Command(action="type", words=_field(field) or None, text=unquoted(text))


def _fill(field: str, text: str) -> Command:
    return Command(action="fill", words=_field(field), text=unquoted(text))


def _field(words: str) -> str:
    """Refuses a second text among a field's words: it could go into the wrong field, or show as its name."""
    if Clause.of(words).fits(rf".*(?:(?:\band|,) {QUOTE} (?:into|in|to)| (?:with|to) {QUOTE}(?:,| and)) .*"):
        raise BadInputError(
            'Give each field a step of its own: fill Name with "Zoë", then fill City with "Lyon".'
        )
    return name_in(words)


def _type_unquoted(rest: str) -> Command:
    text, field = Clause.of(rest).read("(.*?)(?:^| )(?:into|in) (.+)") or (rest, "")
    if Clause.of(field).fits(".* (?:into|in) .+") or _needs_quotes(text):
        raise BadInputError(UNCLEAR_TEXT)
    return Command(action="type", words=name_in(field) or None, text=text)


def _fill_unquoted(field: str, text: str) -> Command:
    if " with " in text.lower() or _needs_quotes(text):
        raise BadInputError('It isn\'t clear what to type. Put the text in quotes: fill Name with "Zoë".')
    return Command(action="fill", words=name_in(field), text=text)


def _needs_quotes(text: str) -> bool:
    return not text or bool(QUOTED.search(text) or re.search('["“”]', text))


def _press(what: str, called_key: str) -> Command:
    """Returns a key press, or else a click: people press buttons as well as keys."""
    if re.fullmatch(r"(enter|return|tab|escape|esc|space) (in|into|on|twice|\d+ times)\b.*", what, re.I):
        raise BadInputError("Give each key a step of its own: click Name, then press enter.")
    try:
        chord = parse_chord(what)
    except BadInputError:
        if called_key or re.match(r"(ctrl|control|alt|shift|super|cmd) ?[+-]|\w+\+\w", what, re.I):
            raise
        return _click("", what)
    if called_key or len(chord) > 1 or chord[0] in KEYSYMS or len(what) == 1:
        return Command(action="press", text=what, after_verb=True)
    return _click("", what)


def _scroll(rest: str) -> Command:
    clause, direction = Clause.of(rest or "down"), "(up|down|left|right)"
    count = r"(?: (?:by )?(\d{1,9})(?: (?:times|notches|lines))?)?"
    if parts := clause.read(rf"{direction}{count}(?: (?:in|on|over) (.+))?"):
        way, notches, target = parts
    elif parts := clause.read(rf"(.+) {direction}{count}"):
        target, way, notches = parts
    else:
        raise BadInputError('Say which way to scroll, such as "scroll down 5 in Orders".')
    return scroll(way.lower(), int(notches) if notches else None, name_in(target))


def scroll(direction: str, notches: int | None, target: str) -> Command:
    if notches is not None and not 1 <= notches <= MAX_NOTCHES:
        raise BadInputError(f"Scroll by 1 to {MAX_NOTCHES} notches at a time.")
    given = {"direction": direction, "notches": notches or 3, "words": target or None}
    return Command.model_validate({"action": "scroll", "after_verb": True, **given})


def _hover(target: str) -> Command:
    return Command(action="hover", words=name_in(target), after_verb=True)


def _click(manner: str, target: str) -> Command:
    if not target:
        raise BadInputError('Say what to click, such as "click Save".')
    click, manner = Command.click(name_in(target), after_verb=True), manner.lower()
    if manner in ("double", "right", "middle"):
        return click.model_copy(update={"action": f"{manner}_click"})
    return click.model_copy(update={"held": parse_chord(f"{manner}+a")[:-1]} if manner in HELD else {})


def path_in(clause: Clause) -> str:
    """Returns the "File > Export" of a clause that is such a path, or else nothing."""
    found = (
        None if clause.fits(rf".*{QUOTE}.*|(?:type|enter|fill|search|find|set) .*") else clause.read(_PATH)
    )
    return found[0] if found else ""
