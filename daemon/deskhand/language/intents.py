"""The entry to the language: reads words as intents, one for each clause."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.core.keys import EDITING
from deskhand.language.clauses import BLANK, split, unquoted
from deskhand.language.content import SLIDES, tokens
from deskhand.language.goals import Goal, Language
from deskhand.language.numbers import count_in
from deskhand.language.reader import Part
from deskhand.language.sentences import SURE, Said, clauses_in
from deskhand.language.steps import SCROLLING, STEP_GOALS, exact_step, goal_of, learnt_step
from deskhand.language.values import Value, secrets_named_in, values_in
from deskhand.language.verbs import checked, name_in, path_in

Kind = Literal["step", "path", "command", "choose", "switch", "set", "write", "expand", "visit"]
MAX_CLAUSES = 60
MAX_CAPTION_WORDS = 4
MAX_REPEATS = 20
LIKELY = 0.5
CLEAR = 0.6
_ENTERING: tuple[Goal, ...] = ("type", "set", "write", "save_as", "export", "create", "rename", "replace")
_A_LINE = "(?:line|paragraph|item|zeile|absatz|línea|párrafo|ligne|paragraphe|linha|parágrafo)"
_EDGE = re.compile(
    rf"\b(?:\w+ ){{0,2}}?(?:(?P<end>end|bottom|ende|final|fin|fim"
    rf"|(?:last|letzte|[uú]ltima|dernière) {_A_LINE})"
    rf"|top|start|beginning|anfang|principio|in[ií]cio|début|(?:first|erste|primei?ra|première) {_A_LINE})\b"
    r"(?: (?:of|des|der|del?|du|d[oa])(?: \w+){1,2})?",
    re.I,
)
_A_CONTROL = re.compile(
    r"\b(?:field|box|cell|input|row|column|name|feld|zelle|campo|celda|champ|cellule)\b", re.I
)
_LINE = re.compile(rf"\b(?:{_A_LINE}|list[ae]?|bottom|top)\b", re.I)
_THERE = re.compile(r"(?:in(?:to)? )?(?:it|there|that)?|dort(?:hin)?|hinein|ahí|allí|dedans|lá", re.I)
_KINDS: dict[Goal, Kind] = {
    "choose": "choose",
    "select": "choose",
    "on": "switch",
    "off": "switch",
    "set": "set",
    "write": "write",
    "expand": "expand",
    "collapse": "expand",
    "visit": "visit",
}
_REPEATABLE: tuple[Goal, ...] = (
    *("undo", "redo", "paste", "press", "zoom_in", "zoom_out"),
    *("back", "forward", "new_tab", "next_tab", "previous_tab"),
)
_WITHOUT_TEXT: tuple[Goal, ...] = ("print", "save", "select_all", "reload", "zoom_in", "zoom_out")
_ALWAYS_POSSIBLE: tuple[Goal, ...] = (
    *("top", "bottom", "reload", "next_tab", "previous_tab", "close_tab", "close_window"),
    *("switch_to", "maximize", "minimize", "restore", "tile_left", "tile_right"),
)
"""No screen can show that these were misheard."""
_TEXT: tuple[Part, ...] = ("value", "secret")
_NEEDS: dict[tuple[Goal, ...], tuple[tuple[Part, ...], ...]] = {
    ("on", "off", "expand", "collapse", "open", "launch", "switch_to"): (("target",),),
    ("write", "caret_before", "caret_after", "calculate", "remember"): (_TEXT,),
    ("choose", "select", "go_to"): (("target", "value"),),
    ("set",): (("target",), _TEXT),
    ("replace",): (("old",), ("new",)),
    ("visit",): (("place",),),
    ("move", "copy_to"): (("place", "target"),),
}
"""The spans without which a goal means nothing: one of each group."""


@dataclass(frozen=True)
class Intent:
    """What one clause asks for. Its `goal` is what the reader heard, and its `kind` how that is pursued:

    step       one exact action: click Save, press enter, type "x" into Name
    path       entries that lead to each other: File > Export > PDF
    command    something that the app can do, perhaps with values: save this as report.txt
    choose     options or content to be selected: select Tea and Milk from Extras
    switch     settings to be on or off: hide the sidebar
    set        a setting and its value: set the tab size to 4
    write      values for a form: enter the name Ada and the city Lyon
    expand     a section to be opened or closed
    visit      a dialog or tab that the next clause happens in: in the preferences, ...
    """

    kind: Kind
    words: str = field(repr=False)
    """The clause. It may hold a password."""
    command: Command | None = None
    """Its reading as one command, which for any other kind than `step` is a click on those very words."""
    name: str = ""
    """What is acted on, as it was said."""
    place: str = ""
    """A destination, or the list or pane where it happens."""
    value: str = field(default="", repr=False)
    on: bool = True
    goal: Goal = "command"
    old: str = field(default="", repr=False)
    new: str = field(default="", repr=False)
    order: str = ""
    """The words for a direction of sorting, or for replacing only the first."""
    language: Language = "en"
    exact: bool = False
    """Whether a step has the manual's own syntax, so that it can mean nothing else."""
    unclear: bool = False
    """Whether the reader is unsure where a text that is to be entered begins or ends."""
    values: tuple[Value, ...] = field(default=(), repr=False)
    """Every text that the clause gives, with its role and its place in `words`."""

    def require_clear(self) -> None:
        if self.unclear:
            raise BadInputError("It isn't clear which words are to be entered.", fix="Put them in quotes.")

    @property
    def passwords(self) -> list[str]:
        """The texts to mask, values or not: a clause that fails is still quoted in the reason."""
        found = [value.text for value in self.values if value.role == "password"]
        return found if self.exact or self.kind == "path" else [*found, *secrets_named_in(self.words)]


