"""Faults that a user can mend. Each message names the cause and the fix."""

from __future__ import annotations

import logging
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

from deskhand_parsers.errors import ImageError, ModelError
from deskhand_service.errors import ServiceError

log = logging.getLogger(__name__)


Cause = Literal["", "risky", "corner"]


class DeskhandError(Exception):
    """Reads as its problem, then its candidates, numbered, then its fix."""

    exit_code: ClassVar[int] = 1
    status: ClassVar[str] = "failed"

    def __init__(
        self,
        *problem: object,
        fix: str = "",
        candidates: Sequence[str] = (),
        input_sent: bool = False,
        says_if_sent: bool = False,
        cause: Cause = "",
    ) -> None:
        super().__init__(*problem)
        self.problem = super().__str__()
        self.fix = fix
        self.candidates = tuple(candidates)
        """The controls or windows that came closest."""
        self.input_sent = input_sent
        """Whether the step that failed had already pressed something."""
        self.says_if_sent = says_if_sent
        """Whether `problem` tells the reader that already."""
        self.cause = cause
        """Names the few faults that a caller treats apart from others of their class."""

    def __str__(self) -> str:
        listed = [f"  {number}. {line}" for number, line in enumerate(self.candidates, 1)]
        return "\n".join(filter(None, [self.problem, *listed, self.fix]))

    def fields(self) -> dict[str, Any]:
        """Returns what `error_from` needs to make it again, as JSON."""
        names = ("status", "problem", "fix", "candidates", "input_sent", "says_if_sent", "cause")
        return {name: getattr(self, name) for name in names}

    def reworded(self, reword: Callable[[str], str]) -> DeskhandError:
        """Returns a copy whose texts have each gone through `reword`."""
        texts = {"problem": reword(self.problem), "fix": reword(self.fix)}
        return error_from(self.fields() | texts | {"candidates": [*map(reword, self.candidates)]})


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


def error_from(fields: Mapping[str, Any]) -> DeskhandError:
    """Makes an error from its `fields`."""
    rest = dict(fields)
    return error_for(rest.pop("status"))(rest.pop("problem"), **rest)


def stop_on_signals() -> None:
    def stop(*_: object) -> None:
        raise StoppedError("Interrupted.")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


@contextmanager
def translate_errors() -> Iterator[None]:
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
