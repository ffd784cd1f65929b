"""The daemon's messages to the UI. Boxes are [x1, y1, x2, y2] in pointer coordinates.

The UI subscribes with {"op": "watch"} and then reads these events, one JSON object a line. On the same
connection it may write, with no reply:

    {"op": "ack", "token": N}       once an event that carries a token has taken effect on the screen
    {"op": "icon", "box": [...]}    where the tray's icon is, sent before the ack of each hide
    {"op": "typed", "words": "…"}   the prompt's words so far, at each change once a preview has come;
                                    with "control" while they are those of a suggested control
    {"op": "submit", "words": "…"}  the same, sent after the prompt has left the screen; where Enter was to
                                    confirm, with the preview's token as "outline", and "seen_for" in seconds
    {"op": "numbers"}               the prompt stays open and asks for the labels
    {"op": "forget", "words": "…"}  a recent task is to be forgotten
    {"op": "dismiss"}               the prompt was closed without words
    {"op": "prompt"}                the tray asks for the prompt, as the hotkey does
    {"op": "halt"}                  the tray ends the running task, as the stop chord does
    {"op": "job", "name": "…"}      the tray starts a saved job, as its hotkey does
"""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

DaemonState = Literal["loading", "idle", "prompting", "looking", "waiting", "acting", "recording"]

AGAIN, NUMBERS = "again", "numbers"
WORKING, WORKING_SIZE = "Working…", (280, 22)


def is_command(words: str, command: str) -> bool:
    """Only the bare word is, so that "click Numbers" reaches a control of that name."""
    return words.strip().casefold() == command


class Hotkeys(TypedDict):
    """Chords as settings write them, such as "ctrl+alt+enter"."""

    prompt: str
    confirm: str
    confirm_rest: str
    decline: str
    stop: str


class StateEvent(TypedDict):
    """Sent on subscribing and at each change."""

    event: Literal["state"]
    state: DaemonState
    hotkeys: Hotkeys


class Picture(TypedDict):
    box: list[int]
    png: str
    """In base 64."""


class PromptEvent(TypedDict):
    event: Literal["prompt"]
    token: int
    near: list[int]
    """The focused window, which tells the monitor to open on."""
    numbered: NotRequired[bool]
    """Whether it opens as if `numbers` had been typed."""
    menus: NotRequired[list[Picture]]
    """The menus that were closed to free the keyboard, to be shown in their place."""


class Suggestion(TypedDict):
    words: str
    detail: str
    kind: Literal["control", "recent", "command"]
    control: int | None
    """Tells the daemon which of several controls with these words was picked."""


class Outline(TypedDict):
    box: list[int]
    tone: Literal["sure", "unsure", "risky"]
    enter: str
    """What Enter does once this has been seen, such as 'Click button “Save”'. Empty if it asks first."""


class PreviewEvent(TypedDict):
    """The answer to "typed". It isn't acked, and is dropped if the words have changed since."""

    event: Literal["preview"]
    token: int
    words: str
    control: int | None
    suggestions: list[Suggestion]
    outline: Outline | None
    seen_after: float
    """The seconds for which an outline must stand before Enter confirms it."""
    note: str


class LabelsEvent(TypedDict):
    """Numbers these controls from 1, for as long as the prompt is open."""

    event: Literal["labels"]
    boxes: list[list[int]]


class Choice(TypedDict):
    box: list[int]
    name: str
    """Such as 'button “Save”'."""
    where: str
    """Such as 'in the row “Invoice 1004”'; may be empty."""


class ProposalEvent(TypedDict):
    """Replaces whatever is shown.

    One choice asks for the confirm chord. Several are numbered from 1 and ask for a digit key, after
    which the daemon sends a new proposal with that choice alone.
    """

    event: Literal["proposal"]
    token: int
    id: str
    summary: str
    """What will happen, such as 'Type “Zoë” into “Name”'."""
    choices: list[Choice]
    risk: str
    """Why this needs care; empty for an ordinary step."""
    note: str
    """Why it is being asked again; usually empty."""
    expires_in: float
    more_steps: bool
    """Whether to offer "approve the rest"."""
    done: NotRequired[list[str]]
    upcoming: NotRequired[list[str]]
    """The task's steps before this one, and those expected after it."""
    destination: NotRequired[list[int] | None]
    """Where a drag ends."""


class WorkingEvent(TypedDict):
    """Says what a task is looking at, until something else is shown."""

    event: Literal["working"]
    token: int
    words: str
    box: list[int]
    """A place where that hides no control."""


class NoticeEvent(TypedDict):
    """How a task ended, shown for a few seconds. Replaces whatever is shown."""

    event: Literal["notice"]
    tone: Literal["done", "warning", "error"]
    title: str
    detail: str


class HideEvent(TypedDict):
    """Take prompt, overlay and notice off the screen: the daemon captures it after the ack."""

    event: Literal["hide"]
    token: int


Event = (
    StateEvent
    | PromptEvent
    | PreviewEvent
    | LabelsEvent
    | ProposalEvent
    | WorkingEvent
    | NoticeEvent
    | HideEvent
)
