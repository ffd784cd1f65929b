"""The index of an app's commands, and which of them some words mean. It sends no input."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from deskhand.actions.captions import (
    SAME_NAME,
    contradicts,
    differs_in_weight,
    drops_a_name,
    fit,
    is_said,
    shares_a_word,
)
from deskhand.actions.menu_titles import is_usual
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group, plain, usual_entries
from deskhand.core.errors import BadInputError
from deskhand.core.keys import Chord, parse_chord
from deskhand.core.text import match, quote, squashed
from deskhand.engine.store.menus import Entry, MenuPath
from deskhand_parsers.screen import Window

DEEPEST = 3
SURE = 0.91  # from here, about 99% of the answers were right on apps that the ranker had not seen
WORTH_OFFERING = 0.15
WORTH_NAMING = 0.02
SAME_TITLE = 75
_KEY_NAMES = {"primary": "ctrl", "strg": "ctrl", "umschalt": "shift", "maj": "shift", "mayús": "shift"}


@dataclass(frozen=True)
class Found:
    path: MenuPath
    words: str
    """Those of the wordings that it answers."""
    sure: bool
    by_meaning: bool = False
    shortcut: Chord = ()
    enabled: bool | None = None
    ticked: bool | None = None
    """Each of these two is None unless the accessibility tree tells it."""

    @property
    def shown(self) -> str:
        return quote(" > ".join(self.path))


class MenuIndex:
    """What the menus hold: as they were just seen, or else as the tree tells, or else as they were once."""

    def __init__(self, runner: StepRunner, window: Window, titles: Sequence[str], *, lasting: bool) -> None:
        """A context menu is not `lasting`: each thing has its own."""
        self._runner, self._window, self._titles, self._lasting = runner, window, titles, lasting
        self.seen = runner.plan.menus_read if lasting else {}
        remembered = runner.services.menus.recall(window.app) if titles and lasting else {}
        self._known: dict[MenuPath, list[Entry]] = remembered | self.seen
        self._told: dict[MenuPath, list[Entry]] = {}
        self._in_tree: dict[str, str] = {}
        """The tree's name for each title."""
        self._chances: dict[tuple[str, tuple[MenuPath, ...]], dict[MenuPath, float]] = {}

    def ask_tree(self) -> None:
        plan = self._runner.plan
        if (menus := plan.menus_told.get(self._window.id)) is None:
            menus = plan.menus_told[self._window.id] = {}
            for entry in self._runner.reader.menus(self._window):
                menus.setdefault(entry.path[:-1], []).append(Entry(entry.path[-1], entry.opens))
        for title in self._titles:
            likeness = {e.name: fuzz.ratio(squashed(e.name), squashed(title)) for e in menus.get((), [])}
            if likeness and likeness[name := max(likeness, key=likeness.__getitem__)] >= SAME_TITLE:
                self._in_tree[title] = name
                self._told |= {(title, *path[1:]): own for path, own in menus.items() if path[:1] == (name,)}
        self._known |= self._told

    def told(self, path: MenuPath) -> list[Entry]:
        return self._told.get(path, [])

    def note(self, path: MenuPath, entries: list[Entry]) -> None:
        """Takes what a menu was seen to hold. The tree knows better which entries lead on."""
        leads_on = {entry.name for entry in self.told(path) if entry.opens}
        known = {entry.name for entry in self.told(path)}
        self.seen[path] = self._known[path] = [
            entry._replace(opens=entry.name in leads_on) if entry.name in known else entry
            for entry in entries
        ]

    def remember(self) -> None:
        secrets = self._runner.task.secrets
        plain = {path: [e for e in rows if not secrets.show_in(e.name)] for path, rows in self.seen.items()}
        if self._window.app and self._lasting and plain:
            self._runner.services.menus.keep(self._window.app, plain)

    def folders(self) -> list[MenuPath]:
        folders: list[MenuPath] = [(title,) for title in self._titles]
        for path in folders:
            below = self._known.get(path, []) if len(path) < DEEPEST else []
            folders += [(*path, entry.name) for entry in below if entry.opens]
        return folders

    def leaves(self) -> list[MenuPath]:
        return [(*path, e.name) for path in self.folders() for e in self._known.get(path, []) if not e.opens]

    def unknown(self) -> list[MenuPath]:
        return [path for path in self.folders() if path not in self._known]

    def unchecked(self) -> list[MenuPath]:
        """Returns the menus that are known only from an earlier task, or not at all."""
        return [path for path in self.folders() if path not in self.seen and path not in self._told]

    def with_state(self, found: Found) -> Found:
        menu, name = found.path[:-1], found.path[-1]
        entries = (
            self._runner.reader.menus(self._window, (self._in_tree[menu[0]], *menu[1:]))
            if self.told(menu)
            else []
        )
        for entry in (entry for entry in entries if entry.path[-1] == name):
            return replace(found, shortcut=chord_of(entry.keys), enabled=entry.enabled, ticked=entry.ticked)
        keys = next((entry.keys for entry in self._known.get(menu, []) if entry.name == name), "")
        return replace(found, shortcut=chord_of(keys))

    def by_words(self, wordings: Sequence[str], *, exactly: bool = False, but: MenuPath = ()) -> Found | None:
        """Returns the entry that says one of the wordings, the earlier ones first."""
        leaves, closest = [path for path in self.leaves() if path != but], None
        fits_at_all: Callable[[str, str], object] = match if exactly else shares_a_word
        for words in wordings:
            fits = {path: fit(words, path) for path in leaves if fits_at_all(words, path[-1])}
            if not fits or (best := max(fits.values())).share < 1:
                continue
            tied = [path for path, each in fits.items() if each == best]
            # One command may stand in two menus, but one caption under two submenus is two commands.
            alone = len({path[1:] for path in tied}) == 1
            if alone and (best.sure or (not self.unknown() and best.tightness == SAME_NAME)):
                return Found(self._likeliest(words, tied), words, True)
            closest = closest or Found(tied[0], words, False)
        return closest

    def by_meaning(self, words: str) -> Found | None:
        chances = self._rank(words, [path for path in self.leaves() if not contradicts(words, path)])
        found = meant(words, chances, self._runner.plan.language)
        return replace(found, sure=False) if found and self._is_for_another_menu(words, found.path) else found

    def _is_for_another_menu(self, words: str, path: MenuPath) -> bool:
        """Whether the words only add a menu's name to the caption: "a new layer" is not File > New."""
        things = (t for t in self._titles if not (is_usual(t) or group("pictures").are(t)))
        named = (title for title in things if shares_a_word(words, title))
        return is_said(path[-1], words) and any(not shares_a_word(title, " ".join(path)) for title in named)

    def closest(self, words: str, count: int = 3) -> list[MenuPath]:
        chances = self._rank(words, self.leaves())
        return [path for path in chances if chances[path] >= WORTH_NAMING][:count]

    def promise(self, words: str, folders: Sequence[MenuPath]) -> dict[MenuPath, float]:
        """Returns how likely each closed menu is to hold the entry, by its name and by what is usual."""
        usual = [(*path, entry) for path in folders for entry in usual_entries(path[-1])]
        chances = self._rank(words, [*folders, *usual])
        scores = {path: 2 * fit(words, path[-1:]).share + chances.get(path, 0) for path in folders}
        for path in usual:
            scores[path[:-1]] += chances.get(path, 0) + 0.5 * shares_a_word(words, path[-1])
        return scores

    def _likeliest(self, words: str, paths: list[MenuPath]) -> MenuPath:
        return next(iter(self._rank(words, paths)), paths[0]) if len(paths) > 1 else paths[0]

    def _rank(self, words: str, paths: Sequence[MenuPath]) -> dict[MenuPath, float]:
        """Returns the chance of each path, the best first."""
        if (key := (words, tuple(paths))) not in self._chances:
            chances = self._runner.engine.ranker.rank_paths(words, paths) if paths else []
            self._chances[key] = dict(sorted(zip(paths, chances, strict=True), key=lambda pair: -pair[1]))
        return self._chances[key]


