"""Finding a command in closed menus: those remembered first, then the likeliest that haven't been opened."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from deskhand.actions.captions import SAME_NAME, fit, says_more
from deskhand.actions.locator import Locator
from deskhand.actions.menu_bar import MenuBar
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError
from deskhand.core.text import match, quote, stems
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.menus import MenuPath
from deskhand.engine.task import StepResult
from deskhand.engine.view import View
from deskhand.risk.words import act_in
from deskhand.tasks.steps import take
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Region, Screen

DEEPEST = 3
# Only the order of looking depends on these.
_USUAL_HOMES = {
    "file": "new create open save export import print close quit exit send reload",
    "edit": "undo redo cut copy paste select delete duplicate find replace rename preferences case",
    "search": "find search replace line",
    "view": "show hide zoom bigger smaller toolbar sidebar font sort full",
    "help": "about",
}


@dataclass(frozen=True)
class Found:
    path: MenuPath
    words: str
    """Those of the wordings that it answers."""
    sure: bool

    @property
    def shown(self) -> str:
        return quote(" > ".join(self.path))


class Menus:
    def __init__(self, runner: StepRunner, view: View) -> None:
        self._runner = runner
        self.bar = MenuBar(runner, view)
        self._known = runner.services.menus.recall(self.bar.window.app) if self.bar.titles else {}
        self._seen = runner.plan.menus_read
        self._known |= self._seen

    def find(
        self, wordings: Sequence[str], *, exactly: bool = False, by_meaning: bool = True
    ) -> Found | None:
        """Returns the entry for these wordings, the earlier ones first, and leaves its menu open."""
        deadline = time.monotonic() + self._runner.services.settings.look_seconds
        meanings: dict[tuple[MenuPath, ...], Found | None] = {}
        while self.bar.titles and time.monotonic() < deadline:
            found = self._by_words(wordings, exactly)
            waiting = [path for path in self._folders() if path not in self._seen]
            unknown = [path for path in waiting if path not in self._known]
            if not (found and found.sure) and not unknown and by_meaning and not exactly:
                leaves = tuple(self._leaves())
                if leaves not in meanings:
                    meanings[leaves] = self._by_meaning(wordings)
                meant = meanings[leaves]
                found = meant if meant and (meant.sure or not found) else found
            if found and (found.sure or not waiting):
                if self._read(found.path[:-1], wordings) and found.path in self._leaves():
                    return found
            elif waiting:
                self._read(max(unknown or waiting, key=lambda path: self._promise(path, wordings)), wordings)
            else:
                break
        return None

    def item(self, found: Found, view: View) -> Element:
        if (row := self.bar.row(found.path, view)) is None:
            raise NotFoundError(f"{found.shown} went from its menu before it could be used. Try again.")
        return row

    def choose(self, found: Found, upcoming: Sequence[str] = ()) -> StepResult:
        runner = self._runner
        if not found.sure and runner.task.consent.unattended:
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

        offer(Input.of(command), view := runner.look_in_menus() or runner.look())
        runner.record_navigation([level.opener for level in self.bar.levels[: len(found.path) - 1]])
        return take(runner, command, Locator(offer, view), upcoming)

    def remember(self) -> None:
        secrets = self._runner.task.secrets
        plain = {path: [e for e in rows if not secrets.show_in(e.name)] for path, rows in self._seen.items()}
        if self.bar.window.app and plain:
            self._runner.services.menus.keep(self.bar.window.app, plain)

    def _read(self, path: MenuPath, wordings: Sequence[str]) -> bool:
        entries = self.bar.open(path, wordings)
        self._seen[path] = self._known[path] = entries or []
        return entries is not None

    def _folders(self) -> list[MenuPath]:
        folders: list[MenuPath] = [(title.text,) for title in self.bar.titles]
        for path in folders:
            below = self._known.get(path, []) if len(path) < DEEPEST else []
            folders += [(*path, entry.name) for entry in below if entry.opens]
        return folders

    def _leaves(self) -> list[MenuPath]:
        return [(*path, e.name) for path in self._folders() for e in self._known.get(path, []) if not e.opens]

    def _promise(self, path: MenuPath, wordings: Sequence[str]) -> float:
        words = wordings[0]
        usual = set(_USUAL_HOMES.get(path[0].casefold(), "").split()) & set(stems(words))
        near = bool(self.bar.levels) and self.bar.levels[0].name == path[0]
        return 4 * fit(words, path[-1:]).share + (len(path) == 1) + 0.6 * bool(usual) + 0.2 * near

    def _by_words(self, wordings: Sequence[str], exactly: bool) -> Found | None:
        leaves, closest = self._leaves(), None
        knows_all = all(path in self._known for path in self._folders())
        for words in wordings:
            fits = {path: fit(words, path) for path in leaves if not exactly or match(words, path[-1])}
            if not fits or (best := max(fits.values())).share < 1:
                continue
            # One command may stand in two menus, but one caption under two submenus is two commands.
            tied = [path for path, each in fits.items() if each == best]
            alone = len({path[1:] for path in tied}) == 1
            if alone and (best.sure or (knows_all and best.tightness == SAME_NAME)):
                return Found(tied[0], words, True)
            closest = closest or Found(tied[0], words, False)
        return closest

    def _by_meaning(self, wordings: Sequence[str]) -> Found | None:
        leaves, folders = self._leaves(), self._folders()
        regions = [
            Region(n, "menu", Box(0, 0, 400, 30 * len(leaves)), path[-1]) for n, path in enumerate(folders)
        ]
        items = {
            Element(
                "menuitem", Box(20, 30 * n, 220, 30 * n + 18), path[-1], region=folders.index(path[:-1])
            ): path
            for n, path in enumerate(leaves)
        }
        screen = Screen((400, 30 * len(leaves) + 1), tuple(items), tuple(regions))
        ranking = (runner := self._runner).engine.ranker.locate(wordings[-1], screen)
        ranking = runner.engine.reconsider(Input("click", wordings[-1]), runner.task, screen, ranking)
        if ranking.status == "not_found":
            return None
        path, words = items[ranking.candidates[0].element], wordings[-1]
        return Found(path, words, ranking.status == "found" and not says_more(words, path))


@contextmanager
def menus_of(runner: StepRunner, view: View) -> Iterator[Menus]:
    """Lends the front window's menus, and closes them afterwards, unless the task was stopped."""
    menus = Menus(runner, view)
    try:
        yield menus
    finally:
        with suppress(DeskhandError):
            menus.bar.close()
        menus.remember()
