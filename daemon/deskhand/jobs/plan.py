"""A job with its rows and variables, all checked. Making one needs no display and changes nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.core.diagnostics import Mistakes
from deskhand.core.errors import BadInputError
from deskhand.core.paths import Paths
from deskhand.jobs.file.source import read_source

if TYPE_CHECKING:
    from deskhand.jobs.file.analysis import Needs
    from deskhand.jobs.file.job import Job
    from deskhand.jobs.rows.batch import Batch


@dataclass(frozen=True)
class Plan:
    job: Job
    needs: Needs
    batch: Batch | None
    variables: Mapping[str, str]

    def require_rows(self) -> None:
        if self.batch is None and self.needs.columns:
            use = self.needs.columns[0]
            raise BadInputError(
                f"{use.place}: the job uses the column “{use.column}”. Give it rows with --rows FILE."
            )
        if self.batch is None and self.needs.loop:
            raise BadInputError(
                f"{self.needs.loop}: `for_each` goes through rows. Give some with --rows FILE."
            )


class Draft:
    """A job file that has been read, but whose mistakes are held back until the rows have added theirs."""

    def __init__(self, file: Path) -> None:
        tree, files = read_source(file)
        # Only now, so that a file past the limits is refused before pydantic and numpy have loaded.
        from deskhand.jobs.file.job import build_job

        self._mistakes = Mistakes()
        self.job = build_job(file, tree, files, self._mistakes)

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
        return Plan(self.job, needs, batch, variables)
