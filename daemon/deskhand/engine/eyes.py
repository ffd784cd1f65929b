"""Capturing and parsing the live screen."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from deskhand.desktop.capture import Camera
from deskhand.desktop.windows import Windows
from deskhand.engine.learnt import LearntIcons
from deskhand.engine.naming import with_learnt_names
from deskhand.engine.view import Snapshot, View
from deskhand.errors import NoDesktopError
from deskhand.settings import AccessibilitySettings
from deskhand_parsers.geometry import Box
from deskhand_parsers.memory import Memory
from deskhand_parsers.parser import Parser, Reading
from deskhand_parsers.runtime import return_free_memory
from deskhand_parsers.screen import Pixels, Window
from deskhand_parsers.tree import TreeNode, TreeReader


class Eyes:
    def __init__(
        self, parser: Parser, windows: Windows, accessibility: AccessibilitySettings, learnt: LearntIcons
    ) -> None:
        self._camera = Camera()
        self._parser = parser
        self._learnt = learnt
        self._windows = windows
        self._tree = TreeReader(accessibility.deadline) if accessibility.enabled else None
        self._parsing = threading.Lock()
        self._memory = Memory()
        self._last: tuple[tuple[Box, int], View] | None = None

    def close(self) -> None:
        self._camera.close()
        if self._tree:
            self._tree.close()

    def snapshot(self) -> Snapshot:
        stack = self._windows.stack()
        frame = self._camera.capture()
        placed = (replace(w, box=frame.box_to_pixels(w.box).overlap(frame.box)) for w in stack.windows)
        windows = tuple(window for window in placed if window.box.area)
        if windows and not frame.image[::4, ::4].any():
            raise NoDesktopError("The screen is entirely black. Wake and unlock it, then try again.")
        return Snapshot(frame, windows, stack.focus, tuple(map(frame.box_to_pixels, stack.ignored)))

    def parse(self, snapshot: Snapshot, area: Box | None = None, *, menus: bool = False) -> View:
        """An area of open `menus` is seen only once, so it doesn't push the others out of the memory."""
        area = area or snapshot.frame.box
        with self._parsing:
            key, last = (area, self._learnt.edition), self._last
            if last and last[0] == key and _alike(last[1].snapshot, snapshot, area):
                return View(snapshot, last[1].screen)
            tree, memory = self._start_tree(snapshot, area if menus else None), self._memory
            image = _without_own_windows(snapshot)
            screen = self._parser.parse(
                image, area=area, windows=snapshot.windows, tree=tree, memory=None if menus else memory
            )
            kept = (e for e in screen.elements if not any(b.holds(e.box.centre) for b in snapshot.ignored))
            view = self.with_learnt_names(View(snapshot, replace(screen, elements=tuple(kept))))
            if memory is self._memory:  # or else its task has ended meanwhile
                self._last = key, view
            return view

    def with_learnt_names(self, view: View) -> View:
        return with_learnt_names(view, self._learnt)

    def read(self, snapshot: Snapshot, box: Box) -> Reading:
        with self._parsing:
            return self._parser.read(snapshot.frame.image, box)

    def activate(self, window: Window) -> None:
        self._windows.activate(window.id)

    def forget(self) -> None:
        """A task's pictures of the screen aren't kept."""
        self._last, self._memory = None, Memory()
        return_free_memory()

    def _start_tree(self, snapshot: Snapshot, menus: Box | None) -> Callable[[], list[TreeNode]]:
        window = snapshot.window(snapshot.focus) or next(iter(snapshot.windows), None)
        if self._tree is None or window is None or window.pid is None:
            return list
        self._tree.start(window.pid, menus and snapshot.frame.box_to_pointer(menus))
        return partial(self._collect, self._tree, snapshot, window)

    def _collect(self, tree: TreeReader, snapshot: Snapshot, window: Window) -> list[TreeNode]:
        to_pixels, from_tree = snapshot.frame.box_to_pixels, self._windows.from_tree
        nodes = (replace(node, box=to_pixels(from_tree(node.box))) for node in tree.collect())
        # A covered control still calls itself showing, and must not lend its name to what covers it.
        return [n for n in nodes if (top := snapshot.window_at(n.box.centre)) and top.pid == window.pid]


def _without_own_windows(snapshot: Snapshot) -> Pixels:
    """Dropping their elements afterwards isn't enough: their text would still name regions and fields."""
    own = [box for box in (each.overlap(snapshot.frame.box) for each in snapshot.ignored) if box.area]
    image = snapshot.frame.image.copy() if own else snapshot.frame.image
    for box in own:
        image[box.slices] = image[max(0, box.y1 - 1), max(0, box.x1 - 1)]
    return image


def _alike(first: Snapshot, second: Snapshot, area: Box) -> bool:
    same_windows = (first.windows, first.ignored) == (second.windows, second.ignored)
    return same_windows and np.array_equal(first.crop(area), second.crop(area))
