"""Why a wait isn't over yet, in words for whoever gave the command."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from deskhand.actions.matching import Matcher, Purpose
from deskhand.actions.selectors import unique_target, written
from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError
from deskhand.core.targets import Target, WindowTitle
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.scripts import unreadable
from deskhand_parsers.screen import Element

MAX_LISTED = 9
NEAR_ENOUGH = 55


@dataclass(eq=False)
class Miss(Exception):  # noqa: N818 - it becomes an error only once the time is up
    """Raised by a probe for which the screen isn't right yet."""

    problem: str
    fix: str
    kind: type[DeskhandError] = DeskhandError
    seen: Sequence[str] = ()
    marks: Sequence[Box] = ()
    tells_wait: bool = True
    """False where waiting longer would be no fix."""

    @classmethod
    def of(cls, error: DeskhandError) -> Miss:
        return cls(error.problem.rstrip(":."), error.fix, type(error), error.candidates)

    def error(self, seconds: float, input_sent: bool | None) -> DeskhandError:
        """Returns what to raise after waiting that long. `input_sent` is told unless it is None."""
        waited = f" after {seconds:g} s" if seconds and self.tells_wait else ""
        sent = {True: "; input was sent", False: "; no input was sent", None: ""}[input_sent]
        problem = f"{self.problem}{waited}{sent}."
        return self.kind(problem, fix=self.fix, candidates=self.seen, says_if_sent=bool(sent))


class StuckError(DeskhandError):
    """A task can't get further, or can't tell that it got there."""

    def __init__(self, why: str) -> None:
        super().__init__(f"Stuck: {why}")


def the_one(now: Matcher, target: Target, purpose: Purpose) -> Element:
    """Returns the single match, which for anything but reading must be enabled."""
    found = now.nearest(target, purpose) if purpose == "read" else now.find(target, purpose)
    usable = [element for element in found if purpose == "read" or "disabled" not in element.state]
    if len(usable) == 1:
        return usable[0]
    name = quote(target.text) if isinstance(target.plain(), str) and target.text else written(target)
    if usable:
        fix = f"Write `{written(unique_target(usable[-1], now))}` to choose the last."
        raise _listing(f"{name} is ambiguous", fix, AmbiguousError, usable, now)
    if found:
        raise _listing(
            f"{name} is still disabled", "Add the step that enables it.", NotFoundError, found, now
        )
    require_readable(target.text or target.contains or "")
    close = _closest(target, now)
    fix = "Those are the closest. " * bool(close) + "`deskhand parse --targets` lists what is there."
    raise _listing(f"{name} is not on the screen", fix, NotFoundError, close, now)


def require_readable(words: str) -> None:
    """Says why words weren't found, if they are in a script that pixels can't be read in."""
    if script := unreadable(words):
        problem = f"{quote(words)} wasn't found, and {script} text can't be read from pixels"
        raise Miss(
            problem, "Turn on the app's accessibility support, or name it by its place.", NotFoundError
        )


def no_window(title: WindowTitle, snapshot: Snapshot) -> Miss:
    titles = [f"window {quote(window.title)}" for window in snapshot.windows if window.title]
    problem = f"No window's title matches {quote(title.contains or title.regex or '')}"
    return Miss(problem, "Open the app first, or correct `window`.", NotFoundError, titles[:MAX_LISTED])


def _listing(
    problem: str, fix: str, kind: type[DeskhandError], elements: list[Element], now: Matcher
) -> Miss:
    shown = [Proposal.at(Input("click"), now.view, element) for element in elements[:MAX_LISTED]]
    return Miss(problem, fix, kind, [p.listing for p in shown], [p.box for p in shown])


def _closest(target: Target, now: Matcher) -> list[Element]:
    wanted = (target.text or target.contains or "").casefold()
    scored = [
        (fuzz.ratio(wanted, e.name.casefold()), e) for e in now.view.screen.elements if wanted and e.name
    ]
    return [
        element for score, element in sorted(scored, key=lambda pair: -pair[0])[:3] if score >= NEAR_ENOUGH
    ]