def meant(words: str, chances: Mapping[MenuPath, float], language: str, sure: float = SURE) -> Found | None:
    """Returns the likeliest entry, if it is worth offering."""
    # One command may stand in two menus, but one caption under two submenus is two commands.
    commands: defaultdict[MenuPath, list[MenuPath]] = defaultdict(list)
    for path in filter(chances.__getitem__, chances):
        commands[tuple(map(plain, path[1:] or path))].append(path)
    twins = max(commands.values(), key=lambda paths: sum(map(chances.__getitem__, paths)), default=[])
    if (total := sum(map(chances.__getitem__, twins))) < WORTH_OFFERING:
        return None
    best = max(twins, key=chances.__getitem__)
    drops = differs_in_weight(words, best) or drops_a_name(words, best, language)
    return Found(best, words, total >= sure and not drops, True)


def chord_of(keys: str) -> Chord:
    """Reads Qt's "Ctrl+S", or the last part of GTK's "s;<Alt>f:s;<Primary>s". Empty if it is neither."""
    names = re.split(r"[<>]+|\+(?=.)", keys.split(";", 2)[-1].casefold().strip("<"))
    # Qt gives the letter that is underlined in place of a shortcut.
    if ";" not in keys and names[0] == "alt" and len(names[-1]) == 1:
        return ()
    with suppress(BadInputError):
        chord = parse_chord("+".join(_KEY_NAMES.get(name, name.replace("_", "")) for name in names))
        return chord if len(chord[0]) > 1 else ()
    return ()
