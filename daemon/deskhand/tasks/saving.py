"""Saving, exporting and opening a file, through the file dialog and the options before and after it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from deskhand.actions.captions import fit, heads_of
from deskhand.actions.locator import Locator
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner, slowdown
from deskhand.actions.wording import group, section, stripped_of
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.text import mentions, quote, same_literal
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of, is_called
from deskhand.tasks import commands, standard
from deskhand.tasks.dialogs import (
    DIALOG_TIMEOUT,
    await_effect,
    await_rest,
    is_a_message,
    is_answered_by,
    new_dialog,
    require_no_complaint,
    waiting_dialog,
)
from deskhand.tasks.effects import accepting_button, press_enter, send_dialog
from deskhand.tasks.forms import fields_of
from deskhand.tasks.invoking import invoke, invoke_entry
from deskhand.tasks.steps import Handler, click, take, write_into
from deskhand_parsers.screen import FIELD_TAGS, Element

MAX_DIALOGS = 5
NEXT_DIALOG_TIMEOUT = 1.5
# A picture's options come from a program of their own, which has to start first.
PICTURE_OPTIONS_TIMEOUT = 5.0
_PICTURES = ("png", "jpg", "gif", "bmp", "tiff", "webp")
_NEVER_SAVED = ("pdf", "epub")
_FILE_NAME = re.compile(r"[^.]+\.[A-Za-z]\w{1,3}")
_FILE_IN_WORDS = re.compile(r"""[^\s"“']+\.[A-Za-z]\w{1,3}\b""")
_AHEAD = ["Enter the name", "Save"]


def save(runner: StepRunner, intent: Intent) -> bool:
    name, ending = _name_and_ending(intent)
    start = runner.settled()
    # Without a file's format, it is the content that is converted.
    if not ending and (not name or group("converting").begin(intent.words)):
        return commands.run(runner, intent)
    is_open = front(start).kind == "dialog" and _name_field(start)
    path = () if is_open else _give(runner, intent, start, ending)
    view = start if is_open else runner.await_view(lambda now: new_dialog(start, now), DIALOG_TIMEOUT)
    if is_open or new_dialog(start, view):
        renames = bool(path) and is_called("save_as", path[-1]) and "browser" not in kinds_of(front(start))
        _Saving(runner, intent, start, name, ending).go_through(view, renames=renames)
    elif name or not fit(ending, path).share or await_effect(runner, start, None) is None:
        raise StuckError(f"{quote(path[-1])} was chosen, but asked for no name. See what it did.")
    return True


@dataclass
class _Saving:
    """The way through the dialogs of one file."""

    runner: StepRunner
    intent: Intent
    start: View
    name: str
    ending: str
    suggested: str = ""
    given: str = ""
    """The name, once it is entered."""

    def go_through(self, view: View, *, renames: bool) -> None:
        """With `renames`, the window is to take the file's name."""
        for _ in range(MAX_DIALOGS):
            view = view if self.given else self._with_its_field(view)
            if field := None if self.given else _name_field(view):
                send_dialog(self.runner, view := self._enter_name(view, field))
            elif not _answer(self.runner, view, self.start, self.ending):
                return
            view = self._await_next(
                view, PICTURE_OPTIONS_TIMEOUT if field and self.ending in _PICTURES else 0
            )
            if self._is_over(view):
                self._require_saved(view, renames)
                return
        raise waiting_dialog(front(view), view)

    def _with_its_field(self, view: View) -> View:
        """A dialog with Save asks for a name. Without one, it would write the file that it suggests."""

        def is_ready(now: View) -> bool:
            button = accepting_button(now)
            is_drawn = button is not None or is_a_message(now)
            return bool(_name_field(now)) or (is_drawn and not (button and is_called("save", button.name)))

        view = self.runner.await_view(is_ready, NEXT_DIALOG_TIMEOUT * slowdown())
        if not is_ready(view) and accepting_button(view):
            raise StuckError("the dialog shows no field for the name, so nothing was saved. Enter it there.")
        return view

    def _enter_name(self, view: View, field: Element) -> View:
        self.suggested = field.value or field.text
        if not (self.name or self.suggested):
            raise StuckError(f"the app suggests no name. Give one, as in “export as a.{self.ending}”.")
        self.given = self.name or f"{PurePosixPath(self.suggested).stem}.{self.ending}"
        if self.intent.place and not _is_a_format(self.intent.place):
            view = _open_folder(self.runner, view, self.intent.place)
            field = _name_field(view) or field
        if self.given != self.suggested:
            write_into(self.runner, view, field, self.given, _AHEAD[1:])
        return self.runner.settled()

    def _await_next(self, last: View, seconds: float) -> View:
        """Waits for another dialog, unless the window's title shows that the file is written."""

        def has_come(now: View) -> bool:
            is_renamed = _is_called(now, self.given) and not _is_called(self.start, self.given)
            return is_renamed if self._is_over(now) else front(now).id != front(last).id

        seconds = max(seconds, NEXT_DIALOG_TIMEOUT) * slowdown()
        return await_rest(self.runner, last, self.runner.await_view(has_come, seconds))

    def _is_over(self, view: View) -> bool:
        is_the_first = front(view).id == front(self.start).id and not _name_field(self.start)
        return (is_the_first or front(view).kind != "dialog") and not new_dialog(self.start, view)

    def _require_saved(self, view: View, renames: bool) -> None:
        require_no_complaint(self.start, view)
        if self.name and not self.given:
            raise StuckError(
                f"the app never asked for a name, so {quote(self.name)} wasn't entered. See to that."
            )
        if renames and _is_called(self.start, self.suggested) and not _is_called(view, self.given):
            raise StuckError(
                f"the dialog closed, but the window isn't called {quote(self.given)}. Check the file."
            )


