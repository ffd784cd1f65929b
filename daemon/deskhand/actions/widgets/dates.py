"""Gets a date or a time into a field that has parts or a mask, and so mangles what is simply typed."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from deskhand.actions.locator import Locator
from deskhand.actions.popups import escape, new_menus
from deskhand.actions.widgets.read_back import NotReadBackError, ReadBack
from deskhand.core.text import same_glyphs
from deskhand.core.values import date_and_time, date_as_shown, times_as_shown
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM

# For each way of entering it but the last, which gets the whole time.
WAY_TIMEOUT = 0.5
EMPTY_TIME = re.compile(r"-+ ?: ?-+")
_TIME = re.compile(r"\d\d? ?: ?\d\d")
_YEAR_LAST = re.compile(r"\d\d?([/.-])\d\d?\1(\d{4}|\d\d)(?!\d)")


def prove(reading: ReadBack, seconds: float) -> str | None:
    """As `reading.prove`, but a date or a time that the field didn't take is entered in its own way."""
    field, typed = reading.done.target, reading.text
    assert field is not None
    times, is_empty = times_as_shown(typed), bool(EMPTY_TIME.match(field.text))
    if times and (is_empty or _TIME.match(field.text)):
        # An AM or PM that is still missing shows as dashes, which may be read as nothing.
        return typed if not is_empty and _shows(reading, typed) else _enter(reading, times, seconds)
    if date_and_time(typed) and not _shows(reading, typed) and (moments := _with_time_as_shown(reading)):
        return _enter(reading, moments, seconds)
    if not date_as_shown(typed, "yyyy-mm-dd"):
        return reading.prove(seconds)
    if _shows(reading, typed):
        return typed
    shown = _shown_before(reading)
    if not _as_shown(typed, shown) and (old := next(filter(None, map(_YEAR_LAST.match, shown)), None)):
        with suppress(NotReadBackError):
            return reading.prove(WAY_TIMEOUT + reading.runner.command.settle)
        shown = _tried_for_order(reading, old[1], old[2])
    return _enter(reading, dates, seconds) if (dates := _as_shown(typed, shown)) else reading.prove(seconds)


def at_first_part(proposal: Proposal) -> Proposal:
    """Aims at the first part of a date or a time, which moves on to the next by itself."""
    box = proposal.box
    return replace(proposal, spot=(box.x1 + box.height // 2, box.centre[1]))


def _shows(reading: ReadBack, text: str) -> bool:
    runner = reading.runner
    return same_glyphs(runner.reader.read(runner.still_snapshot(), reading.done.box).text, text)


def _shown_before(reading: ReadBack) -> list[str]:
    """Returns each reading of the date or the hint that the field showed."""
    done, reader = reading.done, reading.runner.reader
    assert done.target is not None
    careful = reader.read(done.view.snapshot, done.box).text
    careful = careful or reader.examine_cell(done.view.snapshot, done.box.grown(-RIM)).text  # a placeholder
    # A hint's four letters may read as two.
    whole = re.sub(r"(?i)\byy\b", "yyyy", careful)
    return [done.target.value or "", careful, done.target.text, done.target.label, whole]


def _as_shown(typed: str, shown: list[str]) -> list[str]:
    """Returns how the field may write it. A whole year comes first, since a reading may have lost digits."""
    ways = [way for text in shown if (way := date_as_shown(typed, text))]
    return list(dict.fromkeys(pick(ways, key=len) for pick in (max, min) if ways))


def _with_time_as_shown(reading: ReadBack) -> list[str]:
    """Returns how a field for both a date and a time may write them. Empty if it is no such field."""
    typed, shown = date_and_time(reading.text), list(filter(None, map(date_and_time, _shown_before(reading))))
    if not (typed and shown):
        return []
    dates = _as_shown(typed[0], [date for date, _, _ in shown])
    return [shown[0][1].join(both) for both in product(dates, times_as_shown(typed[2]))]


def _tried_for_order(reading: ReadBack, separator: str, year: str) -> list[str]:
    """Enters a date in either order. Returns the one that the field took, if it refused the other."""
    taken = []
    for trial in (separator.join((*parts, year)) for parts in (("11", "25"), ("25", "11"))):
        with suppress(NotReadBackError):
            _enter(replace(reading), [trial], WAY_TIMEOUT)
        taken += [trial] if _shows(reading, trial) else []
    return taken if len(taken) == 1 else []


def _enter(reading: ReadBack, texts: list[str], seconds: float) -> str | None:
    """Tries each way in which the field may take its value, until it shows that value."""
    runner, done = reading.runner, reading.done

    def send(step: Input, locator: Locator) -> bool:
        return runner.navigate(runner.wait_for(partial(locator.proposal, step)))

    def as_a_whole() -> None:
        send(replace(done.step, text=reading.text, follows_up=True), reading.locator)

    def type_keys(text: str) -> None:
        keys = re.sub(r"[^\dAP]", "", text)
        typing = replace(done.step, action="type", text=keys, paste=False, follows_up=True)
        runner.navigate(Proposal(typing, runner.settled(), done.window, None), retry=False)

    def part_by_part(*, leaves_year: bool = False) -> None:
        """A year that may have six digits keeps the caret, and so would take the hour too."""
        if not send(Input("double_click", follows_up=True), reading.locator.changed(at_first_part)):
            return
        if leaves_year and (both := date_and_time(reading.text)):
            type_keys(both[0])
            runner.follow_up(done.window, ("right",))
            type_keys(both[2])
        else:
            type_keys(reading.text)

    ways: list[Callable[[], None]] = [part_by_part, as_a_whole]
    if date_and_time(texts[0]):
        ways.insert(0, partial(part_by_part, leaves_year=True))
    reading.text = texts[0]
    for text, way in product(texts, ways):
        with suppress(NotReadBackError):
            return reading.prove(WAY_TIMEOUT + runner.command.settle, may_copy=False)
        if new_menus(runner.snapshot(), done.view):  # its calendar
            escape(runner)
        reading.text = text
        way()
    return reading.prove(seconds)
