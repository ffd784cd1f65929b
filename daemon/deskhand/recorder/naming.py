"""How a job refers to the window and the control of a step: by words, or else by a picture."""

from __future__ import annotations

import hashlib
import io
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from deskhand.actions.matching import Matcher, Purpose
from deskhand.actions.scope import windows_in_scope
from deskhand.core.errors import BadInputError
from deskhand.core.targets import Target, WindowTitle
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand.ranking.ranker import Ranker
from deskhand.recorder.draft import Entry, SecretNames
from deskhand.recorder.stable_text import steady_title, titled
from deskhand.recorder.targets import Describer
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

# A button's edge changes with the pointer and the focus.
RIM, SMALLEST_WITH_RIM = 3, 26
COUNTED = "Only its place in the order tells this control from others. Check that the order stays the same."
PICTURED = "This icon has no name, so it goes by a picture, which fits only this theme and scale."


def pictured(
    icon: Element, view: View, known: Describer, keep: Callable[[str, bytes], None]
) -> Target | None:
    box = icon.box.grown(-RIM) if min(icon.box.width, icon.box.height) > SMALLEST_WITH_RIM else icon.box
    content = io.BytesIO()
    Image.fromarray(view.snapshot.crop(box)).save(content, "PNG")
    # By its content, so that a new recording never changes the picture of an old job.
    name = f"icon-{hashlib.sha256(content.getvalue()).hexdigest()[:6]}.png"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(content.getvalue())
        base = Target(image=path)
        try:
            found = [e for e in known.matcher.find(base, "press") if e.box.iou(box) > 0.8]
        except BadInputError:  # it is one plain colour
            return None
        target = known.describe(found[0], "press", [base]) if found else None
    if target is None:
        return None
    keep(name, content.getvalue())
    return target.model_copy(update={"image": Path(name)})


class NamelessError(Exception):
    """No target finds the control."""


class Namer:
    def __init__(self, ranker: Ranker, cells: frozenset[str]) -> None:
        self._ranker, self._cells = ranker, cells
        self._titles: dict[tuple[int, str], str] = {}
        self.keeper = SecretNames()
        self.entered: set[str] = set()
        self.pictures: dict[str, bytes] = {}

    def title(self, done: Proposal) -> str | None:
        snapshot = done.view.snapshot
        if (window := titled(done.window, snapshot)) is None:
            return None
        key = window.id, window.app
        if key not in self._titles or not WindowTitle(contains=self._titles[key]).fits(window.title):
            self._titles[key] = steady_title(window, snapshot, self.entered)
        title = self._titles[key]
        return title if done.window in windows_in_scope(snapshot, WindowTitle(contains=title)) else None

    def within(self, view: View, title: str | None) -> Describer:
        snapshot, elements = view.snapshot, list(view.screen.elements)
        if title:
            windows = windows_in_scope(snapshot, WindowTitle(contains=title))
            elements = [e for e in elements if snapshot.window_at(e.box.centre) in windows]
        return Describer(Matcher(view, self._ranker).among(elements), self.keeper.shows_in, self.entered)

    def target(
        self, done: Proposal, purpose: Purpose, entry: Entry, among: list[Element] | None = None
    ) -> Any:
        """As the job has it. What its author should know goes into the entry's notes."""
        element = done.target
        assert element is not None
        known = self.within(done.view, entry.window)
        known = replace(
            known, matcher=known.matcher.among(among) if among else known.matcher, cells=self._cells
        )
        bases = known.names_of(element)
        if element.tag in FIELD_TAGS | TOGGLE_TAGS:
            bases.append(Target(tag=element.tag))
        target = known.describe(element, purpose, bases)
        if target is None and (target := pictured(element, done.view, known, self.pictures.__setitem__)):
            entry.notes.append(PICTURED)
        if target is None:
            raise NamelessError
        if target.nth:
            entry.notes.append(COUNTED)
        return target.plain()
