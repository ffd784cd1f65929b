"""The tray's way to save the daemon's last task as a job."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from deskhand.control.client import Client
from deskhand.control.messages import NoticeEvent
from deskhand.control.wire import Message
from deskhand.errors import DeskhandError
from deskhand.jobs.mistakes import counted

FAILED = "The task can't be saved"


class JobSaver:
    def __init__(self, notify: Callable[[NoticeEvent], None]) -> None:
        self._notify = notify
        self._dialog: QFileDialog | None = None

    def begin(self) -> None:
        if self._ask("last_task") is None:
            return
        self._dialog = dialog = QFileDialog(None, "Save the last task as a job", str(Path.home()))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilter("Jobs (*.yaml *.yml)")
        dialog.setDefaultSuffix("yaml")
        dialog.fileSelected.connect(self._save)
        dialog.show()

    def _save(self, path: str) -> None:
        if saved := self._ask("save_last", job=path, force=True):  # the dialog has asked about replacing
            notes = f" It has {counted(len(saved['notes']), 'note')} for you." * bool(saved["notes"])
            detail = f"{counted(saved['steps'], 'step')} in {saved['path']}.{notes}"
            self._notify(NoticeEvent(event="notice", tone="done", title="The job is saved", detail=detail))

    def _ask(self, op: str, **arguments: object) -> Message | None:
        try:
            if (client := Client.find()) is None:
                raise DeskhandError("Deskhand has stopped, and the task went with it.")
            with client:
                return client.ask(op, **arguments)
        except DeskhandError as error:
            self._notify(NoticeEvent(event="notice", tone="error", title=FAILED, detail=str(error)))
        return None
