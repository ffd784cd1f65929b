"""Shows what the daemon asks for: the prompt, a proposal, a notice or nothing."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer, Signal

from deskhand.ipc.messages import (
    WORKING,
    WORKING_SIZE,
    Event,
    Hotkeys,
    NoticeEvent,
    PromptEvent,
    ProposalEvent,
)
from deskhand.ui import theme
from deskhand.ui.cards import PLAN_LINES, ProposalCard, Toast, WorkingPill, colour_of
from deskhand.ui.marks import Marks
from deskhand.ui.native import native
from deskhand.ui.placement import Monitor, centred, monitor_of, place_card
from deskhand.ui.prompt_controller import PromptController
from deskhand.ui.surface import Surface, monitors, on_monitor
from deskhand_parsers.geometry import Box

NOTICE_MS = {"done": 2500, "warning": 6000, "error": 10000}
KEYBOARD_REFUSED = NoticeEvent(
    event="notice",
    tone="warning",
    title="Another program is holding the keyboard",
    detail="Close its open menu, then press the hotkey again.",
)


class Overlay(QObject):
    reply = Signal(object)
    """A message for the daemon."""

    def __init__(self) -> None:
        super().__init__()
        self._hotkeys = Hotkeys(prompt="", confirm="", confirm_rest="", decline="", stop="")
        self._shown: list[Surface] = []
        self._prompting: PromptController | None = None
        self._toast: Toast | None = None
        self._toast_from_daemon = False
        self._tokens: list[int] = []
        # Notices appear on the monitor where the task took place.
        self._task_box: Box | None = None
        self._ack_timer = QTimer(self, singleShot=True)
        self._ack_timer.timeout.connect(self._ack_when_ready)
        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._tick)
        self._notice_timer = QTimer(self, singleShot=True)
        self._notice_timer.timeout.connect(self._remove_toast)

    def handle(self, event: Event) -> None:
        if event["event"] == "state":
            self._hotkeys = event["hotkeys"]
        elif event["event"] == "notice":
            self._clear()
            self.notify(event)
            self._toast_from_daemon = True
        elif event["event"] == "prompt":
            self._open_prompt(event)
        elif event["event"] == "preview" and self._prompting:
            self._prompting.preview(event)
        elif event["event"] == "labels" and self._prompting:
            self._prompting.label([Box(*box) for box in event["boxes"]])
        elif event["event"] == "proposal":
            self._propose(event)
        elif event["event"] == "working":
            monitor = monitor_of(box := Box(*event["box"]), monitors())
            self._work(event["words"], monitor, monitor.to_qt(box))
        elif event["event"] == "hide":
            self._clear()
        match event:
            case {"event": "prompt" | "proposal" | "working" | "hide", "token": int(token)}:
                self._tokens.append(token)
                self._ack_timer.start()

    def reset(self) -> None:
        """Clears the screen when the daemon has gone, and drops its tokens."""
        self._tokens.clear()
        # Word of a failed start can arrive just before the failing daemon's connection ends.
        self._clear(keep_toast=not self._toast_from_daemon)

    def notify(self, notice: NoticeEvent) -> None:
        """Shows a toast. A prompt or proposal stays, since the daemon is still waiting on it."""
        self._remove_toast()
        monitor = self._monitor()
        self._toast = toast = Toast(notice, monitor)
        toast.put(monitor, centred((toast.width(), toast.height()), monitor.usable, 0.94))
        self._notice_timer.start(NOTICE_MS[notice["tone"]])

    def _monitor(self) -> Monitor:
        return monitors()[0] if self._task_box is None else monitor_of(self._task_box, monitors())

    def _remove_toast(self) -> None:
        self._notice_timer.stop()
        if self._toast is not None:
            self._toast.remove()
        self._toast, self._toast_from_daemon = None, False

    def _clear(self, *, keep_toast: bool = False) -> None:
        self._ticker.stop()
        if not keep_toast:
            self._remove_toast()
        while self._shown:
            self._shown.pop().remove()
        prompting, self._prompting = self._prompting, None
        if prompting:
            prompting.remove()
        native().sync()
        self._ack_timer.start()

    def _open_prompt(self, event: PromptEvent) -> None:
        if self._prompting:
            return
        self._clear()
        self._task_box = Box(*event["near"]) if event["near"] else None
        self._prompting = prompting = PromptController(
            self._monitor(), event.get("numbered", False), event.get("menus", ())
        )
        prompting.reply.connect(self.reply)
        prompting.finished.connect(self._close_prompt)
        prompting.prompt.keyboard.refused.connect(self._give_up_prompt)
        prompting.prompt.keyboard.taken.connect(self._ack_timer.start)
        prompting.prompt.first_painted.connect(self._ack_timer.start)
        self._ticker.start()

    def _close_prompt(self, message: dict[str, object]) -> None:
        self._clear()
        self.reply.emit(message)
        # The daemon may still be reading the screen, so this doesn't wait for its word.
        if message["op"] == "submit" and "outline" not in message:
            self._work(WORKING, self._monitor(), centred(WORKING_SIZE, self._monitor().usable, 0))

    def _work(self, words: str, monitor: Monitor, box: Box) -> None:
        pill = next((surface for surface in self._shown if isinstance(surface, WorkingPill)), None)
        if pill is None:
            self._clear()
            self._shown.append(pill := WorkingPill())
            pill.first_painted.connect(self._ack_timer.start)
        pill.say(words, monitor, box)

    def _give_up_prompt(self) -> None:
        self._close_prompt({"op": "dismiss"})
        self.notify(KEYBOARD_REFUSED)

    def _propose(self, proposal: ProposalEvent) -> None:
        self._clear()
        targets = [Box(*choice["box"]) for choice in proposal["choices"]]
        self._task_box = targets[0] if targets else self._task_box
        home = self._monitor()
        keep_clear: list[Box] = []
        for monitor in monitors():
            if here := on_monitor(targets, monitor):
                marks = Marks(here, monitor, colour_of(proposal), numbered=len(targets) > 1)
                self._shown.append(marks)
                if monitor == home:
                    keep_clear = marks.boxes
            if end := on_monitor([Box(*box) for box in [proposal.get("destination")] if box], monitor):
                self._shown.append(marks := Marks(end, monitor, theme.VIOLET, numbered=False))
                keep_clear = [*keep_clear, *marks.boxes] if monitor == home else keep_clear
        card = ProposalCard(proposal, self._hotkeys, home)
        self._shown.append(card)
        card.put(home, _fit(card, keep_clear, home.usable))
        for surface in self._shown:
            surface.first_painted.connect(self._ack_timer.start)
        self._ticker.start()

    def _tick(self) -> None:
        """Moves the countdown on, and climbs back over any menu or tooltip that has opened since."""
        for surface in self._prompting.surfaces if self._prompting else self._shown:
            surface.raise_()
        if self._shown:
            self._shown[-1].update()

    def _ack_when_ready(self) -> None:
        awaited = [self._prompting.prompt] if self._prompting else self._shown
        if self._tokens and all(surface.ready for surface in awaited):
            native().sync()
            while self._tokens:
                self.reply.emit({"op": "ack", "token": self._tokens.pop(0)})


def _fit(card: ProposalCard, marks: list[Box], area: Box) -> Box:
    """Places the card, cutting its plan until it is clear of the marks."""

    def place(plan_lines: tuple[int, int]) -> Box:
        size = card.lay_out(plan_lines)
        return place_card(size, marks, area) if marks else centred(size, area, 0.25)

    for plan_lines in PLAN_LINES:
        spot = place(plan_lines)
        if spot.height < area.height and not any(spot.overlap(mark).area for mark in marks):
            return spot
    # Nothing gets clear of a target that fills the screen, so the plan stays unless it hides the very spot.
    roomy = place(PLAN_LINES[0])
    fits = roomy.height < area.height and not any(roomy.holds(mark.centre) for mark in marks)
    return roomy if fits else place(PLAN_LINES[-1])
