"""The process that runs a job's rows on one private desktop. Its assignment comes on stdin."""

from __future__ import annotations

import pickle
import sys

from deskhand.core.diagnostics import tell
from deskhand.core.errors import DeskhandError, stop_on_signals, translate_errors
from deskhand.core.logs import log_to_stderr
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.worker import work
from deskhand.server.access import open_session


def main() -> int:
    log_to_stderr()
    stop_on_signals()
    try:
        with translate_errors(), open_database() as database:
            work(pickle.load(sys.stdin.buffer), database, open_session, tell)
    except DeskhandError as error:
        tell(str(error))
        return error.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main())
