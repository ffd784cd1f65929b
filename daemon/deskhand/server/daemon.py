"""Routes socket requests to the runtime."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, ConfigDict

from deskhand.core.errors import BadInputError, DeskhandError, ExpiredError, translate_errors
from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from deskhand.core.settings import Settings, load_settings
from deskhand.core.text import quote
from deskhand.desktop import system
from deskhand.engine.gate import Consent
from deskhand.engine.task import Task
from deskhand.ipc.server import Server
from deskhand.ipc.wire import Message, Wire, validated
from deskhand.language.intents import read_intents
from deskhand.server.maintenance import Maintenance
from deskhand.server.models import Models
from deskhand.server.queries import Queries
from deskhand.server.runtime import Runtime
from deskhand.server.session_host import serve_session

if TYPE_CHECKING:
    from deskhand.recorder.saving import Saver
    from deskhand.server.recording_service import RecordingService


class Request(BaseModel):
    model_config = ConfigDict(strict=True)


class Permissions(Request):
    yes: bool = False
    allow_risky: bool = False


class SaveRequest(Request):
    job: str
    rows: str | None = None
    force: bool = False

    def saver(self) -> Saver:
        from deskhand.recorder.saving import Saver

        return Saver(Path(self.job), Path(self.rows) if self.rows else None, self.force)


class DoRequest(Permissions):
    words: str
    save: SaveRequest | None = None


class SessionRequest(Permissions):
    secrets: list[str] = []
    began: float | None = None


class UntrustedRequest(Request):
    words: str
    """An instruction, or a saved job's name."""


class ConfirmRequest(Request):
    id: str
    choice: int | None = None
    rest: bool = False


class HotkeyRequest(Request):
    name: str
    age: float
    """How many seconds ago the key was pressed."""


