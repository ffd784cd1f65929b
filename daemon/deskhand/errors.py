"""Faults that a user can mend. Each message names the cause and the fix."""

from __future__ import annotations

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from deskhand_parsers.errors import ImageError, ModelError
from deskhand_service.errors import ServiceError

log = logging.getLogger(__name__)


class DeskhandError(Exception):
    exit_code: ClassVar[int] = 1
    status: ClassVar[str] = "failed"
    input_sent = False
    """Whether the step that failed had already pressed something."""


class BadInputError(DeskhandError):
    """Bad arguments, words, settings or files."""

    exit_code = 2
    status = "invalid"


class NotFoundError(DeskhandError):
    exit_code = 3
    status = "not_found"


class AmbiguousError(DeskhandError):
    exit_code = 3
    status = "ambiguous"


class DeclinedError(DeskhandError):
    """A person said no, or a risky step had nobody to ask."""

    exit_code = 4
    status = "declined"


class ExpiredError(DeskhandError):
    exit_code = 4
    status = "expired"


class StoppedError(DeskhandError):
    """The stop chord, the corner fail-safe or a signal ended the work."""

    exit_code = 4
    status = "stopped"


class NoDesktopError(DeskhandError):
    exit_code = 5
    status = "no_desktop"


def error_for(status: str) -> type[DeskhandError]:
    """The class behind a status that crossed the socket."""
    kinds = DeskhandError.__subclasses__()
    return next((kind for kind in kinds if vars(kind).get("status") == status), DeskhandError)


def stop_on_signals() -> None:
    def stop(*_: object) -> None:
        raise StoppedError("Interrupted.")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


@contextmanager
def explained() -> Iterator[None]:
    """Lets only DeskhandError out, so that nobody is shown a traceback."""
    try:
        yield
    except DeskhandError:
        raise
    except ImageError as error:
        raise BadInputError(str(error)) from error
    except (ModelError, ServiceError) as error:
        raise DeskhandError(str(error)) from error
    except Exception as error:
        log.debug("Unexpected fault", exc_info=True)
        raise DeskhandError(
            f"Unexpected {type(error).__name__}: {error}. "
            "If the cause isn't plain, set DESKHAND_DEBUG=1, do it again and report the traceback."
        ) from error
