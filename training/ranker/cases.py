"""Requests on generated screens and pages, with their answers."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.mind2web.reader import Step
from deskhand.core.errors import BadInputError
from deskhand.ranking.purposes import key_of
from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import Scene, scene_of
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element
from training.ranker.actions import Action, as_icon
from training.ranker.goals import Move, draw_goal
from training.ranker.pointing import by_position, in_a_sentence
from training.ranker.screens import Page, Stock
from training.ranker.wording import altered, wish

ABSENT = 0.3
FAMILIAR = "familiar"
WEB_REGIONS = ("Account", "Shop", "Travel", "Site", "Social")
NEAR = 20


@dataclass(frozen=True)
class Case:
    source: str
    request: Request
    scene: Scene
    right: list[int]
    """Empty where "none of these" is right."""
    family: str
    """Cases that share one are not independent, so they stay on the same side of a split."""


def screen_cases(actions: Sequence[Action], random: Random, *, clutter: int = 1) -> Iterator[Case]:
    """A screen for each held-out saying, and some other requests on it."""
    stock = Stock(actions)
    for action in actions:
        for saying in action.held_out:
            page = Page(stock, action, random, clutter=clutter)
            meant = meant_by(action, page)
            scene = Scene.of(page.screen())
            if meant:
                yield _case("purpose", wish(action, saying, random), scene, meant, saying)
            if random.random() < ABSENT:
                lacking = Scene.of(page.screen(without=meant))
                yield _case("absent", wish(action, saying, random), lacking, [], saying)
                yield _case("absent", in_a_sentence(action, page, random, present=False), lacking, [], saying)
            if meant:
                yield _case(
                    "sentence", in_a_sentence(action, page, random, present=True), scene, meant, saying
                )
            if pointed := by_position(page, random):
                case = _case("position", pointed[0], scene, [pointed[1]], saying)
                if case.right:  # a label is no item once it is folded into its field
                    yield case


def familiar_cases(actions: Sequence[Action], count: int, random: Random) -> Iterator[Case]:
    """People often say nearly what the adapter was taught. These teach the scorers, but calibrate nothing."""
    stock = Stock(actions)
    sayings = [(action, saying) for action in actions if not action.fetched for saying in action.taught]
    for action, saying in random.sample(sayings, count):
        page, words = Page(stock, action, random), wish(action, altered(saying, random), random)
        meant = meant_by(action, page)
        yield _case(FAMILIAR, words, Scene.of(page.screen()), meant, saying)
        if random.random() < ABSENT:
            yield _case(FAMILIAR, words, Scene.of(page.screen(without=meant)), [], saying)


def meant_by(action: Action, page: Page) -> list[Element]:
    """The action's control, and any other of the same name, such as its icon on the toolbar."""
    icon = " / ".join(as_icon(action))
    return [
        element
        for element in page.elements
        if page.actions.get(element) is action
        or (icon and element.label == icon)
        or (key_of(element.name) in action.keys and (element.tag != "text" or element in page.actions))
        or (element.source == "icon" and not action.keys.isdisjoint(map(key_of, element.label.split(" / "))))
    ]


def _case(source: str, words: str, scene: Scene, meant: Sequence[Element], family: str) -> Case:
    right = [index for index, item in enumerate(scene.items) if item.element in meant]
    return Case(source, Request(words), scene, right, family)


def goal_cases(actions: Sequence[Action], count: int, random: Random) -> Iterator[Case]:
    chrome = [action for action in actions if action.region in WEB_REGIONS]
    for number in range(count):
        task, moves = draw_goal(random, held_out=number % 4 > 0)
        around = [_listed(a.tag, random.choice(a.captions), random) for a in random.sample(chrome, 25)]
        for place in random.sample(range(len(moves)), 2):
            # The steps just before and after are often on the same page; the others seldom.
            shown = [
                m for i, m in enumerate(moves) if random.random() < (1, 0.7, 0.5, 0.3)[min(3, abs(i - place))]
            ]
            form = [each for move in shown for each in _with_rivals(move, random)]
            wrapper = Listed("div", text=" ".join(each.text for each in form)[:150])
            for other in random.sample(around, 3):
                form.insert(random.randrange(len(form) + 1), other)
            cut = random.randrange(len(around))
            candidates = [*around[:cut], wrapper, *form, *around[cut:]]
            if random.random() < 0.4:
                random.shuffle(candidates)
            scene, caption = scene_of(candidates), key_of(moves[place].caption)
            right = [i for i, item in enumerate(scene.items) if caption in map(key_of, item.names)]
            request = Request(task, [move.done for move in moves[:place]], listed=True)
            yield Case("goal", request, scene, right, moves[-1].caption)


def _with_rivals(move: Move, random: Random) -> list[Listed]:
    captions = [move.caption, *random.sample(move.others, min(3, len(move.others)))]
    return [_listed(move.tag, caption, random) for caption in random.sample(captions, len(captions))]


def _listed(tag: str, caption: str, random: Random) -> Listed:
    if tag in ("input", "select"):
        return Listed(tag, attributes={random.choice(["placeholder", "aria-label"]): caption})
    if random.random() < 0.15:
        return Listed(random.choice([tag, "svg"]), label=caption)
    return Listed(random.choice([tag, tag, tag, tag, "span", "div"]), text=caption)


def trimmed(step: Step, random: Random) -> Step:
    """The right elements, their neighbours and a sample of the rest. Whole pages would fill the memory."""
    count, right = len(step.candidates), step.positives[0]
    near = range(max(0, right - NEAR), min(count, right + NEAR))
    kept = sorted({*step.positives, *near, *random.sample(range(count), min(count, 2 * NEAR))})
    positives = [place for place, index in enumerate(kept) if index in step.positives]
    return Step(step.task, step.history, [step.candidates[index] for index in kept], positives)


def mind2web_case(step: Step) -> Case:
    request = Request(step.task, step.history, listed=True)
    return Case("mind2web", request, scene_of(step.candidates), step.positives, step.task)


def labelled_cases(path: Path) -> list[Case]:
    """Lines as `deskhand rank` reads them, each with the index of its "target"."""
    try:
        return [_labelled(json.loads(line)) for line in path.read_text("utf-8").splitlines() if line]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise BadInputError(
            f"Can't read {path}: {error!r}. Give JSON lines with task, candidates and target."
        ) from error


def _labelled(case: dict[str, Any]) -> Case:
    candidates = [
        Listed(c["tag"], c.get("label", ""), c.get("text", ""), Box(*c["box"]) if c.get("box") else None)
        for c in case["candidates"]
    ]
    request = Request(case["task"], case.get("history", []), listed=True)
    target = range(len(candidates))[case["target"]]
    return Case("labelled", request, scene_of(candidates), [target], repr(candidates[:8]))
