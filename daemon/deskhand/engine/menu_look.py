"""A look at the open menus alone. What is wanted next is nearly always in them, and they are small."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

import numpy as np

from deskhand.engine.eyes import Eyes
from deskhand.engine.view import Snapshot, View
from deskhand.ranking.results import Ranking
from deskhand_parsers.geometry import Box
from deskhand_parsers.ordering import in_lines
from deskhand_parsers.screen import Screen, Window

FEWEST_ENTRIES = 3  # a tooltip is a window of the same kind


def look_in_menus(eyes: Eyes, snapshot: Snapshot, earlier: View) -> View | None:
    """None unless only menus have opened or closed since the earlier view.

    The rest of the view is what the earlier one had and still looks the same. That may be incomplete, so it
    is context, and no place to find a target.
    """
    menus, before = _open_menus(snapshot), earlier.snapshot
    others, old = snapshot.windows[len(menus) :], before.windows[len(_open_menus(before)) :]
    if not menus or others != old or snapshot.frame.box != before.frame.box:
        return None
    fresh = eyes.parse(snapshot, Box.around(menu.box for menu in menus), menus=True).screen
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
        and np.array_equal(before.crop(e.box), snapshot.crop(e.box))
    ]
    regions = [replace(r, id=r.id + offset, parent=shifted(r.parent)) for r in fresh.regions]
    ordered = tuple(e for line in in_lines([*entries, *context], lambda e: e.box) for e in line)
    screen = Screen(fresh.size, ordered, (*earlier.screen.regions, *regions))
    # The controls around a menu stay its rivals: Send must not lose "send it" to Send later.
    rivals = tuple(e for e in ordered if e in entries or e.tag not in ("text", "td", "textarea"))
    return View(snapshot, screen, replace(screen, elements=rivals))


def is_found_in_menu(ranking: Ranking, view: View) -> bool:
    if ranking.status != "found":
        return False
    return view.snapshot.window_at(ranking.candidates[0].element.box.centre) in _open_menus(view.snapshot)


def _open_menus(snapshot: Snapshot) -> list[Window]:
    return list(takewhile(lambda window: window.kind == "menu", snapshot.windows))
