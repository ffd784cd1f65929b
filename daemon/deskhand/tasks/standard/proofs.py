"""How each standard command is seen to have worked. Each proof raises unless it has."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from deskhand.actions.misses import StuckError
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.actions.wording import group
from deskhand.core.polling import poll
from deskhand.core.text import quote
from deskhand.desktop.clipboard import Clipboard
from deskhand.engine.pixels import changed_pixels
from deskhand.engine.recheck import RIM
from deskhand.engine.task import StepResult
from deskhand.engine.view import Snapshot, View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.usual import is_called
from deskhand.tasks.dialogs import (
    DIALOG_TIMEOUT,
    await_rest,
    is_answered_by,
    new_dialog,
    require_no_complaint,
    unseen,
    waiting_dialog,
)
from deskhand.tasks.steps import click
from deskhand_parsers.screen import Window

QUESTION_TIMEOUT = 0.6
STATUS_BAR, TAB_BARS = 32, 130
# Shares of a window. A button that lights up, or a line of a status bar, changes less than the first.
MUCH, MOST = 0.004, 0.15
_UNSAVED = re.compile(
    r"^\W*[*•●]|[*•●]\W*$|\S ?\* [-–—]|\[(?:\+|modified|geändert|modifié|modificado)\]", re.I
)


@dataclass(frozen=True)
class Given:
    """A command that has been sent, with how things stood before."""

    runner: StepRunner
    goal: Goal
    before: View
    result: StepResult
    kinds: tuple[str, ...]
    stamp: object = None
    """The clipboard's."""
    was_full: bool = False

    @property
    def window(self) -> Window:
        return front(self.before)

    def see(self, holds: Callable[[Snapshot], object], seconds: float = PROOF_TIMEOUT) -> bool:
        """Waits until it holds on a screen that is still, and notes whether it came to that."""
        self.result.verified = bool(poll(lambda: holds(self.runner.still_snapshot(self.window.box)), seconds))
        return self.result.verified

    def require(self, holds: Callable[[Snapshot], object], seconds: float = PROOF_TIMEOUT) -> None:
        if not self.see(lambda now: holds(now) or self.new_windows(now), seconds):
            raise self.unseen()

    def unseen(self) -> StuckError:
        assert self.result.proposal is not None
        self.result.verified = False
        return unseen(self.result.proposal.summary)

    def new_windows(self, now: Snapshot) -> list[Window]:
        return [w for w in now.windows if w.kind != "menu" and not self.before.snapshot.window(w.id)]

    def title(self, now: Snapshot) -> str | None:
        window = now.window(self.window.id)
        return window.title if window else None

    def differs(self, now: Snapshot) -> bool:
        """A button that was clicked lights up, whatever came of it."""
        done = self.result.proposal
        pressed = [done.box.grown(8)] if done and done.target and done.window.kind != "menu" else []
        return self.runner.differs(self.before.snapshot, now, self.window.box, pressed)

    def share_changed(self, now: Snapshot) -> float:
        if now.frame.box != self.before.snapshot.frame.box:
            return 1
        return float(changed_pixels(*(s.crop(self.window.box) for s in (self.before.snapshot, now))).mean())

    def require_no_question(self, *, in_the_window: bool) -> None:
        """Stops at a dialog, unless the next clause answers it. One in the window takes a parse to see."""
        if not (in_the_window or self.new_windows(self.runner.snapshot())):
            return
        now = self.runner.settled()
        if (dialog := new_dialog(self.before, now)) and not is_answered_by(self.runner.plan.next_intent, now):
            self.result.verified = False
            raise waiting_dialog(dialog, now)


def changed(given: Given) -> None:
    given.require(given.differs)
    given.require_no_question(in_the_window=given.goal in ("paste", "delete"))


def restyled(given: Given) -> None:
    """The text itself changes. With nothing selected only a button does, which is right before typing."""
    runner, box, upcoming = given.runner, given.window.box, given.runner.plan.next_intent
    if "spreadsheet" in given.kinds or (upcoming and upcoming.goal == "type"):  # a cell may be empty
        given.require(given.differs)
        return
    buttons = [
        e.box.grown(2 * RIM) for e in in_front(given.before) if e.tag in ("button", "icon", "checkbox")
    ]
    bars = [box._replace(y2=box.y1 + given.window.title_bar), box._replace(y1=box.y2 - STATUS_BAR)]
    if not given.see(lambda now: runner.differs(given.before.snapshot, now, box, [*buttons, *bars])):
        raise StuckError("the style was given, but no text was seen to change. Select the text first.")


