"""The drivers for drop-downs and for paths through menus."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from deskhand.actions.captions import fit
from deskhand.actions.locator import Locator
from deskhand.actions.misses import MAX_LISTED, Miss, StuckError, the_one
from deskhand.actions.popups import SUBMENU_TIMEOUT, await_popup, escape, new_menus, opened_by
from deskhand.actions.run import Filled
from deskhand.actions.runner import StepRunner
from deskhand.actions.scrolling import Scroller
from deskhand.actions.widgets.toggles import is_ticked
from deskhand.core.errors import (
    AmbiguousError,
    BadInputError,
    DeclinedError,
    DeskhandError,
    ExpiredError,
    NotFoundError,
)
from deskhand.core.targets import Target
from deskhand.core.text import quote, same_caption, same_literal
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.view import View, has_open_menu, same_place
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element

Entry = tuple[Input, Locator]

MAX_OPENINGS = 4
FEWEST_TO_SCROLL = 3
LIST_SECONDS = 120.0
TASK_LIST_SECONDS = 20.0  # a person is waiting, and a calendar never ends


class NoOptionError(NotFoundError):
    """The drop-down doesn't offer that option, and is as it was."""


class _ListClosedError(DeskhandError):
    """Another window closed the list before an option was chosen. A step lets no other kind of error out."""


def select(runner: StepRunner, locator: Locator) -> None:
    option = runner.command.text.strip()
    for _ in range(MAX_OPENINGS):
        closed = runner.wait_for(partial(_opener, runner, locator), seen=locator.seen)
        if closed.target and _shows(closed.target.text, option, locator.exact):
            runner.read_back = closed.target.text
            runner.said.append(f"The drop-down shows {quote(closed.target.text)} already.")
            return
        with suppress(_ListClosedError), _open_list(runner, closed, option, locator.exact) as (row, way):
            runner.record_navigation(way)
            _choose(runner, closed, locator.after(closed), row, option)
            return
        locator = replace(locator, seen=None)
    raise DeskhandError(
        f"Other windows closed the drop-down {MAX_OPENINGS} times.", fix="Stop what opens them."
    )


def has_option(runner: StepRunner, locator: Locator, option: str) -> bool:
    """Opens the list to see, and closes it again."""
    closed = runner.wait_for(partial(_opener, runner, locator))
    if closed.target and same_caption(closed.target.text, option):
        return True
    with suppress(NoOptionError), _open_list(runner, closed, option, exact=False):
        escape(runner)
        return True
    return False


def _opener(runner: StepRunner, locator: Locator, view: View) -> Proposal:
    """Aims at the arrow: where one may also type, only that opens the list."""
    closed = locator.proposal(replace(Input.of(runner.command), action="click"), view)
    assert closed.target is not None
    box = closed.box
    arrow = box.x2 - min(box.height, box.width) // 3, box.centre[1]
    return replace(closed, target=replace(closed.target, tag="select"), spot=arrow)


def _shows(seen: str, option: str, exact: bool) -> bool:
    return same_literal(seen, option) if exact else same_caption(seen, option)


@contextmanager
def _open_list(
    runner: StepRunner, closed: Proposal, option: str, exact: bool
) -> Iterator[tuple[Locator, list[Proposal]]]:
    """Opens the list and scrolls to the option. Yields its row, and the navigation that led there."""
    listing, way = _listing(runner, closed), [closed]
    if not closed.only_looks:
        runner.send(
            way.pop().step, Locator(lambda step, _: ([replace(closed, step=step)], False)), last=False
        )
    elif not runner.navigate(closed, retry=False):
        raise _ListClosedError
    elif runner.run.scripted and not runner.plan.goal:
        runner.record_navigation([way.pop()])  # at once, or a failure would say that no input was sent

    def rows(view: View) -> list[Element]:
        part = listing(view)
        if exact:
            return runner.matcher(part).find(Target(text=option), "press")
        lines = [replace(e, tag="menuitem") for e in part.screen.elements if e.text]
        return [e for e in lines if same_caption(e.text, option)] or [
            e for e in lines if fit(option, [e.text]).sure
        ]

    def row(view: View) -> Element:
        if not (found := rows(view)):
            shown = [quote(e.text) for e in listing(view).screen.elements if e.text][:MAX_LISTED]
            problem = f"The {closed.name} was opened, but has no {quote(option)}"
            raise Miss(problem, "Use an option's own words.", NoOptionError, shown)
        if len(found) > 1 or exact:
            return the_one(runner.matcher(listing(view)), Target(text=option), "press")
        return found[0]

    try:
        part = runner.prove(listing)
        # A word or two may be anything, and the wheel changes the value of a closed drop-down.
        if not rows(part) and len(part.screen.elements) >= FEWEST_TO_SCROLL:
            scroller = Scroller(runner, Box.around(e.box for e in part.screen.elements), runner.look())
            holds = partial(_unless_missed, rows)
            seconds = TASK_LIST_SECONDS if runner.plan.goal else LIST_SECONDS
            _ = scroller.until("down", holds, seconds) or scroller.until("up", holds, seconds)
            way += scroller.turns
        runner.wait_for(row)
        yield Locator.by(row), way
    except (NotFoundError, AmbiguousError, DeclinedError, ExpiredError):
        view = runner.settled()
        if opened_by(closed, view):  # left open, it would swallow the next click
            escape(runner)
        _require_unchanged(closed, runner.settled())
        raise


def _unless_missed(find: Callable[[View], list[Element]], view: View) -> list[Element]:
    with suppress(Miss):
        return find(view)
    return []


