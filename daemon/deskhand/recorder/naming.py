"""How a job refers to the window and the control of a step: by words that stay, or else by a picture."""

from __future__ import annotations

import hashlib
import io
import re
import tempfile
from collections.abc import Collection
from pathlib import Path

from PIL import Image

from deskhand.actions.matching import Matcher, Purpose
from deskhand.actions.scope import windows_in_scope
from deskhand.actions.selectors import TargetMaker, stable_words
from deskhand.core.errors import BadInputError
from deskhand.core.targets import Target, WindowTitle
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View
from deskhand.ranking.ranker import Ranker
from deskhand.recorder.draft import Entry, SecretNames
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Window

TITLE_PARTS = re.compile(r"\s+[-–—|·:»]\s+|:\s+")
# A button's edge changes with the pointer and the focus.
RIM, SMALLEST_WITH_RIM = 3, 26
COUNTED = "Only its place in the order tells this control from others. Check that the order stays the same."
PICTURED = "This icon has no name, so it goes by a picture, which fits only this theme and scale."


class NamelessError(Exception):
    """No target finds the control."""


class Namer:
    def __init__(self, ranker: Ranker, cells: frozenset[str]) -> None:
        self._ranker, self._cells = ranker, cells
        self._titles: dict[tuple[int, str], WindowTitle] = {}
        self.secrets = SecretNames()
        self.entered: set[str] = set()
        self.pictures: dict[str, bytes] = {}

    def title(self, done: Proposal) -> WindowTitle | None:
        """Returns the `window` of a step. It stays the same for as long as it fits."""
        snapshot = done.view.snapshot
        if (window := titled(done.window, snapshot)) is None:
            return None
        key = window.id, window.app
        if key not in self._titles or not self._titles[key].fits(window.title):
            self._titles[key] = WindowTitle(contains=_stable_title(window, snapshot, self.entered))
        return self._titles[key] if done.window in windows_in_scope(snapshot, self._titles[key]) else None

    def maker(self, view: View, entry: Entry, among: list[Element] | None = None) -> TargetMaker:
        """Returns a maker that sees what the entry's step will see: its window, or else these elements."""
        snapshot, elements = view.snapshot, among or list(view.screen.elements)
        if entry.window and not among:
            windows = windows_in_scope(snapshot, entry.command.window)
            elements = [e for e in elements if snapshot.window_at(e.box.centre) in windows]
        matcher = Matcher(view, self._ranker).among(elements)
        return TargetMaker(matcher, self.secrets.shows_in, self.entered, self._cells)

    def target(
        self, done: Proposal, purpose: Purpose, entry: Entry, among: list[Element] | None = None
    ) -> Target:
        """Returns a target for the control. What the job's author should know goes into the entry's notes."""
        element, maker = done.target, self.maker(done.view, entry, among)
        assert element is not None
        bases = maker.names_of(element)
        if element.tag in FIELD_TAGS | TOGGLE_TAGS:
            bases.append(Target(tag=element.tag))
        target = maker.unique(element, purpose, bases) or self._pictured(element, maker)
        if target is None:
            raise NamelessError
        entry.notes += [PICTURED] * bool(target.image) + [COUNTED] * bool(target.nth)
        return target

    def _pictured(self, icon: Element, maker: TargetMaker) -> Target | None:
        box = icon.box.grown(-RIM) if min(icon.box.width, icon.box.height) > SMALLEST_WITH_RIM else icon.box
        content = io.BytesIO()
        Image.fromarray(maker.matcher.view.snapshot.crop(box)).save(content, "PNG")
        # By its content, so that a new recording never changes the picture of an old job.
        name = f"icon-{hashlib.sha256(content.getvalue()).hexdigest()[:6]}.png"
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / name).write_bytes(content.getvalue())
            base = Target(image=path)
            try:
                found = [e for e in maker.matcher.find(base, "press") if e.box.iou(box) > 0.8]
            except BadInputError:  # it is one plain colour
                return None
            if not (found and (target := maker.unique(found[0], "press", [base]))):
                return None
        self.pictures[name] = content.getvalue()
        return target.model_copy(update={"image": Path(name)})


def family_of(window: Window, snapshot: Snapshot) -> list[Window]:
    """Returns the windows of its program."""
    return [
        other
        for other in snapshot.windows
        if window.id in (other.id, other.owner)
        or other.id == window.owner
        or (window.client is not None and other.client == window.client)
    ]


def titled(window: Window, snapshot: Snapshot) -> Window | None:
    """Returns the window itself, or the one that a menu or an untitled dialog belongs to."""
    candidates = [w for w in family_of(window, snapshot) if w.kind != "menu" and w.title.strip()]
    best = [w for wanted in (window.id, window.owner, snapshot.focus) for w in candidates if w.id == wanted]
    return next(iter(best + candidates), None)


def _stable_title(window: Window, snapshot: Snapshot, values: Collection[str]) -> str:
    """Returns the program's name if that tells it from the other windows, and more of the title if not."""
    parts = TITLE_PARTS.split(window.title.strip())
    if window.kind == "window":
        parts.reverse()
        parts.sort(key=lambda part: not (window.app and window.app.casefold() in part.casefold()))
    stable = [words for part in parts if (words := stable_words(part, values))]
    others = [w.title.casefold() for w in snapshot.windows if w.id != window.id and w.kind == "window"]
    choices = [*stable, *(part.strip("*•● ") or part for part in parts)]
    return next((c for c in choices if not any(c.casefold() in other for other in others)), choices[0])