def open_file(runner: StepRunner, intent: Intent) -> bool:
    """Opens a file by the app's own dialog. False unless the words have a file's name and the app has one."""
    start, found = runner.settled(), _FILE_IN_WORDS.search(intent.name)
    if found is None or {"browser", "file_manager"}.intersection(kinds_of(front(start))):
        return False
    if front(start).kind == "dialog" or standard.give(runner, "open", ["Choose the file"]) is None:
        return False
    name, place = found[0], intent.place or intent.name[found.end() :].strip("\"”' ")
    view = runner.await_view(lambda now: new_dialog(start, now), DIALOG_TIMEOUT)
    if not new_dialog(start, view):
        raise StuckError("Open was chosen, but no dialog for the file appeared. See what it did.")
    view = _open_folder(runner, view, place) if place else runner.settled()
    if files := [e for e in in_front(view) if e.tag not in FIELD_TAGS and same_literal(e.text, name)]:
        take(runner, Command(action="double_click", words=name), Locator.picked(view, files[0]))
    elif field := _name_field(view):
        write_into(runner, view, field, name, ["Open it"])
        press_enter(runner)
    else:
        raise StuckError(f"the dialog shows no {quote(name)}. Find it there, or name its folder.")
    now = runner.await_view(
        lambda now: front(now).id != front(view).id and _is_called(now, name), DIALOG_TIMEOUT
    )
    if front(now).kind == "dialog" or not _is_called(now, name):
        require_no_complaint(view, now, start)
        raise StuckError(f"{quote(name)} was chosen, but no window is called so. Check whether it opened.")
    return True


def _name_and_ending(intent: Intent) -> tuple[str, str]:
    """Returns the file's name, if one is given, and its ending or the one for the format that is named."""
    endings, name = section("endings"), intent.value
    if ending := next((ending for ending, words in endings.items() if words.are(name)), ""):
        return "", ending
    rest = intent.words.replace(name, " ") if name else intent.words
    said = [ending for ending, words in endings.items() if words.occur_in(rest)]
    if suffix := PurePosixPath(name).suffix[1:].casefold():
        return name, next((ending for ending, words in endings.items() if words.are(suffix)), suffix)
    return f"{name}.{said[-1]}" if name and said else name, said[-1] if said else ""


def _is_a_format(place: str) -> bool:
    """Whether it is such as the "Word" of "in Word format", which the reader may take for a folder."""
    name = stripped_of(place, "linking", "glue").removesuffix(" format")
    return any(words.are(name) for words in section("endings").values())


