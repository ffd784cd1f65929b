"""Keeps what a report shows of a failure: the error's fields and a picture."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.core.errors import DeskhandError, NoDesktopError, StoppedError
from deskhand.core.secrets import Secrets
from deskhand.core.targets import WindowTitle

if TYPE_CHECKING:
    from deskhand.ipc.session import Session

MAX_PICTURES = 200
OUTSIDE_ROWS = "run"
"""The key of the trace of the setup or a reset."""


def trace_of(folder: Path, key: str) -> Path:
    return folder / f"{key.replace('#', '-')}.json"


def read_trace(folder: Path, key: str, message: str) -> dict[str, Any]:
    """Returns the error's fields and its picture. Without a trace, `message` is the problem."""
    file, picture = trace_of(folder, key), trace_of(folder, key).with_suffix(".png")
    error = json.loads(file.read_bytes()) if file.is_file() else DeskhandError(message).fields()
    return {**error, "picture": picture.is_file() and base64.b64encode(picture.read_bytes()).decode()}


class Tracer:
    """Writes the traces of one worker's rows."""

    def __init__(self, session: Session, folder: Path, masker: Secrets, tell: Callable[[str], None]) -> None:
        self._session, self._folder, self._masker, self._tell = session, folder, masker, tell
        self._failures = 0

    def begin(self, key: str) -> None:
        for suffix in (".json", ".png"):
            trace_of(self._folder, key).with_suffix(suffix).unlink(missing_ok=True)

    def failed(self, error: DeskhandError, window: WindowTitle | None, key: str) -> None:
        file = trace_of(self._folder, key)
        self._failures += 1
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(error.reworded(self._masker.conceal).fields()))
            if self._failures <= MAX_PICTURES and not isinstance(error, NoDesktopError | StoppedError):
                self._session.picture(file.with_suffix(".png"), window, marked=True)
        except StoppedError:
            raise
        except (DeskhandError, OSError) as fault:
            self._tell(self._masker.conceal(f"No picture of the failure could be taken: {fault}"))
