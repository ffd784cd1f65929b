"""What the words in the prompt point at, worked out while the person types and used after Enter."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from deskhand.control.suggestions import Control, controls_of, naming, steps_in
from deskhand.engine.engine import Engine
from deskhand.engine.outcome import Outcome
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import Task
from deskhand.engine.view import View
from deskhand.errors import BadInputError
from deskhand.goals.loop import carry_out
from deskhand.goals.walk import Skills
from deskhand.ranking.ranker import MOST_RIVALS, Ranker
from deskhand.ranking.results import Candidate, Ranking
from deskhand.tasks.reading import single_step
from deskhand.tasks.step import Step
from deskhand.tasks.words import read_steps
from deskhand_parsers.screen import FIELD_TAGS, Element, Screen

NUMBER = re.compile(r"(?:number |#)?([0-9]{1,9})", re.I)


@dataclass(frozen=True)
class Aim:
    words: str
    """What would ask for the same another time. Empty for a control that has only its number."""
    step: Step
    """The first one."""
    view: View
    ranking: Ranking
    alone: bool = True
    """Whether no step follows."""
    by_hand: bool = False
    """The person picked the control itself, by its number or from the suggestions."""

    @property
    def best(self) -> Proposal | None:
        if self.ranking.status == "not_found":
            return None
        return Proposal.at(self.step, self.view, self.ranking.candidates[0].element)

    @property
    def settled(self) -> bool:
        """Whether the whole task is this step on this control."""
        if self.by_hand or not self.alone or self.ranking.status != "found":
            return self.by_hand
        element, step = self.ranking.candidates[0].element, self.step
        # "Choose the blue one" is like its drop-down in meaning, yet asks for more than a click on it.
        loose = element.tag in FIELD_TAGS and not (step.after_verb or step.writes or self.ranking.literal)
        # A name guessed from an icon's look is left for the tooltips to check.
        return not loose and element.source != "icon"

    def carry_out(self, skills: Skills, task: Task) -> Outcome:
        engine = replace(skills.engine, ranker=_Remembering(skills.engine.ranker, self))
        if not self.settled:
            return carry_out(replace(skills, engine=engine), self.words, task, self.view)
        # Hovering for a better match would only lead away from the control that the person was shown.
        engine = replace(engine, tooltips=replace(engine.tooltips, seconds=0))
        return engine.do([self.step], task, self.view)


class Aimer:
    """For one view, and for the task's thread alone, as the ranker is."""

    def __init__(self, engine: Engine, view: View) -> None:
        self._engine = engine
        self.view = view
        self.controls = controls_of(view)

    def at_words(self, words: str) -> Aim | None:
        """None where the words begin with no control, as a key or a whole goal does."""
        step, alone = single_step(words), True
        if step is None and len(steps := steps_in(words)) > 1:
            step, alone = steps[0], False
        if step is None or step.target is None:
            return None
        return Aim(words, step, self.view, self._engine.rank(step, [], self.view), alone)

    def at_suggestion(self, words: str, index: int) -> Aim | None:
        steps = steps_in(words)
        if len(steps) != 1 or not 0 <= index < len(self.controls):
            return None
        return self._at_control(words, steps[0], self.controls[index])

    def at_number(self, words: str) -> Aim | None:
        """None where the words hold no number, and so mean what they always do."""
        steps = steps_in(words)
        numbers = [int(found[1]) for step in steps if (found := NUMBER.fullmatch(step.target or ""))]
        if not numbers:
            return None
        if len(steps) > 1:
            raise BadInputError("The numbers last for one step. Give that step alone.")
        (step,), (number,) = steps, numbers
        if not 1 <= number <= len(self.controls):
            fix = f"They go from 1 to {len(self.controls)}." if self.controls else "None was found here."
            raise BadInputError(f"No control has the number {number}. {fix}")
        control = self.controls[number - 1]
        if step.writes and control.element.tag not in FIELD_TAGS:
            raise BadInputError(f"Number {number} takes no text. Give a field's number.")
        if named := naming(words, step, control.name):
            return self._at_control(named, read_steps(named)[0], control)
        return self._at_control("", replace(step, target=f"number {number}"), control)

    def _at_control(self, words: str, step: Step, control: Control) -> Aim:
        ranking = Ranking("found", 1.0, (Candidate(control.element, 1.0),), literal=True)
        return Aim(words, step, self.view, ranking, by_hand=True)


class _Remembering(Ranker):
    """The same ranker, except that it doesn't work out again what the prompt already has."""

    def __init__(self, ranker: Ranker, aim: Aim) -> None:
        vars(self).update(vars(ranker))
        self._aim = aim

    def locate(
        self,
        words: str,
        screen: Screen,
        *,
        history: Sequence[str] = (),
        wants: Literal["any", "field"] = "any",
        meant_in: Screen | None = None,
    ) -> Ranking:
        aim = self._aim
        if words == aim.step.query and not history and (wants == "field") == aim.step.writes:
            if screen is aim.view.screen:
                # The engine looks again for anything short of literal, and this one needs no second look.
                return replace(aim.ranking, literal=True) if aim.settled else aim.ranking
            if aim.by_hand:
                return _found_again(aim.ranking.candidates[0].element, screen)
        return super().locate(words, screen, history=history, wants=wants, meant_in=meant_in)


def _found_again(picked: Element, screen: Screen) -> Ranking:
    """After a failed re-check. Its place no longer tells it from its twins, so the person must."""
    alike = [e for e in screen.elements if (e.tag, e.name) == (picked.tag, picked.name)]
    alike.sort(key=lambda element: math.dist(element.box.centre, picked.box.centre))
    candidates = tuple(Candidate(element, 1.0) for element in alike[:MOST_RIVALS])
    if not candidates:
        return Ranking("not_found", 0.0, ())
    if len(candidates) == 1:
        return Ranking("found", 1.0, candidates, literal=True)
    return Ranking("ambiguous", 1 / len(alike), candidates, len(candidates), literal=True)
