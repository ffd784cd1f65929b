"""Finds the words that limit a request in a way that no handler keeps to, such as "except Budget"."""

from __future__ import annotations

from itertools import pairwise

from deskhand.actions.run import Plan
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group, stripped_of
from deskhand.core.errors import BadInputError
from deskhand.core.text import mentions, quote
from deskhand.engine.view import in_front
from deskhand.language.clauses import QUOTED
from deskhand.language.content import PAGES, SLIDES, Span, spans_in, tokens
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import is_called

_DESTRUCTIVE: tuple[Goal, ...] = ("delete", "clear", "cut", "move", "rename", "replace")
_CLOSING: tuple[Goal, ...] = ("close_tab", "close_window")
_ON_CONTENT: tuple[Goal, ...] = (
    *("select", "select_all", "choose", "copy", "copy_to", "bold", "italic", "underline", "open"),
    *("caret_before", "caret_after", "minimize", "paste", *_DESTRUCTIVE, *_CLOSING),
)


def qualifier_in(intent: Intent, aside: str = "") -> str:
    """Returns the exception, condition, comparison or scope of a clause or of the aside that follows it."""
    if intent.exact:
        return ""
    if intent.goal == "set":
        return _amount_of_change(intent)
    if intent.goal in ("export", "save_as"):
        return _pages_named(intent)
    is_on_content = intent.goal in _ON_CONTENT or is_called("delete", intent.words.partition(" ")[0])
    limit = _limit(intent, f"{intent.words} {aside}".split()) if is_on_content else ""
    return limit or (_scope_of_replacing(intent) if intent.goal == "replace" else "")


def require_no_qualifier(runner: StepRunner, intent: Intent) -> None:
    """Stops unless a control's caption has those words, as "Files older than a week" has."""
    if not (words := qualifier_in(intent, _aside(runner.plan, intent))):
        return
    controls = (e for e in in_front(runner.plan.earlier or runner.look()) if e.interactive)
    if not any(e.tag != "textarea" and mentions(e.name, words) for e in controls):
        fix = "Name the very thing or select it first, and put a name that has such words in quotes."
        raise BadInputError(
            f"Deskhand can't keep to {quote(words)}, and won't go on without it.",
            fix="Give the new value itself." if intent.goal == "set" else fix,
        )


def _aside(plan: Plan, intent: Intent) -> str:
    """Returns what stands between this clause and the next, which the reader took for a courtesy."""
    after = plan.goal.partition(intent.words)[2]
    return after.partition(plan.next_intent.words)[0] if plan.next_intent else after


def _limit(intent: Intent, said: list[str]) -> str:
    for at in (at for at in range(len(said)) if not _is_in_a_text(intent, len(" ".join(said[:at])) + 1)):
        rest, noun = " ".join(said[at:]), " ".join(said[:at][-1:])
        is_a_piece = bool(noun) and not stripped_of(noun, "parts", "wholes")
        is_relative = group("relations").begin(rest) and (
            not intent.place if intent.goal == "paste" else is_a_piece
        )
        is_conditional = group("conditions").begin(rest) and intent.goal in (*_DESTRUCTIVE, *_CLOSING)
        # "Tick Name but not Address" asks for no more than Name.
        adds_nothing = intent.goal == "choose" and any(value.text in said[:at] for value in intent.values)
        is_a_limit = is_relative or is_conditional or (group("exceptions").begin(rest) and not adds_nothing)
        # In "delete the word after", there is nothing for it to be after.
        if is_a_limit and stripped_of(rest, "relations", "conditions", "exceptions"):
            return rest
    return ""


def _is_in_a_text(intent: Intent, at: int) -> bool:
    """Whether that letter is in a quotation or a value of several words, which is taken whole."""
    values = [(value.start, value.end) for value in intent.values if " " in value.text]
    quotations = [found.span() for found in QUOTED.finditer(intent.words)]
    return any(start <= at < end for start, end in (*values, *quotations))


def _scope_of_replacing(intent: Intent) -> str:
    """Returns the part or the occurrence that is named. An app replaces the next one, or all."""
    if not intent.values:
        return ""
    before, after = intent.words[: intent.values[0].start], intent.words[intent.values[-1].end :]
    has_a_part = group("parts").occur_in(after) or group("selected").occur_in(after)
    if has_a_part and not group("everything").occur_in(after):
        return after.strip("\"'”“» ,")
    served = [Span(1, 1)] if intent.order else []
    words = f"{before} {after}".split()
    return next((w for w in words if spans_in(w, intent.language, frozenset()) not in ([], served)), "")


def _pages_named(intent: Intent) -> str:
    """Returns the "page 2" or "first page" of an export, which would take them all."""
    said = intent.words.replace(intent.value or " ", " ").split()
    pairs = (f"{one} {other}" for one, other in pairwise(said))
    nouns = PAGES | SLIDES | {f"{noun}{ending}" for noun in PAGES | SLIDES for ending in "sn"}
    return next(
        (p for p in pairs if nouns.intersection(tokens(p)) and spans_in(p, intent.language, nouns)), ""
    )


def _amount_of_change(intent: Intent) -> str:
    """Returns the "by 10" of "raise the volume by 10", which is no new value."""
    before = intent.words[: intent.values[0].start].split() if intent.value[:1].isdecimal() else []
    is_a_change = before and group("by").are(before[-1]) and group("adjusting").occur_in(" ".join(before))
    return f"{before[-1]} {intent.value}" if is_a_change else ""
