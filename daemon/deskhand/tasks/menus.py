"""Finding a command in closed menus: in the index first, and then in the likeliest that it lacks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from deskhand.actions.locator import Locator
from deskhand.actions.menu_bar import CONTEXT, Level, MenuBar
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group, plain
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError
from deskhand.core.text import quote
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.menus import MenuPath
from deskhand.engine.task import StepResult
from deskhand.engine.view import View
from deskhand.risk.words import act_in
from deskhand.tasks.menu_index import Found, MenuIndex
from deskhand.tasks.search import is_a_page
from deskhand.tasks.steps import take
from deskhand_parsers.screen import Element

PROMISING = 0.4


class Menus:
    def __init__(self, runner: StepRunner, view: View, context: Level | None = None) -> None:
        self._runner = runner
        self.bar: MenuBar = MenuBar(runner, view, lambda path: self.index.told(path), context)
        self.index: MenuIndex = MenuIndex(runner, self.bar.window, self.bar.titles, lasting=not context)
        if self.bar.is_a_bar:
            self.index.ask_tree()

    def listed(self, wordings: Sequence[str], meaning: str = "", *, exactly: bool = False) -> Found | None:
        """Returns what the index has for the wordings, or else for the words of `meaning`."""
        found = self.index.by_words(wordings, exactly=exactly)
        if meaning and not (found and found.sure) and (meant := self.index.by_meaning(meaning)):
            return meant if meant.sure or not found else found
        return found

    def find(self, wordings: Sequence[str], meaning: str = "", *, exactly: bool = False) -> Found | None:
        """Returns the same, opening menus as it needs to. A sure entry's menu is left open."""
        if not self._runner.services.settings.look_seconds:
            return None
        found = self._find(wordings, meaning, exactly=exactly)
        if found and found.sure and self._is_disabled(found):
            # "Center" may be for a table's cell, and "Centered" beside it for the text.
            other = self.index.by_words(wordings, exactly=exactly, but=found.path)
            if other and other.sure and other.path[:-1] == found.path[:-1] and not self._is_disabled(other):
                return other
        return found

    def _is_disabled(self, found: Found) -> bool:
        row = self.bar.row(found.path, self.bar.levels[-1].view)
        return row is not None and "disabled" in row.state

    def _find(self, wordings: Sequence[str], meaning: str, *, exactly: bool) -> Found | None:
        while True:
            found = self.listed(wordings, meaning, exactly=exactly)
            is_named = found and found.sure and not found.by_meaning
            if not is_named and (path := self._next(meaning or wordings[0], found)):
                self._runner.task.show_search(_looking_in(path), self.bar.closed)
                self._read(path, wordings)
            elif not (found and found.sure) or self.show(found):
                return found

    def show(self, found: Found) -> bool:
        """Opens its menu, and says whether it is there. If not, the index no longer has it."""
        menu = found.path[:-1]
        if (
            self._read(menu, [found.words])
            and found.path not in self.index.leaves()
            and self.bar.scroll_to_end()
        ):
            self._read(menu, [found.words])
        return found.path in self.index.leaves()

    def item(self, found: Found, view: View) -> Element:
        if (row := self.bar.row(found.path, view)) is None:
            raise NotFoundError(f"{found.shown} went from its menu before it could be used. Try again.")
        return row

    def choose(self, found: Found, upcoming: Sequence[str] = ()) -> StepResult:
        runner = self._runner
        if not found.sure and (runner.task.consent.unattended or not self.show(found)):
            raise AmbiguousError(
                f"Nothing matches {quote(found.words)} for sure. The closest in the menus is {found.shown}. "
                "Use its own words if you mean it."
            )
        # "Rows" means something else under "Delete".
        command = Command.click(next((name for name in found.path[:-1] if act_in(name)), found.words))

        def offer(step: Input, view: View) -> Offer:
            if "disabled" in (row := self.item(found, view)).state:
                raise NotFoundError(f"{found.shown} is disabled. Do what the app needs first.")
            return [Proposal.at(step, view, row)], not found.sure

        offer(Input.of(command), view := self.bar.levels[-1].view)
        openers = [level.opener for level in self.bar.levels[: len(found.path) - 1]]
        runner.record_navigation(openers[found.path[0] == CONTEXT :])
        return take(runner, command, Locator(offer, view), upcoming)

    def _next(self, words: str, found: Found | None) -> MenuPath | None:
        """Returns the menu to open next. With a sure match by meaning, only a promising one is worth it."""
        is_sure = found is not None and found.sure
        waiting = self.index.unknown() or ([] if is_sure else self.index.unchecked())
        if not self._runner.may_search():
            # A header's few buttons are all that the app has, so even a slow machine opens each once.
            has_a_header = not (self.bar.is_a_bar or is_a_page(self.bar.closed))
            waiting = [path for path in self.index.unknown() if has_a_header and len(path) == 1]
        if not waiting:
            return None
        promise = self.index.promise(words, [path for path in waiting if self.bar.is_a_bar or len(path) > 1])
        opened = self.bar.levels[0].path if self.bar.levels else ()
        best = max(waiting, key=lambda p: promise.get(p, 0) + 0.2 * (len(p) == 1) + 0.1 * (p[:1] == opened))
        return None if is_sure and promise.get(best, 0) < PROMISING else best

    def _read(self, path: MenuPath, wordings: Sequence[str]) -> bool:
        entries = self.bar.open(path, wordings)
        self.index.note(path, entries or [])
        return entries is not None


@contextmanager
def menus_of(runner: StepRunner, view: View, context: Level | None = None) -> Iterator[Menus]:
    """Lends the front window's menus, and closes them afterwards, unless the task was stopped."""
    menus = Menus(runner, view, context)
    try:
        yield menus
    finally:
        with suppress(DeskhandError):
            menus.bar.close()
        menus.index.remember()


def listed(runner: StepRunner, view: View, captions: Sequence[str]) -> Found | None:
    """Returns the entry of one of these names with its shortcut and state, if the index has it.

    It sends nothing. "Undo" also finds "Undo: Typing".
    """
    index = Menus(runner, view).index
    if (found := index.by_words(captions)) and found.sure:
        return index.with_state(found)
    for caption in filter(group("history").are, captions):
        for path in (path for path in index.leaves() if plain(path[-1]).startswith(f"{plain(caption)} ")):
            return index.with_state(Found(path, caption, True)) if len(path) == 2 else None
    return None


def _looking_in(path: MenuPath) -> str:
    return f"Looking in {' > '.join(path)}"
