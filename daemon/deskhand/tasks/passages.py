"""Intents about some words of a document: to select them, put the caret at them, style or edit them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from deskhand.actions.copying import copy_selection
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss, StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.scrolling import Scroller
from deskhand.actions.widgets.documents import Occurrence, document_in, occurrences, slips, text_of, words_in
from deskhand.actions.wording import group, stripped_of
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.keys import EDITING, Chord
from deskhand.core.text import mentions, quote, shapes
from deskhand.desktop.apps import kinds_of
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import WIDEST_CARET
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, front, in_front
from deskhand.language.clauses import unquoted
from deskhand.language.content import (
    HEADINGS,
    LINES,
    Passage,
    insertion_in,
    passage_in,
    passage_within,
    phrases_within,
    quoted_words,
    spans_in,
    speaks_of_words,
    vocabulary,
    without,
)
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent, intent_for
from deskhand.language.usual import NO_GUESSING, is_called
from deskhand.tasks import editing
from deskhand.tasks.dialogs import unseen
from deskhand.tasks.steps import Handler, take
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.lines import Word
from deskhand_parsers.screen import Element

MAX_CORRECTIONS = 3
EDITORS = frozenset({"text_editor", "word_processor"})


class Selection:
    """A phrase that is selected by two clicks, and proven by a copy."""

    def __init__(self, runner: StepRunner, view: View, phrase: str, choices: list[Occurrence]) -> None:
        self._runner, self._window, self.phrase = runner, front(view), phrase
        self.name, self._shifts = quote(phrase, 40), (0, 0)

        def offer(step: Input, now: View) -> Offer:
            there = choices if now is view else occurrences(words_in(now), phrase)
            kept = [each for each in choices if any(each.box.iou(o.box) > 0.5 for o in there)]
            # A caret's blink is enough to change what the parse takes for the document.
            if not (
                kept := kept or [e for e in choices if not runner.differs(view.snapshot, now.snapshot, e.box)]
            ):
                raise Miss(f"{self.name} has moved", "Let the screen settle first.", NotFoundError)
            return [self._at(step, now, each, each.start()) for each in kept], len(kept) > 1

        result = take(runner, Command.click(phrase[:40], after_verb=True), Locator(offer, view))
        done = result.proposal
        self.found = next(each for each in choices if done and done.spot == each.start())
        self._extend()
        editing.proven(runner, result)

    def collapse(self, *, to_end: bool) -> None:
        """Puts the caret at one end, by a click on the very spot that the copy has proven."""
        self._click(self.found.end(self._shifts[1]) if to_end else self.found.start(self._shifts[0]))

    def press(self, *chords: Chord) -> None:
        if not self._runner.follow_up(self._window, *chords):
            raise StuckError("the window lost the keyboard. Check the text.")

    def area(self, view: View) -> Box:
        """Returns the part of the document in which a new style can show."""
        lines = self.found.box.grown(4)
        page = document_in(view) or self._window.box
        return Box(page.x1, lines.y1, page.x2, lines.y2 + lines.height).overlap(page)

    def _extend(self) -> None:
        """Clicks the end with Shift held, and moves both ends until a copy is just the phrase."""
        for _ in range(MAX_CORRECTIONS + 1):
            self._click(self.found.end(self._shifts[1]), held=("shift",))
            copied = copy_selection(self._runner, self._window) or ""
            if (moves := slips(copied, self.phrase)) == (0, 0):
                return
            if moves is None:
                break
            self._shifts = self._shifts[0] + moves[0], self._shifts[1] + moves[1]
            self.collapse(to_end=False)
        got = f"{quote(copied, 40)} was selected" if copied else "nothing could be copied"
        raise StuckError(f"{self.name} was clicked, but {got}. Select it by hand.")

    def _click(self, spot: Point, held: Chord = ()) -> None:
        step = Input("click", keys=held, follows_up=True)
        clicks = (self._at(step, self._runner.settled(), self.found, spot) for _ in range(MAX_CORRECTIONS))
        if not any(self._runner.navigate(click, retry=False) for click in clicks):
            raise StuckError(f"the text moved while {self.name} was being selected. Try again.")

    def _at(self, step: Input, view: View, found: Occurrence, spot: Point) -> Proposal:
        # Without its ends, where a caret blinks, and as a text area, since the word "delete" deletes nothing.
        inset = min(WIDEST_CARET, found.box.width // 3)
        box = found.box._replace(x1=found.box.x1 + inset, x2=found.box.x2 - inset)
        return Proposal(step, view, self._window, Element("textarea", box, label=found.text), spot)


def _on_words(action: Callable[[StepRunner, Intent, Selection], None]) -> Handler:
    def handle(runner: StepRunner, intent: Intent) -> bool:
        view = runner.plan.earlier or runner.settled()
        kinds = set(kinds_of(front(view)))
        if kinds & {*NO_GUESSING, "file_manager", "spreadsheet"} or not words_in(view):
            return False
        if intent.goal == "choose" and not kinds & EDITORS:  # there it means an option
            return False
        # In "copy the line about Priya", the reader may take the last words for a text.
        name = intent.words.partition(" ")[2] if intent.value else intent.name
        passage = passage_in(name, intent.language)
        passage = passage if passage and (passage.about or not intent.value) else None
        if passage:
            if document_in(view) is None:
                return False
            phrase, view = _text_of(runner, view, passage, name), runner.settled()
        elif not (phrase := _phrase_of(intent, view, is_an_editor=bool(kinds & EDITORS))):
            return False
        if (shown := _showing(runner, view, phrase)) is None:
            may_be_an_option = intent.goal == "choose" and intent.place
            if passage or (document_in(view) and kinds & EDITORS and not may_be_an_option):
                raise NotFoundError(f"{quote(phrase, 40)} isn't in the text.", fix="Use its own words.")
            return False
        choices = _meant(occurrences(words_in(shown), phrase), phrase, passage, intent)
        action(runner, intent, Selection(runner, shown, phrase, choices))
        return True

    return handle


def with_text_selected(runner: StepRunner, intent: Intent) -> Intent:
    """Selects the passage that a command or a setting is for, and returns that command without it."""
    if intent.goal not in ("command", "set") or intent.exact or intent.kind == "path":
        return intent
    parts, phrases = passage_within(intent.words, intent.language), phrases_within(intent.words)
    if not (parts or phrases) or not _is_in_a_document(runner.plan.earlier or runner.settled()):
        return intent
    runner.plan.earlier = None  # it may be a skim
    if parts:
        (name, words), phrase = parts, ""
    else:
        text, given = words_in(runner.settled()), [value.text for value in intent.values if value.label]
        shown = (each for each in phrases if _stands_once(each[0], text))
        own = (each for each in shown if each[0] not in given)
        name, (phrase, words) = "", next(own, ("", ""))
    selecting = replace(intent, words=intent.words if parts else "", name=name, value=phrase, order="")
    is_selected = words and _on_words(_select)(runner, selecting)
    return intent_for(words, intent.language) if is_selected else intent


def _stands_once(phrase: str, text: list[Word]) -> bool:
    return [shapes(found.text) for found in occurrences(text, phrase)] == [shapes(phrase)]


def start_line(runner: StepRunner, intent: Intent) -> bool:
    """Presses Enter for "start a new line", in a document. In a field, that key would send the form."""
    said = stripped_of(intent.words, "starting", "glue")
    if intent.exact or not group("new_line").are(said):
        return False
    view = runner.plan.earlier or runner.settled()
    if not _is_in_a_document(view):
        return False
    command = Command(action="press", text="enter", caption="Start a new line")
    take(runner, command, Locator.at_focus(None, runner.reader, view))
    return True


def insert_beside(runner: StepRunner, intent: Intent) -> bool:
    """Types a text beside some words of the document. In a list of single lines, it gets a line too."""
    if intent.exact or not (wanted := insertion_in(intent.words)):
        return False
    # "Put a dash before eggs" is worded as "put the cursor before eggs" is.
    is_for_the_caret = group("carets").occur_in(wanted.text) or not group("writing").begin(intent.words)
    if intent.goal in ("caret_before", "caret_after") and not is_for_the_caret:
        replace(intent, unclear=True).require_clear()
    if intent.goal not in ("type", "set"):
        return False
    if not _is_in_a_document(view := runner.plan.earlier or runner.settled()):
        return False
    wanted = insertion_in(f"add {intent.value}") or wanted._replace(text=intent.value)
    anchor, view = unquoted(wanted.anchor), runner.settled()
    passage = passage_in(wanted.anchor, intent.language)
    # "Call me after lunch" may all be the text.
    if anchor in intent.value and not any(mentions(element.text, anchor) for element in in_front(view)):
        return False

    def insert(runner: StepRunner, _: Intent, selection: Selection) -> None:
        selection.collapse(to_end=wanted.follows)
        if wanted.on_its_own_line:
            selection.press(EDITING.line_end if wanted.follows else EDITING.line_start)
        is_a_line = not (selection.found.previous or selection.found.next or selection.found.after)
        gap = "\n" if wanted.on_its_own_line or is_a_line else " "
        typing = Command(action="type", text=gap + wanted.text if wanted.follows else wanted.text + gap)
        if not take(runner, typing, Locator.at_focus(None, runner.reader)).verified:
            raise unseen("the text")

    name, value = (anchor, "") if passage else ("", anchor)
    if not _on_words(insert)(runner, replace(intent, words=f"select {anchor}", name=name, value=value)):
        raise NotFoundError(f"{quote(anchor)} wasn't found in the text.", fix="Put the caret there first.")
    return True


def add_to_list(runner: StepRunner, intent: Intent) -> bool:
    """Gives the text of "add tea to the list" a line at the document's end, wherever the caret is."""
    is_placed = intent.exact or intent.value != intent.value.strip()
    if intent.goal != "type" or is_placed or not intent.value:
        return False
    if not group("lists").occur_in(intent.words.replace(intent.value, " ")):
        return False
    if not _is_in_a_document(view := runner.plan.earlier or runner.settled()):
        return False
    to_the_end = Command(action="press", text="+".join(EDITING.text_end), caption="Go to the end")
    editing.proven(runner, take(runner, to_the_end, Locator.at_focus(None, runner.reader, view)))
    typing = without_needless_gap(runner, Command(action="type", text=f"\n{intent.value}"))
    if not take(runner, typing, Locator.at_focus(None, runner.reader)).verified:
        raise unseen("the text")
    return True