def _give(runner: StepRunner, intent: Intent, view: View, ending: str) -> tuple[str, ...]:
    """Gives the command that writes such a file, and returns its path."""
    kinds, language = kinds_of(front(view)), intent.language
    saving, exporting = captions_of("save_as", language), captions_of("export", language)
    # An office suite exports little but PDF, and an image editor saves only its own format.
    exports = ending in (*_NEVER_SAVED, *_PICTURES) or (intent.goal == "export" and "office" not in kinds)
    said = heads_of(intent.words.replace(intent.value, " ") if intent.value else intent.words)[:1]
    # "Export the table" and "save a copy" may be entries of their own, but "save it" is not Save.
    said = [words for words in said if not any(fit(words, [name]).sure for name in captions_of("save"))]
    by_format = [f"{verb} {ending}" for verb in (*exporting, saving[0])] if ending else []
    if exports:
        # No other command would write that format, whatever name it is given.
        names = [*by_format, *said, *exporting, *([] if ending in _NEVER_SAVED else saving)]
        meaning = f"{exporting[0]} {ending}".strip()
    else:
        names, meaning = [*(said if intent.goal == "save_as" else []), *saving], saving[0]
    if invoked := invoke_entry(runner, names, _AHEAD):
        return invoked.path
    if not exports and standard.give(runner, "save_as", _AHEAD):
        return (saving[0],)
    return invoke(runner, runner.look(), names, Command.click(meaning), _AHEAD).path


def _name_field(view: View) -> Element | None:
    """Returns a file dialog's field for the name: by its label, by the name in it, or as the only one."""
    fields = [field for field in fields_of(view) if field.tag != "textarea"]
    labelled = [field for field in fields if group("name_field").resemble(field.label)]
    holding = [f for f in fields if f.tag == "input" and _FILE_NAME.fullmatch(f.value or f.text)]
    typable = [f for f in fields if f.tag == "input" and f.box.width > 6 * f.box.height]
    lists_files = len(typable) == 1 and sum(e.tag in ("td", "text") for e in in_front(view)) > 5
    tags = [element.tag for element in in_front(view)]
    is_options = not {"tab", "radio", "slider"}.isdisjoint(tags) or tags.count("checkbox") > 2
    return next(iter(labelled or holding or (typable if lists_files and not is_options else [])), None)


def _open_folder(runner: StepRunner, view: View, place: str) -> View:
    name = stripped_of(place, "linking", "glue", "folders")
    folders = [e for e in named(Command.click(f'"{name}"'), view) if e in in_front(view)]
    if not folders:
        raise StuckError(
            f"the dialog shows no folder {quote(name)}. Open it there, and say “save as …” again."
        )
    take(runner, Command(action="double_click", words=name), Locator.picked(view, folders[0]), _AHEAD)
    return runner.settled()


def _answer(runner: StepRunner, view: View, start: View, ending: str) -> bool:
    """Accepts a dialog of options, or keeps the format asked for. False if the next clause answers."""
    texts = " ".join(e.text for e in in_front(view) if e.tag in ("text", "td"))
    buttons = [e for e in in_front(view) if e.tag == "button"]
    # An office suite asks whether it shouldn't rather use its own.
    offers_odf = any(mentions(button.name, "ODF") for button in buttons)
    keeping = [b for b in buttons if offers_odf and mentions(b.name, "ODF") == ending.startswith("od")]
    asks = is_a_message(view) or ("?" in texts and group("overwriting").occur_in(texts))
    if len(keeping) == 1:
        click(runner, view, keeping[0])
        runner.await_view(lambda now: front(now).id != front(view).id, DIALOG_TIMEOUT)
    elif not asks and not _name_field(view) and accepting_button(view):
        send_dialog(runner, view)
    elif asks and is_answered_by(runner.plan.next_intent, view):
        return False
    else:
        if "?" not in texts:
            require_no_complaint(start, view)
        raise waiting_dialog(front(view), view)
    return True


def _is_called(view: View, name: str) -> bool:
    stem = PurePosixPath(name).stem
    return bool(stem) and stem.casefold() in front(view).title.casefold()


HANDLERS: dict[Goal, Handler] = {"save_as": save, "export": save, "open": open_file}
