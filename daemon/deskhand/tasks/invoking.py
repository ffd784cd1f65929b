"""Giving a command, wherever the app keeps it: on view, in a menu, in a context menu or behind an icon."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deskhand.actions.captions import differs_in_weight, fit, is_said
from deskhand.actions.locator import Locator
from deskhand.actions.menu_bar import CONTEXT, Level
from deskhand.actions.menu_titles import titles_of
from deskhand.actions.popups import SUBMENU_TIMEOUT, await_popup
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group, plain
from deskhand.actions.words import WordMatcher, named
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.text import mentions, quote, same_caption
from deskhand.desktop import system
from deskhand.desktop.apps import kinds_of
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, in_front, is_behind_a_dialog
from deskhand.language.usual import captions_of
from deskhand.tasks.menu_index import WORTH_NAMING, Found
from deskhand.tasks.menus import Menus, menus_of
from deskhand.tasks.search import bring_into_view, is_a_page, may_hide_controls
from deskhand.tasks.steps import matcher_for, take, with_tooltips
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

SHORTEST_NAME = 3
MAX_SUGGESTED = 4
_WITH_CONTEXT_MENUS = frozenset({"file_manager", "text_editor", "mail"})


@dataclass(frozen=True)
class Invoked:
    before: View
    caption: str
    button: Box | None = None
    entry: Found | None = None

    @property
    def path(self) -> tuple[str, ...]:
        return self.entry.path if self.entry else (self.caption,)

    @classmethod
    def by(cls, result: StepResult, caption: str = "") -> Invoked:
        """`caption` names the command of a shortcut."""
        proposal = result.proposal
        assert proposal is not None
        if proposal.target is None:
            return cls(proposal.view, caption)
        return cls(
            proposal.view, proposal.target.name, proposal.box if proposal.target.tag == "button" else None
        )


def invoke_entry(
    runner: StepRunner, captions: Sequence[str], ahead: Sequence[str] = (), *, meaning: str = ""
) -> Invoked | None:
    """Chooses the menu entry that has one of these names or, failing that, surely has that `meaning`."""
    with menus_of(runner, runner.look()) as menus:
        return _choose_if_sure(menus, menus.find(captions, meaning), ahead)


def invoke_on(
    runner: StepRunner,
    view: View,
    thing: Element,
    captions: Sequence[str],
    ahead: Sequence[str] = (),
    *,
    meaning: str = "",
) -> Invoked | None:
    """The same in that thing's context menu. The right click is a step of its own, since it also selects."""
    command = Command(action="right_click", words=thing.name, after_verb=True)
    done = take(runner, command, Locator.picked(view, thing), [captions[0], *ahead]).proposal
    assert done is not None
    if (opened := await_popup(runner, done.view.snapshot, done.box)) is None:
        return None
    context = Level((CONTEXT,), *opened, replace(done, step=Input("hover")))
    with menus_of(runner, done.view, context) as menus:
        found = menus.find(captions, meaning)
        # Where the menu is no window of its own, the thing itself may seem to be a line of it.
        return (
            None
            if found and same_caption(found.path[-1], thing.name)
            else _choose_if_sure(menus, found, ahead)
        )


def invoke(
    runner: StepRunner,
    view: View,
    wordings: Sequence[str],
    command: Command,
    ahead: Sequence[str] = (),
    *,
    on: bool | None = None,
) -> Invoked:
    """Clicks the control or the entry for these wordings, or raises with the closest.

    `command` is the click whose words are matched by meaning. `on` is how a setting is to end up.
    """
    request = _Request(runner, wordings, matcher_for(runner, command), ahead, on)
    places = [request.in_menus, request.in_window] if may_hide_controls(view) else [request.in_menus]
    if invoked := request.at_hand(view):
        return invoked
    for place in reversed(places) if is_a_page(view) else places:
        if invoked := place(runner.look()):
            return invoked
    return request.by_tooltip_or_guess(runner.look())


def button_for(view: View, wordings: Sequence[str]) -> Element | None:
    """Returns the only button on view that says one of the wordings, the earlier ones first."""
    buttons = [e for e in in_front(view) if e.tag in ("button", "a") or (e.tag == "icon" and not e.text)]
    buttons = [e for e in buttons if e.name and e.source != "icon" and "disabled" not in e.state]
    fitting = ([button for button in buttons if fit(words, [button.name]).sure] for words in wordings)
    return next((found[0] for found in fitting if len(found) == 1), None)


