"""Generates goals, with their values and some fields that a screen might have."""

from __future__ import annotations

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from deskhand.language.spans import Role
from training.spans.texts import makers

Place = tuple[int, int]

SOURCES = [Path(__file__).with_name(name) for name in ("phrasings.toml", "parts.toml", "kinds.toml")]
FIELDS = 3
QUOTES = ['""'] * 8 + ["''", "''", "“”"]


@dataclass(frozen=True)
class Field:
    label: str
    secret: bool
    answer: Place | None


@dataclass(frozen=True)
class Goal:
    text: str
    roles: dict[Place, Role]
    fields: list[Field]


@dataclass(frozen=True)
class Kind:
    role: Role
    text: str
    says: str
    """What a goal calls it, and a form too."""
    labels: str = ""
    """What only a form calls it."""
    quoted: float = 0.2
    in_forms: bool = True
    one_name: bool = False
    """Whether its names are different things, and not words for the same."""

    def names(self) -> list[str]:
        return [name for name in f"{self.says}|{self.labels}".split("|") if name]


@dataclass
class _Slot:
    kind: Kind
    place: Place = (0, 0)
    said: str = ""
    parts: dict[str, Place] = field(default_factory=dict)


class Generator:
    def __init__(self, common: Sequence[str], seed: int) -> None:
        self._groups, self._parts, kinds = (tomllib.loads(path.read_text("utf-8")) for path in SOURCES)
        self._kinds = {name: Kind(**kind) for name, kind in kinds.items()}
        self._in_forms = [kind for kind in self._kinds.values() if kind.in_forms]
        self._chance = random.Random(seed)
        self._makers = makers(self._chance, common)

    def goals(self, count: int) -> Iterator[Goal]:
        groups = list(self._groups.values())
        for group in self._chance.choices(groups, [group["share"] for group in groups], k=count):
            phrasing = self._chance.choice(group["phrasings"].strip().splitlines())
            text, slots = self._filled(self._expanded(f"<before> {phrasing} <after><stop>"))
            roles = {slot.place: slot.kind.role for slot in slots}
            yield Goal(self._cased(text), roles, [self._field(slots) for _ in range(FIELDS)])

    def _expanded(self, pattern: str) -> str:
        """Resolves <part>, [one|other] and %maker."""
        choose, changes = self._chance.choice, 1
        while changes:
            pattern, changes = re.subn(r"\[([^][]*)]", lambda m: choose(m[1].split("|")), pattern)
            if not changes:
                pattern, changes = re.subn(r"<(\w+)>", lambda m: f"[{self._parts[m[1]]}]", pattern)
        pattern = re.sub(r"%([A-Za-z]+)`?", lambda m: self._makers[m[1]](), pattern)
        return re.sub(r" (?=[,.;:!?](?: |$))", "", " ".join(pattern.split()))

    def _filled(self, pattern: str) -> tuple[str, list[_Slot]]:
        """{kind} is a value and {@kind} what it is called. A digit stands for any kind of a form."""
        text, slots = "", dict[str, _Slot]()
        for index, piece in enumerate(re.split(r"\{(@?\w+)}", pattern)):
            if index % 2 == 0:
                text += piece
                continue
            name = piece.lstrip("@")
            slot = slots[name] = slots.get(name) or _Slot(self._kind(name, [s.kind for s in slots.values()]))
            if piece.startswith("@"):
                slot.said = self._chance.choice(slot.kind.says.split("|"))
                text += self._chance.choice([*[slot.said] * 7, slot.said.capitalize(), slot.said.title()])
            else:
                text = self._with_value(text, slot)
        return text, [slot for slot in slots.values() if slot.place[1]]

    def _kind(self, name: str, taken: list[Kind]) -> Kind:
        if not name.isdigit():
            return self._narrowed(self._kinds[name.rstrip("2")])
        kind = self._chance.choice([kind for kind in self._in_forms if kind not in taken])
        if self._chance.random() < 0.25 and kind.role in ("other", "number"):
            # A label that it can't know teaches it to match the label's words with the goal's.
            return Kind(kind.role, kind.text, self._expanded("[%word|%word %word|%word <measure>|<setting>]"))
        return self._narrowed(kind)

    def _narrowed(self, kind: Kind) -> Kind:
        return replace(kind, says=self._chance.choice(kind.says.split("|"))) if kind.one_name else kind

    def _with_value(self, text: str, slot: _Slot) -> str:
        value = self._expanded(f"[{slot.kind.text}]")
        if self._chance.random() < slot.kind.quoted:
            opening, closing = tuple(self._chance.choice(QUOTES[:1] if "'" in value else QUOTES))
            slot.place = (len(text) + 1, len(text) + 1 + len(value))
            return text + opening + value + closing
        start, end = slot.place = (len(text), len(text) + len(value))
        if slot.kind is self._kinds["person"] and value.count(" ") == 1:
            gap = start + value.index(" ")
            for kind, place in (("given", (start, gap)), ("family", (gap + 1, end))):
                slot.parts |= dict.fromkeys(self._kinds[kind].says.split("|"), place)
        return text + value

    def _cased(self, text: str) -> str:
        draw = self._chance.random()
        return text.lower() if draw < 0.2 else text[0].upper() + text[1:] if draw < 0.55 else text

    def _field(self, slots: list[_Slot]) -> Field:
        choose, draw = self._chance.choice, self._chance.random()
        passwords = [slot.place for slot in slots if slot.kind.role == "password"]
        loose = [slot.place for slot in slots if slot.kind is self._kinds["anything"]]
        if draw < 0.12:
            plain = [slot.place for slot in slots if slot.place not in passwords]
            if draw < 0.03:
                return Field("", True, choose(passwords or loose or [None]))
            return Field(self._expanded("<vague>"), False, choose(plain or passwords or [None]))
        if slots and draw < 0.66:
            slot = choose(slots)
            said = slot.said and self._chance.random() < 0.5
            name = slot.said if said else choose(choose([slot.kind.names()] * 2 + [list(slot.parts)]) or [""])
            name = name or choose(slot.kind.names())
        elif draw < 0.82 and (named := [slot for slot in slots if slot.said]):
            # The hardest wrong field takes the same sort of value as one that the goal names.
            role = choose(named).kind.role
            alike = [kind for kind in self._kinds.values() if kind.role == role]
            name = choose(choose([kind for kind in alike if kind.one_name] or alike).says.split("|"))
        elif draw < 0.92:
            name = choose(choose(list(self._kinds.values())).names())
        else:
            name = self._expanded("[<setting>|%word|%word %word|search|name|password]")
        fitting = (
            [slot.place for slot in slots if name == slot.said]
            or [slot.place for slot in slots if name in slot.kind.says.split("|")]
            or [slot.place for slot in slots if name in slot.kind.names()]
            or [slot.parts[name] for slot in slots if name in slot.parts]
            or loose
        )
        secret = name in self._kinds["password"].names() and self._chance.random() < 0.7
        return Field(self._expanded("<label>").replace("_", name), secret, choose(fitting or [None]))
