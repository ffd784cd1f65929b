"""From the live screen to a proposal: on a frame never seen, and again after a small change."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from functools import partial
from statistics import mean, median

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks.speed.baseline import Baseline
from benchmarks.speed.figures import Figure, Time, timed
from benchmarks.speed.scenes import SCENES, Scene, showing, xdotool
from deskhand.core.paths import Paths
from deskhand.core.settings import ModelSettings, Settings
from deskhand.desktop import system
from deskhand.desktop.capture import Camera
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import ScreenReader, is_found_in_menu, look_in_menus
from deskhand.engine.store.icon_names import LearntIcons
from deskhand.engine.view import View
from deskhand.server.models import Models
from deskhand_parsers.screen import Pixels

NEW, NEXT = "A never-seen 1080p frame", "The next step, after a menu opened"
KEYED = "The next step, after a key changed a window"
TARGETS = {NEW: 6, NEXT: 25, KEYED: 25}
WAYS = "by name", "by meaning"
MENU_OPENS_IN = 1.0


def unrelated_picture() -> Pixels:
    """For warming up. It shares no text with any scene."""
    picture = Image.new("RGB", (1920, 1080), "white")
    for row in range(8):
        words = f"Quartz jug {row} " + "vex " * row
        ImageDraw.Draw(picture).text((40, 40 + 40 * row), words, "black", ImageFont.load_default(15))
    return np.array(picture)


def warmed(settings: ModelSettings) -> Models:
    """Loaded and run once, with nothing of any scene in their caches."""
    models = Models(settings)
    models.ranker.locate("a pitcher of stone", models.parser.parse(unrelated_picture()))
    return models


@contextmanager
def eyes_of(models: Models) -> Iterator[ScreenReader]:
    learnt = LearntIcons(Paths.current().learnt)
    with (
        closing(system.backend().open_windows()) as windows,
        closing(ScreenReader(models.parser, windows, Settings().accessibility, learnt)) as reader,
    ):
        yield reader


def propose(
    reader: ScreenReader, models: Models, words: str, earlier: View | None = None
) -> tuple[str, View]:
    """As a task does: it skims, and a menu that has opened since the `earlier` view is read first."""
    snapshot = reader.snapshot()
    view = earlier and look_in_menus(reader, snapshot, earlier)
    ranking = view and models.ranker.locate(words, view.screen, meant_in=view.shortlist)
    if not (view and ranking and is_found_in_menu(ranking, view)):
        view = reader.parse(snapshot, skim=True)
        ranking = models.ranker.locate(words, view.screen)
    proposal = Proposal.at(Input("click", words), view, ranking.candidates[0].element)
    return f"{proposal.summary} ({ranking.status}{', risky' if proposal.risk else ''})", view


@contextmanager
def menu_of(scene: Scene) -> Iterator[None]:
    xdotool("key", scene.menu_keys)
    time.sleep(MENU_OPENS_IN)
    yield
    xdotool("key", "Escape")
    time.sleep(MENU_OPENS_IN / 2)


def screenshot() -> Pixels:
    with closing(Camera()) as camera:
        return camera.capture().image


class Steps:
    """Holds the baseline, which the prompt's part needs too."""

    def __init__(self, desktop: VirtualDesktop, rounds: int) -> None:
        self._desktop, self._rounds = desktop, rounds
        self._baseline = Baseline()
        self._baseline.best_line(unrelated_picture(), "warm up")
        self._times: dict[tuple[str, str], dict[str, list[Time]]] = defaultdict(lambda: defaultdict(list))

    def baseline_for(self, words: str) -> Time:
        """On the screen as it is."""
        return timed(partial(self._baseline.best_line, screenshot(), words))[1]

    def measure(self) -> list[Figure]:
        for name, scene in SCENES.items():
            with showing(scene, self._desktop):
                for _ in range(self._rounds):
                    self._round(name, scene)
        return [self._figure(moment, way) for moment in TARGETS for way in WAYS]

    def _round(self, name: str, scene: Scene) -> None:
        def note(moment: str, way: str, spent: Time, answer: str = "") -> None:
            self._times[moment, way][name].append(spent)
            print(f"{name}, {moment.lower()}, {way}: {spent.wall:.3f} s, {spent.cpu:.3f} s of CPU. {answer}")

        note(NEW, "baseline", self.baseline_for(scene.first.by_name))
        with menu_of(scene):
            note(NEXT, "baseline", self.baseline_for(scene.in_menu.by_name))
        for way, first, then, later in zip(
            WAYS, *map(astuple, (scene.first, scene.in_menu, scene.later)), strict=True
        ):
            models = warmed(ModelSettings(device="cpu"))
            with eyes_of(models) as reader:
                (answer, view), spent = timed(partial(propose, reader, models, first))
                note(NEW, way, spent, answer)
                with menu_of(scene):
                    (answer, _), spent = timed(partial(propose, reader, models, then, view))
                    note(NEXT, way, spent, answer)
                reader.parse(reader.snapshot())
                xdotool("key", scene.small_change)
                time.sleep(MENU_OPENS_IN)
                (answer, _), spent = timed(partial(propose, reader, models, later))
                note(KEYED, way, spent, answer)
        note(KEYED, "baseline", self.baseline_for(scene.later.by_name))

    def _typical(self, moment: str, way: str) -> Time:
        """The mean over the scenes of each one's median."""
        medians = [map(median, zip(*own, strict=True)) for own in self._times[moment, way].values()]
        return Time(*map(mean, zip(*medians, strict=True)))

    def _figure(self, moment: str, way: str) -> Figure:
        ours, theirs = self._typical(moment, way), self._typical(moment, "baseline")
        detail = f"{ours.wall * 1000:.0f} ms against {theirs.wall:.2f} s"
        return Figure(f"{moment}, {way}", theirs.wall / ours.wall, "x", TARGETS[moment], detail=detail)
