"""Standard controls and what people say for them, read from phrases/*.txt.

[menuitem] View                                   a region, and the tag of its controls
Zoom In | Enlarge = make it bigger; get closer    captions, then paraphrases
c: Status Bar = hide the strip at the bottom      a control with another tag
Undo = oops // zurück // revertir // revenir // voltar      English first, then the other LANGUAGES

A line adds to the action of the same region and first caption in another file.
"""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from deskhand.ranking.lexicon import key_of
from deskhand.ranking.vocabulary import LANGUAGES

PHRASES = Path(__file__).with_name("phrases")
ADDITIONS = ("languages", "wishes")  # read last, since a control's first line gives its tag
TAGS = {
    "a": "a",
    "b": "button",
    "c": "checkbox",
    "i": "input",
    "r": "radio",
    "s": "select",
    "t": "tab",
    "x": "textarea",
}


@dataclass(eq=False)
class Action:
    region: str
    tag: str
    captions: list[str]
    sayings: list[str] = field(default_factory=list)
    fetched: bool = False
    """Its sayings are the help texts of a program that is held out."""
    languages: dict[str, str] = field(default_factory=dict)
    """Of the sayings that aren't English."""

    @cached_property
    def keys(self) -> frozenset[str]:
        """Two actions that share one may be the same thing, so neither is a wrong answer for the other."""
        return frozenset(map(key_of, self.captions))

    @property
    def unseen(self) -> bool:
        """Kept from the adapter altogether, to stand for the controls that no list foresees."""
        is_rare = len(self.sayings) - len(self.languages) <= 3
        return self.fetched or (is_rare and self.tag != "icon" and _one_in(9, key_of(self.captions[0])))

    @property
    def held_out(self) -> list[str]:
        return [saying for saying in self.sayings if self.unseen or _one_in(8, saying)]

    @property
    def taught(self) -> list[str]:
        held_out = self.held_out
        return [saying for saying in self.sayings if saying not in held_out]


def written_actions() -> list[Action]:
    actions: dict[tuple[str, str], Action] = {}
    for path in sorted(PHRASES.glob("*.txt"), key=lambda path: (path.stem in ADDITIONS, path)):
        region = tag = ""
        for line in path.read_text("utf-8").splitlines():
            if heading := re.fullmatch(r"\[(\w+)\] (.+)", line):
                tag, region = heading.groups()
            elif entry := re.fullmatch(r"(?:(\w): )?([^#].*?) = (.+)", line):
                captions = re.split(r" [|/] " if tag == "icon" else r" \| ", entry[2])
                action = Action(region, TAGS.get(entry[1], tag), captions)
                action = actions.setdefault((region, captions[0]), action)
                action.captions += [caption for caption in captions if caption not in action.captions]
                english, *others = entry[3].split(" // ")
                action.sayings += english.split("; ") + others
                action.languages |= dict(zip(others, LANGUAGES[1:], strict=False))
    return list(actions.values())


@cache
def icon_names() -> dict[str, list[str]]:
    """For the key of each name that the icon model can say, all the names that it says with it."""
    concepts = [action.captions for action in written_actions() if action.tag == "icon"]
    # A concept's first name is the plainest, so it has the first claim.
    places = sorted((place, name, names) for names in concepts for place, name in enumerate(names))
    return {key_of(name): names for _, name, names in reversed(places)}


def as_icon(action: Action) -> list[str]:
    """What the icon model would call the action's icon, if it has one."""
    return action.captions if action.tag == "icon" else icon_names().get(key_of(action.captions[0]), [])


def _one_in(count: int, text: str) -> bool:
    return zlib.crc32(text.encode()) % count == 0
