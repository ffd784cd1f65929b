"""What the scorer knows when the words are a whole goal: which of them an item answers, and which are spent.

Each word of the goal is embedded by itself and compared with each name, so that a short
caption can answer one word of a long goal, as it would in a cross-encoder. Precedents speak for the steps
that no word of the goal names, such as Search or Done.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from deskhand.core.text import likeness, mentions, squashed, stems
from deskhand.ranking.features import READ, Block, Evidence, with_lead
from deskhand.ranking.layout import Flags, Scores
from deskhand.ranking.lexicon import cosines_to, lexicon, plain, unit
from deskhand.ranking.precedents import (
    CLICKED,
    NOTHING,
    SELECTED,
    TYPED,
    Precedents,
    Situation,
    precedents,
    sketches,
)
from deskhand.ranking.purposes import purposes
from deskhand.ranking.scene import Scene
from deskhand.ranking.survey import Features

MAX_ACTIONS = 30
MAX_GOAL_WORDS = 24
_ACTION = re.compile(r"(?:\[[^\]]*\])?(.*?)(?:->[^:]*:?(.*))?", re.DOTALL)
_GOING_ON = ("search", "go", "submit", "done", "apply", "continue", "next", "select", "show results", "ok")
_NARROWING = ("filters", "sort by", "menu", "more", "see all", "price", "date", "category")


def actions_of(history: Sequence[str]) -> list[tuple[str, str]]:
    """The name of each control that was used, and what was typed or selected there."""
    parts = (_ACTION.fullmatch(line.strip()[:400]) for line in history[-MAX_ACTIONS:])
    return [(part[1].strip(), (part[2] or "").strip()) for part in parts if part]


def already_used(scene: Scene, history: Sequence[str]) -> Flags:
    """Marks the controls that an earlier step used, where the next step seldom is."""
    used = {squashed(name) for name, _ in actions_of(history)}
    return np.array([any(squashed(name) in used for name in item.names) for item in scene.items])


def _sends_the_text(scene: Scene, history: Sequence[str]) -> Flags:
    """Marks a button that is named like the field just typed into, as Search is for "Search the shop"."""
    name, typed = next(reversed(actions_of(history)), ("", ""))
    verb = next(iter(stems(name)), "") if typed else ""
    return np.array([item.tag == "button" and bool(item.match(verb)) for item in scene.items])


class GoalEvidence(Evidence):
    @cached_property
    def precedents(self) -> Precedents:
        return precedents()

    @cached_property
    def situation(self) -> Situation:
        request, (name, value) = self.request, next(reversed(self._actions), ("", ""))
        is_selected = value and "-> SELECT" in request.history[-1]
        operation = SELECTED if is_selected else TYPED if value else CLICKED if self._actions else NOTHING
        last, goal = sketches([name]), lexicon().vectors([request.gist])
        unused = unit(sketches([request.spelt[place] for place in self._open]).sum(0))
        return Situation(operation, len(self._open) / max(1, len(request.content)), last[0], unused, goal[0])

    @cached_property
    def _actions(self) -> list[tuple[str, str]]:
        return actions_of(self.request.history)

    @cached_property
    def _open(self) -> list[int]:
        """The places of the goal's words that no step has used."""
        spent = {self.request.place_of(word) for action in self._actions for word in stems(" ".join(action))}
        return sorted(self.request.content - spent)

    @cached_property
    def blocks(self) -> list[Block]:
        request, survey, overlap = self.request, self.survey, self.overlap
        content, typed = sorted(request.content), self._actions[-1][1] if self._actions else ""
        still_open = survey.best(overlap.held[self._open])
        used, last = (already_used(self.scene, part) for part in (request.history, request.history[-1:]))
        features = survey.features | overlap.features(request.whole)
        for name, places in (("goal", content), ("open", self._open)):
            exactly, nearly = map(survey.best, overlap.shares(places))
            features |= with_lead(f"{name} share", exactly) | with_lead(f"near {name} share", nearly)
        for name, captions in (("goes on", _GOING_ON), ("narrows", _NARROWING)):
            cosines = [cosines_to(survey.sketches, vector) for vector in lexicon().vectors(captions)]
            features[name] = survey.best(np.max(cosines, axis=0))
        features |= {
            "open words": np.log1p(still_open.sum(0)),
            "next open word": (still_open / np.arange(1, len(self._open) + 1)[:, None]).max(0, initial=0),
            "only spent words": survey.best(overlap.held[content]).any(0) & ~still_open.any(0),
            "used": used,
            "sends the text": _sends_the_text(self.scene, request.history),
            "just used": last,
            "steps": np.log1p(len(self._actions)),
            "started": bool(self._actions),
            "just typed": bool(typed),
            "goal left": self.situation.left,
            "suggests": np.array([likeness(typed, " ".join(item.names)) for item in survey.items]),
            "has a number": survey.has_a_number,
            "goal has a number": any(re.search(r"\d", request.words[place]) for place in self._open),
        }
        rivals = still_open.sum(1, keepdims=True).clip(1)
        features |= with_lead("rare open words", (still_open / rivals).sum(0).clip(0, 3))
        features |= with_lead("spelt in it", self._spelt_in(request.gist))
        features |= with_lead("holds the text", self._holding(typed))
        features["is a number"] = survey.best(np.array([key.isdigit() for key in survey.keys]))
        # What was typed is mostly sent or picked from a list before the goal's other words come up.
        for name in ("goes on", "open share", "open words"):
            features[f"{name} after typing"] = features[name] * bool(typed)
        return [Block(request.whole, np.arange(len(survey.items)), features)]

    def _holding(self, typed: str) -> Scores:
        """The share of the typed words that each item has, as a suggestion for them would."""
        words, names = stems(typed), (" ".join(item.names) for item in self.survey.items)
        return np.array(
            [sum(mentions(name, word) for word in words) / max(1, len(words)) for name in names], "f"
        )

    def _read(self, beam: Sequence[int]) -> list[Features]:
        if not (self._embedder and len(beam)):
            return [{}]
        spelt, content = self.request.spelt, sorted(self.request.content)[:MAX_GOAL_WORDS]
        last = plain(" ".join(self._actions[-1])) if self._actions else ""
        texts = [self.request.gist.lower(), last, *(spelt[at] for at in content)]
        cosines = self.cosines(self._embedder, texts, beam)
        is_open = [at in self._open for at in content]
        columns: dict[str, Scores] = {
            "goal": cosines[0],
            "last step": cosines[1] * bool(last),
            "word": cosines[2:].max(0, initial=0),
            "open word": cosines[2:][is_open].max(0, initial=0),
        }
        columns["goal finely"] = self.cosines(self._embedder, texts[:1], beam, purposes().head)[0]
        read = {k: v for n, c in columns.items() for k, v in with_lead(f"{READ} {n}", c).items()}
        return [{READ: 1.0} | read | self._usual(beam)]

    def _usual(self, beam: Sequence[int]) -> Features:
        items = [self.scene.items[index] for index in beam]
        captions = sketches([" ".join(item.names) for item in items])
        usual = self.precedents.usual(self.situation, captions, [item.tag for item in items])
        columns = np.zeros((len(usual), len(self.scene.items)), np.float32)
        columns[:, beam] = list(usual.values())
        return {f"{READ} usual {name}": column for name, column in zip(usual, columns, strict=True)}
