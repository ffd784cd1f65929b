"""Labels widgets from the pixels: a tree gives a control's room, and not where its caption or icon is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels
from training.detector.materials import font
from training.harvest import pixels
from training.harvest.labels import MARKS, Labels
from training.harvest.records import CONTROLS, REGIONS, Node, Role
from training.harvest.widgets import Widget

_FRAMED = ("button", "input", "select", "textarea", "tab", "column_header", "row_header")
_ONLY_TEXT = ("cell", "column_header", "row_header", "tab", "menuitem", "select", "input", "link")
_GREYED = 150
"""Classic Windows draws a disabled entry with less contrast than this."""


def label(image: Pixels, windows: Sequence[Widget], family: str, em: float, scale: float) -> Labels:
    """`windows` come lowest first, and `family` and `em` are the font of their captions."""
    labels = Labels(image, scale)
    for index, window in enumerate(windows):
        covers = [above.box for above in windows[index + 1 :]]
        _Window(labels, covers, family, em).visit(window, Box.of(image), None)
    return labels


def uncovered(box: Box, covers: Sequence[Box]) -> Box:
    """The largest strip of a box that shows beside each cover."""
    for cover in covers:
        if box.overlap(cover).area:
            strips = [
                box._replace(x1=cover.x2),
                box._replace(y1=cover.y2),
                box._replace(x2=cover.x1),
                box._replace(y2=cover.y1),
            ]
            box = max(strips, key=lambda strip: strip.area)
    return box


class _Window:
    def __init__(self, labels: Labels, covers: list[Box], family: str, em: float) -> None:
        self._labels, self._covers, self._family, self._em = labels, covers, family, em
        self._image, self._scale = labels.image, labels.scale
        self._taken = np.zeros(self._image.shape[:2], bool)

    def visit(self, widget: Widget, clip: Box, parent: int | None) -> None:
        room = widget.box.overlap(clip)
        box = uncovered(room, self._covers)
        # LibreOffice lists a second menu bar, with no size, over its toolbar.
        if not box.area and (widget.box.area or widget.role == "menubar"):
            return
        if widget.role and widget.role in REGIONS:
            parent = self._labels.add(Node(widget.role, room, widget.name, parent=parent))
        elif widget.role == "textarea":
            self._add_page(widget, room, parent)
        elif widget.role and self._shows_enough(box, widget.box):
            index, is_whole = self._add(widget, box, clip, parent)
            if is_whole:
                return
            parent = index
        elif widget.role in CONTROLS and box.area:
            self._labels.doubts.append(box)
        # A tab list's box may be its tabs' alone, and a bare one is smaller than its children.
        cuts = widget.box.area and widget.role in (None, "window", "dialog", "menu", "table", "tree", "list")
        for child in self._page_in_view(widget) if widget.stacked else widget.children:
            inherits = widget.disabled and (widget.role in CONTROLS or child.bare)
            self.visit(replace(child, disabled=True) if inherits else child, room if cuts else clip, parent)
        if widget.unlisted:
            self._add_entries(widget, box, parent)

    def _page_in_view(self, stack: Widget) -> list[Widget]:
        """The page whose captions are where the tree has them."""

        def agreement(page: Widget) -> float:
            rooms = [(each.value, each.box.grown(1)) for each in (page, *page.descendants()) if each.value]
            rooms = [(text, box) for text, box in rooms if box.share_inside(Box.of(self._image)) == 1][:30]
            met = sum(bool(self._caption(text, pixels.strokes(self._image, box, 0))) for text, box in rooms)
            return met * met / max(1, len(rooms)) + 0.4 * any(
                each.role == "textarea" for each in page.descendants()
            )

        scores = [agreement(page) for page in stack.children]
        return [stack.children[scores.index(max(scores))]] if max(scores, default=0) > 0.3 else []

    @staticmethod
    def _shows_enough(box: Box, whole: Box) -> bool:
        return box.height >= min(0.85 * whole.height, 60) > 0 and box.width >= min(0.85 * whole.width, 60) > 0

    def _add(self, widget: Widget, box: Box, clip: Box, parent: int | None) -> tuple[int | None, bool]:
        """Gives the parent for what lies in it, and whether that is all labelled already."""
        assert widget.role
        facts = {key: own for key, own in vars(widget).items() if key in Node.__dataclass_fields__}
        node = replace(Node(**facts), box=box, parent=parent)
        node.checked, node.selected = node.checked and widget.ticks, node.selected or node.checked
        if node.role in ("text", "icon"):
            self._add_ink(node, widget.value or widget.name)
            return parent, False
        if node.role in MARKS and self._add_mark(widget, node):
            return parent, True
        if node.role in ("slider", "scrollbar"):
            node.box = uncovered(box.grown(round(9 * self._scale) * widget.bare), self._covers)
            return self._labels.add(node, widget.fraction or 0), True
        owner = None if parent is None else self._labels.nodes[parent]
        if owner and owner.role in ("select", "input", "cell", "item") and self._is_part(node, owner):
            node.role = "select" if owner.role == "select" and node.role == "button" else node.role
        else:
            node.role = "button" if node.role in MARKS else node.role
            if node.role == "button" and box.width < 3 * box.height and self._is_one_colour(box):
                node.role = "swatch"
            node.box = self._framed(box, clip) if widget.bare else box
            if self._taken[box.slices].mean() > 0.15 or (index := self._labels.add(node)) == parent:
                return parent, False
            parent = index
        if widget.expanded is not None and node.role in ("item", "cell"):
            self._add_expander(node, parent)
        if node.role == "tab" and widget.bare:
            self._add_cross(node, box, parent)
        inner = {each.role for each in widget.descendants()}
        if not inner & {"text", "input", "cell"} and ("icon" not in inner or node.role == "input"):
            self._fill(widget, node, box, parent)
        return parent, False

    @staticmethod
    def _is_part(node: Node, owner: Node) -> bool:
        """A select's own button or field, or one of the pieces that GTK draws a cell from."""
        return node.role == "cell" or (owner.role in ("select", "input") and node.role in ("button", "input"))

    def _is_one_colour(self, box: Box) -> bool:
        """And not grey, as a button is whose icon is missing."""
        x, y = box.centre
        return pixels.is_blank(self._image, box.grown(-2)) and bool(np.ptp(self._image[y, x]) > 40)

    def _framed(self, content: Box, clip: Box) -> Box:
        frame = pixels.frame_around(self._image, content, round(36 * self._scale))
        padded = frame or content.grown(round(5 * self._scale))
        return uncovered(padded.overlap(clip.grown(round(19 * self._scale))), self._covers)

    def _put(self, role: Role, ink: Sequence[Box], like: Node, parent: int | None, text: str = "") -> None:
        if not ink or self._taken[(box := Box.around(ink)).slices].mean() > 0.3:
            return
        if any(box.share_inside(cover) > 0.1 for cover in self._covers):
            return
        self._taken[box.slices] = True
        words = pixels.word_boxes(text, ink)
        node = Node(role, box, text, disabled=like.disabled, parent=parent, words=words)
        node.expanded = like.expanded if role == "expander" else None
        self._labels.add(node)

    def _sizes(self, text: str) -> list[tuple[float, float]]:
        """How large a caption's ink would be, plain and bold."""
        boxes = (font(self._family, 48, bold).getmask(text[:120]).getbbox() for bold in (False, True))
        return [((b[2] - b[0]) * self._em / 48, (b[3] - b[1]) * self._em / 48) for b in boxes if b]

    def _is_icon(self, box: Box) -> bool:
        return 6 * self._scale <= max(box.width, box.height) <= 70 * self._scale and (
            box.width <= max(1.7 * box.height, 17 * self._scale) and box.width > 2
        )

    def _is_line(self, box: Box) -> bool:
        return 0.45 * self._em <= box.height <= 1.4 * self._em and box.width > 2

    def _add_ink(self, node: Node, text: str) -> None:
        """A label, a picture, or an entry of GTK's icon view, which is both."""
        rim = 4 * (node.role == "icon" and node.box.height > 1.3 * node.box.width)  # as in a field's frame
        ink = pixels.strokes(self._image, node.box.grown(not rim).overlap(Box.of(self._image)), rim)
        if not ink:
            return
        whole, rows = Box.around(ink), pixels.lines(ink, self._em)
        if node.role == "icon":
            if self._is_icon(whole) and node.box.height < 1.3 * node.box.width + 40:
                self._put("icon", ink, node, node.parent)
            return
        if len(rows) == 1 and (sizes := self._sizes(text)):
            # In any size, a text keeps its shape.
            if any(0.72 < whole.width / whole.height / (w / h) < 1.35 for w, h in sizes):
                self._put("text", ink, node, node.parent, " ".join(text.split()))
                return
            ink = ink if whole.width > 2 * whole.height else []
        if text or whole.width > 2 * whole.height:
            self._add_lines(ink, node, node.parent)

    def _add_lines(self, ink: list[Box], like: Node, parent: int | None, role: Role = "text") -> None:
        for row in pixels.lines([own for own in ink if own.height < 2 * self._em], self._em):
            for phrase in filter(self._is_line, pixels.side_by_side(row, 1.1 * self._em)):
                self._put(role, [phrase], like, parent)

    def _add_page(self, widget: Widget, room: Box, parent: int | None) -> None:
        """A text area, with an editor's line numbers apart from its lines. A menu may lie over it."""
        node = Node(
            "textarea", room, widget.name, disabled=widget.disabled, focused=widget.focused, parent=parent
        )
        if sum(room.share_inside(cover) for cover in self._covers) < 0.35:
            parent = self._labels.add(node)
        hidden = self._covers + [each.box for each in widget.descendants() if each.role == "scrollbar"]
        ink = pixels.strokes(self._image, room, 2)
        if ink := [own for own in ink if not any(map(own.share_inside, hidden))]:
            margin = pixels.side_by_side(ink, 4 * self._scale)[0]
            edge = margin.x2 if margin.width < 3 * self._em < margin.height else 0
            for in_margin in (True, False):
                self._add_lines([own for own in ink if (own.x1 < edge) == in_margin], node, parent)

    def _caption(self, text: str, ink: list[Box]) -> list[Box]:
        if not (sizes := self._sizes(text)):
            return []
        for row in reversed(pixels.lines(ink, self._em)):
            if found := pixels.find_caption(row, sizes, self._em):
                return [piece for piece in row if found.holds(piece.centre)]
        return []

    def _add_mark(self, widget: Widget, node: Node) -> bool:
        """False for a toggle that is drawn as a button."""
        text = widget.name or next((each.name for each in widget.descendants() if each.role == "text"), "")
        room, side = node.box, 24 * self._scale
        mark = replace(node, checked=widget.checked, selected=False, name=text)
        if node.role == "switch":
            self._labels.add(mark)
            return True
        owner = None if node.parent is None else self._labels.nodes[node.parent].role
        is_square = room.width < 1.6 * room.height
        if owner == "toolbar" or (is_square and room.height > side and owner not in ("table", "tree")):
            return False
        box = pixels.first_shape(self._image, room)
        is_mark = box and 0.45 * side <= box.height <= side and abs(box.width - box.height) <= 3 * self._scale
        if not box or not is_mark or (text and box.x1 - room.x1 > 7 * self._scale):
            # Nothing so low is a button, and a focus ring hides which it is. Both are left to be ignored.
            return not is_square and (room.height < 0.95 * side or widget.focused)
        ink = [piece for piece in pixels.strokes(self._image, room, 0) if piece.x1 > box.x2]
        self._taken[box.slices] = True
        index = self._labels.add(replace(mark, box=box))
        if caption := self._caption(text, ink):
            self._put("text", caption, node, index, text)
        else:
            self._add_lines(ink, node, index)
        return True

    def _add_expander(self, row: Node, parent: int | None) -> None:
        room = row.box._replace(x1=max(0, row.box.x1 - round(20 * self._scale)), x2=row.box.x1 + 1)
        ink = [] if uncovered(room, self._covers) != room else pixels.strokes(self._image, room, 1)
        # Where the tree has a row too far to the right, the room holds the start of its caption.
        if ink and 4 <= (box := Box.around(ink)).width <= 1.3 * self._em >= box.height and box.x2 < room.x2:
            self._put("expander", ink, row, parent)

    def _fill(self, widget: Widget, node: Node, box: Box, parent: int | None) -> None:
        """Finds a control's caption by its size, and tells the rest apart by where it lies."""
        rim = 0 if widget.bare else round((4 if node.role in _FRAMED else 2) * self._scale)
        box = box.grown(widget.bare).overlap(Box.of(self._image))
        if not (ink := pixels.strokes(self._image, box, rim)):
            return
        text = widget.value if node.role == "input" else widget.value or widget.name
        is_tool = node.role == "button" and box.width < 1.3 * box.height < 60 * self._scale and len(text) > 3
        if not (caption := [] if is_tool or widget.masked else self._caption(text, ink)):
            self._fill_unread(widget, node, ink, parent)
            return
        place = Box.around(caption)
        self._put("text", caption, node, parent, text)
        before = [piece for piece in ink if piece.x2 <= place.x1 or piece.y2 <= place.y1 - 2]
        if node.role == "menuitem" and self._add_tick(widget, box._replace(x2=place.x1 - 2), parent):
            before = []
        if before and not widget.ticks and self._is_icon(Box.around(before)):
            self._put("icon", before, node, parent)
        after = [piece for piece in ink if piece.x1 >= place.x2 and piece not in before]
        for clump in pixels.side_by_side(after, 0.8 * self._em):
            if node.role == "menuitem" and self._is_line(clump) and clump.width > 0.9 * self._em:
                self._put("text", [clump], node, parent)
            elif node.role in ("tab", "button") and self._is_icon(clump):
                self._put("cross" if node.role == "tab" else "icon", [clump], node, parent)

    def _add_tick(self, entry: Widget, room: Box, parent: int | None) -> bool:
        """A menu entry's check box or radio button. Qt doesn't say which entries have one, so any ring is."""
        box = pixels.first_shape(self._image, room._replace(x1=room.x1 + 2, y1=room.y1 + 1, y2=room.y2 - 1))
        if not box or not 11 <= box.height / self._scale <= 20 or abs(box.width - box.height) > 1:
            return False
        if not (entry.ticks or entry.checked or pixels.is_blank(self._image, box.grown(-box.width // 4))):
            return False
        role: Role = "radio" if pixels.is_round(self._image, box) else "checkbox"
        self._taken[box.slices] = True
        self._labels.add(
            Node(role, box, entry.name, disabled=entry.disabled, checked=entry.checked, parent=parent)
        )
        return True

    def _add_cross(self, tab: Node, caption: Box, parent: int | None) -> None:
        """GTK 3 leaves a tab's cross out of the tree. It is taken where it stands close by, alone."""
        room = caption._replace(x1=caption.x2 + 1, x2=caption.x2 + round(30 * self._scale))
        if ink := pixels.strokes(self._image, room.overlap(Box.of(self._image)), 0):
            box = Box.around(ink)
            if abs(box.width - box.height) < 2 and self._is_icon(box) and box.x2 < room.x2 - 3:
                self._put("cross", ink, tab, parent)

    def _fill_unread(self, widget: Widget, node: Node, ink: list[Box], parent: int | None) -> None:
        """For a control that has no caption, or whose caption isn't known or is cut short."""
        arrow, last = node.box.x2 - 2.4 * self._em, max(ink)
        is_low = last.height < 0.6 * self._em and last.width > 1.5 * last.height
        if node.role == "button" and node.box.width > 3 * node.box.height and last.x1 > arrow and is_low:
            node.role = "select"  # LibreOffice makes its own, of a button
        if node.role == "select" and not (ink := [own for own in ink if own.x1 < arrow]):
            return
        whole = Box.around(ink)
        has_text = bool(widget.name or widget.value or widget.textual or node.role.endswith("header"))
        reads = widget.textual or (has_text and node.role in _ONLY_TEXT and whole.height < 0.95 * self._em)
        if node.role in ("button", "item", "cell", "tab") and self._is_icon(whole) and not reads:
            self._put("icon", ink, node, parent)
            return
        role: Role = "dots" if widget.masked else "text"
        if node.role == "input" and not widget.value:
            role = "hint"
        clumps = pixels.side_by_side(ink, (0.3 if node.role == "button" else 0.42) * self._em)
        if len(clumps) > 1 and self._is_icon(clumps[0]) and clumps[0].height > max(11, 0.95 * self._em):
            self._put("icon", clumps[:1], node, parent)
            ink = [piece for piece in ink if piece.x1 >= clumps[0].x2]
        for phrase in pixels.side_by_side(ink, 0.8 * self._em):
            if phrase.x1 <= node.box.x1 and node.role in ("cell", "item"):  # it began outside
                continue
            is_short = phrase.width < 1.8 * phrase.height
            is_alone = phrase == whole and has_text
            if (self._is_line(phrase) or role == "dots") and (not is_short or (is_alone and role != "hint")):
                self._put(role, [phrase], node, parent)

    def _add_entries(self, region: Widget, box: Box, parent: int | None) -> None:
        """The entries of a Windows menu or status bar, which tells nothing to another process."""
        ink = [own for own in pixels.strokes(self._image, box, 3) if not self._taken[own.slices].any()]
        ink = [own for own in ink if own.height < 3 * self._em and own.y2 > box.y1 + 2]
        bars = [child.box for child in region.children if child.role == "scrollbar"]
        ink = [own for own in ink if not any(bar.holds(own.centre) for bar in bars)]
        if region.role == "statusbar":
            self._add_lines(ink, Node("statusbar", box), parent)
            return
        for row in pixels.lines(ink, self._em):
            line = Box.around(row)
            rooms = [each.grown(3) for each in pixels.side_by_side(row, 0.8 * self._em)]
            if region.role == "menu":
                rooms = [line.grown(2)._replace(x1=box.x1 + 3, x2=box.x2 - 3)]
            for room in rooms if 0.5 * self._em < line.height < 1.6 * self._em else ():
                room = room.overlap(box)
                greyed = bool(pixels.contrast(self._image[room.slices]).max() < _GREYED)
                self.visit(Widget("menuitem", room, disabled=greyed), box, parent)
