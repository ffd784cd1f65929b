"""Requests that were written for the screens of harvested apps, read from requests/*.txt.

[pluma]                                   an app. Each paragraph is about one of its screens
Save = keep it; store it // ablegen // …  a purpose: in English, and then in the other LANGUAGES
button:Cut ~ the scissors                 a look
input: @ Width > the box after Width      a position
Match case : tick match case              a name among other words
- = Thesaurus; rotate it                  what the screen lacks

A target is a control as its app names it, perhaps after a role and a colon, or with a * for its ending.
"@ other" takes the one nearest to another, "#2" the second, and "|" joins targets that are equally right.
Nothing depends on one harvest's pixels: a paragraph goes to the screen that shows most of its targets.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.ranking.layout import counted, distance, reading_order
from deskhand.ranking.vocabulary import LANGUAGES
from deskhand_parsers.geometry import Box
from training.harvest import records

REQUESTS = Path(__file__).with_name("requests")
KINDS = {"=": "purpose", "~": "look", ">": "position", ":": "name"}
ABSENT = "-"
_LINE = re.compile(r"(.+?) ([=~>:]) (.+)")
_TARGET = re.compile(r"(?:([a-z_]+):)?(.*?)(?: #(\d))?")


@dataclass(frozen=True)
class Written:
    kind: str
    words: str
    target: str
    language: str = "en"


@dataclass(frozen=True)
class Paragraph:
    app: str
    requests: list[Written]

    def screen_among(self, screens: Sequence[records.Screen]) -> records.Screen | None:
        targets = {request.target for request in self.requests}
        own = [screen for screen in screens if (screen.app, screen.language) == (self.app, "en")]
        return max(own, key=lambda screen: sum(bool(boxes_of(t, screen)) for t in targets), default=None)


def paragraphs(split: records.Split) -> Iterator[Paragraph]:
    app = ""
    for block in (REQUESTS / f"{split}.txt").read_text("utf-8").split("\n\n")[1:]:
        lines = block.strip().splitlines()
        if heading := re.fullmatch(r"\[(.+)\]", lines[0]):
            app, lines = heading[1], lines[1:]
        yield Paragraph(app, [request for line in lines for request in _requests(line)])


def _requests(line: str) -> Iterator[Written]:
    if not (parts := _LINE.fullmatch(line)):
        raise ValueError(f"No target or no request in: {line}")
    target, sign, said = parts.groups()
    kind, (english, *others) = "absent" if target == ABSENT else KINDS[sign], said.split(" // ")
    yield from (Written(kind, words, target) for words in english.split("; "))
    yield from (Written(kind, words, target, own) for words, own in zip(others, LANGUAGES[1:], strict=False))


def boxes_of(target: str, screen: records.Screen) -> list[Box]:
    """Where a click is right: on those controls, or on their captions."""
    meant = {index for choice in target.split(" | ") for index in _indices(choice, screen.nodes)}
    return [node.box for index, node in enumerate(screen.nodes) if index in meant or node.parent in meant]


def _indices(target: str, nodes: Sequence[records.Node]) -> list[int]:
    target, _, landmark = target.partition(" @ ")
    landmark, _, ordinal = landmark.partition(" #") if landmark else ("", "", "")
    parts = _TARGET.fullmatch(target)
    assert parts
    role, name, ordinal = parts[1], _bare(parts[2]), parts[3] or ordinal
    found = [
        index
        for index, node in enumerate(nodes)
        if (node.role == role if role else node.role not in records.REGIONS) and _is_called(node, name)
    ]
    if not landmark:
        # Plain text is meant only where no control has that name.
        found = [index for index in found if nodes[index].role not in records.INK] or found
    else:
        marks = [nodes[index].box for index in _landmarks(landmark, nodes)]
        nearest = (min(found, key=lambda at: _reach(nodes[at].box, mark)) for mark in marks if found)
        near = sorted(set(nearest), key=lambda at: min(_reach(nodes[at].box, mark) for mark in marks))
        found = near if ordinal else near[:1]
    order = reading_order([nodes[index].box for index in found])
    return [found[at] for at in counted(order, int(ordinal))] if ordinal else found


def _landmarks(target: str, nodes: Sequence[records.Node]) -> list[int]:
    """A label is a better landmark than the control that is named after it."""
    return _indices(f"text:{target}", nodes) or _indices(target, nodes)


def _reach(box: Box, mark: Box) -> float:
    """What follows a landmark on its line comes first."""
    follows = box.same_line(mark) and box.centre[0] > mark.x1
    return (4 + distance(box, mark)) * (1 if follows else 4 if box.same_line(mark) else 40)


def _is_called(node: records.Node, name: str) -> bool:
    own = _bare(node.name or node.description)
    return own.startswith(name[:-1]) if name.endswith("*") else name in ("", own)


def _bare(name: str) -> str:
    return " ".join(name.lower().split()).rstrip(".…: ") or name.strip()
