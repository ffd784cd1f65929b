"""The entry to the grammar: reads words as intents, one for each clause."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.language.clauses import ACTIONS, QUOTE, VERB, Clause, split, unquoted
from deskhand.language.goals import Goal, Language
from deskhand.language.spans import SpanRanker, Value
from deskhand.language.verbs import FILLING, UNCLEAR_TEXT, checked, name_in, read_verb

Kind = Literal["step", "path", "command", "choose", "switch", "set", "write", "expand", "visit"]
MAX_CLAUSES = 60
MAX_CAPTION_WORDS = 4
_LANDMARK = re.compile(
    r"\b(?:(?:row|column) (?:of|for|with|containing)|next to|beside|(?:left|right) of) ", re.I
)
# "First name" and "Now playing" are captions.
_COURTESY = (
    r"(?:(?:please|can you|could you|i want to|i need to|i would like to"
    rf"|(?:first|now)(?=,| (?:{VERB}|{'|'.join(sorted(ACTIONS))}) )),? )+(.+?)\??"
)
_THANKS = r"(.+), (?:please|thanks|thank you)!?"
_TIMES = {"twice": 2, "two times": 2, "three times": 3, "four times": 4, "five times": 5}
_CAPTION = r"(?!.* (?:as|to|with|for) .)(?-i:[^a-z])\S*(?: \S+){0,3}"
_WRITING = "enter|type|write|put|input"
_FIELD = r"(?:text ?)?(?:field|box|area|input)s?"
_ON, _OFF = (
    "check|tick|enable|activate|show|display",
    "uncheck|untick|unselect|deselect|disable|deactivate|hide",
)
_PATH = r"(?:(?:select|choose|open|click(?: on)?|go to) )?((?-i:[^a-z])[^>]*\w ?> ?\w.*)"
_GIVES_TEXT = rf".*{QUOTE}.*|(?:{_WRITING}|fill|search|find|set) .*|[^>]* (?:as|with|using|is) [^>].*>.*"
_GERUNDS = {"clicking": "click", "pressing": "press", "selecting": "select", "choosing": "choose"}


@dataclass(frozen=True)
class Intent:
    """
    step       one exact action: click Save, press enter, type "x" into Name
    path       entries that lead to each other: File > Export > PDF
    command    something that the app can do, perhaps with values: save this as report.txt
    choose     options to be selected: select Tea and Milk from Extras
    switch     settings to be on or off: hide the sidebar
    set        a setting and its value: set the tab size to 4
    write      values for a form: enter the name Ada and the city Lyon
    expand     a section to be opened
    visit      a dialog or tab that the next clause happens in: in the preferences, ...
    """

    kind: Kind
    words: str = field(repr=False)
    """The clause. It may hold a password."""
    command: Command | None = None
    """Its reading as one command, which for any other kind than `step` is a click on those very words."""
    name: str = ""
    """What is to be chosen, switched, set, expanded or visited."""
    place: str = ""
    """The list to choose from."""
    value: str = field(default="", repr=False)
    on: bool = True
    purpose: str = ""
    """The first half of "close it by clicking the cross"."""
    goal: Goal = "command"
    old: str = field(default="", repr=False)
    new: str = field(default="", repr=False)
    order: str = ""
    """The words for a direction of sorting, or for replacing only the first."""
    amount: int = 1
    language: Language = "en"
    values: tuple[Value, ...] = field(default=(), repr=False)
    """Every text that the clause gives, with its role and its place in `words`."""


def read_intents(words: str) -> list[Intent]:
    """Returns what the words ask for, or raises BadInputError. It loads no model."""
    clauses = split(checked(words))
    if not clauses or len(clauses) > MAX_CLAUSES:
        raise BadInputError(f"A task has 1 to {MAX_CLAUSES} parts. Split it up, or write a job.")
    intents: list[Intent] = []
    for clause in clauses:
        intents += _read_after(intents[-1:], clause, last=clause is clauses[-1])
    # Among several clauses, "then" or "and click" may have been part of the text.
    if len(clauses) > 1 and any(c.fits(rf"type (?!{QUOTE}|.+ (?:into|in) ).+") for c in clauses):
        raise BadInputError(UNCLEAR_TEXT)
    return intents


def commands_in(words: str) -> list[Command]:
    """Returns the words as commands, with no planning. A part that has no verb names one control."""
    read_intents(words)
    commands: list[Command] = []
    for part in split(words, firmly=True):
        intents = read_intents(part.text)
        if any(intent.kind == "step" for intent in intents):
            commands += [intent.command or Command.click(name_in(intent.words)) for intent in intents]
        else:
            commands.append(Command.click(name_in(_without_courtesy(part).text)))
    return commands


def single_step(words: str) -> Command | None:
    """Returns the one command that the words ask for, unless they are several, a whole goal or bad."""
    try:
        intent, *more = read_intents(words)
    except BadInputError:
        return None
    is_plain = intent.kind == "step" or (intent.kind == "command" and not _gives_values(intent))
    return intent.command if is_plain and not (more or intent.purpose) else None


def spelled_out(words: str) -> list[Command] | None:
    """Returns the commands, unless the words give values or texts that only the planner can place."""
    intents, commands = read_intents(words), commands_in(words)
    is_caption = len(commands) == 1 and may_be_a_task(commands[0]) and len(words.split()) <= MAX_CAPTION_WORDS
    goes_on_after_typing = any(c.writes for c in commands) and any(i.kind != "step" for i in intents)
    is_a_task = goes_on_after_typing or any(map(_gives_values, intents))
    return None if is_a_task and not is_caption else commands


def may_be_a_task(command: Command) -> bool:
    """Whether its words had no verb, and no quotation that a second reading might cut open."""
    return command.action == "click" and not command.after_verb and '"' not in (command.words or "")


def _gives_values(intent: Intent) -> bool:
    if intent.kind == "command":
        return bool(without_landmarks(intent.words, SpanRanker().values(intent.words)))
    return intent.kind in ("set", "write", "choose", "path", "visit")


def without_landmarks(words: str, values: list[Value]) -> list[Value]:
    """Drops the values after "in the row of" and the like, which name a control and are nothing to type."""
    outline = Clause.of(words).outline
    return [value for value in values if not _LANDMARK.search(outline[: value.start])]


def _read_after(before: list[Intent], clause: Clause, *, last: bool) -> list[Intent]:
    if not last and (parts := clause.read(r"(?:in|under) (the .+|(?-i:[a-z]+))")):
        return [Intent("visit", clause.text, name=parts[0])]
    intents = _read(clause)
    # In "click File, then Open", the verb goes for both.
    clicked = any(
        intent.kind == "step" and intent.command and intent.command.action == "click" for intent in before
    )
    if clicked and [intent.kind for intent in intents] == ["command"] and clause.fits(_CAPTION):
        return [replace(intents[0], kind="step")]
    return intents


def _as_several(clause: Clause) -> list[str]:
    """Spells out a shortened clause, such as "set the width to 5 and the height to 7"."""
    if parts := clause.read(r"(set|change) (.+? to .+?)(?:,? and|,) (.+? to .+)") or clause.read(
        r"(replace) (.+? with .+?)(?:,? and|,) (.+? with .+)"
    ):
        return [f"{parts[0]} {part}" for part in parts[1:]]
    if parts := clause.read(r"((?:check|tick|enable|select|turn on) .+?),? but not (.+)"):
        return [parts[0], f"turn off {parts[1]}"]
    parts = clause.read(rf"(?!(?:{VERB}) )(.+) ({'|'.join(_TIMES)}|[2-9] times)")
    if parts and _read_one(Clause.of(parts[0])).kind == "command":
        return [parts[0]] * (_TIMES.get(parts[1].casefold()) or int(parts[1][0]))
    return []


def _without_courtesy(clause: Clause) -> Clause:
    if parts := clause.read(_COURTESY):
        clause = Clause.of(parts[0])
    if not clause.fits(rf"(?:{_WRITING}|fill) .+") and (parts := clause.read(_THANKS)):
        clause = Clause.of(parts[0])
    return clause


def _read(clause: Clause) -> list[Intent]:
    clause = _without_courtesy(clause)
    if several := _as_several(clause):
        return [intent for words in several for intent in _read(Clause.of(words))]
    if parts := clause.read(r"(?:open|(?:go|switch) to) (the (?-i:[A-Z])\S*(?: \S+)? (?:menu|tab))"):
        return _read(Clause.of(f"click {parts[0]}"))
    if parts := clause.read(rf"use (.+?) to (?:({_WRITING}) (.+)|((?:select|choose|pick) .+))"):
        field, verb, text, choice = parts
        return _read(Clause.of(f"{choice} from {field}" if choice else f"{verb} {text} into {field}"))
    if parts := clause.read(rf"(.+) by ({'|'.join(_GERUNDS)}) (.+)"):
        purpose, gerund, rest = parts
        return [replace(w, purpose=purpose) for w in _read(Clause.of(f"{_GERUNDS[gerund.lower()]} {rest}"))]
    if parts := clause.read(r"(?:find|locate) and ((?:click|tap|open|select|choose|press) .+)"):
        return _read(Clause.of(parts[0]))
    if (parts := clause.read(_PATH)) and not clause.fits(_GIVES_TEXT):
        return [Intent("path", clause.text, name=parts[0])]
    return [_read_one(clause)]


def _read_one(clause: Clause) -> Intent:
    words = clause.text
    if parts := clause.read(rf"focus (?:(?:into|in|on) )?(.*\b{_FIELD})"):
        return Intent("step", words, Command(action="type", words=parts[0]))
    if clause.fits(rf"(?:{_WRITING}|fill) (?:.*{QUOTE} .*(?:and|,) |(?:.* )?{QUOTE},).*{QUOTE}.*"):
        return Intent("write", words)
    if clause.fits(rf"(?:{_WRITING}|fill) (?:the|my) .*{QUOTE} .*") and not clause.fits(FILLING):
        return Intent("write", words)
    command = read_verb(clause)
    if command.after_verb or command.writes:
        return Intent("step", words, command)
    return replace(_read_goal(clause), command=command)


def _read_goal(clause: Clause) -> Intent:
    words = clause.text
    if parts := clause.read(
        r"(?:select|choose|pick) (.+?)(?: (?:from|in|as|for) ((?:the|a|my) .+)| from (.+))?"
    ):
        return Intent("choose", words, name=parts[0], place=parts[1] or parts[2])
    if parts := clause.read(rf"(?:({_ON})|{_OFF}) (.+)"):
        return Intent("switch", words, name=parts[1], on=bool(parts[0]))
    if parts := clause.read(r"(?:turn|switch) (?:(on|off) (.+)|(.+) (on|off))"):
        return Intent("switch", words, name=parts[1] or parts[2], on=(parts[0] or parts[3]).lower() == "on")
    if parts := clause.read(r"(?:set|change) (.+?) to (.+)"):
        return Intent("set", words, name=parts[0], value=unquoted(parts[1]))
    if parts := clause.read(r"(?:expand|unfold) (.+)"):
        return Intent("expand", words, name=parts[0])
    return Intent("write" if clause.fits(rf"(?:{_WRITING}|fill) .+") else "command", words)
