"""Requests on harvested screens, on generated ones and on lists, with their answers."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.mind2web.reader import Step
from deskhand.core.errors import BadInputError
from deskhand.core.text import likeness
from deskhand.ranking.conventions import with_implied_names
from deskhand.ranking.lexicon import key_of
from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import Scene, scene_of
from deskhand.ranking.vocabulary import LANGUAGES
from deskhand.server.queries import target_of
from deskhand_parsers.geometry import Box
from deskhand_parsers.parser import Parser
from deskhand_parsers.screen import Element, Screen
from training.harvest import records
from training.ranker.actions import Action, as_icon
from training.ranker.browsers import Browser
from training.ranker.goals import Move, draw_goal, errands, patterns
from training.ranker.harvested import Control, controls_of, is_within, translated, without
from training.ranker.lessons import SCREEN_LANGUAGES, Lessons
from training.ranker.pointing import Pointer
from training.ranker.screens import Page, Stock
from training.ranker.wording import KIND_WORDS, altered, in_a_sentence, naming, wish
from training.ranker.written import KINDS, Paragraph, boxes_of, paragraphs

ABSENT = 0.3
REMOVED, TRANSLATED = 0.15, 0.15  # of the written requests, those that are asked again so
SPARSE = 0.8  # of the purposes, those that are asked again among few controls
POINTINGS, NAMINGS, SENTENCES = 26, 4, 5  # for each screen
MAX_USES = 3  # of one saying, tip or name; a window's buttons would otherwise be most of the cases
WEB_REGIONS = ("Account", "Shop", "Travel", "Site", "Social")
NEAR = 20
WEIGHTS = dict.fromkeys((*KINDS.values(), "absent", "removed", "translated"), 1.5)
WEIGHTS |= {"generated": 0.7, "lacking": 0.7, "goal": 0.5, "mind2web": 2.0}


@dataclass(frozen=True)
class Case:
    source: str
    request: Request
    scene: Scene
    right: list[int]
    """Empty where "none of these" is right."""
    site: int | None = None
    """Of an errand."""

    @property
    def weight(self) -> float:
        return WEIGHTS.get(self.source.partition(",")[0], 1.0)


def _case(source: str, words: str, scene: Scene, meant: Iterable[Element]) -> Case:
    boxes = [element.box for element in meant]
    # A label is no item once it is folded into its field.
    right = [at for at, item in enumerate(scene.items) if item.box in boxes or item.label_box in boxes]
    return Case(source, Request(words), scene, right)


def _seen_case(source: str, words: str, scene: Scene, boxes: list[Box]) -> Case:
    """On a parsed screen, whose boxes are only near the true ones."""
    right = [at for at, item in enumerate(scene.items) if is_within(item.box, boxes)]
    return Case(source, Request(words), scene, right)


def _scene(screen: Screen) -> Scene:
    return with_implied_names(Scene.of(screen))


def written_screens(
    harvest: Path, split: records.Split
) -> Iterator[tuple[records.Screen, Screen, list[Case]]]:
    """For each paragraph of written requests, its screen, what the parser makes of that, and the cases."""
    screens, parser = list(records.screens(harvest, split)), Parser("cpu")
    for paragraph in paragraphs(split):
        if (record := paragraph.screen_among(screens)) and (screen := parser.parse(record.image())).elements:
            yield record, screen, list(written_cases(paragraph, record, screen))


def written_cases(paragraph: Paragraph, record: records.Screen, screen: Screen) -> Iterator[Case]:
    """The words go through the reader first, as they do in `deskhand locate`."""
    scene = _scene(screen)
    for request in paragraph.requests:
        boxes = [] if request.kind == "absent" else boxes_of(request.target, record)
        if boxes or request.kind == "absent":
            source = request.kind if request.language == "en" else f"{request.kind}, not in English"
            words, writes = target_of(request.words)
            yield replace(_seen_case(source, words, scene, boxes), request=Request(words, field=writes))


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

    def varied(self, written: Sequence[Case], screen: Screen) -> Iterator[Case]:
        """Some of a screen's cases again: without their targets, and with its captions translated."""
        random = self._random
        meant = [
            (case, [case.scene.items[at].box for at in case.right])
            for case in written
            if case.right and case.source not in ("position", "name")
        ]
        for share, source in ((REMOVED, "removed"), (TRANSLATED, "translated")):
            chosen = [pair for pair in meant if random.random() < share]
            gone = [box for _, boxes in chosen for box in boxes] if source == "removed" else []
            shown = partial(self._lessons.shown, language=random.choice(SCREEN_LANGUAGES))
            scene = _scene(without(screen, gone) if gone else translated(screen, shown))
            if scene.items:
                yield from (_seen_case(source, case.request.text, scene, boxes) for case, boxes in chosen)

    def sparse(self, written: Sequence[Case], screen: Screen) -> Iterator[Case]:
        """Among a few controls, as in a small dialog, the best is far ahead even where it is wrong."""
        random = self._random
        named = [element for element in screen.elements if element.text and element.interactive]
        for case in written:
            if case.source.startswith("purpose") and case.right and random.random() < SPARSE:
                meant = [case.scene.items[at].element for at in case.right]
                others = random.sample(named, min(len(named), random.randrange(2, 9)))
                is_there = random.random() < 0.5
                kept = [e for e in screen.elements if (is_there if e in meant else e in others)]
                shown = partial(self._lessons.shown, language=random.choice(["en", "en", *LANGUAGES]))
                scene = _scene(translated(replace(screen, elements=tuple(kept)), shown))
                if scene.items:
                    yield _case("sparse", case.request.text, scene, meant)

    def strangers(self, screen: Screen) -> Iterator[Case]:
        """Requests for a kind of control that is there, by a name that isn't."""
        random, scene = self._random, _scene(screen)
        tags = sorted({item.tag for item in scene.items} & KIND_WORDS.keys() - {"icon"})
        for tag in random.sample(tags, min(2, len(tags))):
            name = random.choice(self._actions[random.choice(list(self._actions))]).captions[0]
            if not any(likeness(name, own) for item in scene.items for own in item.names):
                yield _case("stranger", naming(Action("", tag, [name]), name, random), scene, [])

    def pointing(self, record: records.Screen, screen: Screen) -> Iterator[Case]:
        pointer, scene = Pointer(controls_of(record), Box(0, 0, *screen.size), self._random), _scene(screen)
        for words, target in filter(None, (pointer.draw() for _ in range(POINTINGS))):
            # Where the parser missed the target, none is right: its neighbour must not be taken for it.
            yield _seen_case("pointing", words, scene, [target.element.box] if target else [])

    def naming(self, record: records.Screen, screen: Screen) -> Iterator[Case]:
        random, scene, controls = self._random, _scene(screen), controls_of(record)
        named = [c for c in controls if c.tag in KIND_WORDS and 1 < len(c.name) < 40]
        named.sort(key=lambda c: random.random() - 0.3 * (c.group[0] in ("menu", "dialog")))
        asked = ((control, self._about(control.name, control.tag, control.tip)) for control in named)
        for control, (_, words, keys) in islice(((c, about) for c, about in asked if about), NAMINGS):
            boxes = [c.element.box for c in controls if self._is_meant(c, control, keys)]
            if (case := _seen_case("naming", words, scene, boxes)).right:
                yield case

    def sentences(self, screen: Screen) -> Iterator[Case]:
        """Requests that hold a caption, or a part of one, among words that may mislead."""
        random, scene = self._random, _scene(screen)
        written = [i for i in scene.items if i.tag in KIND_WORDS and i.names and not i.guessed]
        written = [i for i in written if 3 < len(i.names[0]) < 40 and i.names[0][:3].isalpha()]
        written.sort(key=lambda item: random.random() - 0.4 * item.in_front)
        for item in written[:SENTENCES]:
            words = item.names[0].split()
            said = random.choice([words, words, words[1:], words[:-1]]) if len(words) > 2 else words
            action = Action("", item.tag, [" ".join(said)])
            right = [at for at, other in enumerate(scene.items) if other.match(item.names[0])]
            request = Request(in_a_sentence(action, random.choice(self._sayings), random))
            yield Case("sentence", request, scene, right)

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
        if (
            translated := self._lessons.translated(name.rstrip(".…:"), language)
        ) not in name and random.random() < 0.1:
            options.append(("translated", translated, translated))
        if not (options := [option for option in options if self._uses[option[1]] < MAX_USES]):
            return None
        source, used, words = random.choice(options)
        self._uses[used] += 1
        return source, words, action.keys | own.keys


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
                yield _case("lacking", case.request.text, _scene(page.screen(without=meant)), [])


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


def errand_cases(random: Random) -> Iterator[Case]:
    """Each step stands among steps of its site's other errands, and now and then among its own neighbours."""
    for number, site in enumerate(errands()):
        for task, moves in site:
            strangers = [move for other, own in site if other != task for move in own]
            for place, move in 2 * list(enumerate(moves)):
                # After typing, the goal's open words mislead most.
                has_typed = bool(place and moves[place - 1].value)
                near = moves[max(0, place - 2) : place + 4] * (random.random() < (0.8 if has_typed else 0.25))
                rivals = [m for m in (*random.sample(strangers, 14), *near) if m.caption != move.caption]
                scene = scene_of([Listed(each.tag, text=each.caption) for each in (move, *rivals)])
                request = Request(task, [m.done for m in moves[:place]], listed=True)
                yield Case("errand", request, scene, [0], number)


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
