"""The installed apps on X11 and Wayland, from their desktop entries."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.core.text import quote
from deskhand.desktop.apps import App, AppBackend, program_keys

TIMEOUT = 10.0
LANGUAGES = ("en", "de", "es", "fr", "pt")
_LINE = re.compile(r"^([A-Za-z-]+)(?:\[([a-z]+)([^\]\n]*)\])? *= *(.*?)\s*$", re.M)
# These only start the real program, so a window is never known by them.
_STARTERS = re.compile(r"env|sh|bash|flatpak|snap|pkexec|sudo|gapplication|java|wine|python[\d.]*|\w+=.*")


class DesktopEntries(AppBackend):
    def installed(self) -> list[App]:
        entries: dict[str, Path] = {}
        for folder in _folders():
            for path in sorted(folder.rglob("*.desktop")):
                entries.setdefault("-".join(path.relative_to(folder).parts), path)  # the person's own win
        return [app for path in entries.values() if (app := _app_at(path))]

    def start(self, app: App) -> None:
        try:
            # The app inherits these streams, so a pipe would be held open for as long as it runs.
            quiet = subprocess.DEVNULL
            subprocess.run(
                ["gio", "launch", app.entry],
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                cwd=Path.home(),
                start_new_session=True,
                timeout=TIMEOUT,
                check=True,
            )
        except FileNotFoundError as error:
            fix = "Install it: sudo apt-get install libglib2.0-bin"
            raise DeskhandError("Starting an app needs gio.", fix=fix) from error
        except subprocess.SubprocessError as error:
            fix = f"`gio launch {shlex.quote(app.entry)}` says why."
            raise DeskhandError(f"The system couldn't start {quote(app.name)}.", fix=fix) from error

    def default_for(self, media_type: str) -> App | None:
        with suppress(OSError, subprocess.SubprocessError):
            asking = ["xdg-mime", "query", "default", media_type]
            name = subprocess.run(asking, capture_output=True, text=True, timeout=TIMEOUT).stdout.strip()
            return next((app for app in self.installed() if Path(app.entry).name == name), None)
        return None


def _folders() -> Iterator[Path]:
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return (Path(folder, "applications") for folder in (own, *shared.split(":")) if folder)


def _app_at(path: Path) -> App | None:
    with suppress(OSError):  # a broken link, or a file that is being installed
        return _read(path, path.stat().st_mtime_ns)
    return None


@lru_cache(maxsize=2048)
def _read(path: Path, _edition: int) -> App | None:
    """Reads the entry's main group. configparser would take a second for the translations of all entries."""
    group = path.read_text("utf-8", "replace").partition("[Desktop Entry]")[2].partition("\n[")[0]
    locale = (os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", ""))[:2]
    plain: dict[str, str] = {}
    translated: dict[str, list[str]] = {}
    for key, language, variant, value in _LINE.findall(group):
        if not language or (language == locale and not variant):
            plain[f"{key}[]" if language else key] = value
        if not language or language in (*LANGUAGES, locale):
            translated.setdefault(key, []).append(value)
    if plain.get("Type") != "Application" or plain.get("Hidden") == "true" or not plain.get("Name"):
        return None
    classes = [plain.get("StartupWMClass", ""), path.stem, path.stem.rpartition(".")[2]]
    classes.append(_program_in(plain.get("Exec", "")))
    return App(
        plain.get("Name[]", plain["Name"]),
        os.fspath(path),
        program_keys(classes),
        tuple(dict.fromkeys(translated["Name"])),
        tuple(dict.fromkeys(translated.get("GenericName", ()))),
        tuple(word for words in translated.get("Keywords", ()) for word in _listed(words)),
        frozenset(_listed(plain.get("Categories", "")) + ["ConsoleOnly"] * (plain.get("Terminal") == "true")),
        frozenset(_listed(plain.get("MimeType", ""))),
        _is_in_the_menu(plain),
    )


def _program_in(line: str) -> str:
    with suppress(ValueError, IndexError):
        name = Path(shlex.split(line)[0]).name
        return "" if _STARTERS.fullmatch(name) else name
    return ""


def _is_in_the_menu(entry: Mapping[str, str]) -> bool:
    desktops = set(os.environ.get("XDG_CURRENT_DESKTOP", "").split(":")) - {""}
    only, never = (set(_listed(entry.get(key, ""))) for key in ("OnlyShowIn", "NotShowIn"))
    suits = not desktops & never and (not only or not desktops or bool(desktops & only))
    is_there = "TryExec" not in entry or shutil.which(entry["TryExec"]) is not None
    return suits and is_there and entry.get("NoDisplay") != "true"


def _listed(value: str) -> list[str]:
    return [word for word in value.split(";") if word]
