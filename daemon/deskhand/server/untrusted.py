"""Work for a client that isn't trusted. It may only suggest: a person approves each thing on the overlay."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.text import quote
from deskhand.engine.gate import Consent
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal, desktop_of
from deskhand.engine.task import Task
from deskhand.engine.view import View
from deskhand.ipc.wire import Message
from deskhand.jobs.file.job import walk
from deskhand.jobs.plan import Draft
from deskhand.jobs.run.runs import is_running
from deskhand.jobs.saved import SavedJob, saved_job
from deskhand.language.intents import commands_in, read_intents
from deskhand.server.runtime import Runtime
from deskhand.tasks.planner import carry_out
from deskhand.tasks.windows import ARRANGEMENTS
from deskhand_parsers.screen import Screen

ORIGIN = "An MCP client asks for this."
# What the card has room for. A person can't approve text that they aren't shown.
MAX_TEXT_LENGTH = 60
REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True, eq=False)
class _JobStart(Proposal):
    terms: str = ""
    danger: str = ""

    @property
    def where(self) -> str:
        return self.terms

    @property
    def risk(self) -> str:
        return self.danger


def only_step(words: str) -> Command:
    step, *more = _request_in(words) or commands_in(words)
    if more:
        raise BadInputError("That is several steps. Propose one, and look at its result before the next.")
    if len(step.text) > MAX_TEXT_LENGTH:
        raise BadInputError(
            f"The overlay can show {MAX_TEXT_LENGTH} characters of text for approval, and this has "
            f"{len(step.text)}. Type it in parts."
        )
    if REORDERING.search(words):
        raise BadInputError("A direction override would show the text in another order. Remove it.")
    return step


def _request_in(words: str) -> list[Command]:
    """Returns the words as one request to the desktop, if they are that. An app goes by its name alone."""
    intent, *more = read_intents(words)
    if not more and intent.goal == "launch":
        return [Command(action="start_app", text=intent.name)]
    if not more and intent.goal in ARRANGEMENTS:
        return [Command(action="arrange", arrangement=ARRANGEMENTS[intent.goal], text=intent.name)]
    return []


def propose_step(desk: Runtime, words: str, abandoned: Callable[[], bool]) -> Message:
    step = only_step(words)
    with _guest_task(desk, abandoned) as task:
        return carry_out(desk.services, task, step, untrusted=True).as_json()


def approve_job(desk: Runtime, name: str, abandoned: Callable[[], bool]) -> SavedJob:
    """Returns once a person has agreed to its start."""
    job = saved_job(name)
    if is_running(job.job):
        raise DeskhandError(f"{quote(job.name)} is still running. Wait for it to end.")
    danger = _danger_of(job)
    with _guest_task(desk, abandoned) as task:
        snapshot = desk.engine.reader.snapshot()
        view = View(snapshot, Screen((snapshot.frame.box.width, snapshot.frame.box.height), ()))
        step = Input("confirm", text=f"Run the saved job {quote(job.name)}")
        start = _JobStart(step, view, desktop_of(view), None, terms=_terms_of(job), danger=danger)
        desk.gate.approve([start], task.consent, task.checkpoint)
    if saved_job(name) != job or _danger_of(job) != danger:
        raise DeskhandError(f"{quote(job.name)} was changed while the person was asked. Ask again.")
    return job


@contextmanager
def _guest_task(desk: Runtime, abandoned: Callable[[], bool]) -> Iterator[Task]:
    # This consent covers nothing, and tells nobody a proposal's id.
    with desk.task(Consent(), abandoned) as task, desk.presenter.for_guest(ORIGIN):
        yield task


def _terms_of(job: SavedJob) -> str:
    request = job.request
    files = request.file.name + (f" with the rows of {request.rows.name}" if request.rows else "")
    asks = "It won't ask about its steps" if request.yes else "It will ask about each step"
    return f"{files}{', on a private display' if request.private else ''}. {asks}."


def _danger_of(job: SavedJob) -> str:
    if job.request.allow_risky:
        return "it was saved with --allow-risky, so it may pay, delete or change accounts without asking"
    loaded = Draft(job.request.file).job
    steps = walk((*loaded.reset, *loaded.setup, *loaded.steps, *loaded.interruptions))
    if any("risky" in step.nodes for step in steps):
        return "it has steps marked “risky: allow”, which may pay, delete or change accounts without asking"
    return ""
