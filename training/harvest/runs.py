"""One app in one look: what it is given, and where its screens go."""

from __future__ import annotations

import time
from pathlib import Path
from random import Random

from training.harvest.apps import App
from training.harvest.labels import Labels
from training.harvest.looks import Look
from training.harvest.records import Click, Screen

_LANGUAGES = ("de", "es", "fr", "pt")


class Run:
    """The app's name and the run's number decide everything that is left to chance."""

    def __init__(self, app: App, number: int, harvest: Path) -> None:
        self.app, self.number = app, number
        self.rng = Random(f"{app.name} {number}")
        translated = number > 0 and app.toolkit != "wine" and self.rng.random() < 0.3
        spoken = ("de", "fr") if app.toolkit == "libreoffice" else _LANGUAGES
        self.look = Look.choose(self.rng, app.toolkit, self.rng.choice(spoken) if translated else "en")
        self.folder = harvest / app.split / f"{app.name}.{self.look.language}.{number}"
        self._saved = 0
        self.start_clock()

    def start_clock(self) -> None:
        self._deadline = time.monotonic() + self.app.seconds

    def wants_more(self) -> bool:
        return self._saved < self.app.screens and time.monotonic() < self._deadline

    def save(self, labels: Labels, click: Click | None = None) -> Screen:
        screen = Screen(
            self.folder / f"{self._saved:04}.png",
            self.app.name,
            self.app.toolkit,
            self.app.split,
            self.look.language,
            "" if self.app.toolkit in ("web", "wine") else str(self.look),
            self.look.scale,
            labels.nodes,
            labels.finish(),
            click,
        )
        screen.save(labels.image)
        self._saved += 1
        return screen
