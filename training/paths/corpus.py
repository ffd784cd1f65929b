"""Apps' menus and requests about them, read from menus.txt and requests/*.txt.

[gimp es]                                   an app, and its language unless that is English
Imagen > Modo :: RGB | Indexado...          in menus.txt: a menu and its entries
Modo > RGB = a color; en: back to RGB       in requests: the end of the right path, and what people say
Levels | Curves = fix the tones             either is right
- = remove the background                   no entry is right
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from deskhand.actions.captions import contradicts
from deskhand.engine.store.menus import MenuPath

FOLDER = Path(__file__).parent
NONE = "-"
_SAYING = re.compile(r"(?:(en|de|es|fr|pt): )?(.+)")


@dataclass(frozen=True)
class Case:
    app: str
    words: str
    language: str
    paths: tuple[MenuPath, ...]
    right: frozenset[MenuPath]

    @property
    def family(self) -> str:
        """An app's translations and context menus are held out with it."""
        return re.split("[ -]", self.app)[0]

    @property
    def ranked(self) -> list[MenuPath]:
        """The paths that a task gives to the ranker."""
        return [path for path in self.paths if not contradicts(self.words, path)]

    def without_its_answer(self) -> Case:
        """The same request where the app lacks the command, so that only its siblings are left."""
        gone = {_bare(path[-1]) for path in self.right}
        return replace(
            self, paths=tuple(p for p in self.paths if _bare(p[-1]) not in gone), right=frozenset()
        )


def cases(folder: Path = FOLDER) -> list[Case]:
    menus: dict[str, tuple[MenuPath, ...]] = {}
    for app, menu, entries in _lines(folder / "menus.txt", "::"):
        parents = menu.split(" > ") if menu else []
        menus[app] = (*menus.get(app, ()), *((*parents, entry) for entry in entries.split(" | ")))
    found = []
    for file in sorted(folder.glob("requests/*.txt")):
        for app, targets, sayings in _lines(file, " = "):
            right = frozenset(path for end in targets.split(" | ") for path in _ending(end, menus[app], app))
            for language, words in (_SAYING.findall(saying)[0] for saying in sayings.split("; ")):
                found.append(Case(app, words, language or app.partition(" ")[2] or "en", menus[app], right))
    return found


def _lines(file: Path, separator: str) -> Iterator[tuple[str, str, str]]:
    app = ""
    for line in file.read_text("utf-8").splitlines():
        if line.startswith("["):
            app = line.strip("[]")
        elif line and not line.startswith("#"):
            left, right = line.split(separator)
            yield app, left.strip(), right.strip()


def _ending(end: str, paths: tuple[MenuPath, ...], app: str) -> list[MenuPath]:
    names = end.split(" > ")
    found = [path for path in paths if list(map(_bare, path[-len(names) :])) == names]
    if not found and end != NONE:
        raise ValueError(f"No path of {app} ends in {end!r}. Correct the request or menus.txt.")
    return found


def _bare(caption: str) -> str:
    return caption.rstrip(".…")
