"""A step tied to one control on one view of the screen, and how to say it to a person."""

from __future__ import annotations

import re
import secrets
from dataclasses import dataclass, field

from deskhand.core.errors import BadInputError, NotFoundError
from deskhand.core.keys import spelt
from deskhand.core.secrets import SECRET_NAME
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.view import View
from deskhand.risk.policy import assess
from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.screen import Element, Window

KINDS = {
    "input": "field",
    "textarea": "text area",
    "select": "drop-down",
    "radio": "option",
    "menuitem": "menu item",
    "a": "link",
    "td": "cell",
}
VERBS = {
    "click": "Click",
    "double_click": "Double-click",
    "right_click": "Right-click",
    "middle_click": "Middle-click",
    "hover": "Point at",
}
ARRANGING = {
    "front": "Switch to {}",
    "maximize": "Maximise {}",
    "minimize": "Minimise {}",
    "restore": "Restore the size of {}",
    "full_screen": "Give the full screen to {}",
    "tile_left": "Put {} on the left half",
    "tile_right": "Put {} on the right half",
    "close": "Close {}",
}
GIVES_TEXT = re.compile(r"(?:enter|write|put|set|change|input|insert|paste) .+ (?:into|in|to|as) .+", re.I)
SWITCHES = re.compile(
    r"(?P<off>uncheck|untick|unselect|deselect|disable|(?:turn|switch)(?: off| .+ off$))\b"
    r"|(?:check|tick|enable|(?:turn|switch)(?: on| .+ on$))\b",
    re.I,
)


