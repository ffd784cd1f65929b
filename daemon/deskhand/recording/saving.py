"""Writing a draft to its file."""

from __future__ import annotations

import shlex
import tempfile
from pathlib import Path
from typing import TypedDict

from deskhand.errors import BadInputError, DeskhandError
from deskhand.jobs.files import replacing
from deskhand.jobs.grammar import RowOptions
from deskhand.jobs.plan import Draft as JobFile
from deskhand.jobs.rows import read_rows
from deskhand.jobs.table import Table
from deskhand.paths import Paths
from deskhand.recording.columns import bound
from deskhand.recording.destination import checked_destination
from deskhand.recording.draft import Draft
from deskhand.recording.writing import job_text

UNFINISHED = "The recording was cut off here, so its last steps may be missing."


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
