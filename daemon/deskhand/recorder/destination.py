"""Where a new job may be written. It imports nothing heavy, so that a bad path is refused at once."""

from __future__ import annotations

import tempfile
from pathlib import Path

from deskhand.core.errors import BadInputError

SUFFIXES = (".yaml", ".yml")
# Room for the names of its draft and of its pictures' folder.
MAX_NAME_LENGTH = 200


def checked_destination(job: Path, force: bool) -> Path:
    try:
        path = job.expanduser().resolve()
        if path.is_dir():
            raise BadInputError(f"{job} is a folder. Name a file, such as {job / 'job.yaml'}.")
        if job.suffix.lower() not in SUFFIXES or not job.stem.strip() or not job.name.isprintable():
            raise BadInputError(f"{job} is no name for a job. Give one such as invoices.yaml.")
        if len(path.name.encode()) > MAX_NAME_LENGTH:
            raise BadInputError(f"The job's file name is over {MAX_NAME_LENGTH} bytes. Shorten it.")
        if path.exists() and not (force and path.is_file()):
            raise BadInputError(f"{job} exists. Give another name, or --force to replace it.")
        if not path.parent.is_dir():
            raise BadInputError(f"There is no folder {path.parent}. Make it, or give another path.")
        tempfile.TemporaryFile(dir=path.parent).close()
    except (OSError, ValueError, RuntimeError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        raise BadInputError(f"Can't write {job}: {why}. Give a path that you can write to.") from error
    return path
