"""Records what each step of a row did and saw, for the report.

A row's trace is one JSON file that needs no other, with its secrets masked. A failed row keeps the pictures
of its last steps, and a done row those of its commit.
"""

from __future__ import annotations

import json
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.core.command import Command, Reply
from deskhand.core.diagnostics import counted
from deskhand.core.errors import DeskhandError, NoDesktopError, StoppedError
from deskhand.core.paths import Paths
from deskhand.core.secrets import MASK, SECRET_NAME, Secrets
from deskhand.core.settings import load_settings
from deskhand.core.targets import Spec, Target, WindowTitle

if TYPE_CHECKING:
    from deskhand.ipc.session import Session

Trace = dict[str, Any]

OUTSIDE_ROWS = "run"
"""The key of the trace of the setup or a reset."""
MAX_STEPS = 200
MAX_PICTURED_STEPS = 12
MAX_TEXT_LENGTH = 2000
MAX_TRACE_SIZE = 1_000_000
# The shares of `keep_megabytes` that a run's traces may fill before a new one loses its pictures, and before
# none is written. The report holds a copy of them, so each stays under a half.
ROOM_FOR_DONE, ROOM_FOR_FAILED = (0.2, 0.25), (0.4, 0.45)
MEASURE_EVERY = 30.0
SIDES = ("before", "after")
# After these the desktop can't be asked for anything.
OUT_OF_REACH = (NoDesktopError, StoppedError)


def trace_of(folder: Path, key: str) -> Path:
    return folder / f"{key.replace('#', '-')}.json"


def read_trace(folder: Path, key: str) -> Trace:
    """Returns {} for a trace that was never written, was pruned, or was cut short by a kill."""
    try:
        trace: Trace = json.loads(trace_of(folder, key).read_bytes())
    except (OSError, ValueError):
        return {}
    return trace


def shrunk(content: bytes, limit: int) -> bytes:
    """Drops a trace's pictures until it fits: the earliest first, the commit's and the failure's last."""
    if len(content) <= limit:
        return content
    trace, size = json.loads(content), len(content)
    for step in sorted(trace["steps"], key=lambda step: step is trace["steps"][-1] or "commit" in step):
        for side in SIDES:
            if size > limit and side in step:
                size -= len(step.pop(side)["image"])
    return json.dumps(trace).encode()


@dataclass
class TracedStep:
    facts: dict[str, Any]
    reply: Reply = field(default_factory=Reply)
    """The caller sets it."""
    pictures: int | None = None
    """The number under which the session keeps them."""