def button_in_row(view: View, words: str) -> Element | None:
    """Returns the one of several like buttons whose row the words name, as in "reserve the Oak room"."""
    elements = in_front(view)
    buttons = [e for e in elements if e.tag in ("button", "a") and e.text and is_said(e.text, words)]
    twins = [b for b in buttons if sum(same_caption(other.text, b.text) for other in buttons) > 1]
    names = [
        e for e in elements if e not in twins and len(e.text) >= SHORTEST_NAME and mentions(words, e.text)
    ]
    rows = [
        (b, name)
        for b in twins
        for name in names
        if name.box.same_line(b.box) and not is_said(name.text, b.text)
    ]
    if len({button for button, _ in rows}) != 1:
        return None
    button, said = rows[0][0], " ".join(name.text for _, name in rows)
    # A word that is neither the row's nor the button's may tell it from another row, or ask for more.
    rest = [
        word
        for word in group("glue").taken_from(words).split()
        if not mentions(f"{said} {button.text}", word)
    ]
    drops = (
        len(rest) > 1 or differs_in_weight(" ".join(rest), [""]) or group("counts").occur_in(" ".join(rest))
    )
    return None if drops or "disabled" in button.state else button


def only_selects(element: Element, words: str) -> bool:
    """Whether it is a file or a row, of which the words ask more than a click."""
    is_an_item = element.tag in ("td", "text", "icon") and bool(element.text)
    return is_an_item and not fit(words, [element.text]).sure


def _choose_if_sure(menus: Menus, found: Found | None, ahead: Sequence[str]) -> Invoked | None:
    return _choose(menus, found, ahead) if found and found.sure else None


def _choose(menus: Menus, found: Found, ahead: Sequence[str]) -> Invoked:
    menus.choose(found, ahead)
    return Invoked(menus.bar.closed, found.path[-1], entry=found)


@dataclass
class _Request:
    """One search for a command, from the cheapest place to the dearest."""

    runner: StepRunner
    wordings: Sequence[str]
    words: WordMatcher
    ahead: Sequence[str]
    on: bool | None
    closest: Found | None = None

    @property
    def said(self) -> str:
        return self.words.command.words or ""

    def at_hand(self, view: View) -> Invoked | None:
        """Takes what needs no search. A name goes before a meaning, and the index before the view's guess."""
        if self._on_view(view) and self.words.rank(view)[1].literal:
            return self._click(view)
        if button := button_for(view, self.wordings) or button_in_row(view, self.said):
            return Invoked.by(take(self.runner, self.words.command, Locator.picked(view, button), self.ahead))
        with menus_of(self.runner, view) as menus:
            if (found := menus.listed(self.wordings, self.said)) and found.sure:
                found = menus.find(self.wordings, self.said)
                if invoked := _choose_if_sure(menus, self._vetted(menus, found), self.ahead):
                    return invoked
        return self._click(view) if self._on_view(view) else None

    def in_menus(self, view: View) -> Invoked | None:
        """Opens the window's menus, and the context menu of a thing that the words name."""
        runner = self.runner
        thing = _thing_in(self.said, view)
        is_plain = thing is not None and _is_named_plainly(thing, self.said)
        if thing and is_plain and (invoked := self._on(thing)):
            return invoked
        with menus_of(runner, runner.look()) as menus, runner.searching(1 if menus.bar.is_a_bar else 0.8):
            self.closest = self._vetted(menus, menus.find(self.wordings, self.said))
            if invoked := _choose_if_sure(menus, self.closest, self.ahead):
                return invoked
        if self.closest or is_plain or not runner.may_search():
            return None
        return self._on(thing) if thing else self._on_selection(runner.look())

    def in_window(self, view: View) -> Invoked | None:
        """Looks in the other tabs, and further down."""
        with self.runner.searching(0.6):
            shown = bring_into_view(self.runner, view, self._shows, self.said)
        return self._click(shown) if shown and self._on_view(shown) else None

    def by_tooltip_or_guess(self, view: View) -> Invoked:
        """Reads the icons' tooltips. Then it offers the closest entry or control, or says what there is."""
        runner, command = self.runner, self.words.command
        view = with_tooltips(runner, self.words, view)
        if self.closest and not self._on_view(view):
            with menus_of(runner, view) as menus:
                return _choose(menus, self.closest, self.ahead)
        ranking = self.words.rank(view)[1]
        if ranking.status == "not_found" or not self._may_answer(ranking.candidates[0].element, view):
            entries = [quote(" > ".join(path)) for path in Menus(runner, view).index.closest(self.said)]
            likely = (c.element for c in ranking.candidates[:2] if c.score >= WORTH_NAMING)
            controls = [element for element in likely if _may_command(element, view)]
            shown = [Proposal.at(Input.of(command), view, e).listing for e in controls if e.name]
            raise NotFoundError(
                f"No command here matches {quote(self.said)}." + " The closest are:" * bool(entries or shown),
                candidates=[*entries, *shown][:MAX_SUGGESTED],
                fix="Use the app's own words, or say “numbers” and pick a control by its number.",
            )
        return self._click(view)

    def _shows(self, view: View) -> bool:
        if is_a_page(view):  # where a link may look like any other text
            return self.words.shows(view)
        return any(element.interactive for element in named(self.words.command, view))

    def _on_view(self, view: View) -> bool:
        """Whether a control on view surely answers the words. A click on a field only opens it."""
        element = self.words.best(view)
        if element is None or element.source == "icon" or not self._may_answer(element, view):
            return False
        return element.tag not in FIELD_TAGS or self.words.rank(view)[1].literal

    def _may_answer(self, element: Element, view: View) -> bool:
        return bool(element.name) and _may_command(element, view) and not only_selects(element, self.said)

    def _click(self, view: View) -> Invoked:
        words, on = self.wordings[0], self.on

        def offer(step: Input, now: View) -> Offer:
            choices, unsure = Locator.by_words(self.words).offer(step, now)
            if (target := choices[0].target) is None:
                return choices, unsure
            if target.tag in TOGGLE_TAGS:
                return choices, unsure or _may_undo(target, words, on)
            # Whatever else it is, a click may as well turn it the other way.
            may_flip = on is not None and not (group("opening").begin(words) or group("hiding").begin(words))
            is_loose = (may_flip or target.tag in FIELD_TAGS) and not same_caption(target.name, words)
            return choices, unsure or is_loose

        return Invoked.by(take(self.runner, self.words.command, Locator(offer, view), self.ahead))

    def _vetted(self, menus: Menus, found: Found | None) -> Found | None:
        if found and found.sure and self.on is not None:
            row = menus.item(found, menus.bar.levels[-1].view)
            return replace(found, sure=not _may_undo(row, self.wordings[0], self.on))
        return found

    def _on(self, thing: Element) -> Invoked | None:
        rest = " ".join(f" {plain(self.said)} ".replace(f" {plain(thing.text)} ", " ").split())
        wordings = [rest, self.said, group("tabs").taken_from(rest), f"{rest} link"]
        wordings += captions_of("open") if group("opening").are(rest) else []
        return invoke_on(self.runner, self.runner.look(), thing, wordings, self.ahead, meaning=rest)

    def _on_selection(self, view: View) -> Invoked | None:
        """Opens the context menu of what is selected by its key, which changes nothing."""
        runner, window = self.runner, front(view)
        has_the_key = system.name() != "macos" and _WITH_CONTEXT_MENUS.intersection(kinds_of(window))
        if not (
            has_the_key and runner.navigate(Proposal(Input("press", keys=("menu",)), view, window, None))
        ):
            return None
        if (opened := await_popup(runner, view.snapshot, window.box, seconds=SUBMENU_TIMEOUT)) is None:
            return None
        beside = Proposal(Input("hover"), view, window, None, opened[0].box.grown(2)[:2])
        with menus_of(runner, view, Level((CONTEXT,), *opened, beside)) as menus:
            return _choose_if_sure(
                menus, self._vetted(menus, menus.find(self.wordings, self.said)), self.ahead
            )


