"""What passes through the Temporal server: a row's order, and its outcome. Secrets never do."""

from __future__ import annotations

import hashlib
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

from deskhand.jobs.file.job import Job
from deskhand.jobs.rows.batch import Entry
from deskhand.jobs.rows.table import Cell, Record, raw_of
from deskhand.jobs.run.runs import job_id

# Temporal refuses a payload of over 2 MiB.
MAX_MESSAGE_SIZE = 2**20


class Start(BaseModel):
    """One start or resume of a run. A worker does the job's setup once for each."""

    id: str
    queue: str
    began: AwareDatetime
    columns: tuple[str, ...]
    variables: dict[str, str]
    allow_risky: bool
    deadline: float | None
    lease: float = Field(gt=0)
    """The seconds of silence after which a worker counts as gone."""


class Row(BaseModel):
    key: str = Field(pattern=r"^[\w#]+$")  # it names the trace's file
    label: str
    content: str
    parts: tuple[str, ...]
    records: list[tuple[int, list[tuple[str, str]]]]
    """Each one's number, and the displayed and the stored value of each cell."""

    @classmethod
    def of(cls, entry: Entry) -> Row:
        records = [(r.number, [(str(cell), raw_of(cell)) for cell in r.cells]) for r in entry.records]
        return cls(
            key=entry.key, label=entry.label, content=entry.content, parts=entry.parts, records=records
        )

    def entry(self) -> Entry:
        records = (Record(number, [Cell(*cell) for cell in cells]) for number, cells in self.records)
        return Entry(self.key, self.label, tuple(records), self.content, self.parts)


class Order(BaseModel):
    start: Start
    row: Row
    provable: bool
    """Whether `done_if` can only mean this row."""
    workers_lost: int = 0


class Outcome(BaseModel):
    state: Literal["done", "uncertain", "failed", "left_out", "returned", "recalled"]
    """A row that is `returned` goes to the next worker. One that is `recalled` waits for the next run."""
    output: str = ""
    message: str = ""
    trace: str = ""
    setup_trace: str = ""
    halt: tuple[str, str] | None = None
    """The status and message with which the run must end."""
    start: str = ""
    content: str = ""
    """These two are the order's, which may have come from another machine's run."""


def queue_of(job: Job) -> str:
    """Names the task queue after the job's files, so that only workers with the same ones get its rows."""
    lines = [file.read_bytes().splitlines() for file in job.files]
    return f"deskhand/{job_id(job.name)}/{hashlib.sha256(repr(lines).encode()).hexdigest()[:12]}"