def without_needless_gap(runner: StepRunner, command: Command) -> Command:
    """Drops the line break or space before a text for the end, where the document ends in one already."""
    last = runner.steps[-1].proposal if runner.steps else None
    is_at_the_end = last is not None and last.step.keys == EDITING.text_end
    if not (last and is_at_the_end and command.text[:1].isspace() and _is_in_a_document(last.view)):
        return command
    before = runner.follow_up(last.window, ("shift", "left")) and copy_selection(runner, last.window)
    if not runner.follow_up(last.window, EDITING.text_end):
        raise StuckError("the window lost the keyboard. Check the text.")
    return (
        command.model_copy(update={"text": command.text[1:]})
        if before in ("\n", "\r\n", command.text[0])
        else command
    )


def _is_in_a_document(view: View) -> bool:
    """Whether an editor's own window is in front, and not one of its dialogs."""
    window = front(view)
    return window.kind == "window" and not EDITORS.isdisjoint(kinds_of(window))


def _phrase_of(intent: Intent, view: View, *, is_an_editor: bool) -> str:
    """Returns the words that are meant as text. Outside a document, "select Tea" means an option."""
    phrase = intent.value.strip() or quoted_words(intent.name)
    *words, last = phrase.split() or [""]
    if words and is_called(intent.goal, last) and not quoted_words(intent.words):  # as in "… Miete fett"
        phrase = " ".join(words)
    if phrase and (is_an_editor or speaks_of_words(intent.words)):
        return phrase
    # "The heading Annual report" names text, and "the table" doesn't.
    name, text = without(intent.name, HEADINGS | LINES), words_in(view)
    is_an_entry = is_an_editor and name == intent.name and _fills_a_line(name, text)
    phrase = phrase or (name if name[:1].isupper() or is_an_entry else "")
    found = occurrences(text, phrase) if document_in(view) else []
    return phrase if any(is_an_editor or each.previous or each.next for each in found) else ""


