"""The person teaches: "remember that as …" makes those words do the last task again, in that app."""

from __future__ import annotations

import re
import tempfile
from functools import partial
from pathlib import Path

from deskhand.actions.execute import execute
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss, StuckError
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import BadInputError, NotFoundError
from deskhand.core.paths import Paths
from deskhand.core.targets import Target
from deskhand.core.text import quote, squashed
from deskhand.engine.store.lessons import Lesson, Lessons, lesson_of
from deskhand.engine.store.picks import Identity, with_identity
from deskhand.engine.store.recent import RecentTasks, may_keep
from deskhand.engine.task import Outcome
from deskhand.engine.view import View
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent, read_intents
from deskhand.tasks.steps import Handler
from deskhand_parsers.screen import Element

MAX_PHRASE_LENGTH = 100
MAX_RECALLS = 20
# Both in English, German, Spanish, French and Portuguese.
_NAMING = re.compile(
    r"\b(?:as|under|als|unter|como|comme|sous|(?:call|nam|nenn|ll[aá]m|nom|appel|cham)\w*)\b", re.I
)
_JOINING = re.compile(
    r"[\s,;.]*(?:\s(?:(?:and|und|y|et|e) )?(?:and|then|und|dann|y|luego|et|puis|e|depois) )?$"
)


def remember(runner: StepRunner, intent: Intent) -> bool:
    phrase, secrets = " ".join(intent.value.split()), runner.task.secrets
    if not (phrase and _NAMING.search(intent.words)):  # as in "remember my password"
        return False
    if len(phrase) > MAX_PHRASE_LENGTH or secrets.show_in(phrase):
        raise BadInputError(
            f"The name may have {MAX_PHRASE_LENGTH} characters, and no password.",
            fix="Say it like this: remember that as tidy up.",
        )
    if (lesson := _last_lesson(runner, intent)) is None:
        raise BadInputError(
            "There is nothing to remember: the last task wasn't finished, or may have held a password.",
            fix="Do the steps first, and then say this again.",
        )
    if squashed(lesson.words) != squashed(phrase):
        Lessons(Paths.current().learnt).teach(phrase, lesson)
    where = f"In {lesson.app}" if lesson.app else "In every app"
    runner.said.append(f"{where}, {quote(phrase)} now means {lesson.summary}.")
    return True


def recall(runner: StepRunner, words: str) -> list[Intent] | None:
    """Returns the intents that taught words stand for in the front app, or None if they weren't taught.

    Where they stand for one picked control, it clicks that, and no intent is left.
    """
    snapshot = runner.snapshot()
    window = snapshot.window(snapshot.focus)
    if (lesson := Lessons(Paths.current().learnt).recall(words, window.app if window else "")) is None:
        return None
    runner.plan.visits[visit := (f"recall {squashed(words)}", 0)] += 1
    if runner.plan.visits[visit] > MAX_RECALLS:
        raise StuckError(f"{quote(words)} was taught to mean itself. `deskhand learnt` lists what to forget.")
    if lesson.words:
        return [intent for intent in read_intents(lesson.words) if intent.goal != "remember"]
    _click(runner, lesson, words)
    return []


def _last_lesson(runner: StepRunner, intent: Intent) -> Lesson | None:
    """Returns that of this task's earlier clauses, if it has any, and otherwise that of the task before."""
    if not any(step.input_sent for step in runner.steps):
        return RecentTasks(Paths.current().recent).last_lesson()
    words, secrets = _JOINING.sub("", runner.plan.goal.rpartition(intent.words)[0], 1), runner.task.secrets
    return lesson_of(words * may_keep(words, Outcome(steps=runner.steps), secrets), runner.steps, secrets)


def _click(runner: StepRunner, lesson: Lesson, phrase: str) -> None:
    if control := lesson.control:
        locator = Locator.by(partial(_the_control, control, phrase))
        execute(runner, Command(action=lesson.click, words=control.name, after_verb=True), locator)
        return
    with tempfile.TemporaryDirectory() as folder:
        (picture := Path(folder, "icon.png")).write_bytes(lesson.picture)
        try:
            execute(runner, Command(action=lesson.click, target=Target(image=picture)))
        except NotFoundError:
            raise _not_on_view(phrase).error(0, None) from None


def _the_control(control: Identity, phrase: str, view: View) -> Element:
    if len(found := with_identity(view, {control})) != 1:
        raise _not_on_view(phrase)
    return found[0]


def _not_on_view(phrase: str) -> Miss:
    fix = "Bring it into view, or say “numbers”, pick it and teach it again."
    return Miss(f"The control that {quote(phrase)} was taught for isn't on view", fix, NotFoundError)


HANDLERS: dict[Goal, Handler] = {"remember": remember}