@dataclass(frozen=True, eq=False)
class Proposal:
    step: Input
    view: View
    window: Window
    target: Element | None
    """None where the step goes to the focused window."""
    spot: Point | None = None
    """Where on the target to press, if not its centre."""
    destination: Proposal | None = None
    """Where a drag ends."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @classmethod
    def at(cls, step: Input, view: View, target: Element) -> Proposal:
        centre = target.box.centre
        around = (region.id for region in view.screen.regions if region.box.holds(centre))
        if target.region is not None and target.region not in around:
            target = view.placed(target)
        return cls(step, view, view.snapshot.window_at(centre) or desktop_of(view), target)

    @classmethod
    def at_focus(cls, step: Input, view: View) -> Proposal:
        if (window := view.snapshot.window(view.snapshot.focus)) is None:
            raise NotFoundError("No window has the keyboard. Click the window you mean, or name a control.")
        return cls(step, view, window, None)

    @property
    def box(self) -> Box:
        return self.target.box if self.target else self.window.box

    @property
    def point(self) -> Point:
        """Where the pointer goes, in its own coordinates."""
        return self.view.snapshot.frame.to_pointer(self.spot or self.box.centre)

    @property
    def uses_pointer(self) -> bool:
        return self.target is not None or self.step.action == "scroll"

    @property
    def only_looks(self) -> bool:
        """Whether it merely points, scrolls, opens or closes a menu, a list or a tab, or follows up."""
        step = self.step
        if step.follows_up:
            return True
        if step.keys:
            return step.keys in (("escape",), ("menu",))
        if step.action == "click" and self.target:
            in_menu = self.window.kind == "menu" and self.target.role != "expander"
            opens = self.target.tag in ("menuitem", "tab", "select") and not in_menu
            return opens and not self.risk
        return step.action in ("hover", "scroll")

    @property
    def risk(self) -> str:
        step = self.step
        if step.app and "session_end" in step.app.kinds:
            return "it may end the session, and with it any unsaved work"
        if step.action == "confirm" or step.asks_desktop:
            return ""
        risk = (self.destination and self.destination.risk) or assess(
            action=step.action,
            words=step.target or "",
            target=self.target,
            screen=self.view.screen,
            keys=step.keys,
            text=step.text,
            window=self.window,
        )
        # The cross that removes a row looks just like the one that closes a tab.
        guessed = self.target and self.target.source == "icon" and step.action not in ("hover", "scroll")
        return risk or ("its name is only a guess from its look, so what it does is unknown" * bool(guessed))

    @property
    def secret(self) -> bool:
        """Whether its text must be hidden. With no target, any secret field in the window counts."""
        step = self.step
        if step.from_guest:
            return self.target is not None and is_secret_field(self.target)
        fields = [self.target] if self.target else self.view.elements_in(self.window)
        return bool(step.secret or SECRET_NAME.search(step.target or "")) or any(map(is_secret_field, fields))

    @property
    def name(self) -> str:
        if self.step.app:
            return f"the app {quote(self.step.app.name)}"
        if self.target is None:
            return f"the window {quote(self.window.title)}" if self.window.title else "the focused window"
        kind = KINDS.get(self.target.tag, self.target.tag)
        name = self.target.label if self.step.writes else self.target.name
        return f"{kind} {quote(name)}" if name else f"the unnamed {kind}"

    @property
    def as_history(self) -> str:
        """The step as rankers are given previous actions. It never holds typed text."""
        target = self.target
        name = f"[{target.tag}] {target.label if self.step.writes else target.name}" if target else "[window]"
        return f"{name} -> {self.step.action.upper()}"

    @property
    def where(self) -> str:
        if self.target is None:
            return f"in {quote(self.window.title)}" if self.step.caption and self.window.title else ""
        box, name = self.target.box, self.target.name
        elements = self.view.elements_in(self.window)
        row = [
            e.text for e in elements if e.tag in ("text", "td") and e.box.same_line(box) and e.text != name
        ]
        if any(row) and sum(element.name == name for element in elements) > 1:
            return f"in the row {quote(' '.join(row[:3]))}"
        return f"in {quote(self.window.title)}" if self.window.title else ""

    @property
    def listing(self) -> str:
        """The control and its place, as a line in a list of candidates."""
        return f"{self.name} {self.where}".rstrip() if self.target else self.name

    @property
    def summary(self) -> str:
        step = self.step
        text = "the hidden text" if step.writes and self.secret else quote(step.text)
        held = f"{spelt(step.keys)}+" if step.keys else ""
        if step.caption:
            return f"{step.caption} ({spelt(step.keys) if step.action == 'press' else f'{held}Wheel'})"
        if step.asks_desktop:
            return f"Start {self.name}" if step.app else ARRANGING[step.arrangement].format(self.name)
        match step.action:
            case "type" if not step.text:
                return f"Put the caret in {self.name}"
            case "type":
                return f"Type {text} into {self.name}"
            case "fill":
                return f"Fill {self.name} with {text}" if step.text else f"Empty {self.name}"
            case "press":
                return f"Press {spelt(step.keys)} in {self.name}"
            case "drag" if step.text:
                return f"Set slider {quote(step.target or '')} to {step.text}"
            case "drag" if self.destination:
                return f"{held}Drag {self.name} to {self.destination.name}"
            case "confirm":
                return step.text
            case "scroll":
                return f"{held}Scroll {step.direction} by {step.notches} over {self.name}"
        return f"{held}{VERBS[step.action]} {self.name}"


def is_secret_field(element: Element) -> bool:
    return "password" in element.state or bool(SECRET_NAME.search(element.label))


def desktop_of(view: View) -> Window:
    """Returns a stand-in for the background, where no window lies."""
    return Window(0, view.snapshot.frame.box)


def require_fit(proposal: Proposal) -> None:
    """Refuses a click that the words didn't mean: one that would type nothing, or undo a tick."""
    step, target = proposal.step, proposal.target
    if step.action != "click" or step.after_verb or target is None:
        return
    words = step.target or ""
    if target.tag in ("input", "textarea") and GIVES_TEXT.fullmatch(words):
        raise BadInputError('It isn\'t clear what to type. Put the text in quotes: type "Zoë" into Name.')
    if target.tag == "checkbox" and (switch := SWITCHES.match(words)):
        ticked = "checked" in target.state
        # A box may be called "Disable sounds", and those words then ask for a tick.
        wanted = not switch["off"] or target.name.casefold().startswith(switch[0].casefold())
        if ticked == wanted:
            raise NotFoundError(
                f"The {proposal.name} looks {'ticked' if ticked else 'unticked'} already, and a click would "
                "undo that. Say “click …” to click it all the same."
            )
