"""What became of a command: did it take effect, does the app ask something, or did it complain?"""

from __future__ import annotations

import re

from deskhand.core.text import quote
from deskhand.engine.recheck import RIM
from deskhand.engine.view import View, front, in_front, without_clocks
from deskhand.risk.words import group
from deskhand.tasks.walk import StuckError, Walk
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Window

EFFECT_TIMEOUT = 3.0
BUSY_TIMEOUT = 30.0
_BUSY = re.compile(r"\w+ing(?: \S+){0,2} ?(?:…|\.\.\.?)|.*\bplease wait\b.*", re.I)
_COMPLAINT = re.compile(
    r"\b(?:error|invalid|incorrect|wrong|failed|failure|denied|refused|rejected|unable to|cannot|can['’]t"
    r"|could ?n[o'’]t|not (?:valid|allowed|match|saved)|is required"
    r"|not recogni[sz]ed|too (?:many|short|long|weak)|locked out|please (?:fill|enter a valid)"
    r"|already exists|try again|fehler|ungültig|falsch\w*|erreur|invalide|incorrect[ao])\b",
    re.I,
)
_NO_HITS = re.compile(r"\b(?:not found|no (?:match|result|such)\w*)\b", re.I)
_HARMLESS = re.compile(r"\b(?:no|0|without) (?:errors?|failures?)", re.I)


def await_effect(
    walk: Walk, before: View, pressed: Box | None, seconds: float = EFFECT_TIMEOUT
) -> View | None:
    """None if nothing changed but the control itself, which hovering and the focus redraw."""
    window = front(before)
    # Opening a menu is enough to clear a status bar.
    last = walk.outcome.steps[-1].proposal
    with_menu = last.view.snapshot if last and last.window.kind == "menu" else None
    apart = [pressed.grown(2 * RIM)] if pressed else []

    def changed(now: View) -> bool:
        if any(w.kind == "menu" and not before.snapshot.window(w.id) for w in now.snapshot.windows):
            return False
        lasting = [[w for w in view.snapshot.windows if w.kind != "menu"] for view in (before, now)]
        owner = before.snapshot.window(window.owner)
        areas = [each.box for each in (window, owner) if each]
        moved = any(walk.differs(before.snapshot, now.snapshot, area, apart, with_menu) for area in areas)
        return moved or lasting[0] != lasting[1]

    now = walk.await_view(changed, seconds)
    return await_rest(walk, before, now) if changed(now) else None


def await_rest(walk: Walk, before: View, now: View) -> View:
    """An app that says "Saving…" hasn't saved yet, and may still fail."""

    def busy(view: View) -> list[str]:
        return [e.text for e in _news(view, before) if e.tag != "td" and _BUSY.fullmatch(e.text)]

    if busy(now):
        dialog = front(now).id
        now = walk.await_view(lambda view: not busy(view) or front(view).id != dialog, BUSY_TIMEOUT)
        if texts := busy(now):
            raise StuckError(f"the app still says {quote(texts[0])}. Check later whether it finished.")
        now = walk.settled()
    return now


def new_dialog(before: View, now: View) -> Window | None:
    """The front window, if it has come to ask something. In a page, only new buttons show that."""
    window = front(now)
    is_new = before.snapshot.window(window.id) is None
    if is_new and window.kind == "dialog":
        return window
    old = [] if is_new else [e.name for e in before.screen.elements if e.tag == "button"]
    answers = [e for e in in_front(now) if e.tag == "button" and e.name not in old]
    asks = any(group("cancelling").are(e.name) or e.name.casefold() in ("ok", "yes") for e in answers)
    return window if asks else None


def require_no_complaint(before: View, now: View, *earlier: View, searched: bool = False) -> None:
    """A search's results may say anything."""
    for element in _news(now, before, *earlier):
        text = _HARMLESS.sub("", element.text)
        if _NO_HITS.search(text) or (not searched and _COMPLAINT.search(text)):
            raise StuckError(f"the app says {quote(element.text)}. Mend that, and try again.")


def _news(now: View, *earlier: View) -> list[Element]:
    """What the front window says, outside its documents, that no earlier view had."""
    old = {element.text for view in earlier for element in view.screen.elements}
    documents = [e.box for e in in_front(now) if e.tag == "textarea" and front(now).kind != "dialog"]
    bottom = front(now).box.y2
    texts = (
        e
        for e in in_front(without_clocks(now))
        # A status bar looks like a field without a label.
        if e.tag in ("text", "td", "a")
        or (e.tag == "input" and not e.label and bottom - e.box.y2 < e.box.height)
    )
    return [e for e in texts if e.text not in old and not any(box.holds(e.box.centre) for box in documents)]


def waiting_dialog(window: Window, now: View) -> StuckError:
    lines = [e.text for e in in_front(now) if e.tag == "text" and len(e.text.split()) > 2]
    name = f"the dialog {quote(window.title)}" if window.title else "a dialog"
    saying = f" ({quote(' '.join(lines[:2]))})" if lines else ""
    return StuckError(
        f"{name} is open{saying}, and the words don't say how to answer it. Answer it, or say more."
    )


def unseen(what: str) -> StuckError:
    return StuckError(f"{what} was sent, but nothing was seen to change. Check whether it took effect.")
