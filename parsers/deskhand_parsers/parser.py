"""Pixels in, a Screen out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from deskhand_parsers.detect.detector import Detections, Detector, seen_for
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons.namer import IconNamer
from deskhand_parsers.layout.cells import Cells
from deskhand_parsers.layout.context import settle_bare_text
from deskhand_parsers.layout.controls import build_elements
from deskhand_parsers.layout.fading import weigh_fading
from deskhand_parsers.layout.frames import settle_frames
from deskhand_parsers.layout.labels import attach_labels, join_captions, join_wrapped
from deskhand_parsers.layout.look_alikes import told_apart
from deskhand_parsers.layout.pictures import PICTURE_KINDS, with_pictures
from deskhand_parsers.layout.regions import Containers, arrange
from deskhand_parsers.layout.surfaces import Surface, find_surfaces, window_at
from deskhand_parsers.layout.tracks import TRACK_KINDS, build_tracks, off_the_thumbs
from deskhand_parsers.ocr.doubts import Examined, Font
from deskhand_parsers.ocr.readback import examine_cell, examine_content, read_content
from deskhand_parsers.ocr.recogniser import UNREAD, Reading, Recogniser
from deskhand_parsers.parse_cache import Memory, digest
from deskhand_parsers.published.files import BUILTIN
from deskhand_parsers.runtime.devices import Device, require_gpu_extra, workers
from deskhand_parsers.screen import Element, Pixels, Screen, Window
from deskhand_parsers.tree.fusion import fuse, place
from deskhand_parsers.tree.reader import TreeNode

__all__ = ["Parser", "Reading"]


class Parser:
    def __init__(self, device: Device, model: str = BUILTIN) -> None:
        """A published model finds the controls. Our own detector still finds the text for it."""
        self._detector = Detector(device)
        self._recogniser = Recogniser(device)
        self._published = None
        if model != BUILTIN:
            require_gpu_extra(f'models.parser = "{model}"')
            from deskhand_parsers.published.parser import PublishedParser

            self._published = PublishedParser(model, device)
        self._namer = (self._published and self._published.captioner) or IconNamer(device)

    def parse(
        self,
        image: Pixels,
        *,
        area: Box | None = None,
        windows: Sequence[Window] = (),
        tree: Sequence[TreeNode] | Callable[[], Sequence[TreeNode]] = (),
        memory: Memory | None = None,
        skim: bool = False,
    ) -> Screen:
        """Parses the image, or an `area` of it. `windows` come topmost first; boxes are in its pixels.

        A `tree` that is a function is called late, so that its walk runs beside the work on the pixels.
        With the `memory` of earlier parses, the result is the same and comes sooner.
        A `skim` leaves the long lines of documents unread, which are most of a parse's work.
        """
        size = image.shape[1], image.shape[0]
        area = Box(0, 0, *size).overlap(area or Box(0, 0, *size))
        if not area.area:
            return Screen(size, ())
        finding = workers().submit(find_surfaces, image, area)
        found = self._detector.detect(image, area, windows, memory)
        surfaces, containers, cells = finding.result(), found.containers, Cells(found.frames)
        by_window: list[list[Element]] = [[] for _ in range(len(windows) + 1)]
        for element in self._elements(image, found, cells, surfaces, windows, memory, skim):
            by_window[window_at(element.box.centre, windows)].append(element)
        if self._published:
            by_window = self._published.controls(image, area, windows, by_window)
        nodes, named, placed = tree() if callable(tree) else tree, [], []
        for elements, window in zip(by_window, [*windows, None], strict=True):
            settled = Containers(containers).settle(settle_bare_text(image, elements, window))
            labelled = attach_labels(join_wrapped(join_captions(settled)))
            placed += (own := place(labelled, nodes, window))
            named.append(self._namer.label(image, fuse(labelled, own)))
        screen = arrange(size, area, named, windows, surfaces, containers)
        return replace(screen, nodes=tuple(placed), empty_cells=cells.empty(screen.elements))

    def _elements(
        self,
        image: Pixels,
        found: Detections,
        cells: Cells,
        surfaces: list[Surface],
        windows: Sequence[Window],
        memory: Memory | None,
        skim: bool,
    ) -> list[Element]:
        tracks = build_tracks(cells.others, found.thumbs)
        ink = list(cells.parted(image, off_the_thumbs(found.ink, tracks)))
        boxed = [frame for frame in cells.others if frame.kind not in TRACK_KINDS + PICTURE_KINDS]
        boxed = Containers(found.containers).off_the_title_bars(boxed)
        ink, frames = weigh_fading(image, ink, settle_frames(image, boxed, ink, surfaces, windows))
        elements = build_elements(image, ink, frames, windows, self._recogniser, memory, skim=skim)
        return with_pictures(cells.settle(told_apart(elements)), cells.others) + tracks

    def read(self, image: Pixels, box: Box, memory: Memory | None = None) -> Reading:
        """Reads one field or cell. A masked field gives no text and no confidence."""
        if not (box := box.overlap(Box.of(image))).area:
            return UNREAD
        read = partial(read_content, image, box, self._detector, self._recogniser)
        return (
            memory.readings.get((box, digest(image[seen_for(box, image).slices])), read) if memory else read()
        )

    def examine(self, image: Pixels, box: Box) -> Examined:
        """As `read`, with what is uncertain about the text."""
        box = box.overlap(Box(0, 0, image.shape[1], image.shape[0]))
        if not box.area:
            return Examined("", flaw="unclear")
        return examine_content(image, box, self._detector, self._recogniser)

    def examine_cell(self, image: Pixels, box: Box, font: Font | None = None) -> Examined:
        """Reads the inside of a grid's cell. A known `font` tells a lone x from an X."""
        return examine_cell(image, box, self._recogniser, font)