def _thing_in(words: str, view: View) -> Element | None:
    """Returns the file, row or tab on view that the words name besides the command, or the open tab."""
    window, elements = front(view), [e for e in in_front(view) if len(e.text) >= SHORTEST_NAME]
    # A web page's links may look like anything, and its other words have no commands of their own.
    links = ("a", "menuitem", "button")
    tags = ("tab", *links) if "browser" in kinds_of(window) else ("td", "text", "icon", "tab", "a")
    items = [e for e in elements if e.tag in tags and _may_command(e, view)]
    items = [e for e in items if mentions(words, e.text) and not plain(words).startswith(plain(e.text))]
    longest = [e for e in items if len(e.text) == max(len(other.text) for other in items)]
    if longest or not group("tabs").occur_in(words) or group("creating").occur_in(words):
        return longest[0] if len(longest) == 1 else None
    tabs = [e for e in elements if plain(window.title).startswith(plain(e.text))]
    return tabs[0] if tabs and tabs[0].box.y1 < window.box.centre[1] else None


def _is_named_plainly(thing: Element, words: str) -> bool:
    """Whether the words surely speak of it. "Insert a table" doesn't mean some "table" that is on view."""
    name = thing.text
    return not mentions(words, name) or (
        name in words and (name[0].isupper() or not name.replace(" ", "").isalpha())
    )


def _may_undo(control: Element, words: str, on: bool | None) -> bool:
    """Whether a click might undo what is asked: a match by meaning doesn't tell what its tick stands for."""
    return ("checked" in control.state) == on and not fit(words, [control.name]).sure


def _may_command(element: Element, view: View) -> bool:
    """Whether it can be a command. A word in a document is none, and a menu's title only leads to them."""
    documents = (e.box for e in in_front(view) if e.tag == "textarea" and e != element)
    return not (
        any(box.holds(element.box.centre) for box in documents)
        or any(title.box == element.box for title in titles_of(view))
        or is_behind_a_dialog(element, view)
    )
