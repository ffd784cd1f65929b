"""Captures and parses the live screen, or only its open menus."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from deskhand.core.errors import NoDesktopError
from deskhand.core.settings import AccessibilitySettings
from deskhand.desktop.capture import Camera
from deskhand.desktop.stack import WindowBackend
from deskhand.engine.pixels import changed_pixels, identical, more_than_caret
from deskhand.engine.store.icon_names import LearntIcons, with_learnt_names
from deskhand.engine.view import Snapshot, View
from deskhand.ranking.results import Ranking
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.ocr.doubts import Examined, Font
from deskhand_parsers.parse_cache import Memory
from deskhand_parsers.parser import Parser, Reading
from deskhand_parsers.runtime.devices import return_free_memory
from deskhand_parsers.screen import FIELD_TAGS, SKIMMED, Pixels, Screen, Window
from deskhand_parsers.tree.reader import TreeEntry, TreeNode, TreeReader, TreeTable

CALM = 1.0  # seconds
MAX_PIXELS_AHEAD = 600_000
FEWEST_ENTRIES = 3  # a tooltip is a window of the same kind


class ScreenReader:
    def __init__(
        self,
        parser: Parser,
        windows: WindowBackend,
        accessibility: AccessibilitySettings,
        learnt: LearntIcons,
    ) -> None:
        self._camera = Camera()
        self._parser = parser
        self._learnt = learnt
        self._windows = windows
        self._tree = TreeReader(accessibility.deadline) if accessibility.enabled else None
        self._parsing = threading.Lock()
        self._memory = Memory()
        self._last: tuple[tuple[Box, int], View] | None = None
        self._calm_until = 0.0
        """Until then, a change as thin as a caret is taken for one."""
        self._is_ahead = False

    def close(self) -> None:
        self._camera.close()
        if self._tree:
            self._tree.close()

    def snapshot(self) -> Snapshot:
        stack = self._windows.stack()
        frame = self._camera.capture()
        placed = map(frame.window_to_pixels, stack.windows)
        windows = tuple(window for window in placed if window.box.area)
        if windows and not frame.image[::4, ::4].any():
            raise NoDesktopError("The screen is entirely black. Wake and unlock it, then try again.")
        return Snapshot(frame, windows, stack.focus, tuple(map(frame.box_to_pixels, stack.ignored)))

    def parse(
        self, snapshot: Snapshot, area: Box | None = None, *, menus: bool = False, skim: bool = False
    ) -> View:
        """An area of open `menus` is seen only once, so it doesn't push the others out of the memory."""
        area = area or snapshot.frame.box
        with self._parsing:
            key, last = (area, self._learnt.edition), self._last
            but_for_caret = time.monotonic() < self._calm_until
            is_ahead, self._is_ahead = self._is_ahead, False
            if last and last[0] == key and _alike(last[1].snapshot, snapshot, area, but_for_caret):
                if is_ahead:
                    self._calm_until = time.monotonic() + CALM
                return View(snapshot, last[1].screen)
            tree, memory = self._start_tree(snapshot, area if menus else None), self._memory
            image = _without_own_windows(snapshot)
            screen = self._parser.parse(
                image,
                area=area,
                windows=snapshot.windows,
                tree=tree,
                memory=None if menus else memory,
                skim=skim,
            )
            kept = (e for e in screen.elements if not any(b.holds(e.box.centre) for b in snapshot.ignored))
            view = self.with_learnt_names(
                View(snapshot, self._masked(replace(screen, elements=tuple(kept)), snapshot))
            )
            is_whole = not (skim and any(SKIMMED in element.text for element in screen.elements))
            if is_whole and memory is self._memory:  # or else its task has ended meanwhile
                self._last, self._calm_until = (key, view), time.monotonic() + CALM
            return view

    def parse_ahead(self, snapshot: Snapshot, area: Box) -> None:
        """Parses a picture that may not be the final one, so that `parse` has its answer if it is.

        That is left out where it could be costly, and for a tree, which may lag behind its pixels.
        """
        if (last := self._last) is None or not 0 < area.area <= MAX_PIXELS_AHEAD:
            return
        if last[1].snapshot.focus == snapshot.focus and not last[1].screen.nodes:
            self.parse(snapshot, area)
        if self._last is not last:
            self._calm_until, self._is_ahead = 0.0, True

    def expect_change(self) -> None:
        """Input is being sent, and a typed "l" is no wider than a caret."""
        self._calm_until, self._is_ahead = 0.0, False

    def with_learnt_names(self, view: View) -> View:
        return with_learnt_names(view, self._learnt)

    def read(self, snapshot: Snapshot, box: Box) -> Reading:
        with self._parsing:
            return self._parser.read(snapshot.frame.image, box, self._memory)

    def examine(self, snapshot: Snapshot, box: Box) -> Examined:
        with self._parsing:
            return self._parser.examine(snapshot.frame.image, box)

    def examine_cell(self, snapshot: Snapshot, box: Box, font: Font | None = None) -> Examined:
        with self._parsing:
            return self._parser.examine_cell(snapshot.frame.image, box, font)

    def tables(self, window: Window) -> list[TreeTable]:
        """The tables of a window's app as its accessibility tree has them now, with the cells in view."""
        with self._parsing:
            return self._tree.tables(window.pid) if self._tree and window.pid is not None else []

    def menus(self, window: Window, only: Sequence[str] = ()) -> list[TreeEntry]:
        """The entries of a window's closed menus; or of `only` one, and then with their state."""
        with self._parsing:
            return self._tree.menus(window.pid, window.title, only) if self._tree and window.pid else []

    def activate(self, window: Window) -> None:
        self._windows.activate(window.id)

    def forget(self) -> None:
        """A task's pictures of the screen aren't kept."""
        self._last, self._memory = None, Memory()
        return_free_memory()

    def _masked(self, screen: Screen, snapshot: Snapshot) -> Screen:
        """Marks the password fields that only the window system knows of."""
        window = snapshot.window(snapshot.focus)
        fields = self._windows.password_fields(window.id) if window else []
        if not (boxes := [snapshot.frame.box_to_pixels(box) for box in fields]):
            return screen

        def is_hidden(box: Box) -> bool:
            return snapshot.window_at(box.centre) == window and any(each.holds(box.centre) for each in boxes)

        elements = (
            replace(e, text="", value=None, state=e.state | {"password"})
            if e.tag in FIELD_TAGS and is_hidden(e.box)
            else e
            for e in screen.elements
        )
        nodes = (replace(node, value=None) if is_hidden(node.box) else node for node in screen.nodes)
        return replace(screen, elements=tuple(elements), nodes=tuple(nodes))

    def _start_tree(self, snapshot: Snapshot, menus: Box | None) -> Callable[[], list[TreeNode]]:
        window = snapshot.window(snapshot.focus) or next(iter(snapshot.windows), None)
        if self._tree is None or window is None or window.pid is None:
            return list
        self._tree.start(window.pid, menus and snapshot.frame.box_to_pointer(menus))
        return partial(self._collect, self._tree, snapshot)

    def _collect(self, tree: TreeReader, snapshot: Snapshot) -> list[TreeNode]:
        to_pixels, from_tree = snapshot.frame.box_to_pixels, self._windows.from_tree
        return [replace(node, box=to_pixels(from_tree(node.box))) for node in tree.collect()]