def _fills_a_line(phrase: str, text: list[Word]) -> bool:
    return any(not (found.previous or found.next) for found in occurrences(text, phrase))


def _text_of(runner: StepRunner, view: View, passage: Passage, name: str) -> str:
    """Copies the whole document, since its picture doesn't show where a paragraph ends."""
    word, window = words_in(view)[0], front(view)
    into = Proposal(Input("click", follows_up=True), view, window, Element("textarea", word.box))
    *reach, end = EDITING.text_end
    is_selected = runner.navigate(into, retry=False) and runner.follow_up(
        window, EDITING.text_start, (*reach, "shift", end)
    )
    document = copy_selection(runner, window) if is_selected else None
    runner.follow_up(window, EDITING.text_start if passage.span.first >= 0 else EDITING.text_end)
    if not (text := text_of(passage, document or "")):
        raise NotFoundError(f"No one part of the text is {quote(name)}.", fix="Give its own words.")
    return text


def _showing(runner: StepRunner, view: View, phrase: str) -> View | None:
    def shows(now: View) -> bool:
        return bool(occurrences(words_in(now), phrase))

    if shows(view):
        return view
    page = document_in(view) if runner.services.settings.look_seconds else None
    return Scroller(runner, page, view).search(shows) if page else None


def _meant(found: list[Occurrence], phrase: str, passage: Passage | None, intent: Intent) -> list[Occurrence]:
    """Narrows several occurrences down by an ordinal, or by their case."""
    if passage and passage.span.first in (1, -1):
        return [found[0 if passage.span.first == 1 else -1]]
    spans = spans_in(intent.order or intent.name, intent.language, vocabulary("one occurrence word"))
    if len(spans) == 1 and not passage:
        return [found[n - 1] for n in spans[0].among(len(found)) if n <= len(found)] or found
    return [each for each in found if phrase[0].isupper() and each.text[:1] == phrase[0]] or found


