"""Names and help texts of real programs' actions, from Debian's packages. Nothing of them is committed."""

from __future__ import annotations

import re
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from training.ranker.actions import Action

# None of these is an app that the ranker is measured on.
PACKAGES = ("atril", "caja", "dia", "engrampa", "eom", "gimp", "gnucash", "nemo", "pluma")
MAX_PER_PACKAGE = 110
LABEL = re.compile(r"(?=[^_]*_[^_]*$)_?[A-Z][\w .…-]+")
HELP = re.compile(r"[A-Z][a-z]+( [A-Za-z0-9',.-]+){2,12}")
RELOCATIONS, RELATIVE = 4, 8  # ELF's SHT_RELA and R_X86_64_RELATIVE


def fetched_actions(work: Path) -> list[Action]:
    actions = []
    for package in PACKAGES:
        files = sorted(path for path in _unpacked(package, work).glob("usr/[bl]i[nb]/**/*") if path.is_file())
        helps = {label: text for path in files for label, text in _entries(path.read_bytes())}
        named = [(label, text) for label, text in helps.items() if label.lower() != text.lower()]
        actions += [
            Action(package, "menuitem", [label], [text], fetched=True)
            for label, text in named[:: 1 + len(named) // MAX_PER_PACKAGE]
        ]
    return actions


def _unpacked(package: str, work: Path) -> Path:
    folder = work / package
    if not (folder / "usr").is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "-qq", "download", f"{package}:amd64"], cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "-x", next(folder.glob("*.deb")), folder], check=True)
    return folder


def _entries(program: bytes) -> Iterator[tuple[str, str]]:
    """In a GtkActionEntry, the pointer to the help text stands two after that to the label."""
    strings = {
        place: program[target : target + 200].partition(b"\0")[0].decode(errors="replace")
        for place, target in _pointers(program)
    }
    for place, label in strings.items():
        if LABEL.fullmatch(label) and HELP.fullmatch(text := strings.get(place + 16, "")):
            yield label.replace("_", "").rstrip(".…"), text.rstrip(".")


def _pointers(program: bytes) -> Iterator[tuple[int, int]]:
    if not program.startswith(b"\x7fELF"):
        return
    table, count = struct.unpack_from("<Q12xH", program, 0x28)
    for section in range(count):
        kind, start, size = struct.unpack_from("<4xI16xQQ", program, table + 64 * section)
        if kind == RELOCATIONS:
            entries = struct.iter_unpack("<QQq", program[start : start + size])
            yield from ((place, target) for place, how, target in entries if how == RELATIVE)