def _without_own_windows(snapshot: Snapshot) -> Pixels:
    """Dropping their elements afterwards isn't enough: their text would still name regions and fields."""
    own = [box for box in (each.overlap(snapshot.frame.box) for each in snapshot.ignored) if box.area]
    image = snapshot.frame.image.copy() if own else snapshot.frame.image
    for box in own:
        image[box.slices] = image[max(0, box.y1 - 1), max(0, box.x1 - 1)]
    return image


def _alike(first: Snapshot, second: Snapshot, area: Box, but_for_caret: bool) -> bool:
    if (first.windows, first.ignored) != (second.windows, second.ignored):
        return False
    before, now = first.crop(area), second.crop(area)
    # A faint change is no caret's, and may be a control that is being disabled.
    return identical(before, now) or (
        but_for_caret
        and before.shape == now.shape
        and not more_than_caret(changed_pixels(before, now, noise=0))
    )


def look_in_menus(reader: ScreenReader, snapshot: Snapshot, earlier: View) -> View | None:
    """None unless only menus have opened or closed since the earlier view.

    The rest of the view is what the earlier one had and still looks the same. That may be incomplete, so it
    is context, and no place to find a target.
    """
    menus, before = open_menus(snapshot), earlier.snapshot
    others, old = snapshot.windows[len(menus) :], before.windows[len(open_menus(before)) :]
    if not menus or others != old or snapshot.frame.box != before.frame.box:
        return None
    fresh = reader.parse(snapshot, Box.around(menu.box for menu in menus), menus=True).screen
    offset = len(earlier.screen.regions)

    def shifted(region: int | None) -> int | None:
        return None if region is None else region + offset

    entries = [
        replace(e, region=shifted(e.region))
        for e in fresh.elements
        if snapshot.window_at(e.box.centre) in menus
    ]
    if sum(entry.tag == "menuitem" for entry in entries) < FEWEST_ENTRIES:
        return None
    context = [
        e
        for e in earlier.screen.elements
        if snapshot.window_at(e.box.centre) not in menus
        and identical(before.crop(e.box), snapshot.crop(e.box))
    ]
    regions = [replace(r, id=r.id + offset, parent=shifted(r.parent)) for r in fresh.regions]
    ordered = tuple(e for line in in_lines([*entries, *context], lambda e: e.box) for e in line)
    screen = Screen(fresh.size, ordered, (*earlier.screen.regions, *regions))
    # The controls around a menu stay its rivals: Send must not lose "send it" to Send later.
    rivals = tuple(e for e in ordered if e.tag not in ("text", "td", "textarea") or e in entries)
    return View(snapshot, screen, replace(screen, elements=rivals))


def is_found_in_menu(ranking: Ranking, view: View) -> bool:
    if ranking.status != "found":
        return False
    return view.snapshot.window_at(ranking.candidates[0].element.box.centre) in open_menus(view.snapshot)


def open_menus(snapshot: Snapshot) -> list[Window]:
    return list(takewhile(lambda window: window.kind == "menu", snapshot.windows))
