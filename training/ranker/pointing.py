"""Requests that point at a control of a real screen by its neighbours, its order or its place."""

from __future__ import annotations

import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from deskhand.ranking.layout import distance, gap, misplacement, reading_order
from deskhand.ranking.vocabulary import LANGUAGES, Relation
from deskhand_parsers.geometry import Box
from training.ranker.harvested import Control

_KINDS = {
    "button": ["button"],
    "icon": ["icon", "icon", "button"],
    "input": ["field", "field", "box"],
    "textarea": ["textarea", "box", "field"],
    "select": ["dropdown", "dropdown", "box", "field", "list"],
    "checkbox": ["toggle", "toggle", "box", "item"],
    "radio": ["radio", "item"],
    "slider": ["slider"],
    "scrollbar": ["scrollbar"],
    "tab": ["tab"],
    "menuitem": ["menuitem", "item", "menu"],
    "a": ["link"],
    "td": ["item", "item", "cell"],
    "text": ["text"],
}
_BY_ROLE = {
    "thumbnail": "picture",
    "swatch": "swatch",
    "expander": "arrow",
    "cross": "cross",
    "header": "column",
}
_AREAS = {
    "toolbar": "toolbar",
    "menubar": "toolbar",
    "menu": "menu",
    "list": "list",
    "tree": "list",
    "dialog": "dialog",
}
_PART_VERBS = {
    "cross": ["close", "close", "remove", "dismiss", "get rid of"],
    "expander": ["expand", "unfold", "collapse", "open up"],
}
_ADJECTIVES = ["small", "little", "empty", "grey", "blue", "round", "numeric", "square", "unlabelled", "wide"]
_VERBS = ["use", "tick", "toggle", "change", "show", "expand", "edit", "focus", "put the cursor in", "open"]
REACH = 14  # in heights of the anchor

Pointed = tuple[str, Control | None]


