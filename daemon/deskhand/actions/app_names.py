"""Which installed app or open window some words name. Nothing here matches loosely."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from deskhand.core.text import mentions, words_of
from deskhand.desktop import system
from deskhand.desktop.apps import App, apps_of, kinds_of, known_kinds, program_key
from deskhand_parsers.screen import Window


def _words(text: str) -> tuple[str, ...]:
    return words_of(re.sub(r"[-'’._/]|(?<=\w{3})(?=fenster\b)", " ", text))


# In English, German, Spanish, French and Portuguese.
_FILLERS = frozenset(
    _words("""
    the a an my this that of current active open default app application program
    der die das den dem des ein eine einen mein meine meinen meinem dieses diese diesen
    aktuelle aktuellen aktive anwendung programm
    el la los las un una mi este esta de del actual activa aplicación programa
    le les l d du une mon ma mes ce cet cette actuelle courante appli logiciel programme
    o os as um uma meu minha do da atual ativa aplicativo aplicação
    """)
)
_WINDOW = frozenset(_words("window fenster ventana fenêtre janela"))
_OTHER = frozenset(
    _words("""
    new another other previous last next neu neue neuen neues weiteres andere anderen vorherige vorherigen
    letzte letzten nächste nächsten nuevo nueva otro otra anterior siguiente
    nouveau nouvelle nouvel autre précédente suivante novo nova outro outra próxima
    """)
)
_ALSO_CALLED = {"chrome": "chromium", "googlechrome": "chromium"}


@dataclass(frozen=True)
class Name:
    """What a person called an app or a window."""

    words: tuple[str, ...]
    """Without articles and the like. None are left of "this window"."""
    says_window: bool = False
    says_other: bool = False
    """As in "a new terminal" or "the other window"."""

    @classmethod
    def of(cls, text: str) -> Name:
        said = _words(text)
        kept = tuple(word for word in said if not any(word in each for each in (_FILLERS, _WINDOW, _OTHER)))
        return cls(kept, not _WINDOW.isdisjoint(said), not _OTHER.isdisjoint(said))

    @property
    def key(self) -> str:
        return "".join(self.words)

    def is_among(self, names: Iterable[str]) -> bool:
        return bool(self.key) and any(Name.of(name).key == self.key for name in names)

    @property
    def kind(self) -> str | None:
        return next((name for name, kind in known_kinds().items() if self.is_among(kind.words)), None)


def apps_called(name: Name, *, by_keyword: bool = True) -> list[App]:
    """Returns the apps that fit the name best. Of a kind, that is the one that the person would get."""
    listed = [app for app in system.backend().open_apps().installed() if app.listed]
    named = [app for app in listed if name.is_among((app.name, *app.translations))]
    if (kind := name.kind) and len(named) != 1 and (alike := named or _of_kind(kind, listed)):
        return [_preferred(kind, alike)]
    tests: list[Callable[[App], bool]] = [
        named.__contains__,
        lambda app: name.is_among([PurePath(app.entry).stem, PurePath(app.entry).stem.rpartition(".")[2]]),
        lambda app: name.key in app.programs,
        lambda app: _is_short_for(name, app),
        lambda app: _ALSO_CALLED.get(name.key) in app.programs,
        lambda app: name.is_among(app.generic_names),
        lambda app: by_keyword and name.is_among(app.keywords),
    ]
    return next((found for test in tests if name.key and (found := [*filter(test, listed)])), [])


def windows_called(name: Name, windows: Sequence[Window], *, by_title: bool = True) -> list[Window]:
    """Returns the windows of the app of that name or kind, or else those whose title has the words."""
    if not name.key:
        return []
    kind, apps = name.kind, apps_called(name, by_keyword=False)

    def is_the_apps(window: Window) -> bool:
        owners = apps_of(window)
        of_kind = kind is not None and (kind in kinds_of(window) or bool(_of_kind(kind, owners)))
        return of_kind or program_key(window.app) == name.key or any(app in apps for app in owners)

    def is_titled(window: Window) -> bool:
        said = _words(f"{window.title} {window.app}")
        # A terminal's title may repeat the very command.
        return "deskhand" not in said and set(name.words) <= set(said)

    own = [window for window in windows if window.kind == "window" and is_the_apps(window)]
    return own or [window for window in windows if by_title and is_titled(window)]


def _is_short_for(name: Name, app: App) -> bool:
    """Whether it is the part of the app's name that its entry has too, as Writer is of LibreOffice Writer."""
    shared = set(_words(app.name)) & set(_words(PurePath(app.entry).stem))
    return set(name.words) <= shared and "Settings" not in app.categories


def _of_kind(kind: str, apps: Iterable[App]) -> list[App]:
    row = known_kinds()[kind]
    usable = [app for app in apps if app.categories.isdisjoint({"ConsoleOnly", "Settings"})]
    if row.categories:
        return [app for app in usable if kind in app.kinds]
    # An editor or a browser opens such files too, but nobody calls it their viewer.
    return [app for app in usable if row.opens in app.types and set(app.kinds) <= {"viewer"}]


def _preferred(kind: str, apps: list[App]) -> App:
    """Returns the default handler, or else one that calls itself so: the desktop's own, or the plainest."""
    row, desktops = known_kinds()[kind], os.environ.get("XDG_CURRENT_DESKTOP", "").split(":")
    default = system.backend().open_apps().default_for(row.opens) if len(apps) > 1 and row.opens else None
    if default and default in apps:
        return default

    def rank(app: App) -> tuple[bool, bool, int]:
        says_so = any(mentions(name, row.words[0]) for name in (*app.translations, *app.generic_names))
        return not says_so, app.categories.isdisjoint(desktops), len(app.name)

    return min(apps, key=rank)