def _select(runner: StepRunner, intent: Intent, selection: Selection) -> None:
    runner.said.append(f"{selection.name} is selected.")


def _put_caret(runner: StepRunner, intent: Intent, selection: Selection) -> None:
    selection.collapse(to_end=intent.goal == "caret_after")
    runner.said.append(f"The caret is {intent.goal.removeprefix('caret_')} {selection.name}.")


def _restyle(runner: StepRunner, intent: Intent, selection: Selection) -> None:
    editing.restyle(runner, intent, selection.area(runner.look()), selection.name)


def _copy(runner: StepRunner, intent: Intent, selection: Selection) -> None:
    before = runner.settled()
    editing.to_clipboard(runner, intent.goal, selection.name)
    if intent.goal == "cut":
        _await_gone(runner, selection, before)


def _delete(runner: StepRunner, intent: Intent, selection: Selection) -> None:
    """Deletes the words, and the space or the empty line that they would leave."""
    before, found = runner.settled(), selection.found
    command = Command(action="press", text="backspace", caption=f"Delete {selection.name}")
    result = take(runner, command, Locator.at_focus(None, runner.reader, before))
    _await_gone(runner, selection, before)
    if found.previous and not found.before:
        selection.press(("backspace",))
    elif not found.after and not found.before and (found.next or not intent.value):
        selection.press(("delete",))
    editing.proven(runner, result)


def _await_gone(runner: StepRunner, selection: Selection, before: View) -> None:
    def count(view: View) -> int:
        return len(occurrences(words_in(view), selection.phrase))

    def probe(view: View) -> None:
        has_changed = runner.differs(before.snapshot, view.snapshot, selection.found.box)
        if not has_changed or count(view) >= max(1, count(before)):
            raise Miss(f"{selection.name} is still there", "Check that the text isn't read-only.")

    runner.prove(probe)


HANDLERS: dict[Goal, Handler] = {
    **dict.fromkeys(("caret_before", "caret_after"), _on_words(_put_caret)),
    **dict.fromkeys(("bold", "italic", "underline"), _on_words(_restyle)),
    **dict.fromkeys(("cut", "copy"), _on_words(_copy)),
    **dict.fromkeys(("select", "choose"), _on_words(_select)),
    "delete": _on_words(_delete),
}
