"""Reads a task as wishes."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.errors import BadInputError
from deskhand.ranking.spans import SpanRanker, Value
from deskhand.tasks.clauses import ACTIONS, QUOTE, Clause, split, unquoted
from deskhand.tasks.step import Step
from deskhand.tasks.wish import Wish
from deskhand.tasks.words import VERB, checked, read_steps

MOST_CLAUSES = 60
LONGEST_CAPTION = 4  # words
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
_LOOKING = r"(?:navigate|look|browse|go|search) through .+"
_PATH = r"(?:(?:select|choose|open|click(?: on)?|go to) )?((?-i:[^a-z])[^>]*\w ?> ?\w.*)"
_GIVES_TEXT = rf".*{QUOTE}.*|(?:{_WRITING}|fill|search|find|set) .*|[^>]* (?:as|with|using|is) [^>].*>.*"
_GERUNDS = {"clicking": "click", "pressing": "press", "selecting": "select", "choosing": "choose"}


def read_wishes(words: str) -> list[Wish]:
    clauses = split(checked(words))
    if not clauses or len(clauses) > MOST_CLAUSES:
        raise BadInputError(f"A task has 1 to {MOST_CLAUSES} parts. Split it up, or write a job.")
    # Looking is done anyway, so being told to look before a step adds nothing.
    asking = [clause for clause in clauses[:-1] if not clause.fits(_LOOKING)] + clauses[-1:]
    wishes: list[Wish] = []
    for clause in asking:
        wishes += _read_after(wishes[-1:], clause, last=clause is asking[-1])
    # Among several clauses, "then" or "and click" may have been part of the text.
    if len(clauses) > 1 and any(c.fits(rf"type (?!{QUOTE}|.+ (?:into|in) ).+") for c in clauses):
        raise BadInputError('It isn\'t clear what to type. Put the text in quotes: type "Zoë" into Name.')
    return wishes


def check_words(words: str) -> None:
    """Refuses bad words before any model loads."""
    read_wishes(words)


def single_step(words: str) -> Step | None:
    """The one step that the words ask for, unless they are several steps, a whole goal or bad."""
    try:
        wish, *more = read_wishes(words)
    except BadInputError:
        return None
    is_plain = wish.kind == "step" or (wish.kind == "command" and not _gives_values(wish))
    return wish.step if is_plain and not (more or wish.purpose or wish.place) else None


def spelled_out(words: str) -> list[Step] | None:
    """The steps, unless the words give values or texts that only a whole task can place."""
    try:
        wishes = read_wishes(words)
    except BadInputError:
        return read_steps(words)
    try:
        steps = read_steps(words)
    except BadInputError:
        return None
    is_caption = len(steps) == 1 and may_be_a_task(steps[0]) and len(words.split()) <= LONGEST_CAPTION
    goes_on_after_typing = len(wishes) > len(steps) and any(step.writes for step in steps)
    is_a_task = goes_on_after_typing or any(map(_gives_values, wishes))
    return None if is_a_task and not is_caption else steps


def may_be_a_task(step: Step) -> bool:
    """Words with no verb of a step. A quotation in them is data, which a second reading might cut open."""
    return step.action == "click" and not step.after_verb and '"' not in (step.target or "")


def _gives_values(wish: Wish) -> bool:
    if wish.kind == "command":
        return bool(without_landmarks(wish.words, SpanRanker().values(wish.words)))
    return wish.kind in ("set", "write", "choose", "path", "visit")


def without_landmarks(words: str, values: list[Value]) -> list[Value]:
    """What follows "in the row of" says which control is meant, and is nothing to type."""
    outline = Clause.of(words).outline
    return [value for value in values if not _LANDMARK.search(outline[: value.start])]


def _read_after(before: list[Wish], clause: Clause, *, last: bool) -> list[Wish]:
    if not last and (parts := clause.read(r"(?:in|under) (the .+|(?-i:[a-z]+))")):
        return [Wish("visit", clause.text, name=parts[0])]
    wishes = _read(clause)
    # In "click File, then Open", the verb goes for both.
    clicked = any(wish.kind == "step" and wish.step and wish.step.action == "click" for wish in before)
    if clicked and [wish.kind for wish in wishes] == ["command"] and clause.fits(_CAPTION):
        return [replace(wishes[0], kind="step")]
    return wishes


def _as_several(clause: Clause) -> list[str]:
    """What a clause says in short, such as "set the width to 5 and the height to 7"."""
    if parts := clause.read(r"(set|change) (.+? to .+?)(?:,? and|,) (.+? to .+)") or clause.read(
        r"(replace) (.+? with .+?)(?:,? and|,) (.+? with .+)"
    ):
        return [f"{parts[0]} {part}" for part in parts[1:]]
    if parts := clause.read(r"((?:check|tick|enable|select|turn on) .+?),? but not (.+)"):
        return [parts[0], f"turn off {parts[1]}"]
    parts = clause.read(rf"(?!(?:{VERB}) )(.+) ({'|'.join(_TIMES)}|[2-9] times)")
    if parts and _wish(Clause.of(parts[0])).kind == "command":
        return [parts[0]] * (_TIMES.get(parts[1].casefold()) or int(parts[1][0]))
    return []


def _read(clause: Clause) -> list[Wish]:
    if parts := clause.read(_COURTESY):
        clause = Clause.of(parts[0])
    if not clause.fits(rf"(?:{_WRITING}|fill) .+") and (parts := clause.read(_THANKS)):
        clause = Clause.of(parts[0])
    if several := _as_several(clause):
        return [wish for words in several for wish in _read(Clause.of(words))]
    if parts := clause.read(r"(?:open|(?:go|switch) to) (the (?-i:[A-Z])\S*(?: \S+)? (?:menu|tab))"):
        return _read(Clause.of(f"click {parts[0]}"))
    if parts := clause.read(rf"use (.+?) to (?:({_WRITING}) (.+)|((?:select|choose|pick) .+))"):
        field, verb, text, choice = parts
        return _read(Clause.of(f"{choice} from {field}" if choice else f"{verb} {text} into {field}"))
    if parts := clause.read(rf"(.+) by ({'|'.join(_GERUNDS)}) (.+)"):
        purpose, gerund, rest = parts
        return [replace(w, purpose=purpose) for w in _read(Clause.of(f"{_GERUNDS[gerund.lower()]} {rest}"))]
    if parts := clause.read(r"(?:(.+?),? to )?(?:find|locate) and ((?:click|open|select|choose|press) .+)"):
        sections = re.search(r"\b(?:the|all|each|its) (\w+?)s\b", parts[0], re.I)
        return [replace(w, place=sections[1]) if sections else w for w in _read(Clause.of(parts[1]))]
    if parts := clause.read(rf"({_WRITING}) ({QUOTE}) in (?:all )?(upper|lower)[ -]?case(?: letters)?(.*)"):
        verb, text, case, rest = parts
        return _read(Clause.of(f"{verb} {text.upper() if case.lower() == 'upper' else text.lower()}{rest}"))
    if (parts := clause.read(_PATH)) and not clause.fits(_GIVES_TEXT):
        return [Wish("path", clause.text, name=parts[0])]
    return [_wish(clause)]


def _wish(clause: Clause) -> Wish:
    words = clause.text
    if parts := clause.read(rf"focus (?:(?:into|in|on) )?(.*\b{_FIELD})"):
        return Wish("step", words, Step("type", re.sub(r"\binput (?=text)", "", parts[0])))
    many_values = clause.fits(
        rf"(?:{_WRITING}|fill) .*{QUOTE} .*(?:and|,) .*{QUOTE}.*|.* {QUOTE},.*{QUOTE}.*"
    )
    if clause.fits(rf"(?:{_WRITING}|fill) .+") and (
        many_values
        or clause.fits(rf".+ (?:into|in) (?:both|all|each) .*{_FIELD}|\w+ (?:the|my) .*{QUOTE} .*")
    ):
        step = _step_if_any(words)
        if many_values or step is None or step.action != "fill":
            return Wish("write", words)
    (step, *more) = read_steps(words)
    if step.after_verb or step.writes or more:
        return Wish("step", words, step)
    return replace(_loose_wish(clause), step=step)


def _loose_wish(clause: Clause) -> Wish:
    words = clause.text
    if parts := clause.read(
        r"(?:select|choose|pick) (.+?)(?: (?:from|in|as|for) ((?:the|a|my) .+)| from (.+))?"
    ):
        return Wish("choose", words, name=parts[0], place=parts[1] or parts[2])
    if parts := clause.read(rf"(?:({_ON})|{_OFF}) (.+)"):
        return Wish("switch", words, name=parts[1], on=bool(parts[0]))
    if parts := clause.read(r"(?:turn|switch) (?:(on|off) (.+)|(.+) (on|off))"):
        return Wish("switch", words, name=parts[1] or parts[2], on=(parts[0] or parts[3]).lower() == "on")
    if parts := clause.read(r"(?:set|change) (.+?) to (.+)"):
        return Wish("set", words, name=parts[0], value=unquoted(parts[1]))
    if parts := clause.read(r"(?:expand|unfold) (.+)"):
        return Wish("expand", words, name=parts[0])
    return Wish("write" if clause.fits(rf"(?:{_WRITING}|fill) .+") else "command", words)


def _step_if_any(words: str) -> Step | None:
    try:
        return read_steps(words)[0]
    except BadInputError:
        return None
