"""Tells whether a tree's row or a section is unfolded."""

from __future__ import annotations

from deskhand.actions.marks import last_mark
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

LEAST_SPREAD = 0.85  # a browser's triangle has three equal sides
REACH = 3  # in heights of the caption; an icon may stand between the two


def is_expanded(view: View, row: Element) -> bool | None:
    """Asks the accessibility tree, and else the arrow before the caption. None if neither tells.

    An arrow after a caption says nothing: there, one that points down is as often shut as open.
    """
    there = [n for n in view.screen.nodes if n.expanded is not None and n.box.holds(row.box.centre)]
    if there:
        return min(there, key=lambda node: node.box.area).expanded
    worded = [e for e in view.screen.elements if e.text == row.name and e.box.same_line(row.box)]
    caption = min(worded, key=lambda e: e.box.apart(row.box)[0], default=row)
    words = (caption.lines[0].box if caption.lines else caption.box).grown(2)
    before = Box(words.x1 - REACH * words.height, words.y1, words.x1, words.y2)
    icons = [e.box.x1 for e in view.screen.elements if e.tag == "icon" and before.holds(e.box.centre)]
    others = [e.box for e in view.screen.elements if e.tag in ("select", "input", "button") and e != row]
    for right in (before.x2, max(icons, default=before.x2)):
        mark = last_mark(view.snapshot, before._replace(x2=right), LEAST_SPREAD)
        if mark and not any(box.holds(mark.box.centre) for box in others):
            return {"down": True, "right": False}.get(mark.shape)
    return None
