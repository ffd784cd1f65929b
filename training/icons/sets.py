"""Fetches the open icon sets and lists their icons. They are unpacked, never installed."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

DEBIAN = {
    "adwaita": "adwaita-icon-theme",
    "breeze": "breeze-icon-theme",
    "deepin": "deepin-icon-theme",
    "elementary": "elementary-icon-theme",
    "elementary-xfce": "elementary-xfce-icon-theme",
    "faba": "faba-icon-theme",
    "faenza": "faenza-icon-theme",
    "gartoon": "gnome-icon-theme-gartoon",
    "gimp": "gimp-data",
    "gnome": "gnome-icon-theme",
    "gnome-brave": "gnome-brave-icon-theme",
    "inkscape": "inkscape",
    "lxde": "lxde-icon-theme",
    "mate": "mate-icon-theme",
    "numix": "numix-icon-theme",
    "nuovo": "gnome-icon-theme-nuovo",
    "oxygen": "oxygen-icon-theme",
    "paper": "paper-icon-theme",
    "papirus": "papirus-icon-theme",
    "silk": "famfamfam-silk",
    "tango": "tango-icon-theme",
    "yaru": "yaru-theme-icon",
    "yasis": "gnome-icon-theme-yasis",
}
# Iconify packs each web set as one JSON file. The pattern picks the styles and captures the plain name.
_STYLED = r"(.+?)(?:-(?:fill|filled|outline|line|sharp|solid|16|24))?"
_EMOJI = (
    r"(?!flag-|.*\b(?:skin|light|medium|dark|wom[ae]n|m[ae]n|person|family|oclock|thirty)\b(?!-bulb))(.+)"
)
NPM = {
    "bootstrap": ("bi", _STYLED),
    "boxicons": ("bx", r"(?!bxl-)(?:bxs?-)?(.+)"),
    "carbon": ("carbon", _STYLED),
    "codicons": ("codicon", _STYLED),
    "flat-color": ("flat-color-icons", r"(.+)"),
    "fluent": ("fluent", r"(.+)-(?:16|20|24)-(?:regular|filled)"),
    "fluent-color": ("fluent-color", r"(.+)-24"),
    "fluent-emoji": ("fluent-emoji-flat", _EMOJI),
    "fluent-mdl2": ("fluent-mdl2", _STYLED),
    "font-awesome": ("fa6-solid", r"(.+)"),
    "icon-park": ("icon-park", r"(.+)"),
    "ionicons": ("ion", r"(?:ios-|md-)?" + _STYLED),
    "lucide": ("lucide", r"(.+)"),
    "material": ("ic", r"(?:baseline|outline|round|twotone)-(.+)"),
    "material-community": ("mdi", _STYLED),
    "octicons": ("octicon", _STYLED),
    "phosphor": ("ph", r"(?!.*-(?:thin|duotone)$)(.+?)(?:-(?:fill|bold|light))?"),
    "remix": ("ri", _STYLED),
    "streamline": ("streamline-color", r"(.+?)(?:-\d)?(?:-flat)?"),
    "streamline-ultimate": ("streamline-ultimate-color", r"(.+?)(?:-\d)?"),
    "tabler": ("tabler", _STYLED),
    "twemoji": ("twemoji", _EMOJI),
}
OFFICE = {
    f"office-{style}": f"libreoffice-style-{style}"
    for style in ("breeze", "colibre", "elementary", "karasa-jaga", "sifr", "sukapura")
}
# Writer's and Math's own commands are left out, since those apps are measured on.
_OFFICE_COMMANDS = ("libreoffice-common", "libreoffice-calc")
SETS = (*NPM, *DEBIAN, *OFFICE)
# concepts.toml doesn't know these sets' names, so it would call their magnifiers and crosses something else.
LOOKS_ONLY = ("fluent-emoji", "gimp", "inkscape", "streamline", "streamline-ultimate", "twemoji", *OFFICE)
# The model learns from neither group. The first sets its thresholds; the second only measures it.
TUNING = ("lxde", "remix", "yasis")
TESTING = ("boxicons", "faenza", "yaru")

LARGEST_SIZE = 48
_SIZE = re.compile(r"/(\d+)(?:x\d+)?/")
_SKIPPED = re.compile(
    r"@\dx|/(cursors|animations|themes|extensions)/|[-_]rtl|-(dark|darker|darkest|light|inverted|contrast)/"
    r"|epapirus|yaru-\w+/|/(gimp/2.0|inkscape)/(?!icons/)",
    re.I,
)
# Themes redraw single apps' icons. These are of the apps that Deskhand is measured on.
_MEASURED_ON = re.compile(
    r"abiword|audacious|claws|sqlite|dolphin|gthumb|homebank|keepass|kolourpaint|liferea|qelectrotech|scribus"
    r"|shotwell|speedcrunch|xournal|featherpad|galculator|geany|gnumeric|meld|qpdfview|thunar|writer|\bzim\b"
    r"|^(hb|qet|xopp|entry|group|database|password|username)-|^(tool|option)_",
    re.I,
)


@dataclass(frozen=True)
class Drawing:
    names: tuple[str, ...]
    """Its own name first, then those of the links to it."""
    source: Path | zipfile.Path | str
    """A file, or SVG text."""
    size: int | None = None
    """The size it was drawn for, if any."""


def drawings(name: str, work: Path) -> list[Drawing]:
    if name in DEBIAN:
        return list(_theme(_unpacked(DEBIAN[name], work)))
    if name in OFFICE:
        return list(_office_style(_unpacked(OFFICE[name], work), _office_commands(work)))
    prefix, styles = NPM[name]
    collection = json.loads(npm_file(f"@iconify-json/{prefix}", "icons.json", work))
    return list(_web_set(collection, re.compile(styles)))


def npm_file(package: str, path: str, work: Path) -> str:
    stem = package.removeprefix("@").replace("/", "-")
    with tarfile.open(_fetched(work, f"{stem}-[0-9]*.tgz", ["npm", "pack", "--silent", package])) as archive:
        member = archive.extractfile(f"package/{path}")
        assert member
        return member.read().decode()


def _fetched(work: Path, pattern: str, command: list[str]) -> Path:
    downloads = work / "downloads"
    downloads.mkdir(parents=True, exist_ok=True)
    if not any(downloads.glob(pattern)):
        if not shutil.which(command[0]):
            raise SystemExit(f"Fetching the icon sets needs {command[0]}. Use a Debian system that has npm.")
        subprocess.run(command, cwd=downloads, check=True)
    return max(downloads.glob(pattern))


def _unpacked(package: str, work: Path) -> Path:
    sets = work / "sets"
    folder = sets / package
    if not folder.exists():
        archive = _fetched(work, f"{package}_*.deb", ["apt-get", "download", package])
        sets.mkdir(exist_ok=True)
        partial = sets / f"{package}.partial"
        subprocess.run(["dpkg-deb", "--extract", archive, partial], check=True)
        partial.rename(folder)
    return folder.resolve()


def _theme(folder: Path) -> Iterator[Drawing]:
    files: list[str] = []
    links: dict[str, list[str]] = defaultdict(list)
    for parent, _, entries in os.walk(folder):
        size = _SIZE.search(f"{parent.removeprefix(str(folder))}/")
        if size and int(size[1]) > LARGEST_SIZE:
            continue
        for entry in entries:
            path = f"{parent}/{entry}"
            if not entry.endswith((".png", ".svg")) or _SKIPPED.search(path.removeprefix(str(folder))):
                continue
            if _MEASURED_ON.search(entry):
                continue
            if Path(path).is_symlink():
                links[os.path.normpath(parent / Path(path).readlink())].append(_plain(entry))
            else:
                files.append(path)
    for path in sorted(files):
        size = _SIZE.search(path.removeprefix(str(folder)))
        names = (_plain(Path(path).name), *sorted(links[path]))
        yield Drawing(names, Path(path), int(size[1]) if size else None)


def _plain(file_name: str) -> str:
    name = file_name[:-4].lower().replace("_", "-")
    return re.sub(r"^(gtk|stock|gnome|xfce|mate|gimp)-|[-.]symbolic", "", name)


@cache
def _office_commands(work: Path) -> dict[str, tuple[str, ...]]:
    """Each command's labels and tooltips, written as icon names are."""
    key, commands = "{http://openoffice.org/2001/registry}name", defaultdict[str, list[str]](list)
    for package in _OFFICE_COMMANDS:
        for registry in sorted(_unpacked(package, work).glob("usr/lib/libreoffice/share/.registry/*.xcd")):
            for node in ElementTree.parse(registry).iterfind(".//node/node"):
                if node.get(key, "").startswith(".uno:"):
                    labels = [p.findtext("value", "") for p in node if p.get(key, "").endswith("Label")]
                    words = (re.findall(r"[a-z0-9]+", label.lower().replace("~", "")) for label in labels)
                    commands[node.attrib[key][5:].lower()] += filter(None, map("-".join, words))
    # The longest first: "Align Left" is just "Left" in its menu.
    return {name: tuple(sorted(set(labels), key=lambda t: (-len(t), t))) for name, labels in commands.items()}


