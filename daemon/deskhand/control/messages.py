"""The daemon's messages to the UI. Boxes are [x1, y1, x2, y2] in pointer coordinates.

The UI subscribes with {"op": "watch"} and then reads these events, one JSON object a line. On the same
connection it may write, with no reply:

    {"op": "ack", "token": N}       once an event that carries a token has taken effect on the screen
    {"op": "icon", "box": [...]}    where the tray's icon is, sent before the ack of each hide
    {"op": "submit", "words": "…"}  the prompt's words, sent after the prompt has left the screen
    {"op": "dismiss"}               the prompt was closed without words
    {"op": "prompt"}                the tray asks for the prompt, as the hotkey does
    {"op": "halt"}                  the tray ends the running task, as the stop chord does
    {"op": "job", "name": "…"}      the tray starts a saved job, as its hotkey does
"""

from __future__ import annotations

from typing import Literal, TypedDict

DaemonState = Literal["loading", "idle", "prompting", "looking", "waiting", "acting", "recording"]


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


class PromptEvent(TypedDict):
    event: Literal["prompt"]
    token: int
    near: list[int]
    """The focused window, which tells the monitor to open on."""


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


Event = StateEvent | PromptEvent | ProposalEvent | NoticeEvent | HideEvent
