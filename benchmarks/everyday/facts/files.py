"""The person's files, the trash, and the settings that apps have written."""

from __future__ import annotations

import configparser
import json
import re
import zipfile
from pathlib import Path

from PIL import Image

from benchmarks.everyday.facts import Facts

SETTINGS = ".config/glib-2.0/settings/keyfile"


def files(home: Path) -> Facts:
    shown = [top for top in home.iterdir() if not top.name.startswith(".")]
    paths = [path for top in shown for path in (top, *top.rglob("[!.]*"))]
    facts = {f"file {path.relative_to(home)}": _describe(path) for path in paths}
    facts["trash"] = "\n".join(sorted(path.name for path in home.glob(".local/share/Trash/files/*")))
    return facts


def settings(home: Path) -> Facts:
    keyfile = configparser.ConfigParser(interpolation=None, strict=False)
    keyfile.read(home / SETTINGS, encoding="utf-8")
    facts = {f"setting {group}/{key}": value for group in keyfile for key, value in keyfile[group].items()}
    if (bookmarks := home / ".config/chromium/Default/Bookmarks").exists():
        roots = json.loads(bookmarks.read_text(encoding="utf-8"))["roots"].values()
        facts["bookmarks"] = "\n".join(mark["name"] for root in roots for mark in root["children"])
    return facts


def _describe(path: Path) -> str:
    if path.is_dir():
        return "folder"
    try:
        return _contents(path)
    except (OSError, zipfile.BadZipFile):  # The app may be writing it just now.
        return "unreadable"


def _contents(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith(b"%PDF"):
        return f"PDF of {len(data)} bytes"
    if data.startswith((b"\x89PNG", b"\xff\xd8")):
        return _picture(path)
    if not data.startswith(b"PK"):
        return data.decode(errors="replace").rstrip() or "empty"
    with zipfile.ZipFile(path) as archive:
        for kind, part in {"ODF": "content.xml", "Word": "word/document.xml"}.items():
            if part in archive.namelist():
                return f"{kind}: {re.sub('<[^>]*>', '', archive.read(part).decode()).strip()}"
        return f"zip: {' '.join(sorted(archive.namelist()))}"


def _picture(path: Path) -> str:
    """Its corners tell whether it was turned or flipped: top left, top right, bottom left, bottom right."""
    with Image.open(path) as image:
        pixels = image.convert("RGB").resize((2, 2), Image.Resampling.NEAREST).tobytes()
        corners = ["".join("01"[value > 127] for value in pixels[at : at + 3]) for at in range(0, 12, 3)]
        return f"{image.format} {image.width}x{image.height} {' '.join(corners)}"
