"""What the adapter learns from: batches of candidates, each with the requests that mean it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random

from benchmarks.mind2web.reader import Step
from deskhand.ranking.markup import plain, pseudo_html, state
from deskhand.ranking.purposes import key_of
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import scene_of
from training.ranker.actions import Action, as_icon
from training.ranker.goals import draw_goal
from training.ranker.wording import misread, mistaken, naming, wish

NEIGHBOURS = 8  # controls of one region that stay together, as each other's hard negatives
REGIONS = 5  # in a batch


@dataclass(frozen=True)
class Lesson:
    requests: list[str]
    candidate: str
    keys: frozenset[str]
    """Lessons that share one are not wrong answers for each other."""


def batches(actions: Sequence[Action], steps: Sequence[Step], random: Random) -> Iterator[list[Lesson]]:
    """One pass over every taught saying."""
    groups = [group for turn in _turns(actions, random) for group in _neighbourhoods(turn, random)]
    random.shuffle(groups)
    for start in range(0, len(groups), REGIONS):
        batch = [_lesson(*pair, random) for group in groups[start : start + REGIONS] for pair in group]
        if random.random() < 0.3:
            batch += _goal_lessons(random)
        for step in random.sample(steps, min(4, len(steps))):
            batch += _step_lessons(step, random)
        yield batch


def _turns(actions: Sequence[Action], random: Random) -> Iterator[list[tuple[Action, list[str]]]]:
    """Two sayings of each action at a time, so that a common action meets many neighbours."""
    left = {action: random.sample(action.taught, len(action.taught)) for action in actions}
    while left := {action: sayings for action, sayings in left.items() if sayings}:
        yield [(action, sayings[:2]) for action, sayings in left.items()]
        left = {action: sayings[2:] for action, sayings in left.items()}


def _neighbourhoods(
    turn: list[tuple[Action, list[str]]], random: Random
) -> Iterator[list[tuple[Action, list[str]]]]:
    for _, members in groupby(turn, lambda pair: pair[0].region):
        # The files list opposites and near misses side by side, so the order is only loosened.
        places = sorted((place + random.gauss(0, 2), pair) for place, pair in enumerate(members))
        pairs = [pair for _, pair in places]
        for start in range(-random.randrange(NEIGHBOURS), len(pairs), NEIGHBOURS):
            yield pairs[max(0, start) : start + NEIGHBOURS]


def _lesson(action: Action, sayings: list[str], random: Random) -> Lesson:
    caption = random.choice([action.captions[0], *action.captions])
    requests = [wish(action, saying, random) for saying in sayings]
    if not action.fetched and random.random() < 0.25:
        other = random.choice(action.captions)
        requests.append(other if other != caption else naming(action, caption, random))
    chance = random.random()
    if chance < 0.5:
        candidate = plain(misread(caption, random))
    elif (names := as_icon(action)) and (chance < 0.7 or action.tag == "icon"):
        return Lesson(requests, pseudo_html("icon", names), action.keys | set(map(key_of, names)))
    else:
        context = action.region if random.random() < 0.3 else ""
        candidate = pseudo_html(mistaken(action.tag, random), [misread(caption, random)], context)
    return Lesson(requests, candidate, action.keys)


def _goal_lessons(random: Random) -> list[Lesson]:
    task, moves = draw_goal(random, held_out=False)
    asked = random.sample(range(len(moves)), min(4, len(moves)))
    return [
        Lesson(
            [state(task, [move.done for move in moves[:place]])] if place in asked else [],
            _html(Listed(move.tag, text=move.caption)),
            frozenset([key_of(move.caption)]),
        )
        for place, move in enumerate(moves)
    ]


def _step_lessons(step: Step, random: Random) -> list[Lesson]:
    """The elements around the right one in the page are its hard negatives."""
    right = random.choice(step.positives)
    near = range(max(0, right - 20), min(len(step.candidates), right + 20))
    wrong = [index for index in random.sample(near, min(5, len(near))) if index not in step.positives]
    htmls = {index: _html(step.candidates[index]) for index in (right, *wrong)}
    return [
        Lesson([state(step.task, step.history)] if index == right else [], html, frozenset([html]))
        for index, html in htmls.items()
    ]


def _html(candidate: Listed) -> str:
    item = scene_of([candidate]).items[0]
    return pseudo_html(item.tag, item.names)
