"""The texts that the embedder reads. The trainer uses the same, so a change here needs new weights."""

from __future__ import annotations

from collections.abc import Sequence

from deskhand.core.text import undecorated

MAX_NAME = 80  # characters
MAX_CONTEXT = 40
MAX_GOAL = 180
# Every token costs time, and these would take several.
_SHORT_TAGS = {"menuitem": "menu", "textarea": "editor", "checkbox": "check", "a": "link", "td": "cell"}


def plain(name: str) -> str:
    return undecorated(name)[:MAX_NAME].rstrip(".…: ").lower() or name[:MAX_NAME]


def pseudo_html(tag: str, names: Sequence[str], context: str = "") -> str:
    """Writes a control's kind, names and row or region, as in "<button> edit | invoice 1004"."""
    html = f"<{_SHORT_TAGS.get(tag, tag)}> {', '.join(map(plain, names))}"
    return f"{html} | {plain(context)[:MAX_CONTEXT]}" if context else html


def state(task: str, history: Sequence[str]) -> str:
    """A goal and how far it has come."""
    return f"{task[:MAX_GOAL]} | after {history[-1]}" if history else task
