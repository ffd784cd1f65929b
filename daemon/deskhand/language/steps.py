"""A clause as one command: by its exact syntax, or else by the goal and the spans that the reader heard."""

from __future__ import annotations

import re
from typing import cast

from deskhand.core.command import Command
from deskhand.language.clauses import BLANK, unquoted
from deskhand.language.goals import Goal
from deskhand.language.key_names import chord_in
from deskhand.language.numbers import count_in
from deskhand.language.sentences import SURE, Said
from deskhand.language.verbs import name_in, read_verb, scroll

POINTING: tuple[Goal, ...] = ("click", "double_click", "right_click", "middle_click", "hover")
SCROLLING: tuple[Goal, ...] = ("scroll_up", "scroll_down", "scroll_left", "scroll_right")
STEP_GOALS: tuple[Goal, ...] = (*POINTING, *SCROLLING, "drag", "press", "type", "focus")
MAX_VERB_WORDS = 4
_RELATION = re.compile(r"\b(?:after|before|beside|next to|(?:left|right) of|above|below|under)\b")


def exact_step(said: Said) -> Command | None:
    """Returns the command that the manual's syntax gives, unless the clause only looks like that syntax."""
    if _is_looser(said):
        return None
    command = read_verb(said.clause)
    return command if command.after_verb or command.writes else None


def _is_looser(said: Said) -> bool:
    """Whether it is such as "scroll to the top", "press the down arrow" or "type in my name"."""
    clause, goal, texts = said.clause, said.reading.goal, said.spans("value", "secret")
    if goal in (*SCROLLING, "top", "bottom"):
        return not clause.fits(r"scroll (?:up|down|left|right)(?: .*\d.*)?")
    if goal == "press":
        return bool(chord_in(said.text("value"))) and texts[-1].end == len(clause.text)
    if len(texts) > 1 and goal in ("write", "type", "set"):
        return clause.fits(".*(?:,| and) .*") and not clause.fits(f"type [^{BLANK}]*")
    return goal == "type" and bool(texts) and clause.fits("type (?:in|out|the (?:word|text|number)s?) .+")


def learnt_step(said: Said) -> Command | None:
    """Returns the command for a goal that is one input, if the clause has the spans for it."""
    goal, target, place = said.reading.goal, name_in(said.text("target")), name_in(said.text("place"))
    text = unquoted(said.text("value", "secret"))
    if said.language == "other":
        return None
    if goal in POINTING and said.reading.chance >= SURE and (words := _pointed_at(said)):
        return Command.model_validate({"action": goal, "words": words, "after_verb": True})
    if goal in SCROLLING:
        notches = count_in(said.text("amount"), said.language)
        return scroll(goal.removeprefix("scroll_"), notches, place or target)
    if goal == "drag" and target and place:
        return Command(action="drag", words=target, to_words=place, after_verb=True)
    if goal == "press" and (chord := chord_in(text)):
        return Command(action="press", text=chord, after_verb=True)
    # With no word about typing, the words are a caption.
    if goal == "type" and len(said.spans("value", "secret")) == 1 and text != said.clause.text:
        return Command(action="type", words=target or place or None, text=text)
    if goal == "focus" and (target or place):
        return Command(action="type", words=target or place)
    return Command(action="fill", words=target) if goal == "clear" and target else None


def goal_of(command: Command) -> Goal:
    if command.writes:
        with_text, without = ("set", "clear") if command.action == "fill" else ("type", "focus")
        return cast(Goal, with_text if command.text else without)
    return cast(Goal, f"scroll_{command.direction}" if command.action == "scroll" else command.action)


def _pointed_at(said: Said) -> str:
    """Returns the control's words, if the rest is only a verb. More than that may say which is meant."""
    if not (targets := said.spans("target")):
        return ""
    text, spans = said.clause.text, said.spans("target", "place")
    start, end = spans[0].start, spans[-1].end
    if (relation := _RELATION.search(text)) and (relation.start() <= start or end < len(text)):
        return ""  # "the button after Find" is neither Find nor any button
    around = len(re.findall(r"\w+", text[:start] + " " + text[end:]))
    is_bare = said.reading.goal == "click" and not around
    is_one = len(targets) == 1 and not said.spans("value", "secret")
    return (
        name_in(said.text("target", "place")) if is_one and around <= MAX_VERB_WORDS and not is_bare else ""
    )