def _office_style(folder: Path, commands: dict[str, tuple[str, ...]]) -> Iterator[Drawing]:
    archive = min(folder.glob("usr/share/libreoffice/share/config/images_*.zip"), key=lambda z: len(z.name))
    root, uses = zipfile.Path(archive), defaultdict[str, list[str]](list)
    for line in (root / "links.txt").read_text("utf-8").splitlines():
        if len(pair := line.split()) == 2:
            uses[pair[1]].append(pair[0])
    for picture in sorted((root / "cmd").iterdir(), key=str):
        if picture.name.startswith(("sc_", "lc_")):
            files = [picture.name, *uses[f"cmd/{picture.name}"]]
            if names := tuple(name for file in files for name in commands.get(Path(file).stem[3:], ())):
                yield Drawing(names, picture, 16 if picture.name.startswith("sc_") else 24)


def _web_set(collection: dict[str, Any], styles: re.Pattern[str]) -> Iterator[Drawing]:
    for name, icon in collection["icons"].items():
        if plain := styles.fullmatch(name):
            view = [icon.get(key, collection.get(key, 0)) for key in ("left", "top")]
            view += [icon.get(key, collection.get(key, 16)) for key in ("width", "height")]
            head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{" ".join(map(str, view))}">'
            yield Drawing((plain[1],), f"{head}{icon['body']}</svg>")
