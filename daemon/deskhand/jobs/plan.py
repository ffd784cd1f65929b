"""A job with its rows and variables, all checked. Making one needs no display and changes nothing."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.core.diagnostics import Mistakes
from deskhand.core.errors import BadInputError
from deskhand.core.paths import Paths
from deskhand.jobs.file.source import read_source

if TYPE_CHECKING:
    from deskhand.jobs.file.analysis import Needs
    from deskhand.jobs.file.filters import Row
    from deskhand.jobs.file.job import Job
    from deskhand.jobs.rows.batch import Batch, Entry


@dataclass(frozen=True)
class Plan:
    job: Job
    needs: Needs
    batch: Batch | None
    variables: Mapping[str, str]
    skipped: Collection[str] = ()
    """The keys of the rows that a `skip` is sure to leave out."""

    def require_rows(self) -> None:
        if self.batch is None and self.needs.columns:
            use = self.needs.columns[0]
            raise BadInputError(
                f"{use.place}: the job uses the column “{use.column}”. Give it rows with --rows FILE."
            )
        if self.batch is None and self.needs.loop:
            raise BadInputError(f"{self.needs.loop}: this goes through rows. Give some with --rows FILE.")


class Draft:
    """A job file that has been read, but whose mistakes are held back until the rows have added theirs."""

    def __init__(self, file: Path) -> None:
        tree, files = read_source(file)
        # Only now, so that a file past the limits is refused before pydantic and numpy have loaded.
        from deskhand.jobs.file.job import build_job

        self._mistakes = Mistakes()
        self.job = build_job(file, tree, files, self._mistakes)

    def needs(self) -> Needs:
        """Returns what the job needs of a worker, which knows neither its rows nor its variables."""
        from deskhand.jobs.file.analysis import analyse

        self._mistakes.refuse()
        return analyse(self.job, {}, {}, Mistakes())

    def checked(self, rows: Path | None, variables: Mapping[str, str]) -> Plan:
        from deskhand.core.settings import load_settings
        from deskhand.jobs.file.analysis import analyse
        from deskhand.jobs.rows.batch import read_batch

        hotkeys = load_settings(Paths.current().settings).hotkeys.chords()
        del hotkeys["decline"]  # heard only while a proposal waits
        needs = analyse(self.job, variables, hotkeys, self._mistakes)
        try:
            batch = read_batch(rows, self.job, needs.columns, self._mistakes) if rows else None
        except BadInputError as error:
            try:
                self._mistakes.refuse()
            except BadInputError as earlier:
                raise BadInputError(f"{earlier}\n{error}") from error
            raise
        self._mistakes.refuse()
        skipped = self._try_rows(needs, batch, variables) if needs.computes else ()
        self._mistakes.refuse()
        return Plan(self.job, needs, batch, variables, skipped)

    def _try_rows(self, needs: Needs, batch: Batch | None, variables: Mapping[str, str]) -> set[str]:
        from deskhand.jobs.file.trial import Trial

        trial = Trial(self.job, variables, needs.secrets, self._mistakes)
        if batch is None:
            if not (needs.columns or needs.loop):
                trial.skips("", None, ())
            return set()
        return {
            entry.key
            for entry in batch.entries
            if trial.skips(f"{batch.file}, row {entry.number}", *rows_of(entry, batch.ids))
        }


def rows_of(entry: Entry, columns: Sequence[str]) -> tuple[Row, list[Row]]:
    """Returns an entry as `row` and as `group`."""
    from deskhand.jobs.file.filters import Row

    group = [Row(zip(columns, record.cells, strict=True)) for record in entry.records]
    return Row(zip(columns, entry.cells, strict=True)), group
