"""Requests on harvested screens, on generated ones and on lists, with their answers."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.mind2web.reader import Step
from deskhand.core.errors import BadInputError
from deskhand.ranking.conventions import with_implied_names
from deskhand.ranking.lexicon import key_of
from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import Scene, scene_of, scene_of_paths
from deskhand.ranking.vocabulary import LANGUAGES
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons.namer import IconNamer
from deskhand_parsers.screen import Element, Screen
from training.harvest import records
from training.ranker.actions import Action, as_icon
from training.ranker.browsers import Browser
from training.ranker.goals import Move, draw_goal, patterns
from training.ranker.harvested import Control, Labelled, labelled, with_another_window
from training.ranker.lessons import SCREEN_LANGUAGES, Lessons
from training.ranker.pointing import Pointer
from training.ranker.screens import Page, Stock
from training.ranker.wording import KIND_WORDS, altered, in_a_sentence, naming, wish

ABSENT = 0.3
TRANSLATED = 0.15  # of the English screens, those that are shown in another language
MAX_USES = 3  # of one saying, tip or name; a window's buttons would otherwise be most of the cases
MAX_NODES = 450
WEB_REGIONS = ("Account", "Shop", "Travel", "Site", "Social")
NEAR = 20


@dataclass(frozen=True)
class Case:
    source: str
    request: Request
    scene: Scene
    right: list[int]
    """Empty where "none of these" is right."""


def _case(source: str, words: str, scene: Scene, meant: Iterable[Element]) -> Case:
    boxes = [element.box for element in meant]
    # A label is no item once it is folded into its field.
    right = [at for at, item in enumerate(scene.items) if item.box in boxes or item.label_box in boxes]
    return Case(source, Request(words), scene, right)


def _scene(screen: Screen) -> Scene:
    return with_implied_names(Scene.of(screen))


class Asker:
    """Makes requests about real screens and menus from what their controls really are."""

    def __init__(self, actions: Sequence[Action], lessons: Lessons, random: Random) -> None:
        self._lessons, self._random, self._uses = lessons, random, Counter[str]()
        self._sayings = [
            saying for action in actions for saying in action.sayings if saying not in action.languages
        ]
        self._actions: dict[str, list[Action]] = {}
        for action in actions:
            for key in action.keys:
                self._actions.setdefault(key, []).append(action)

    def screens(self, harvested: Iterable[records.Screen], namer: IconNamer) -> Iterator[Case]:
        random, last = self._random, None
        for record in (record for record in harvested if 5 < len(record.nodes) < MAX_NODES):
            language = random.choice(SCREEN_LANGUAGES) if random.random() < TRANSLATED else "en"
            seen = labelled(record, namer, partial(self._lessons.translated, language=language), random)
            screen = (
                with_another_window(seen.screen, last) if last and random.random() < 0.06 else seen.screen
            )
            last = seen.screen
            if screen.elements:
                yield from self._on(replace(seen, screen=screen), points=language == "en")

    def _on(self, seen: Labelled, *, points: bool) -> Iterator[Case]:
        random, screen, scene = self._random, seen.screen, _scene(seen.screen)
        shown = {element.box for element in screen.elements}
        named = [
            c
            for c in seen.controls
            if c.tag in KIND_WORDS and 1 < len(c.name) < 40 and c.element.box in shown
        ]
        in_front = {item.box for item in scene.items if item.in_front}
        named.sort(
            key=lambda c: random.random() - 0.4 * (c.element.box in in_front) - 0.1 * (c.tag == "icon")
        )
        asked: list[tuple[str, list[Element]]] = []
        for control in named:
            if len(asked) < 6 and (request := self._about(control.name, control.tag, control.tip)):
                source, words, keys = request
                meant = [c.element for c in seen.controls if self._is_meant(c, control, keys)]
                asked.append((words, meant))
                yield _case(source, words, scene, [e for e in meant if e.box in in_front] or meant)
        pointer = Pointer(seen.controls, Box(0, 0, *screen.size), random)
        for words, target in filter(None, (pointer.draw() for _ in range(10 * points))):
            case = _case("position" if target else "absent", words, scene, [target.element] if target else [])
            # Where the parser missed the target, its neighbour must not be taken for it.
            yield case if case.right else replace(case, source="absent")
        gone = {element.box for _, meant in asked[:2] for element in meant}
        if gone and (left := tuple(element for element in screen.elements if element.box not in gone)):
            lacking = _scene(replace(screen, elements=left))
            yield from (_case("absent", words, lacking, []) for words, _ in asked[:2])

    @staticmethod
    def _is_meant(other: Control, control: Control, keys: frozenset[str]) -> bool:
        return other is control or (
            key_of(other.name) in keys and (other.tag != "text" or other.name == control.name)
        )

    def _about(self, name: str, tag: str, tip: str) -> tuple[str, str, frozenset[str]] | None:
        """The kind of request, its words, and the keys of the captions that answer it."""
        random, own = self._random, Action("main", tag, [name])
        known = [a for a in self._actions.get(key_of(name), ()) if tag == "icon" or a.tag != "icon"]
        action, language = random.choice(known or [own]), random.choice(LANGUAGES[1:])
        options = [("purpose", saying, wish(action, saying, random)) for saying in action.held_out]
        if action.taught and random.random() < 0.25:
            saying = random.choice(action.taught)
            options.append(("familiar", saying, wish(action, altered(saying, random), random)))
        if len(action.captions) > 1 and key_of(other := random.choice(action.captions)) != key_of(name):
            options.append(("synonym", other, random.choice([other.lower(), naming(own, other, random)])))
        if key_of(tip) not in ("", key_of(name)) and len(tip) < 80:
            options.append(
                ("tip", tip, random.choice([tip, tip, self._lessons.translated(tip.rstrip("."), language)]))
            )
        if tag == "icon":
            options.append(("icon", name, random.choice([name.lower(), naming(own, name, random)])))
        elif random.random() < 0.12:
            why = random.choice([*action.sayings[:1], random.choice(self._sayings)])
            options.append(("sentence", name, in_a_sentence(own, why, random)))
        elif len(parts := name.split()) > 2 and random.random() < 0.2:
            options.append(
                ("part", name, naming(own, " ".join(random.choice([parts[1:], parts[:-1]])), random))
            )
        if (
            translated := self._lessons.translated(name.rstrip(".…:"), language)
        ) not in name and random.random() < 0.1:
            options.append(("translated", translated, translated))
        if not (options := [option for option in options if self._uses[option[1]] < MAX_USES]):
            return None
        source, used, words = random.choice(options)
        self._uses[used] += 1
        return source, words, action.keys | own.keys

    def menus(self, commands: Sequence[records.Command], count: int) -> Iterator[Case]:
        random, paths = self._random, [command.path for command in commands]
        asked = (
            self._about(c.path[-1], "menuitem", c.description) for c in random.sample(commands, len(commands))
        )
        requests = [request for request, _ in zip(filter(None, asked), range(count), strict=False)]
        gone = frozenset().union(*(keys for _, _, keys in requests[::4]))
        for kept in (paths, [path for path in paths if key_of(path[-1]) not in gone]):
            scene = scene_of_paths(kept)
            for _, words, keys in requests if kept is paths else requests[::4]:
                right = [at for at, path in enumerate(kept) if key_of(path[-1]) in keys]
                yield from (
                    [Case("menus" if right else "absent", Request(words), scene, right)] if kept else ()
                )
        scene = scene_of_paths(paths)
        for at in random.sample(range(len(paths)), min(count // 4, len(paths))):
            if len(paths[at]) > 2:
                yield Case("menus", Request(" ".join(random.sample(paths[at][-2:], 2)).lower()), scene, [at])


def screen_cases(actions: Sequence[Action], random: Random, *, clutter: int = 0) -> Iterator[Case]:
    """A generated screen for each held-out saying, since the harvest has only some of their controls."""
    stock = Stock(actions)
    for action in actions:
        for saying in action.held_out:
            page = Page(stock, action, random, clutter=clutter)
            if not (meant := meant_by(action, page)):
                continue
            case = _case("generated", wish(action, saying, random), _scene(page.screen()), meant)
            if random.random() < 0.2:
                listed = [Listed(i.tag, i.label, i.element.text) for i in case.scene.items]
                case = replace(case, request=Request(saying, listed=True), scene=scene_of(listed))
            yield case
            if random.random() < ABSENT:
                yield _case("absent", case.request.text, _scene(page.screen(without=meant)), [])


def browser_cases(actions: Sequence[Action], lessons: Lessons, count: int, random: Random) -> Iterator[Case]:
    prose = Stock(actions).prose
    for _ in range(count):
        browser = Browser(
            prose, partial(lessons.translated, language=random.choice(["en", "en", "zh"])), random
        )
        scene = _scene(browser.screen())
        yield from (_case("browser", words, scene, meant) for words, meant in browser.requests())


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


def goal_cases(actions: Sequence[Action], count: int, random: Random) -> Iterator[Case]:
    """Each step stands among its page's other controls, or among the steps of other goals."""
    chrome = [action for action in actions if action.region in WEB_REGIONS]
    for _ in range(count):
        pattern = random.randrange(len(patterns()))
        task, moves = draw_goal(pattern, random)
        related = [pattern, *random.choices(range(len(patterns())), k=3)]
        strangers = [move for other in related for move in draw_goal(other, random)[1]]
        # The step after typing is the one where the goal's open words mislead most.
        after_typing = [place + 1 for place, move in enumerate(moves[:-1]) if move.tag == "input"]
        for place in [*random.sample(range(len(moves)), 2), *after_typing[-1:]]:
            rivals = [_listed(move.tag, move.caption, random) for move in random.sample(strangers, 7)]
            if random.random() < 0.5:
                # The steps just before and after are often on the same page; the others seldom.
                shown = [
                    m for i, m in enumerate(moves) if random.random() < (1, 0.9, 0.7)[min(2, abs(i - place))]
                ]
                rivals = [each for move in shown for each in _with_rivals(move, random)]
                rivals += [
                    _listed(a.tag, random.choice(a.captions), random) for a in random.sample(chrome, 8)
                ]
            candidates = [_listed(moves[place].tag, moves[place].caption, random), *rivals]
            scene, caption = scene_of(candidates), key_of(moves[place].caption)
            right = [i for i, item in enumerate(scene.items) if caption in map(key_of, item.names)]
            yield Case(
                "goal", Request(task, [move.done for move in moves[:place]], listed=True), scene, right
            )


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
    return Case("mind2web", request, scene_of(step.candidates), step.positives)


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
    return Case("labelled", request, scene_of(candidates), [target])
