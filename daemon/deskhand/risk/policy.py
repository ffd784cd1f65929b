"""Which steps always need a person: payments, deletion and account changes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from deskhand.core.diagnostics import quoted
from deskhand.risk.context import Context, around, within
from deskhand.risk.words import act_in, field_in, group, hint_in, is_a_noun, mentions, price_in, topic_in
from deskhand_parsers.ocr.scripts import UNREADABLE
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Screen, Window

ENTER_KEYS = frozenset({"enter", "return", "kp_enter"})
DELETE_KEYS = frozenset({"delete", "del", "kp_delete"})
COMMAND_KEYS = frozenset({"cmd", "command", "super", "win", "meta"})
CROSSES = ("x", "×", "✕", "✖", "✗")


def assess(
    *,
    action: str,
    words: str,
    target: Element | None,
    screen: Screen,
    keys: tuple[str, ...] = (),
    text: str = "",
    window: Window | None = None,
) -> str:
    """The reason why a step needs a person, or "" for an ordinary step."""
    if action in ("hover", "scroll"):
        return ""
    if action == "press":
        return _pressing(keys, words, target, screen, window)
    if action in ("type", "fill"):
        return _typing(text, target, screen, window)
    if action == "drag" and mentions("bins", words):
        return "dragging to the trash deletes something"
    if target is None:
        return _instruction(words)
    return _clicking(target, words, screen, window)


def _clicking(target: Element, words: str, screen: Screen, window: Window | None) -> str:
    if _is_nameless(target, screen):
        return "the control has no name, so what it does is unknown"
    if target.tag in FIELD_TAGS or target.role == "sheet_cell":  # a click only puts the caret there
        return ""
    if target.tag in TOGGLE_TAGS and is_a_noun(target.name):  # a box's label names a thing, and no act
        return _instruction(words.casefold().replace(target.name.casefold(), ""))
    name, context = target.name, around(target, screen, window)
    if group("cancelling").are(name):
        about = [*context.questions, *_same_line(target, context), words]
        if any(mentions("standing", text) for text in about):
            return f"{quoted(name)} may end a subscription here"
    if group("ending").are(name):
        asked = [text for text in context.questions if name.casefold() in text.casefold()]
        if reason := _confirms(quoted(name), act_in, asked):
            return reason
    if group("dismissing").are(name) or group("keeping").begin(name) or _keeps(name):
        return _first(act_in, [target.label] if target.label != name else [])
    if target.tag in ("button", "icon") and group("bins").are(name):
        return f"{quoted(name)} deletes something"
    return (
        _first(act_in, [target.text, target.label])
        or _first(price_in, [name] if target.tag == "button" else [])
        or _agreeing(target, context)
        or _answers_a_prompt(target, context)
        or _instruction(words)
    )


def _keeps(name: str) -> bool:
    return group("kept").end(name) and not act_in(name)


def _answers_a_prompt(target: Element, context: Context) -> str:
    """Judges a prompt's button, which goes ahead whatever its caption unless it is known not to."""
    name, message = target.name, context.message
    if target.tag != "button" and not group("confirming").begin(name):
        return ""
    if group("looking").begin(name) or group("looking").end(name):
        return ""
    if group("saving").begin(name) and any(mentions("unsaved", text) for text in message):
        return ""
    return _confirms(quoted(name), hint_in, _asking(message) if name.casefold() == "ok" else message)


def _asking(message: list[str]) -> list[str]:
    """Returns the message if it asks. OK on a notice such as "Order 12 created" only puts it away."""
    return message if any("?" in text or mentions("pending", text) for text in message) else []


def _agreeing(target: Element, context: Context) -> str:
    """The risk that a harmless caption takes from the text around it."""
    who = quoted(target.name)
    if group("confirming").begin(target.name):
        return _confirms(who, topic_in, context.statements) or _submits(who, context)
    if group("saving").begin(target.name):
        return _confirms(who, act_in, [*context.questions, *context.titles]) or _submits(who, context)
    if target.tag in ("button", "icon", "a"):
        warnings = [
            text for text in context.statements if target.tag == "button" and mentions("warnings", text)
        ]
        return _confirms(who, topic_in, [*context.questions, *warnings])
    return ""


def _pressing(
    keys: tuple[str, ...], words: str, target: Element | None, screen: Screen, window: Window | None
) -> str:
    pressed, who = set(keys), "+".join(key.capitalize() for key in keys)
    if pressed & DELETE_KEYS or ("backspace" in pressed and pressed & COMMAND_KEYS):
        editing = target.tag in ("input", "textarea") if target else _is_editor(window, screen)
        editing = editing or (target is None and _is_sheet(window, screen))
        return "" if editing and "shift" not in pressed else f"{who} may delete what is selected"
    if pressed & ENTER_KEYS or "space" in pressed:
        if target and target.tag in FIELD_TAGS and not pressed & ENTER_KEYS:
            return ""
        if target and target.tag == "textarea" and len(pressed) == 1:
            return ""
        return _activating(who, target, screen, window) or _instruction(words)
    letters = [key for key in keys if len(key) == 1 and key.isalpha()]
    if letters and ("alt" in pressed or (target is None and len(pressed) == 1)):
        return _answering(who, within(window, screen), needs_no_field="alt" not in pressed)
    return ""


