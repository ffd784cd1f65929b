"""How a command finds its control: by exact keys, by words, or as an element that is already picked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from deskhand.actions.matching import Matcher, Purpose
from deskhand.actions.misses import Miss, the_one
from deskhand.actions.scope import windows_in_scope
from deskhand.actions.words import WordMatcher
from deskhand.core.errors import NotFoundError
from deskhand.core.targets import Target, WindowTitle
from deskhand.engine.engine import Offer
from deskhand.engine.gate import unsettled
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import View, again, same_place
from deskhand.ranking.ranker import Ranker
from deskhand_parsers.screen import Element

Finder = Callable[[Input, View], Offer]


@dataclass(frozen=True)
class Locator:
    """Is asked again on every look, so that nothing is pressed by where it once was."""

    offer: Finder
    """Returns what an input could act on in a view. Raises Miss while that isn't there."""
    seen: View | None = None
    """A look to try first."""
    exact: bool = False

    @classmethod
    def by_target(cls, target: Target, purpose: Purpose, ranker: Ranker) -> Locator:
        return replace(cls.by(lambda view: the_one(Matcher(view, ranker), target, purpose)), exact=True)

    @classmethod
    def by_words(cls, words: WordMatcher, seen: View | None = None, *, may_ask: bool = True) -> Locator:
        """`may_ask` lets a person settle an unsure match. Otherwise, that is as good as none."""

        def offer(step: Input, view: View) -> Offer:
            choices, unsure = words.offer(view, reconsider=may_ask)
            if unsure and not may_ask:
                raise Miss.of(unsettled(choices))
            return [replace(choice, step=step) for choice in choices], unsure

        return cls(_or_miss(offer), seen)

    @classmethod
    def picked(cls, seen: View, element: Element, later: Finder | None = None) -> Locator:
        """`later` finds it on another look, where the same name in the same surroundings won't do."""
        same = cls.by(lambda view: again(element, seen, view)).offer

        def offer(step: Input, view: View) -> Offer:
            return later(step, view) if later and view is not seen else same(step, view)

        return cls(_or_miss(offer), seen)

    @classmethod
    def by(cls, find: Callable[[View], Element], seen: View | None = None) -> Locator:
        return cls(lambda step, view: ([Proposal.at(step, view, find(view))], False), seen)

    @classmethod
    def at_focus(cls, title: WindowTitle | None, reader: ScreenReader, seen: View | None = None) -> Locator:
        """The window that has the keyboard. Keys never go outside `title`, whoever has taken the focus."""

        def offer(step: Input, view: View) -> Offer:
            snapshot = view.snapshot
            windows = [w for w in windows_in_scope(snapshot, title) if w.kind != "menu"]
            if title is None or snapshot.window(snapshot.focus) in windows:
                return [Proposal.at_focus(step, view)], False
            if windows and sum(window.kind == "window" for window in windows) <= 1:
                reader.activate(windows[0])
            fix = "Add a `focus` step before this one."
            raise Miss("The window doesn't have the keyboard", fix, NotFoundError)

        return cls(_or_miss(offer), seen)

    def proposal(self, step: Input, view: View) -> Proposal:
        """Returns the one sure match."""
        choices, unsure = self.offer(step, view)
        if unsure:
            raise Miss.of(unsettled(choices))
        return choices[0]

    def element(self, view: View) -> Element:
        target = self.proposal(Input("click"), view).target
        assert target is not None
        return target

    def changed(self, change: Callable[[Proposal], Proposal]) -> Locator:
        """Returns a locator whose proposals have gone through `change`, which may check or re-aim them."""

        def offer(step: Input, view: View) -> Offer:
            choices, unsure = self.offer(step, view)
            return [change(choice) for choice in choices], unsure

        return replace(self, offer=offer)

    def after(self, done: Proposal) -> Locator:
        """Returns a locator for the control that was acted on, whose words may have changed by that."""
        if self.exact or (target := done.target) is None:
            return replace(self, seen=None)

        def find(view: View) -> Element:
            there = same_place(target, done.view, view)
            return next((e for e in there if e.tag == target.tag), None) or (
                there[0] if there else again(target, done.view, view)
            )

        return Locator(_or_miss(Locator.by(find).offer))


def _or_miss(find: Finder) -> Finder:
    def offer(step: Input, view: View) -> Offer:
        try:
            return find(step, view)
        except NotFoundError as error:
            raise Miss.of(error) from None

    return offer
