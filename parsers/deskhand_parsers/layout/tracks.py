"""Makes sliders and scroll bars of the tracks and thumbs that the detector saw.

None is called disabled: many themes draw an enabled one just as grey.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from deskhand_parsers.detect.grid import Detection
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Tag

TRACK_KINDS = ("slider", "scrollbar")
_LONGEST_BREAK = {"slider": 24, "scrollbar": 160}
_SHORTEST = 36
_SURE = 0.75


def build_tracks(frames: Sequence[Detection], thumbs: Sequence[Detection]) -> list[Element]:
    """A thumb with no track is that of a scroll bar which floats over its pane, if it is long enough."""
    pieces = [frame for frame in frames if frame.kind in TRACK_KINDS]
    free = [thumb for thumb in thumbs if not any(_is_on(thumb, piece.box) for piece in pieces)]
    pieces += [replace(thumb, odds={"scrollbar": 1.0}) for thumb in free if _is_long(thumb.box)]
    elements = []
    for track in _joined(pieces, thumbs):
        thumb = _thumb_of(track, thumbs)
        # A progress bar or a rule looks like a track too.
        if _is_long(track.box) and (thumb or (track.kind == "scrollbar" and track.confidence > _SURE)):
            box = Box.around([track.box, thumb or track.box])
            elements.append(Element(cast(Tag, track.kind), box, thumb=thumb))
    return elements


def off_the_thumbs(ink: Sequence[Detection], tracks: Sequence[Element]) -> list[Detection]:
    """Drops a thumb or its grip that also passed for an icon or a letter. Buttons at a track's ends stay."""
    thumbs = [track.thumb for track in tracks if track.thumb]
    return [run for run in ink if not any(run.box.share_inside(thumb) > 0.6 for thumb in thumbs)]


def _is_long(box: Box) -> bool:
    thickness, length = sorted((box.width, box.height))
    return length >= max(_SHORTEST, 2.2 * thickness)


def _is_on(thumb: Detection, track: Box) -> bool:
    return track.grown(4).holds(thumb.centre)


def _thumb_of(track: Detection, thumbs: Sequence[Detection]) -> Box | None:
    """A scroll bar's long thumb may come in pieces. A slider for a range has two, and gets the surer."""
    if not (own := [thumb for thumb in thumbs if _is_on(thumb, track.box)]):
        return None
    if track.kind == "slider":
        return max(own, key=lambda thumb: thumb.confidence).box
    return Box.around(thumb.box for thumb in own)


def _joined(pieces: list[Detection], thumbs: Sequence[Detection]) -> list[Detection]:
    """Joins the pieces of each track, since the middle of a faint one looks like any rule."""
    tracks: list[Detection] = []
    for piece in sorted(pieces, key=lambda each: (each.box.x1 + each.box.y1, each.box)):
        for index, track in enumerate(tracks):
            has_two_thumbs = _thumb_of(track, thumbs) and _thumb_of(piece, thumbs)
            if _continues(track, piece, longest=8 if has_two_thumbs else _LONGEST_BREAK[track.kind]):
                larger = max(track, piece, key=lambda each: each.box.area)
                tracks[index] = replace(larger, box=Box.around([track.box, piece.box]))
                break
        else:
            tracks.append(piece)
    return tracks


def _continues(first: Detection, second: Detection, longest: int) -> bool:
    both = Box.around([first.box, second.box])
    thickest = max(min(each.box.width, each.box.height) for each in (first, second))
    is_in_line = min(both.width, both.height) <= thickest + 5
    return first.window == second.window and is_in_line and max(first.box.apart(second.box)) <= longest