def _typing(text: str, target: Element | None, screen: Screen, window: Window | None) -> str:
    # After a tab the focus is on another control, where a space or a newline may press it.
    if re.search(r"\t[^\t]*[\r\n]|\t ", text):
        editing = target.tag == "textarea" if target else _is_editor(window, screen)
        if not editing or not _is_editor(window, screen):
            return _activating("a key typed after a tab", None, screen, window)
    if target and target.tag not in FIELD_TAGS:
        return _clicking(target, "", screen, window)  # it is clicked to give it the focus
    if "\n" in text or "\r" in text:
        if target and target.tag == "textarea":
            return ""
        return _activating("the typed newline", target, screen, window)
    return "" if target else _answering("typing", within(window, screen), needs_no_field=True)


def _activating(who: str, target: Element | None, screen: Screen, window: Window | None) -> str:
    """Judges Enter or space, which presses the focused control or else the default button."""
    if target and target.tag not in FIELD_TAGS:
        return _clicking(target, "", screen, window)
    context = around(target, screen, window) if target else within(window, screen)
    buttons = [e for e in context.form if _can_take_enter(e, screen)]
    if target:
        # From a field, Enter goes to the form's first submit button, not to a "Delete" beside it.
        buttons = [button for button in buttons if button.box.y2 > target.box.y1]
        if not any(region.kind == "dialog" for region in screen.regions_of(target)):
            # A main window's default button is never a mere picture.
            buttons = [button for button in buttons if button.source != "icon"]
        stores = [group("saving").begin(b.name) or group("confirming").begin(b.name) for b in buttons]
        if any(stores):
            buttons = buttons[: stores.index(True) + 1]
    for button in buttons:
        if not group("dismissing").are(button.name) and (reason := _clicking(button, "", screen, window)):
            return f"{who} may press a button: {reason}"
    if target:
        sent = Context((), (), (target, *context.form))
        return _confirms(who, topic_in, context.questions) or _submits(who, sent)
    return _accepts(who, context) or _submits(who, context)


def _answering(who: str, context: Context, *, needs_no_field: bool) -> str:
    """Judges a letter, which can answer a prompt as Y does for Yes."""
    if needs_no_field and any(element.tag in FIELD_TAGS for element in context.form):
        return ""
    return _accepts(who, context)


def _accepts(who: str, context: Context) -> str:
    return _confirms(who, topic_in, context.statements) or _confirms(who, hint_in, _asking(context.message))


def _can_take_enter(element: Element, screen: Screen) -> bool:
    kinds = {region.kind for region in screen.regions_of(element)}
    is_a_cross = element.name in CROSSES or (element.source == "icon" and element.label.startswith("close"))
    if "disabled" in element.state or not element.name or is_a_cross or "toolbar" in kinds:
        return False
    return element.tag == "button" or "menu" in kinds


def _is_editor(window: Window | None, screen: Screen) -> bool:
    """Whether the window is mostly one text area, which then has the focus."""
    return window is not None and any(
        element.tag == "textarea"
        and element.box.share_inside(window.box) > 0.9
        and element.box.area > 0.6 * window.box.area
        for element in screen.elements
    )


def _is_sheet(window: Window | None, screen: Screen) -> bool:
    """Whether it has lettered columns over numbered rows. Letters alone may be the index of a list."""
    own = [e for e in screen.elements if window and window.box.holds(e.box.centre)]
    letters = [e for e in own if re.fullmatch("[A-Z]", e.text)]
    for first in letters:
        line = {ord(e.text) for e in letters if e.box.same_line(first.box) and e.box.x1 >= first.box.x1}
        margin = (e for e in own if e.box.y1 >= first.box.y2 - 2 and e.box.centre[0] < first.box.x1)
        rows = {int(e.text) for e in margin if re.fullmatch("[0-9]{1,7}", e.text)}
        if _has_run(line, 3) and _has_run(rows, 4):
            return True
    return False


def _has_run(numbers: set[int], length: int) -> bool:
    return any(numbers.issuperset(range(number, number + length)) for number in numbers)


def _is_nameless(target: Element, screen: Screen) -> bool:
    name = target.name.strip()
    if name.lower() in CROSSES and not target.label:
        # A cross may close, remove or delete; only on a keypad is its meaning known.
        digits = {e.name for e in screen.elements if e.name.isdigit() and len(e.name) == 1 and e.tag != "td"}
        return len(digits) < 8
    return not name or UNREADABLE in name


def _same_line(target: Element, context: Context) -> list[str]:
    return [e.text for e in context.elements if e.tag in ("text", "td") and e.box.same_line(target.box)]


def _instruction(words: str) -> str:
    return f"the instruction {does}" if (does := act_in(words)) else ""


def _first(judge: Callable[[str], str], texts: Iterable[str]) -> str:
    return next((f"{quoted(text)} {does}" for text in texts if (does := judge(text))), "")


def _confirms(who: str, judge: Callable[[str], str], texts: Iterable[str]) -> str:
    return next((f"{who} confirms {quoted(t)}, which {does}" for t in texts if (does := judge(t))), "")


def _submits(who: str, context: Context) -> str:
    names = [element.label for element in context.form if element.tag in FIELD_TAGS]
    return next((f"{who} submits {quoted(n)}, which {does}" for n in names if (does := field_in(n))), "")
