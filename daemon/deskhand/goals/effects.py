"""What became of a command: did it take effect, does the app ask something, or did it complain?"""

from __future__ import annotations

import re

from deskhand.engine.clocks import without_clocks
from deskhand.engine.proposal import quote
from deskhand.engine.recheck import RIM
from deskhand.engine.risk_words import group
from deskhand.engine.view import View
from deskhand.goals.walk import StuckError, Walk, front, in_front
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Window

EFFECT_PATIENCE = 4.0
_COMPLAINT = re.compile(
    r"\b(?:error|invalid|incorrect|wrong|failed|failure|denied|refused|rejected|unable to|cannot|can['’]t"
    r"|could ?n[o'’]t|not (?:found|valid|allowed|match|saved)|no (?:match|result|such)\w*|is required"
    r"|already exists|try again|fehler|ungültig|falsch\w*|erreur|invalide|incorrect[ao])\b",
    re.I,
)
_HARMLESS = re.compile(r"\b(?:no|0|without) (?:errors?|failures?)", re.I)


def await_effect(
    walk: Walk, before: View, pressed: Box | None, seconds: float = EFFECT_PATIENCE
) -> View | None:
    """None if nothing changed but the control itself, which hovering and the focus redraw."""
    window = front(before)
    apart = [pressed.grown(2 * RIM)] if pressed else []

    def changed(now: View) -> bool:
        if any(w.kind == "menu" and not before.snapshot.window(w.id) for w in now.snapshot.windows):
            return False
        lasting = [[w for w in view.snapshot.windows if w.kind != "menu"] for view in (before, now)]
        owner = before.snapshot.window(window.owner)
        areas = [each.box for each in (window, owner) if each]
        return lasting[0] != lasting[1] or any(
            walk.differs(before.snapshot, now.snapshot, a, apart) for a in areas
        )

    now = walk.await_view(changed, seconds)
    return now if changed(now) else None


def new_dialog(before: View, now: View) -> Window | None:
    """The front window, if it has come to ask something. A page or a remote desktop shows only new buttons."""
    window = front(now)
    is_new = before.snapshot.window(window.id) is None
    if is_new and window.kind == "dialog":
        return window
    old = [] if is_new else [e.name for e in before.screen.elements if e.tag == "button"]
    answers = [e for e in in_front(now) if e.tag == "button" and e.name not in old]
    asks = any(group("cancelling").are(e.name) or e.name.casefold() in ("ok", "yes") for e in answers)
    return window if asks else None


def require_no_complaint(before: View, now: View) -> None:
    if complaint := next((e.text for e in new_text(before, now) if _complains(e.text)), None):
        raise StuckError(f"the app says {quote(complaint)}. Mend that, and try again.")


def new_text(before: View, now: View) -> list[Element]:
    """In the front window, apart from documents."""
    old = {element.text for element in before.screen.elements}
    documents = [e.box for e in in_front(now) if e.tag == "textarea" and front(now).kind != "dialog"]
    fresh = (e for e in in_front(without_clocks(now)) if e.tag in ("text", "td", "a") and e.text not in old)
    return [e for e in fresh if not any(box.holds(e.box.centre) for box in documents)]


def waiting_dialog(window: Window, now: View) -> StuckError:
    lines = [e.text for e in in_front(now) if e.tag == "text" and len(e.text.split()) > 3]
    name = f"the dialog {quote(window.title)}" if window.title else "a dialog"
    saying = f" ({quote(lines[0])})" if lines else ""
    return StuckError(
        f"{name} is open{saying}, and the words don't say how to answer it. Answer it, or say more."
    )


def unseen(what: str) -> StuckError:
    return StuckError(f"{what} was sent, but nothing was seen to change. Check whether it took effect.")


def _complains(text: str) -> bool:
    return bool(_COMPLAINT.search(_HARMLESS.sub("", text)))