class Tracer:
    """Writes the traces of one worker's rows. A fault of its own never fails a row."""

    def __init__(self, session: Session, folder: Path, masker: Secrets, tell: Callable[[str], None]) -> None:
        self._session, self._folder, self._masker, self._tell = session, folder, masker, tell
        self._room = load_settings(Paths.current().settings).reports.keep_megabytes * 2**20
        self._used, self._measure_after = 0, 0.0
        self._told: set[str] = set()
        self._clear()

    def _clear(self) -> None:
        self._steps: deque[TracedStep] = deque(maxlen=MAX_STEPS)
        self._current: TracedStep | None = None
        self._commit: TracedStep | None = None
        self._next_commits, self._count, self._began = False, 0, time.time()

    def begin(self, key: str) -> None:
        self._clear()
        with self._forgiving():
            trace_of(self._folder, key).unlink(missing_ok=True)

    @contextmanager
    def step(self, place: object, kind: str, command: Command | None) -> Iterator[TracedStep]:
        """Times the body, and has the session keep the pictures from before and after it."""
        step, began = self._add(place, kind), time.monotonic()
        secret = bool(command and kind in ("fill", "read") and SECRET_NAME.search(_words(command.target)))
        self._put(step, **(_asked(command, secret) if command else {}))
        outer, self._current, reachable = self._current, step, False
        try:
            yield step
            reachable = True
            self._put(step, **_answered(step.reply, secret))
        except DeskhandError as error:
            reachable = not isinstance(error, OUT_OF_REACH)
            self._put(step, failed=True, candidates=error.candidates)
            raise
        finally:
            self._current = outer
            step.facts["seconds"] = round(time.monotonic() - began, 3)
            if reachable:
                self._keep_pictures(step, command)

    def note(self, place: object, kind: str, text: str) -> None:
        """Adds a step that sent no command, such as an `if`."""
        self._put(self._add(place, kind), result=text)

    def committed(self) -> None:
        """Marks the step under way as the row's commit, or else the next one."""
        self._commit, self._next_commits = self._current, self._current is None

    def done(self, key: str) -> None:
        if self._next_commits and self._steps:
            self._commit = self._steps[-1]
        self._write(key, {}, ROOM_FOR_DONE)

    def failed(self, error: DeskhandError, window: WindowTitle | None, key: str) -> None:
        reachable = not isinstance(error, OUT_OF_REACH)
        if reachable and not (self._steps and "failed" in self._steps[-1].facts):  # no command was at fault
            self._put(step := self._add("", "failure"), failed=True)
            with self._forgiving():
                step.pictures = self._session.keep_pictures(window, of_command=False)
        for step in list(self._steps)[-MAX_PICTURED_STEPS:] if reachable else ():
            self._fetch_pictures(step)
        self._write(key, {"error": error.reworded(self._masker.conceal).fields()}, ROOM_FOR_FAILED)

    def _add(self, place: object, kind: str) -> TracedStep:
        self._count += 1
        step = TracedStep({"number": self._count, "at": round(time.time() - self._began, 3)})
        self._put(step, place=Path(str(place)).name, kind=kind)
        self._steps.append(step)
        if self._next_commits:
            self._commit, self._next_commits = step, False
        return step

    def _put(self, step: TracedStep, **facts: str | bool | tuple[str, ...] | None) -> None:
        def shown(text: str) -> str:
            text = self._masker.conceal(self._masker.conceal_exact(text)[: MAX_TEXT_LENGTH + 1])
            return text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH] + "…"

        for name, fact in facts.items():
            if isinstance(fact, str):
                step.facts[name] = shown(fact)
            elif fact:
                step.facts[name] = fact if fact is True else [*map(shown, fact)]

    def _keep_pictures(self, step: TracedStep, command: Command | None) -> None:
        with self._forgiving():
            step.pictures = self._session.keep_pictures(
                command.window if command else None,
                of_command=command is not None,
                failed="failed" in step.facts,
            )
        # Now, since the session keeps only the last few.
        if step is self._commit and self._share_used() < ROOM_FOR_DONE[0]:
            self._fetch_pictures(step)

    def _fetch_pictures(self, step: TracedStep) -> None:
        number, step.pictures = step.pictures, None
        if number is not None:
            with self._forgiving():
                step.facts |= self._session.kept_pictures(number)

    def _write(self, key: str, outcome: Trace, room: tuple[float, float]) -> None:
        steps = list(self._steps)
        if self._commit:
            self._commit.facts["commit"] = True
            steps = steps if any(step is self._commit for step in steps) else [self._commit, *steps]
        trace = {"began": self._began, "seconds": round(time.time() - self._began, 3), **outcome}
        content = json.dumps(trace | {"steps": [step.facts for step in steps]}).encode()
        self._clear()
        used = self._share_used()
        if used >= room[0]:
            self._tell_once("The run's traces are large, and are cut from here on. See `keep_megabytes`.")
        if used < room[1]:
            with self._forgiving():
                self._folder.mkdir(parents=True, exist_ok=True)
                content = shrunk(content, MAX_TRACE_SIZE if used < room[0] else 0)
                self._used += trace_of(self._folder, key).write_bytes(content)

    def _share_used(self) -> float:
        """Measures the folder now and then, since other workers write to it too."""
        if time.monotonic() >= self._measure_after:
            self._measure_after = time.monotonic() + MEASURE_EVERY
            with suppress(OSError):
                self._used = sum(file.stat().st_size for file in self._folder.glob("*.json"))
        return self._used / self._room

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except StoppedError:
            raise
        except (DeskhandError, OSError) as fault:
            self._tell_once(f"Part of the trace is missing: {getattr(fault, 'strerror', None) or fault}")

    def _tell_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._tell(self._masker.conceal(text))


def _asked(command: Command, secret: bool) -> dict[str, Any]:
    facts = {
        "target": _words(command.target or command.until) or " › ".join(map(_words, command.path)),
        "text": MASK if secret and command.text else command.text,
        "window": _words(command.window),
        "then": _words(command.then),
    }
    return {name: fact for name, fact in facts.items() if fact}


def _answered(reply: Reply, secret: bool) -> dict[str, Any]:
    result = counted(len(reply.rows), "row") if reply.rows else reply.text
    return {
        "candidates": () if secret else reply.candidates,  # a field's description quotes its content
        "read_back": MASK if secret and reply.read_back else reply.read_back,
        "result": MASK if secret and result else result or None,
        "unproven": reply.unproven or None,
    }


def _words(value: object) -> str:
    """Writes a target, condition or window much as a job does, with no escapes that could hide a secret."""
    if not isinstance(value, Spec):
        return "" if value is None else str(value)
    given = {name: part for name, part in value if part is not None and part != ()}
    if list(given) == ["text" if isinstance(value, Target) else "contains"]:
        return str(*given.values())
    return "{" + ", ".join(f"{name}: {_words(part)}" for name, part in given.items()) + "}"
