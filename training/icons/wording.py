"""The phrases for an icon: its names, its set's tags, and what people call such an icon."""

from __future__ import annotations

import json
import re
import tomllib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from deskhand_parsers.icons.namer import SEPARATOR
from training.icons.library import Icon, concepts
from training.icons.sets import npm_file

Phrases = dict[str, float]
"""Each with its share of the times that the icon is spoken of."""

MAX_LINKS = 4
MAX_WORDS = 9
LEAST_TAG_USES = 3
_FILED_UNDER = re.compile(
    r"^(edit|view|go|draw|format|tool|dialog|document|media|system|object|emblem|input)-"
)


class Wording:
    def __init__(self, work: Path) -> None:
        self._tags = _tags(work)
        uses = Counter(tag for tags in self._tags.values() for tag in tags)
        self._common = {tag for tag, count in uses.items() if count >= LEAST_TAG_USES}

    def phrases(self, set_name: str, icon: Icon) -> Phrases:
        own, links = icon.names[0], icon.names[1 : 1 + MAX_LINKS]
        tags = [tag for tag in self._tags.get((set_name, own), ()) if tag in self._common]
        return shared(
            (3, [_FILED_UNDER.sub("", own)]),
            (1, [_FILED_UNDER.sub("", link) for link in links]),
            (2, tags),
            (5, said_of_concept(icon.concept)),
            (3, _said_of_name(own)),
        )


def shared(*groups: tuple[float, list[str]]) -> Phrases:
    """Spreads each weight over its phrases."""
    phrases = defaultdict[str, float](float)
    for weight, texts in groups:
        for text in texts:
            if words := re.sub(r"[-_\s]+", " ", text.lower()).split()[:MAX_WORDS]:
                phrases[" ".join(words)] += weight / len(texts)
    return dict(phrases)


@cache
def _sayings() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("sayings.toml").read_text("utf-8"))


@cache
def said_of_concept(concept: int) -> list[str]:
    label = concepts().labels[concept]
    if label.startswith("("):
        return []
    found = [
        said
        for key, said in _sayings()["concepts"].items()
        if (label + SEPARATOR).startswith(key + SEPARATOR)
    ]
    return [*label.split(SEPARATOR), *(phrase for said in found for phrase in said.split("; "))]


@cache
def _name_patterns() -> list[tuple[re.Pattern[str], list[str]]]:
    return [
        (re.compile("|".join(key.split())), said.split("; ")) for key, said in _sayings()["names"].items()
    ]


@cache
def _said_of_name(name: str) -> list[str]:
    return [phrase for pattern, said in _name_patterns() if pattern.fullmatch(name) for phrase in said]


def _tags(work: Path) -> dict[tuple[str, str], list[str]]:
    """By set and icon name."""
    tabler = json.loads(npm_file("@tabler/icons", "icons.json", work))
    awesome = json.loads(npm_file("@fortawesome/fontawesome-free", "metadata/icon-families.json", work))
    material = json.loads(npm_file("@mdi/svg", "meta.json", work))
    script = npm_file("@phosphor-icons/core", "dist/index.mjs", work)
    phosphor = re.findall(r'{\n +name: "([^"]+)".*?tags: \[(.*?)\]', script, re.DOTALL)
    sets = {
        "tabler": {name: icon["tags"] for name, icon in tabler.items()},
        "lucide": json.loads(npm_file("lucide-static", "tags.json", work)),
        "font-awesome": {name: icon["search"]["terms"] for name, icon in awesome.items()},
        "material-community": {icon["name"]: icon["aliases"] for icon in material},
        "phosphor": {name: re.findall(r'"([^"*]+)",?\s', f"{tags} ") for name, tags in phosphor},
    }
    return {(s, name): [str(tag).lower() for tag in tags] for s in sets for name, tags in sets[s].items()}
