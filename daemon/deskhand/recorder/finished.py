"""Makes a job of a task that the engine has carried out."""

from __future__ import annotations

from dataclasses import replace

from deskhand.engine.proposal import Proposal
from deskhand.engine.task import Outcome
from deskhand.engine.view import View
from deskhand.ranking.ranker import Ranker
from deskhand.recorder import click_kind
from deskhand.recorder.composer import Composer
from deskhand.recorder.draft import Draft
from deskhand.recorder.keyboard import UNSEEN
from deskhand_parsers.screen import FIELD_TAGS


def draft_of(outcome: Outcome, ranker: Ranker, last_view: View | None = None) -> Draft:
    """Returns the task's inputs as a job. `last_view` is the screen as the task left it."""
    results = [(r.proposal, r.verified) for r in outcome.steps if r.proposal and r.input_sent]
    views = [*(proposal.view for proposal, _ in results[1:]), last_view]
    composer = Composer(ranker)
    for (done, verified), after in zip(results, views, strict=False):
        done = _as_a_person_would(done, after)
        step, field, notes = replace(done.step, secret=done.secret), done.target, []
        now = click_kind.control_after(done, after, FIELD_TAGS) if field else None
        unseen = not verified or (now is not None and "password" in now.state)
        if step.writes and step.text and not step.secret and unseen:
            step, notes = replace(step, secret=True), [UNSEEN]
        # Next time the field may hold this time's text, and `fill` also reads it back.
        if step.action == "type" and step.text and field and field.tag == "input" and not field.text:
            step = step if {"\t", "\n"} & set(step.text) else replace(step, action="fill")
        composer.add(replace(done, step=step), after, *notes)
    return composer.draft


def _as_a_person_would(done: Proposal, after: View | None) -> Proposal:
    """Returns the input with its target as parsed, which is how a job finds it. A task retags menu items."""
    if done.target is None:
        return done
    elements = done.view.screen.elements
    if done.target not in elements:
        done = replace(done, target=next((e for e in elements if e.box == done.box), done.target))
    if done.step.action == "hover" and done.window.kind == "menu" and click_kind.opens(done, after):
        return replace(done, step=replace(done.step, action="click"))
    return done
