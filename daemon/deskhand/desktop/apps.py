"""The installed apps, as the system lists them, and the kinds of app and window. See app_kinds.toml."""

from __future__ import annotations

import re
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import psutil

from deskhand.desktop import system

if TYPE_CHECKING:
    from deskhand_parsers.screen import Window

_VERSION_OR_ENDING = re.compile(r"-\d[\d.]*$|\.(?:exe|bin|desktop|app)$")


@dataclass(frozen=True)
class App:
    name: str
    entry: str
    """What the system starts it by: a desktop file, an id of the Start menu, or a bundle."""
    programs: frozenset[str] = frozenset()
    """The `program_key`s by which its windows and processes may go."""
    translations: tuple[str, ...] = ()
    generic_names: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    categories: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    """The media types that it opens."""
    listed: bool = True
    """Whether the system's menu shows it. Any other is never started."""

    @property
    def kinds(self) -> tuple[str, ...]:
        return _kinds(self.categories, self.programs)

    def owns(self, window: Window) -> bool:
        return program_key(window.app) in self.programs


class AppBackend(ABC):
    @abstractmethod
    def installed(self) -> Sequence[App]: ...

    @abstractmethod
    def start(self, app: App) -> None:
        """Has the system start it, as its own menu would. No shell is involved."""

    def default_for(self, media_type: str) -> App | None:
        return None


@dataclass(frozen=True)
class Kind:
    categories: frozenset[str]
    ruled_out_by: str
    programs: frozenset[str]
    opens: str
    words: tuple[str, ...]


@cache
def known_kinds() -> dict[str, Kind]:
    table = tomllib.loads(files(__package__).joinpath("app_kinds.toml").read_text("utf-8"))
    return {
        name: Kind(
            frozenset(row.get("categories", ())),
            row.get("not", ""),
            program_keys(row.get("programs", "").split()),
            row.get("opens", ""),
            tuple(words.strip() for words in row.get("words", "").split("|") if words),
        )
        for name, row in table.items()
    }


def program_key(name: str) -> str:
    """Returns a program's name without case, spacing, version or ending: Gimp-2.10 is gimp."""
    return re.sub(r"[\s_-]", "", _VERSION_OR_ENDING.sub("", name.casefold()))


def program_keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(None, map(program_key, names)))


def apps_of(window: Window) -> list[App]:
    """Returns the entries that a window may have come from, by its class or else by its process."""
    installed = system.backend().open_apps().installed()
    if owners := [app for app in installed if app.owns(window)]:
        return owners
    process = _process_key(window)
    return [app for app in installed if process in app.programs]


def kinds_of(window: Window) -> tuple[str, ...]:
    """Returns the kinds of the window's app, the narrowest first. It may have none."""
    owners, programs = apps_of(window), {program_key(window.app), _process_key(window)}
    # Several entries may start one program in different roles, so only what they agree on counts.
    shown = [app for app in owners if app.listed and app.kinds] or owners
    shared = frozenset.intersection(*(app.categories for app in shown)) if shown else frozenset()
    kinds = _kinds(shared, programs)
    return kinds or (("terminal",) if not owners and _runs_a_terminal(window) else ())


def _kinds(categories: Collection[str], programs: Collection[str]) -> tuple[str, ...]:
    return tuple(
        name
        for name, kind in known_kinds().items()
        if (kind.categories.intersection(categories) and kind.ruled_out_by not in categories)
        or kind.programs.intersection(programs)
    )


def _process_key(window: Window) -> str:
    with suppress(psutil.Error):
        return program_key(psutil.Process(window.pid).name()) if window.pid else ""
    return ""


def _runs_a_terminal(window: Window) -> bool:
    """Whether a child of its program has a terminal that the program itself hasn't."""
    if window.pid and psutil.POSIX:
        with suppress(psutil.Error):
            process = psutil.Process(window.pid)
            return any(child.terminal() not in (None, process.terminal()) for child in process.children())
    return False
