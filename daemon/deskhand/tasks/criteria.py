"""A search by a form with several fields, as in "find flights from Lyon to Bern on 3 May"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deskhand.actions.captions import shares_a_word
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import stripped_of
from deskhand.core.errors import NotFoundError
from deskhand.core.text import quote, words_of
from deskhand.engine.view import View
from deskhand.language.clauses import QUOTED
from deskhand.language.content import AND
from deskhand.language.intents import Intent
from deskhand.language.spans import SpanRanker
from deskhand.language.usual import captions_of
from deskhand.language.values import Value
from deskhand.tasks import forms
from deskhand.tasks.commands import see_sent
from deskhand.tasks.forms import Form, fields_of

LIKELY_CUT = 0.5
_LAST_LINK = re.compile(r" (?:by|in|is|of) $")
_PARTICIPLE = re.compile(r"\w+(?:ed|en|de|t) (?=(?:by|in) $)")


def search_by_form(runner: StepRunner, intent: Intent, view: View) -> bool:
    """Fills a search form's fields and sends it. False unless the words give a value for several of them."""
    words = intent.words
    if QUOTED.search(words) and len(intent.values) == 1:
        return False
    if len(values := criteria(words, view, runner.services.spans)) < 2:
        return False
    # One word may say what is sought. Any more would be dropped, and the results be taken for the right ones.
    if len(left := words_besides(words, values)) > 1 or re.search(r"\d", "".join(left)):
        problem = f"No field is surely for {quote(' '.join(left))}."
        raise NotFoundError(problem, fix='Name each field, as in: fill Year with "1972".')
    names = [*captions_of("find", intent.language), words.split()[0]]
    form = forms.fill(runner, Form(words, names, values, invited=True))
    see_sent(runner, intent, form, view, forms.send(runner, form))
    return True


def criteria(goal: str, view: View, spans: SpanRanker) -> list[Value]:
    """Returns the stretches of the goal that are surely for one field each, as in "from Lyon to Bern"."""
    firsts = [
        (span, field)
        for field in fields_of(view)
        if field.label
        for span in spans.rank(goal, field.label)[:1]
    ]
    values: list[Value] = []
    for span, field in sorted(firsts, key=lambda first: -first[0].chance):
        before = words_of(_LAST_LINK.sub("", goal[: span.start]))[-1:]
        is_introduced = any(shares_a_word(word, field.label) for word in before)
        is_free = all(span.end <= value.start or value.end <= span.start for value in values)
        if is_free and (span.chance >= LIKELY_CUT or is_introduced):
            values.append(Value(span.text, span.start, span.end, "other", field.label))
    return sorted(values, key=lambda value: value.start)


def words_besides(goal: str, values: Sequence[Value]) -> list[str]:
    """Returns what a search says besides its values, their fields' names, and its verbs."""
    edges = [0, *(edge for value in values for edge in (value.start, value.end)), len(goal)]
    left: list[str] = []
    for at, (start, end) in enumerate(zip(edges[::2], edges[1::2], strict=True)):
        said = stripped_of(_PARTICIPLE.sub("", goal[start:end]), "search_field", "opening", "glue", "linking")
        beside = " ".join(value.label for value in values[max(0, at - 1) : at + 1])
        left += [word for word in said.split() if word not in AND and not shares_a_word(word, beside)]
    return left