def read_intents(words: str) -> list[Intent]:
    """Returns what the words ask for, or raises BadInputError."""
    return [intent for _, intents in _parts(words) for intent in intents]


def intent_for(words: str, language: Language) -> Intent:
    """Reads what is left of a clause once the content that it names has been selected."""
    first, *more = read_intents(words)
    if first.goal in ("command", "set") and first.kind != "step" and not more:
        return first
    return Intent("command", words, Command.click(words), language=language)


def commands_in(words: str) -> list[Command]:
    """Returns the words as commands, with no planning. A part that has no exact step names one control."""
    commands: list[Command] = []
    for whole, intents in _parts(words):
        if any(intent.kind == "step" for intent in intents):
            for intent in intents:
                intent.require_clear()
            commands += [intent.command or Command.click(name_in(intent.words)) for intent in intents]
        else:
            commands.append(Command.click(name_in(whole)))
    return commands


def single_step(words: str) -> Command | None:
    """Returns the one command that the words ask for, unless they are several, a whole goal or bad."""
    try:
        intent, *more = read_intents(words)
    except BadInputError:
        return None
    is_plain = (intent.kind == "step" and not intent.unclear) or (
        intent.kind == "command" and not intent.values
    )
    return intent.command if is_plain and not more else None


def spelled_out(words: str) -> list[Command] | None:
    """Returns the commands, unless the words give values or texts that only the planner can place."""
    intents, commands = read_intents(words), commands_in(words)
    is_caption = len(commands) == 1 and may_be_a_task(commands[0]) and len(words.split()) <= MAX_CAPTION_WORDS
    goes_on_after_typing = any(c.writes for c in commands) and any(i.kind != "step" for i in intents)
    gives_values = any(i.kind != "step" and (i.values or i.kind in ("path", "visit")) for i in intents)
    return None if (goes_on_after_typing or gives_values) and not is_caption else commands


def may_be_a_task(command: Command) -> bool:
    """Whether its words had no verb, and no quotation that a second reading might cut open."""
    return command.action == "click" and not command.after_verb and '"' not in (command.words or "")


def _parts(words: str) -> list[tuple[str, list[Intent]]]:
    """Returns the words and the intents of each part that "then" or an exact step's verb sets apart."""
    parts: list[tuple[str, list[Intent]]] = []
    last: Intent | None = None
    for part in split(checked(words))[: MAX_CLAUSES + 1]:
        intents: list[Intent] = []
        for said in clauses_in(part):
            count, once = _repeats(said)
            last = _as_a_caption(once, last) or _intent(once)
            last = replace(last, unclear=not last.exact and _is_unclear(once))
            last = _with_new_place(last, [*(each for _, earlier in parts for each in earlier), *intents])
            intents += _with_caret_placed(last) * count
        is_alone = len(intents) == 1 and len(intents[0].words) > len(part.text) / 2
        parts.append((intents[0].words if is_alone else part.text, intents))
    if last is None or sum(len(intents) for _, intents in parts) > MAX_CLAUSES:
        raise BadInputError(f"A task has 1 to {MAX_CLAUSES} parts. Split it up, or write a job.")
    if last.kind == "visit":  # nothing happens there, so it is a name, as "in stock" is
        parts[-1][1][-1] = replace(last, kind="command", goal="command", name="", place="")
    return parts


def _repeats(said: Said) -> tuple[int, Said]:
    """Returns how often a clause is to be done, and the clause that is done each time."""
    spans, goal, text = said.spans("amount"), said.reading.goal, said.clause.text
    if not spans or goal in SCROLLING or (count := count_in(said.text("amount"), said.language)) in (None, 1):
        return 1, said
    closes = spans[0].start > 0 and spans[-1].end == len(text) and not text[spans[0].start :].isdecimal()
    if count and count <= MAX_REPEATS and (goal in _REPEATABLE or (closes and goal in ("click", "command"))):
        return count, replace(said, clause=said.clause[: spans[0].start - 1]) if closes else said
    # The goal alone would drop the number of "print 3 copies".
    return 1, replace(said, reading=replace(said.reading, goal="command"))