class Daemon:
    def __init__(self, *, resident: bool, models: Models | None = None) -> None:
        """A daemon that isn't resident runs inside one command, and takes work from that command alone."""
        self._resident = resident
        self._paths = Paths.current()
        settings = load_settings(self._paths.settings)
        self._first = settings, models or Models(settings.models, lazy=not resident)
        self._ready = threading.Event()
        self.ending = threading.Event()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            server = Server(self._paths, self._handle)
            cleanup.callback(server.close)
            self.runtime = Runtime(*self._first, self._paths, self._resident, self.ending.set)
            cleanup.callback(self.runtime.close)
            self._queries = Queries(self.runtime.models, self.runtime.look)
            if self._resident:  # it listens for finished tasks
                _ = self._recordings
            self._maintenance = Maintenance(self._paths, self._reload, self.runtime.complain)
            server.start()
            self.runtime.load()
            self._ready.set()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @cached_property
    def _recordings(self) -> RecordingService:
        """Made late, since one command seldom needs the recorder or job files, which are slow to import."""
        from deskhand.server.recording_service import RecordingService

        return RecordingService(self.runtime, self._paths, self._resident)

    def start_maintenance(self) -> None:
        threading.Thread(target=self._maintenance.run, args=(self.ending,), daemon=True).start()

    def _reload(self, settings: Settings) -> None:
        self.runtime.reload(settings)
        self._queries = Queries(self.runtime.models, self.runtime.look)

    def _handle(self, request: Message, wire: Wire) -> Message | None:
        match request.get("op"):
            case "watch":
                self.runtime.presenter.serve(wire, self.runtime.on_request)
                return None
            case "status":
                return self._status()
            case "checkup":
                return {"clashes": self.runtime.bindings.clashes, "permissions": system.missing_permissions()}
            case "stop":
                self.runtime.halt()
                self.ending.set()
                return {"pid": os.getpid(), "embedded": not self._resident}
            case "confirm":
                answer = validated(ConfirmRequest, request)
                self.runtime.gate.confirm(answer.id, answer.choice, answer.rest)
                return {}
            case "cancel":
                return {"cancelled": self.runtime.gate.hear("decline") or self.runtime.halt()}
            case "hotkey":
                self._hotkey(validated(HotkeyRequest, request))
                return {}
        return self._work(request, wire)

    def _hotkey(self, key: HotkeyRequest) -> None:
        if key.name in ("confirm", "confirm_rest", *"123456789"):
            # The command takes a while to start, and must not approve what appeared meanwhile.
            question = self.runtime.gate.waiting
            if question is None or not time.monotonic() - key.age >= question.heard_from:
                raise ExpiredError("No proposal was showing when the key was pressed.")
        elif key.name not in ("prompt", "decline", "stop"):
            raise BadInputError(
                f"There is no hotkey {quote(key.name)}.",
                fix="Give prompt, confirm, confirm-rest, decline, stop, or a digit from 1 to 9.",
            )
        self.runtime.on_request(key.name)

    def _work(self, request: Message, wire: Wire) -> Message | None:
        match op := request.get("op"):
            case "guest_step" | "guest_job":
                from deskhand.server import untrusted

                self._admit(wire, asks=True)
                words = validated(UntrustedRequest, request).words
                if op == "guest_step":
                    return untrusted.propose_step(self.runtime, words, wire.interrupted)
                job = untrusted.approve_job(self.runtime, words, wire.interrupted)
                if self._resident:  # any other daemon ends now, and would take the job with it
                    self.runtime.jobs.start(job.name)
                return {"started": self._resident}
            case "do":
                return self._do(validated(DoRequest, request), wire)
            case "record":
                return self._record(validated(SaveRequest, request).saver(), wire)
            case "last_task":
                return {"steps": len(self._recordings.last_task().entries)}
            case "save_last":
                saver = validated(SaveRequest, request).saver()
                return dict(saver.save(self._recordings.last_task()))
            case "session":
                self._session(validated(SessionRequest, request), wire)
                return None
            case "parse" | "locate" | "rank":
                self._ready.wait()
                return self._queries.answer(op, request)
        raise BadInputError(f"The daemon knows no “{op}”. If Deskhand was upgraded, stop and start it.")

    def _status(self) -> Message:
        proposal = None
        if question := self.runtime.gate.waiting:
            frame = question.choices[0].view.snapshot.frame
            proposal = {
                "id": question.id,
                "summary": question.summary,
                "note": question.note,
                "choices": [
                    {"name": c.name, "where": c.where, "box": frame.box_to_pointer(c.box), "risk": c.risk}
                    for c in question.choices
                ],
            }
        return {
            "running": True,
            "state": self.runtime.presenter.state,
            "pid": os.getpid(),
            "embedded": not self._resident,
            "device": self.runtime.models.device if self._ready.is_set() else None,
            "proposal": proposal,
            "settings_problem": self._maintenance.settings_problem,
        }

    def _do(self, request: DoRequest, wire: Wire) -> Message:
        read_intents(request.words)
        saver = request.save.saver() if request.save else None
        with self._task(request, wire) as task:
            outcome = self.runtime.do(request.words, task)
            answer = outcome.as_json()
            if saver and outcome.status == "done":
                try:
                    with translate_errors():
                        answer["saved"] = self._recordings.save(outcome, saver)
                except DeskhandError as error:  # the task itself is done all the same
                    answer["unsaved"] = str(error)
            return answer

    def _record(self, saver: Saver, wire: Wire) -> Message:
        self._admit(wire, asks=False)
        with self.runtime.task(Consent(), wire.interrupted) as task:
            pid, tell = wire.channel.peer().pid, lambda news: wire.send({"progress": news})
            return dict(self._recordings.record(saver, task, pid, tell, wire.interrupted))

    def _session(self, request: SessionRequest, wire: Wire) -> None:
        with self._task(request, wire) as task:
            task.secrets = Secrets(request.secrets)
            wire.send({"result": {}})
            serve_session(wire, self.runtime.services, task, request.began or time.time())

    def _admit(self, wire: Wire, asks: bool) -> None:
        """Waits until the models are loaded. `asks` says that the work will need the overlay."""
        if not self._resident and wire.channel.peer().pid != os.getpid():
            raise DeskhandError(
                "Deskhand is busy with another command. Wait for it, or run `deskhand cancel`."
            )
        self._ready.wait()
        if asks:
            self.runtime.presenter.start_ui()  # Qt loads while the screen is parsed

    @contextmanager
    def _task(self, permissions: Permissions, wire: Wire) -> Iterator[Task]:
        self._admit(wire, asks=not permissions.yes)

        def announce_question(question_id: str, summary: str) -> None:
            keys = self.runtime.settings.hotkeys
            hint = f"{keys.confirm} confirms, {keys.decline} declines; id {question_id}"
            wire.send({"progress": f"{summary}  [{hint}]"})

        consent = Consent(permissions.yes, permissions.allow_risky, on_question=announce_question)
        with self.runtime.task(consent, wire.interrupted) as task:
            yield task
