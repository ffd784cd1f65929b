"""Measures the parser on fresh pages of real widgets: `python -m training.detector.measure [PAGES]`."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random

from PySide6.QtWidgets import QApplication

from deskhand_parsers.detect.grid import FRAME_KINDS, TOGGLE_KINDS
from deskhand_parsers.layout.cells import CELL_KINDS
from deskhand_parsers.parser import Parser
from training.detector import gtk, qt, tk, web
from training.detector.page import Mark, Page

SURE = 0.9


def trials(parser: Parser, page: Page) -> Iterator[tuple[str, bool]]:
    elements = parser.parse(page.image).elements
    for mark in page.marks:
        if mark.kind not in FRAME_KINDS or mark.kind in CELL_KINDS:
            continue
        found = next((e for e in elements if e.interactive and e.box.iou(mark.box) > 0.5), None)
        yield "found", found is not None
        if not found:
            continue
        yield "tag", mark.kind in (found.tag, found.role) or (found.tag, mark.kind) == ("icon", "button")
        yield "disabled" if mark.disabled else "enabled", ("disabled" in found.state) == mark.disabled
        if mark.kind in TOGGLE_KINDS:
            yield "checked", ("checked" in found.state) == mark.checked
        elif mark.kind == "button" and mark.text:
            yield "caption" if len(mark.text) > 1 else "key", found.text == mark.text
        elif mark.kind == "input" and shows_whole_value(page, mark):
            text, confidence = parser.read(page.image, found.box)
            yield "read", text == mark.text.strip()
            if confidence >= SURE:
                yield "read when sure", text == mark.text.strip()


def shows_whole_value(page: Page, field: Mark) -> bool:
    ink = [mark for mark in page.marks if mark.kind == "text" and field.box.holds(mark.box.centre)]
    return bool(ink and field.text) and ink[0].box.x2 < field.box.x2 - 22


def main(count: int = 20) -> None:
    application, parser = QApplication(["measure", "-platform", "offscreen"]), Parser("cpu")
    rng = Random("never trained on")
    sources = {
        "GTK, themes held back": gtk.render(rng, gtk.HELD_BACK),
        "Qt": qt.render(rng),
        "HTML": web.render(rng),
        # Last, since Tk keeps its connection and ends the process once it finds the display gone.
        "Tk, themes held back": tk.render(rng, tk.HELD_BACK),
    }
    for source, pages in sources.items():
        results = defaultdict(list)
        for page in islice(pages, count):
            for name, passed in trials(parser, page):
                results[name].append(passed)
        pages.close()
        print(
            source,
            *(f"{name} {sum(all_)}/{len(all_)}" for name, all_ in sorted(results.items())),
            sep=", ",
            flush=True,
        )
    application.shutdown()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