def _as_a_caption(said: Said, last: Intent | None) -> Intent | None:
    """Reads the "Open" of "click File, then Open" as another click."""
    clause = said.clause
    follows_a_click = last and last.goal == "click" and last.kind == "step"
    is_a_name = not clause.text[0].islower() and len(clause.text.split()) <= MAX_CAPTION_WORDS
    gives_text = len(clause.text.split()) > 1 and values_in(said)
    if not (follows_a_click and is_a_name) or gives_text or exact_step(said) or path_in(clause):
        return None
    return Intent(
        "step", clause.text, Command.click(name_in(clause.text)), clause.text, goal="click", exact=True
    )


def _intent(said: Said) -> Intent:
    words, goal, values = said.clause.text, said.reading.goal, values_in(said)
    if path := path_in(said.clause):
        return Intent("path", words, name=path)
    if words.isdecimal():  # a key of a keypad, or a control's number
        return Intent("command", words, Command.click(words))
    exact = exact_step(said)
    if command := exact or (learnt_step(said) if said.reading.chance >= LIKELY else None):
        name, place = command.words or "", command.to_words or ""
        step = Intent("step", words, command, name, place, command.text, goal=goal_of(command))
        return replace(
            step, exact=bool(exact), language=said.language, values=values if command.writes else ()
        )
    plain = Intent("command", words, Command.click(name_in(words)), language=said.language, values=values)
    if goal == "type" and len(values) > 1:
        goal = "write"
    elif goal == "copy" and said.spans("target") and said.spans("place"):
        goal = "copy_to"
    elif goal == "copy_to" and said.spans("target") and said.spans("target")[-1].end == len(words):
        goal = "copy_to" if said.spans("place") else "copy"
    elif not _is_whole(said):
        return plain
    return replace(
        plain,
        kind=_KINDS.get(goal, "command"),
        goal=goal,
        name=words.partition(" ")[2].rstrip(",") if goal == "visit" else said.text("target"),
        place=said.text("place"),
        value=_main_value(said, values),
        on=goal not in ("off", "collapse"),
        order=said.text("order"),
        old=unquoted(said.text("old")),
        new=unquoted(said.text("new")),
    )


def _main_value(said: Said, values: tuple[Value, ...]) -> str:
    """Returns the first text, or all of a sum, whose numbers the reader may take one by one."""
    if said.reading.goal == "calculate":
        return unquoted(said.text("value"))
    return values[0].text if said.spans(*_TEXT) else ""


def _is_unclear(said: Said) -> bool:
    texts = said.spans("value", "secret", "old", "new") if said.reading.goal in _ENTERING else ()
    return any(
        span.chance < CLEAR and BLANK not in said.clause.outline[span.start : span.end] for span in texts
    )


def _with_new_place(intent: Intent, earlier: list[Intent]) -> Intent:
    """Takes the "it" of "make a folder Trips and put this in it" for what was just made or shown."""
    noun = SLIDES.intersection(tokens(earlier[-1].words)) if earlier else ()
    if noun and intent.goal in ("command", "delete", "off") and intent.words.endswith(" it"):
        words = f"{intent.words.removesuffix('it')}the {min(noun)}"
        return Intent("command", words, Command.click(words), language=intent.language)
    made = earlier[-1].value if earlier and earlier[-1].goal == "create" else ""
    is_open = intent.goal in ("move", "copy_to") and _THERE.fullmatch(intent.place)
    return replace(intent, place=made) if made and is_open else intent


def _with_caret_placed(intent: Intent) -> list[Intent]:
    """Spells out typing "at the end of the document", which names no field."""
    if intent.goal != "type" or intent.exact or not intent.value:
        return [intent]
    # The reader may have marked no place, and the text would go wherever the caret happens to be.
    rest = intent.words.replace(intent.value, " ").partition(" ")[2]
    if not (place := _EDGE.search(rest)) or intent.name not in place[0] or _A_CONTROL.search(rest):
        return [intent]
    text, chord = intent.value, EDITING.text_end if place["end"] else EDITING.text_start
    gap = (
        "\n"
        if _LINE.search(intent.words.replace(text, ""))
        else " " * text[0 if place["end"] else -1].isalnum()
    )
    text = gap + text if place["end"] else text + gap
    press = Command(action="press", text="+".join(chord), after_verb=True)
    return [
        Intent("step", f"press {press.text}", press, goal="press", exact=True),
        replace(intent, command=Command(action="type", text=text), name="", value=text),
    ]


def _is_whole(said: Said) -> bool:
    """Whether the goal is likely and has what it needs. Otherwise the words go to the ranker as they are."""
    needs = (parts for goals, groups in _NEEDS.items() if said.reading.goal in goals for parts in groups)
    is_long = len(said.clause.text.split()) > MAX_CAPTION_WORDS
    least = SURE if is_long and said.reading.goal in _ALWAYS_POSSIBLE else LIKELY
    is_understood = said.reading.chance >= least and said.language != "other"
    drops_a_text = said.reading.goal in _WITHOUT_TEXT and said.spans(*_TEXT)
    if drops_a_text or max(len(said.spans("old")), len(said.spans("new"))) > 1:
        return False
    return is_understood and said.reading.goal not in STEP_GOALS and all(said.spans(*p) for p in needs)