def _listing(runner: StepRunner, closed: Proposal) -> Callable[[View], View]:
    """Returns a probe for the list that a click on `closed` opens."""
    interrupted, was_window = runner.interrupted, False

    def listing(view: View) -> View:
        nonlocal was_window
        snapshot, is_window = view.snapshot, bool(new_menus(view.snapshot, closed.view))
        was_window |= is_window
        focused = snapshot.window(snapshot.focus)
        lost_keyboard = focused is not None and focused.client != closed.window.client
        if not is_window and (was_window or lost_keyboard or runner.interrupted > interrupted):
            raise _ListClosedError
        if not (elements := opened_by(closed, view)):
            fix = "Check that it is a drop-down; otherwise use `fill`."
            raise Miss("The drop-down didn't open", fix, NoOptionError)
        return view.only(elements)

    return listing


def _require_unchanged(closed: Proposal, view: View) -> None:
    assert closed.target is not None
    old = closed.target.text
    for twin in same_place(closed.target, closed.view, view)[:1]:
        if twin.text and old and not same_caption(twin.text, old) and not opened_by(closed, view)[1:]:
            raise StuckError(
                f"the {closed.name} was clicked to open it, but changed from {quote(old)} to "
                f"{quote(twin.text)}. Set it back."
            )


def _choose(runner: StepRunner, closed: Proposal, drop_down: Locator, row: Locator, option: str) -> None:
    if not runner.task.consent.unattended:
        # The list hears the confirming Enter too, and takes the option that is lit.
        hover = runner.wait_for(partial(row.proposal, Input("hover", option)))
        runner.navigate(replace(hover, spot=(hover.box.x1 + 2, hover.box.centre[1])))

    def check(view: View) -> str:
        shown = (element := drop_down.element(view)).text
        if len(shown) <= 2 and not _shows(shown, caption, drop_down.exact):  # the focus ring may spoil it
            before_arrow = element.box._replace(x2=element.box.x2 - element.box.height // 2).grown(-RIM)
            shown = runner.reader.examine_cell(view.snapshot, before_arrow).text or shown
        start = shown.rstrip("….")[:-1]
        is_cut = not drop_down.exact and len(start) > 4 and same_caption(caption[: len(start)], start)
        if not (_shows(shown, caption, drop_down.exact) or is_cut):
            problem = f"The drop-down shows {quote(shown)} and not {quote(caption)}"
            raise Miss(problem, "Check that the app accepts that option.", marks=runner.run.marks)
        return shown

    with runner.sending(Input("click", option), row) as (result, done, _):
        caption = done.target.text if done.target and not drop_down.exact else option
        runner.read_back = shown = runner.prove(check)
        result.verified = True
    runner.run.note_filled(Filled(closed, shown, drop_down.element, has_caret=False, was_left=True))


def choose_menu_item(runner: StepRunner, path: Sequence[Entry], *, only_opens: bool = False) -> Proposal:
    """Follows "File > Export > PDF", and returns the last click. Each entry is sought in what opened last."""
    opener: Proposal | None = None
    for number, (step, item) in enumerate(path, 1):
        last, item = number == len(path) and not only_opens, _in_opened(item, opener) if opener else item
        find = partial(item.proposal, replace(step, action="hover"))
        # A person's path may lead through entries that a click would choose, and not open.
        if not item.exact and (hover := runner.prove(find)) and not last:
            runner.navigate(hover)
            apart = [hover.window.box] if hover.window.kind == "menu" else []
            if await_popup(runner, hover.view.snapshot, hover.box, apart, SUBMENU_TIMEOUT):
                runner.record_navigation([opener := hover])
                continue
        with runner.running(runner.command, [later.target or "" for later, _ in path[number:]]):
            opener = runner.send(step, item, last=last)
    assert opener is not None
    return opener


def set_menu_tick(runner: StepRunner, path: Sequence[Entry], wanted: bool) -> None:
    """Chooses a menu's entry only if its tick is wrong, and opens the menu again to see."""
    if len(path) < 2:
        raise BadInputError("A menu's tick needs its whole path.", fix="Write it as [View, Status Bar].")
    step, item = path[-1]
    for is_proof in (False, True):
        opener = choose_menu_item(runner, path[:-1], only_opens=True)
        found = runner.wait_for(partial((entry := _in_opened(item, opener)).proposal, step))
        row = found.target
        assert row is not None
        caption = row.text
        if (is_right := is_ticked(row, found.view) == wanted) or is_proof:
            break
        runner.send(step, entry)
    for _ in path:
        view = runner.settled()
        if has_open_menu(view) or caption in [e.text for e in opened_by(opener, view)]:
            escape(runner)
    runner.read_back = "ticked" if is_right == wanted else "unticked"
    if not is_right:
        problem = f"The {found.name} was chosen, but is still {runner.read_back}."
        raise DeskhandError(problem, fix="Check that it is an entry with a tick; otherwise use `menu`.")


def _in_opened(item: Locator, opener: Proposal) -> Locator:
    def offer(step: Input, view: View) -> Offer:
        try:
            # Where a menu is no window of its own, a field beside it takes an entry for its label.
            entries = (e for e in opened_by(opener, view) if not (e.tag in FIELD_TAGS and e.label))
            choices, unsure = item.offer(step, view.only(entries))
        except Miss:
            if item.exact:
                raise
            return item.offer(step, view)  # a tab or a section may have been on view all along
        return [replace(choice, view=view) for choice in choices], unsure

    return replace(item, offer=offer)