def shows_another(given: Given) -> None:
    """Another tab, page, folder or document has another title, or else looks different."""

    def is_renamed(now: Snapshot) -> bool:
        return given.title(now) != given.window.title

    seconds = DIALOG_TIMEOUT if given.goal == "new_document" else PROOF_TIMEOUT
    given.require(lambda now: is_renamed(now) or given.share_changed(now) > MUCH, seconds)
    may_ask = given.goal in ("close_tab", "new_document")
    given.require_no_question(in_the_window=may_ask and not is_renamed(given.runner.snapshot()))


def has_another_tab(given: Given) -> None:
    """It opens behind the one on view, so only the tabs at the window's top show it."""
    box, done = given.window.box, given.result.proposal
    assert done is not None
    tabs, link = box._replace(y2=box.y1 + min(TAB_BARS, box.height)), done.box.grown(4 * RIM)
    given.require(lambda now: given.runner.differs(given.before.snapshot, now, tabs, [link]))


def zoomed(given: Given) -> None:
    if given.goal == "zoom_reset" and "browser" in given.kinds:
        given.see(given.differs, QUESTION_TIMEOUT)  # every browser has it, so it was at 100% already
        return
    given.require(given.differs)
    given.require_no_question(in_the_window=False)


def copied(given: Given) -> None:
    if not given.see(lambda _: Clipboard().stamp() != given.stamp):
        raise StuckError("nothing came into the clipboard. Select something first.")


def saved(given: Given) -> None:
    """The title's mark of unsaved work goes. Where there is none, the app neither asks nor complains."""
    runner, title = given.runner, given.window.title
    runner.engine.sender.apps.await_idle(
        given.window, runner.snapshot(), runner.task.checkpoint, DIALOG_TIMEOUT
    )
    has_mark = bool(_UNSAVED.search(title))
    expects_more = has_mark or group("nameless").occur_in(title)

    def has_lost_its_mark(now: Snapshot) -> bool:
        return has_mark and not _UNSAVED.search(given.title(now) or "")

    seconds = DIALOG_TIMEOUT if expects_more else QUESTION_TIMEOUT
    given.see(lambda now: has_lost_its_mark(now) or given.new_windows(now), seconds)
    if has_lost_its_mark(now := runner.snapshot()) and not given.new_windows(now):
        return
    _keep_format(given)
    given.require_no_question(in_the_window=True)
    require_no_complaint(given.before, view := await_rest(runner, given.before, runner.look()))
    if new_dialog(given.before, view):
        return  # the next clause answers it
    if has_mark and not has_lost_its_mark(view.snapshot):
        given.result.verified = False
        raise StuckError(f"{quote(title)} still has its mark of unsaved work. Check whether it was saved.")
    # A form's button must show that it did something. So must an editor, which ignores Save while it is busy.
    has_typed = any(step.proposal and step.proposal.step.writes for step in runner.steps)
    if given.window.kind == "dialog" or "browser" in given.kinds or (has_typed and not has_mark):
        given.require(given.differs)
    given.result.verified = True


def _keep_format(given: Given) -> None:
    """To save a file means to keep its format, which LibreOffice asks about each time."""
    runner = given.runner
    if not given.new_windows(runner.snapshot()):
        return
    view = runner.settled()
    offers = [e for e in in_front(view) if e.tag == "button" and e.name.endswith("!")]
    if len(offers) == 2 and len(own := [e for e in offers if "ODF" not in e.name]) == 1:
        click(runner, view, own[0])
        poll(lambda: not runner.still_snapshot().window(front(view).id), DIALOG_TIMEOUT)


def opened_dialog(given: Given) -> None:
    given.require(lambda now: given.share_changed(now) > MOST, DIALOG_TIMEOUT)
    given.runner.said.append("Its dialog is open.")


def reloaded(given: Given) -> None:
    """A page that comes back the same shows only a flicker, and a folder may not even that."""
    if not (given.result.verified or {"browser", "file_manager"}.intersection(given.kinds)):
        given.require(given.differs)
    given.require_no_question(in_the_window=False)


def bookmarked(given: Given) -> None:
    """A browser offers to edit the new bookmark, in a bubble that would take the next step's keys."""
    runner = given.runner
    given.require(lambda now: given.share_changed(now) > MUCH)
    view, old = runner.settled(), {e.name for e in given.before.screen.elements}
    buttons = [e for e in view.screen.elements if e.tag == "button" and e.name not in old]
    if len(done := [e for e in buttons if is_called("done", e.name) or is_called("save", e.name)]) == 1:
        click(runner, view, done[0])
    given.require_no_question(in_the_window=False)


def resized(given: Given) -> None:
    if not given.see(lambda _: is_full_screen(given.runner, given.window) != given.was_full):
        raise given.unseen()


def is_full_screen(runner: StepRunner, window: Window) -> bool:
    return any(m.window.id == window.id and m.state == "full_screen" for m in runner.engine.sender.windows())