class Pointer:
    """Makes requests about the controls of one screen, in any of the languages."""

    def __init__(self, controls: Sequence[Control], frame: Box, random: Random) -> None:
        self._controls, self._frame, self._random, self._language = controls, frame, random, 0
        self._uses = Counter(control.name.lower() for control in controls)
        self._texts = {control.name for control in controls if control.tag == "text"}
        self._targets = [control for control in controls if control.tag != "text"]
        self._weights = list(map(self._weight, self._targets))

    def _weight(self, control: Control) -> float:
        """People point at what has no name of its own. A window's buttons are on every screen."""
        if control.name in ("Minimize", "Maximize", "Restore", "Close") and control.tag == "icon":
            return 0.15
        if control.name and self._uses[control.name.lower()] > 1 and control.tag != "td":
            return 4
        return {"input": 3, "select": 3, "icon": 1}.get(control.tag, 0.4)

    def draw(self) -> Pointed | None:
        """The control is None where the words point at nothing."""
        random = self._random
        ways: list[Callable[[Control], Pointed | None]] = [self._neighbour, self._part, self._counted]
        ways += [self._placed, self._in_a_section, self._in_a_row, self._between]
        way = random.choices(ways, [10, 3, 2.5, 1.5, 2, 4, 0.7])[0]
        self._language = random.choices(range(len(LANGUAGES)), [8, 1, 1, 1, 1])[0]
        for target in random.choices(self._targets, self._weights, k=8) if self._targets else ():
            if pointed := way(target):
                if not self._language and pointed[0].startswith("the ") and random.random() < 0.2:
                    return f"{random.choice(_VERBS)} {pointed[0]}", pointed[1]
                return (
                    f"{self._word('words', 'pointing_verbs') * (random.random() < 0.4)} {pointed[0]}".strip(),
                    pointed[1],
                )
        return None

    def _word(self, table: str, key: object) -> str:
        """The first entries of a list are the commonest."""
        entries = " ".join(_words()[table][str(key)][self._language].split()).split(", ")
        return entries[int(len(entries) * self._random.random() ** 2.5)]

    def _the(self, *words: str) -> str:
        return " ".join(filter(None, (("the", "das", "el", "le", "o")[self._language], *words)))

    def _kind(self, control: Control) -> str:
        kind = _BY_ROLE.get(control.element.role) or self._random.choice(_KINDS[control.tag])
        return self._word("kinds", kind)

    def _named(self, control: Control, order: str = "") -> str:
        name = control.name.rstrip(".…: ")
        name = self._random.choice([name, name, name.lower()])
        if control.tag == "text" or (control.tag != "icon" and self._random.random() < 0.45):
            return self._the(order, name) if order else name
        words = [name, self._kind(control)]
        return self._the(order, *(words if self._language < 2 else words[::-1]))

    def _is_a_landmark(self, control: Control) -> bool:
        is_read = control.tag != "icon" or self._random.random() < 0.6
        labels = control.tag == "text" and self._uses[control.name.lower()] == 2
        return is_read and 1 < len(control.name) < 30 and (self._uses[control.name.lower()] == 1 or labels)

    def _head(self, target: Control) -> tuple[str, list[Control]]:
        """Words for the target, and all the controls that they fit."""
        has_twins = self._uses[target.name.lower()] > 1 and target.name not in self._texts
        if target.name and len(target.name) < 25 and self._random.random() < (0.8 if has_twins else 0.2):
            return self._named(target), [c for c in self._targets if c.name == target.name]
        adjective = self._random.choice(_ADJECTIVES) * (not self._language and self._random.random() < 0.2)
        return self._the(adjective, self._kind(target)), [c for c in self._targets if c.tag == target.tag]

    def _neighbour(self, target: Control) -> Pointed | None:
        random, box = self._random, target.element.box
        sides: list[Relation] = ["right", "left", "below", "above"]
        side = random.choices(sides, [5, 2.5, 2, 1])[0]
        near = _in_line(_OPPOSITE[side], box, [c for c in self._controls if c is not target])
        anchor = next((c for c in near[: random.choice([1, 1, 3])] if self._is_a_landmark(c)), None)
        if anchor is None or distance(anchor.element.box, box) > REACH * max(16, anchor.element.box.height):
            return None
        head, peers = self._head(target)
        peers = [peer for peer in peers if peer is not anchor]
        # Words about a label mean its own control first.
        is_anothers = any(c.name == anchor.name and c is not target for c in peers)
        if is_anothers or _in_line(side, anchor.element.box, peers)[:1] != [target]:
            return None
        relation: str = side
        if side in ("right", "left") and _in_line("beside", anchor.element.box, peers)[:1] == [target]:
            relation = random.choice(
                [side, "beside", "beside", "of" if side == "right" and anchor.tag != "icon" else side]
            )
        if random.random() < 0.1:
            return f"{head} {self._word('relations', relation)} {random.choice(_STRANGERS)}", None
        return f"{head} {self._word('relations', relation)} {self._named(anchor)}", target

    def _between(self, target: Control) -> Pointed | None:
        others = [control for control in self._controls if control is not target]
        ends = [
            *_in_line("left", target.element.box, others)[:1],
            *_in_line("right", target.element.box, others)[:1],
        ]
        if len(ends) < 2 or not all(self._is_a_landmark(end) and end.name != target.name for end in ends):
            return None
        joint = ("and", "und", "y", "et", "e")[self._language]
        between = (
            f"{self._word('relations', 'between')} {self._named(ends[0])} {joint} {self._named(ends[1])}"
        )
        return f"{self._the(self._kind(target))} {between}", target

    def _part(self, _: Control) -> Pointed | None:
        parts = [
            c for c in self._targets if c.element.role in _PART_VERBS and self._uses[c.holder.lower()] == 1
        ]
        if not parts or not (part := self._random.choice(parts)).holder:
            return None
        owner = next(c for c in self._controls if c.name.lower() == part.holder.lower())
        holder = self._named(owner)
        tabs = [c for c in self._targets if c.tag == "tab" and c.group == owner.group]
        if owner in tabs and self._random.random() < 0.4:
            holder = self._the(self._order(owner, tabs), self._word("kinds", "tab"))
        verb = self._random.choice(_PART_VERBS[part.element.role])
        if not self._language and self._random.random() < 0.35:
            return f"{verb} {holder}", part
        head = f"the {verb.split()[0]} button" if not self._language and self._random.random() < 0.3 else ""
        relation = self._word("relations", self._random.choice(["of", "of", "in", "beside"]))
        return f"{head or self._the(self._kind(part))} {relation} {holder}", part

    def _in_a_row(self, target: Control) -> Pointed | None:
        head, peers = self._head(target)
        cells = [
            c for c in _in_line("row", target.element.box, self._controls) if c.tag in ("td", "text", "a")
        ]
        anchor = next(
            (c for c in self._random.sample(cells[:4], len(cells[:4])) if self._is_a_landmark(c)), None
        )
        if (
            anchor is None
            or len(peers) < 2
            or any(c.name == anchor.name for c in peers)
            or _in_line("row", anchor.element.box, peers) != [target]
        ):
            return None
        name, meant = (
            (self._random.choice(_STRANGERS), None) if self._random.random() < 0.12 else (anchor.name, target)
        )
        if target.name and peers[0].name == peers[-1].name and self._random.random() < 0.4:
            return f"{target.name.lower()} {name}", meant
        if not self._language and self._random.random() < 0.35:
            return f"{head} {self._random.choice(['on', 'in'])} the {name.rstrip(':')} row", meant
        row = f"{self._word('relations', 'in')} {self._the(self._word('relations', 'row'))}"
        return f"{head} {self._random.choice([row, self._word('relations', 'of')])} {name}", meant

    def _in_a_section(self, target: Control) -> Pointed | None:
        if target.section not in self._texts:
            return None
        members = [c for c in self._targets if c.section == target.section]
        head, peers = self._head(target)
        if len(peers := [peer for peer in peers if peer in members]) > 1:
            peers = [c for c in members if c.tag == target.tag]
            head = self._the(self._order(target, peers), self._kind(target))
        words = [target.section, self._word("kinds", "panel")]
        section = self._the(*(words if self._language < 2 else words[::-1]))
        relation = self._random.choice(["in", "in", "of", "below"])
        return (f"{head} {self._word('relations', relation)} {section}", target) if len(peers) <= 10 else None

    def _order(self, target: Control, peers: list[Control]) -> str:
        place = [peers[at] for at in reading_order([peer.element.box for peer in peers])].index(target) + 1
        is_last = place == len(peers) and self._random.random() < 0.7
        return self._word("ordinals", -1 if is_last else min(place, 10))

    def _counted(self, target: Control) -> Pointed | None:
        twins = [c for c in self._targets if target.name and (c.name, c.tag) == (target.name, target.tag)]
        if 1 < len(twins) < 10 and target.tag != "td":
            if self._random.random() < 0.15:
                return self._named(target, self._word("ordinals", len(twins) + 1)), None
            return self._named(target, self._order(target, twins)), target
        alike = [c for c in self._targets if (c.tag, c.element.role) == (target.tag, target.element.role)]
        peers, area = [c for c in alike if c.group == target.group], _AREAS.get(target.group[0])
        first = next(c for c in alike if not area or _AREAS.get(c.group[0]) == area)
        if len(peers) < 2 or first.group != target.group or not (area or len(peers) == len(alike)):
            return None
        target = self._random.choice([peers[0], peers[-1], *peers[:6]])
        head = self._the(self._order(target, peers), self._kind(target))
        is_plain = len(peers) == len(alike) and self._random.random() < 0.6
        where = f" {self._word('relations', 'in')} {self._the(self._word('kinds', area))}" if area else ""
        return (
            (head if is_plain else head + where, target) if len(peers) <= 10 or target in peers[:6] else None
        )

    def _placed(self, target: Control) -> Pointed | None:
        head, peers = self._head(target)
        across, down = self._random.choice([-1, 1, None]), self._random.choice([-1, 1, None])
        errors = (
            sorted(
                (misplacement(c.element.box, (across, down), self._frame), at) for at, c in enumerate(peers)
            )
            if across or down
            else []
        )
        if (
            not errors
            or (len(errors) > 1 and errors[1][0] - errors[0][0] < 0.012)
            or 0.35 < errors[0][0] < (0.7 if len(errors) == 1 else 2)
        ):
            return None
        sides = [self._word(table, side) for table, side in (("down", down), ("across", across)) if side]
        lead = ("at the", "", "", "en", "")[self._language]
        return " ".join(filter(None, (head, lead, *sides))), peers[errors[0][1]] if errors[0][
            0
        ] < 0.5 else None


_OPPOSITE: dict[Relation, Relation] = {"right": "left", "left": "right", "above": "below", "below": "above"}
_STRANGERS = [
    "Telephone",
    "Cedar Inc",
    "Invoice 1002",
    "Budget",
    "Omar Haddad",
    "Altitude",
    "the Weather tab",
    "Lyrics",
]


def _in_line(side: Relation, anchor: Box, controls: Sequence[Control]) -> list[Control]:
    """Those on one side of a box, nearest first."""
    gaps = [
        (pixels, at)
        for at, c in enumerate(controls)
        if (pixels := gap(side, c.element.box, anchor)) is not None
    ]
    return [controls[at] for _, at in sorted(gaps)]


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(files("deskhand.ranking").joinpath("vocabulary.toml").read_text("utf-8"))
