"""Tells the UI process what to show, and takes its answers."""

from __future__ import annotations

import itertools
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from deskhand.core.errors import BadInputError, DeclinedError, DeskhandError, NoDesktopError
from deskhand.core.polling import tries
from deskhand.core.settings import HotkeySettings
from deskhand.engine.gate import IGNORE_CONFIRM_SECONDS, SEEN_AFTER, Question
from deskhand.engine.view import View, front
from deskhand.ipc import messages
from deskhand.ipc.wire import Message, Wire
from deskhand.server.job_starter import REQUEST_PREFIX
from deskhand_parsers.geometry import Box
from deskhand_service.background import detach, module_command

UI_START_TIMEOUT = 30.0
ACK_TIMEOUT = 10.0
REPAINT_PAUSE = 0.08


class Typed(NamedTuple):
    """An event for an open prompt: a message from the UI, or "wake" from the daemon itself."""

    op: str
    words: str = ""
    control: int | None = None
    outline: int | None = None
    seen_for: float = 0.0


class Presenter:
    def __init__(
        self, hotkeys: HotkeySettings, with_tray: bool, bind_answers: Callable[[Question | None], None]
    ) -> None:
        self.hotkeys = hotkeys
        self._with_tray = with_tray
        self._bind_answers = bind_answers
        self._changed = threading.Condition()
        self._watchers: list[Wire] = []
        self._showing_on: Wire | None = None
        self._tokens = itertools.count(1)
        self._acked = 0
        self._typing: queue.SimpleQueue[Typed] = queue.SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._origin = ""
        self._icon = Box(0, 0, 0, 0)
        self._working_at: Box | None = None
        self.state: messages.DaemonState = "loading"

    def serve(self, wire: Wire, on_request: Callable[[str], None]) -> None:
        """Handles the messages of one UI process until it disconnects."""
        with self._changed:
            self._watchers.append(wire)
            self._changed.notify_all()
        self.announce(self.state)
        try:
            while (message := wire.receive()) is not None:
                self._handle(message, on_request)
        except BadInputError:
            pass
        finally:
            with self._changed:
                self._watchers.remove(wire)
                self._changed.notify_all()
            if wire is self._showing_on:  # nobody may approve what they can no longer see
                self._typing.put(Typed("dismiss"))
                on_request("unseen")

    def start_ui(self) -> None:
        if not self._watchers and (self._process is None or self._process.poll() is not None):
            command = module_command("deskhand.ui", *([] if self._with_tray else ["--no-tray"]))
            self._process = detach(command)

    def await_ui(self) -> Wire:
        self.start_ui()
        with self._changed:
            for last in tries(UI_START_TIMEOUT, 0):
                if self._changed.wait_for(lambda: self._watchers, 0.1):
                    break
                # A second tray leaves with 0, and the first is then about to connect.
                if last or (self._process and self._process.poll()):
                    raise NoDesktopError(
                        "The overlay can't start, so nothing can be confirmed. Qt usually lacks a system "
                        "library: install the packages that the README lists (libxcb-cursor0 above all)."
                    )
            return self._watchers[-1]

    def close(self) -> None:
        for wire in list(self._watchers):
            wire.close()
        if self._process and not self._with_tray:
            self._process.terminate()
            self._process.wait()

    def announce(self, state: messages.DaemonState) -> None:
        self.state = state
        hotkeys: messages.Hotkeys = self.hotkeys.model_dump()  # type: ignore[assignment]
        for wire in list(self._watchers):
            _send(wire, {"event": "state", "state": state, "hotkeys": hotkeys})

    @contextmanager
    def for_guest(self, origin: str) -> Iterator[None]:
        """Makes questions name the untrusted client that asks, and refuses those about the tray's icon."""
        self._showing_on = self.await_ui()
        self.clear()  # the tray closes its menu, and says where its icon is
        self._origin = origin
        try:
            yield
        finally:
            self._origin = ""

    def show(self, question: Question) -> None:
        if self._origin and any(c.target and self._icon.holds(c.point) for c in question.choices):
            raise DeclinedError("That is Deskhand's own tray icon, which only the person may use.")
        first = question.choices[0]
        frame = first.view.snapshot.frame
        several = len(question.choices) > 1
        event: messages.ProposalEvent = {
            "event": "proposal",
            "token": next(self._tokens),
            "id": question.id,
            "summary": question.summary,
            "choices": [
                {"box": list(frame.box_to_pointer(choice.box)), "name": choice.name, "where": choice.where}
                for choice in question.choices
            ],
            "risk": "" if several else first.risk,
            "note": f"{self._origin} {question.note}".strip(),
            "expires_in": question.seconds,
            "more_steps": (question.more_steps or bool(question.progress.upcoming)) and not several,
            "done": list(question.progress.done),
            "upcoming": list(question.progress.upcoming),
            "destination": list(frame.box_to_pointer(first.destination.box)) if first.destination else None,
        }
        self._working_at = None
        self._showing_on = self.await_ui()
        self._bind_answers(question)
        self._deliver(event)
        self.announce("waiting")
        if self._origin:  # the client could time its question for when the confirm hotkey is being pressed
            time.sleep(IGNORE_CONFIRM_SECONDS)

    @contextmanager
    def prompt(self, near: Box, numbered: bool, menus: list[messages.Picture]) -> Iterator[None]:
        """Opens the prompt. It closes itself at Enter or Escape, so only a fault needs a clear."""
        self._typing = queue.SimpleQueue()
        self._showing_on = self.await_ui()
        try:
            token = next(self._tokens)
            self._deliver(
                {"event": "prompt", "token": token, "near": list(near), "numbered": numbered, "menus": menus}
            )
            self.announce("prompting")
            yield
        except BaseException:
            self.clear()
            raise

    def await_typing(self, timeout: float) -> Typed | None:
        with suppress(queue.Empty):
            return self._typing.get(timeout=timeout)
        return None

    def waker(self) -> Callable[[object], None]:
        typing = self._typing
        return lambda _: typing.put(Typed("wake"))

    def preview(
        self,
        typed: Typed,
        suggestions: list[messages.Suggestion],
        outline: messages.Outline | None,
        note: str,
    ) -> int:
        """Shows the suggestions and the outline. Returns the token by which the UI says it was seen."""
        event: messages.PreviewEvent = {
            "event": "preview",
            "token": next(self._tokens),
            "words": typed.words,
            "control": typed.control,
            "suggestions": suggestions,
            "outline": outline,
            "seen_after": SEEN_AFTER,
            "note": note,
        }
        _send(self._showing_on, event)
        return event["token"]

    def show_work(self, words: str, view: View) -> None:
        """Says what the task is looking at, if a UI runs. Only a move must be over before the next look."""
        if not self._watchers:
            return
        self._showing_on, box = self._watchers[-1], view.snapshot.frame.box_to_pointer(_free_place(view))
        event: messages.WorkingEvent = {
            "event": "working",
            "token": next(self._tokens),
            "words": words,
            "box": list(box),
        }
        if box == self._working_at:
            _send(self._showing_on, event)
        else:
            self._working_at = box
            self._deliver(event)

    def hide_work(self) -> None:
        if self._working_at:
            self.clear()

    def label(self, boxes: list[Box]) -> None:
        _send(self._showing_on, {"event": "labels", "boxes": [list(box) for box in boxes]})

    def notice(self, tone: Literal["done", "warning", "error"], title: str, detail: str) -> None:
        if self._watchers:
            self._showing_on, self._working_at = self._watchers[-1], None
            _send(self._showing_on, {"event": "notice", "tone": tone, "title": title, "detail": detail})

    def clear(self) -> None:
        self._bind_answers(None)
        if self._showing_on in self._watchers:
            self._deliver({"event": "hide", "token": next(self._tokens)})
            time.sleep(REPAINT_PAUSE)
        self._showing_on = self._working_at = None

    def _deliver(
        self,
        event: messages.ProposalEvent | messages.PromptEvent | messages.WorkingEvent | messages.HideEvent,
    ) -> None:
        wire = self._showing_on
        assert wire is not None
        _send(wire, event)
        with self._changed:
            self._changed.wait_for(
                lambda: self._acked >= event["token"] or wire not in self._watchers, ACK_TIMEOUT
            )
        if self._acked < event["token"]:
            raise DeskhandError("The overlay doesn't answer. Run `deskhand stop`, then `deskhand start`.")

    def _handle(self, message: Message, on_request: Callable[[str], None]) -> None:
        match message:
            case {"op": "ack", "token": int(token)}:
                with self._changed:
                    self._acked = max(self._acked, token)
                    self._changed.notify_all()
            case {"op": "icon", "box": [int(x1), int(y1), int(x2), int(y2)]}:
                self._icon = Box(x1, y1, x2, y2)
            case {"op": "typed" | "submit" | "forget" as op, "words": str(words)}:
                details = {key: message[key] for key in ("control", "outline", "seen_for") if key in message}
                self._typing.put(Typed(op, words, **details))
            case {"op": "dismiss" | "numbers" as op}:
                self._typing.put(Typed(op))
            case {"op": "prompt"}:
                on_request("prompt")
            case {"op": "halt"}:
                on_request("stop")
            case {"op": "job", "name": str(name)}:
                on_request(REQUEST_PREFIX + name)


def _free_place(view: View) -> Box:
    """Returns the place along the monitor's top edge that covers least, where no menu or dialog will open."""
    frame, centre = view.snapshot.frame, front(view).box.centre
    monitor = next((each for each in frame.monitors if each.pixels.holds(centre)), frame.monitors[0])
    area, (width, height) = monitor.pixels, (round(side * monitor.scale) for side in messages.WORKING_SIZE)
    lefts = range(area.x1, max(area.x1 + 1, area.x2 - width), 10)
    near = [e for e in view.screen.elements if e.box.y1 < area.y1 + height]

    def harm(box: Box) -> tuple[int, int, int]:
        covered = [element for element in near if element.box.overlap(box).area]
        return sum(e.interactive for e in covered), len(covered), abs(box.centre[0] - area.centre[0])

    return min((Box(x, area.y1, x + width, area.y1 + height) for x in lefts), key=harm)


def _send(wire: Wire | None, event: messages.Event) -> None:
    with suppress(OSError):  # its reader notices that it has gone
        if wire:
            wire.send(event)
