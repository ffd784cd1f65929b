"""Writes a draft to its file, as YAML that is laid out as a person would write it."""

from __future__ import annotations

import shlex
import tempfile
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

from deskhand.actions.selectors import as_yaml
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.files import replacing
from deskhand.core.paths import Paths
from deskhand.jobs.file.grammar import STEPS, RowOptions
from deskhand.jobs.plan import Draft as JobFile
from deskhand.jobs.plan import Plan
from deskhand.jobs.rows.reader import read_rows
from deskhand.jobs.run.history import mark_done
from deskhand.recorder.columns import with_columns
from deskhand.recorder.destination import checked_destination
from deskhand.recorder.draft import Draft, Entry, escaped

WIDTH = 110
READ = "The app completed this text, and it was read from the screen. Check its spelling."
UNFINISHED = "The recording was cut off here, so its last steps may be missing."


def job_text(draft: Draft, name: str, remarks: Sequence[str], pictures: str) -> str:
    """Returns the job's file. `remarks` go at its top, and `pictures` is their folder, from the job's."""
    windows = Counter(entry.window for entry in draft.entries if entry.command.action != "confirm")
    common = windows.most_common(1)[0][0] if windows and None not in windows else None
    lines = [line for remark in remarks for line in _comment(remark, "")]
    lines += ["version: 1", f"name: {as_yaml(escaped(name))}"]
    lines += [f"window: {as_yaml(common)}"] if common else []
    lines.append("steps:")
    for entry, notes in _with_notes(draft):
        lines += [line for note in notes for line in _comment(note, "  ")]
        keys = _keys_of(entry, common) if entry else {}
        for number, (key, value) in enumerate(keys.items()):
            lines.append(f"  {' ' if number else '-'} {key}: {as_yaml(_with_folder(value, pictures))}")
    return "\n".join(lines) + "\n"


def _with_notes(draft: Draft) -> list[tuple[Entry | None, list[str]]]:
    """Returns each entry with what is to be said above it, and then None with what is left to say."""
    said: list[tuple[Entry | None, list[str]]] = [
        *((e, e.notes + [READ] * e.from_screen) for e in draft.entries),
        (None, []),
    ]
    for place, remark in reversed(draft.remarks):
        said[min(place, len(draft.entries))][1].insert(0, remark)
    return said


def _keys_of(entry: Entry, common_window: str | None) -> dict[str, Any]:
    """Returns the Command as a step of a job file."""
    fields = entry.command.model_dump(mode="json", exclude_unset=True, exclude_none=True, exclude={"window"})
    kind = STEPS[action := fields.pop("action")]
    if fields.get("verify") == "exact":
        del fields["verify"]
    if "held" in fields:
        fields["held"] = "+".join(fields["held"])
    renamed = {"text": next(iter(kind.needs), ""), "target": "over"}
    value = fields.pop("path", None) or fields.pop(kind.field)
    keys = {action: value} | {renamed.get(key, key): item for key, item in fields.items()}
    if entry.test:
        keys = {"if": entry.test, "steps": [{"check": value}], "else": [{"uncheck": value}]}
    if entry.commit:
        keys["commit"] = True
    return keys | ({"window": entry.window} if entry.window not in (None, common_window) else {})


def _with_folder(value: Any, folder: str) -> Any:
    if isinstance(value, dict):
        inner = {key: _with_folder(item, folder) for key, item in value.items()}
        return inner | ({"image": f"{escaped(folder)}/{value['image']}"} if "image" in value else {})
    return [_with_folder(item, folder) for item in value] if isinstance(value, list) else value


def _comment(note: str, indent: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in note)
    lines = textwrap.wrap(printable, WIDTH - len(indent) - 2, break_long_words=False, break_on_hyphens=False)
    return [f"{indent}# {line}" for line in lines]


def _mark_done(plan: Plan | None, row: int, doubt: str) -> str:
    """Tells the ledger that the person has entered the row, unless in doubt. Returns what to say of it."""
    advice = "If you stored it, take it out of the file before a run."
    if doubt or plan is None:
        return f"Row {row} is not marked as done, since {doubt or 'the job needs an edit'}. {advice}"
    try:
        mark_done(plan, row, "Entered by hand while the job was recorded.")
    except DeskhandError as error:
        return f"Row {row} couldn't be marked as done: {error} {advice}"
    return f"Row {row} is marked as done, so a run leaves it out. `run --again` enters it all the same."


class Saved(TypedDict):
    path: str
    steps: int
    notes: list[str]
    command: str


class Saver:
    """Writes one job. Making it checks the path and reads the rows, before the person has done any work."""

    def __init__(self, job: Path, rows: Path | None, force: bool) -> None:
        self._path, self._ours = checked_destination(job, force), force
        self._table = read_rows(rows, RowOptions(), ()) if rows else None
        self._moved = ""
        self.cells = frozenset(c for row in (self._table.records if self._table else ()) for c in row.cells)

    def keep(self, draft: Draft) -> None:
        """Writes the steps so far, so that even a crash leaves a job."""
        if draft.entries:
            self._write(draft, [], f"  # {UNFINISHED}\n")

    def save(self, draft: Draft, finished: bool = True) -> Saved:
        """Writes the job. If the recording was `finished`, the ledger learns of the row that it entered."""
        remarks = [
            f"Before a run, set DESKHAND_SECRET_{name.upper()} or run `keyring set deskhand {name}`."
            for name in draft.secrets
        ]
        bound = with_columns(draft, self._table) if self._table else None
        draft, remarks = (bound.draft, [*remarks, bound.told]) if bound else (draft, remarks)
        self._write(draft, remarks, "")
        notes = [*filter(None, [self._moved]), *remarks]
        for number, (entry, said) in enumerate(_with_notes(draft), 1):
            notes += [f"{f'Step {number}' if entry else 'At the end'}: {note}" for note in said]
        plan, doubt = None, "" if finished else "the recording broke off"
        try:
            plan = JobFile(self._path).checked(self._table.file if self._table else None, {})
        except BadInputError as error:
            notes.append(f"It needs an edit before it can run: {error}")
        if bound and bound.row:
            notes.append(_mark_done(plan, bound.row, doubt or bound.doubt))
        rows = ["--rows", str(self._table.file)] if self._table else []
        command = shlex.join(["deskhand", "run", str(self._path), *rows])
        return Saved(path=str(self._path), steps=len(draft.entries), notes=notes, command=command)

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
