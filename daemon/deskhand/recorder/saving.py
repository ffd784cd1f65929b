"""Writes a draft to its file, as YAML that is laid out as a person would write it."""

from __future__ import annotations

import re
import shlex
import tempfile
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.files import replacing
from deskhand.core.paths import Paths
from deskhand.jobs.file.grammar import RowOptions
from deskhand.jobs.plan import Draft as JobFile
from deskhand.jobs.rows.reader import read_rows
from deskhand.jobs.rows.table import Table
from deskhand.recorder.columns import bound
from deskhand.recorder.destination import checked_destination
from deskhand.recorder.draft import Draft, Entry, Spliced, Text

WIDTH = 110
PLAIN = re.compile(r"[^\W\d_][\w .'/+()&!-]*(?<! )")
PLAIN_PLACEHOLDERS = re.compile(r"(?=\$|[^\W\d])(?:\$\{[\w .-]+\}|[\w ./-])+(?<! )")
# Deskhand reads these as text, but an editor's YAML checker wouldn't.
NOT_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
UNFINISHED = "The recording was cut off here, so its last steps may be missing."


def job_text(draft: Draft, name: str, remarks: Sequence[str], pictures: str) -> str:
    """`pictures` is their folder, from the job's."""
    placed = [entry for entry in draft.entries if entry.keys and "confirm" not in entry.keys]
    windows = Counter(entry.window for entry in placed)
    common = windows.most_common(1)[0][0] if windows and None not in windows else None
    lines = [line for remark in remarks for line in _comment(remark, "")]
    lines += ["version: 1", f"name: {_scalar(name, False)}"]
    lines += [f"window: {_scalar(common, False)}"] if common else []
    lines.append("steps:")
    for entry in draft.entries:
        lines += _step(entry, common, pictures)
    return "\n".join(lines) + "\n"


def _step(entry: Entry, common: str | None, pictures: str) -> list[str]:
    lines = [line for note in entry.notes for line in _comment(note, "  ")]
    keys = entry.keys | (
        {"window": entry.window} if entry.keys and entry.window not in (None, common) else {}
    )
    for number, (key, value) in enumerate(keys.items()):
        lines.append(f"  {' ' if number else '-'} {key}: {_value(value, pictures, False)}")
    return lines


def _value(value: Any, pictures: str, nested: bool) -> str:
    if isinstance(value, dict):
        inner = {key: f"{pictures}/{item}" if key == "image" else item for key, item in value.items()}
        return "{" + ", ".join(f"{key}: {_value(item, pictures, True)}" for key, item in inner.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_value(item, pictures, True) for item in value) + "]"
    return str(value) if isinstance(value, int) else _scalar(value, nested)


def _scalar(text: Text, nested: bool) -> str:
    parts = text.parts if isinstance(text, Spliced) else (text,)
    written = "".join(part.replace("${", "$${") if isinstance(part, str) else str(part) for part in parts)
    if isinstance(text, Spliced):
        plain = not nested and bool(PLAIN_PLACEHOLDERS.fullmatch(written))
    else:
        plain = bool(PLAIN.fullmatch(written)) and written.lower() not in NOT_TEXT
    return written if plain else '"' + "".join(map(_escaped, written)) + '"'


def _escaped(character: str) -> str:
    return ESCAPES.get(character) or (character if character.isprintable() else f"\\U{ord(character):08x}")


def _comment(note: str, indent: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in note)
    lines = textwrap.wrap(printable, WIDTH - len(indent) - 2, break_long_words=False, break_on_hyphens=False)
    return [f"{indent}# {line}" for line in lines]


class Saved(TypedDict):
    path: str
    steps: int
    notes: list[str]
    command: str


class Saver:
    """Making one checks the path and reads the rows, before the person has done any work."""

    def __init__(self, job: Path, rows: Path | None, force: bool) -> None:
        self._path, self._ours = checked_destination(job, force), force
        self._table: Table | None = read_rows(rows, RowOptions(), ()) if rows else None
        self._moved = ""

    @property
    def cells(self) -> frozenset[str]:
        return (
            frozenset(cell for record in self._table.records for cell in record.cells)
            if self._table
            else frozenset()
        )

    def keep(self, draft: Draft) -> None:
        """After each step, so that even a crash leaves a job."""
        if not draft.empty:
            self._write(draft, [], f"  # {UNFINISHED}\n")

    def save(self, draft: Draft) -> Saved:
        remarks = [
            f"Before a run, set DESKHAND_SECRET_{name.upper()} or run `keyring set deskhand {name}`."
            for name in draft.secrets
        ]
        if self._table:
            draft, matched = bound(draft, self._table)
            remarks.append(matched)
        self._write(draft, remarks, "")
        notes, number = [*filter(None, [self._moved]), *remarks], 1
        for entry in draft.entries:
            notes += [f"{'Step' if entry.keys else 'Before step'} {number}: {note}" for note in entry.notes]
            number += bool(entry.keys)
        try:
            JobFile(self._path).checked(self._table.file if self._table else None, {})
        except BadInputError as error:
            notes.append(f"It needs an edit before it can run: {error}")
        rows = ["--rows", str(self._table.file)] if self._table else []
        command = shlex.join(["deskhand", "run", str(self._path), *rows])
        return Saved(path=str(self._path), steps=number - 1, notes=notes, command=command)

    def _write(self, draft: Draft, remarks: list[str], tail: str) -> None:
        try:
            self._write_files(draft, remarks, tail)
        except OSError as error:
            problem, name = f"Can't write {self._path}: {error.strerror}", self._path.name
            try:
                data = Paths.current().log.parent
                self._path = Path(tempfile.mkdtemp(prefix="recording-", dir=data)) / name
                self._write_files(draft, remarks, tail)
            except OSError:
                text = job_text(draft, self._path.stem, remarks, self._pictures.name)
                raise DeskhandError(f"{problem}. Copy the job from here:\n{text}") from error
            self._moved = f"{problem}. The job is in {self._path} instead."

    @property
    def _pictures(self) -> Path:
        return self._path.with_name(f"{self._path.stem}-pictures")

    def _write_files(self, draft: Draft, remarks: list[str], tail: str) -> None:
        if not self._ours:
            self._path.touch(exist_ok=False)  # another program may have made it in the meantime
            self._ours = True
        text = job_text(draft, self._path.stem, remarks, self._pictures.name) + tail
        for name, content in draft.pictures.items():
            if name in text:
                self._pictures.mkdir(exist_ok=True)
                (self._pictures / name).write_bytes(content)
        with replacing(self._path) as file:
            file.write(text)
