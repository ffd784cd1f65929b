"""Did the input have an effect that can be seen?"""

from __future__ import annotations

import time
from collections.abc import Callable

from deskhand.core.errors import DeskhandError
from deskhand.engine.pixels import changed_pixels, differ, more_than_caret
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import Snapshot

EFFECT_TIMEOUT = 1.0
STILL_FOR = 0.1


def verify(
    reader: ScreenReader, proposal: Proposal, before: Snapshot, checkpoint: Callable[[], None]
) -> bool:
    """Many clicks rightly change nothing, so only text that never shows up is a failure."""
    step, target = proposal.step, proposal.target
    deadline = time.monotonic() + EFFECT_TIMEOUT * (3 if step.writes else 1)
    last, typed = before, _squeezed(step.text)
    while True:
        time.sleep(STILL_FOR)
        checkpoint()
        now = reader.snapshot()
        changed, late = _shows_effect(proposal, before, now), time.monotonic() > deadline
        still = not differ(last.crop(proposal.window.box), now.crop(proposal.window.box))
        last = now
        if not late and not still:
            continue
        if not (step.writes and target and target.tag == "input") or proposal.secret:
            if changed or late:
                break
            continue
        if step.action == "type" and not typed:
            return changed
        seen, held = _squeezed(reader.read(now, target.box).text), _squeezed(target.text)
        # A field may have ended with this text before, so that alone shows nothing.
        if seen == typed if step.action == "fill" else changed and seen != held and seen.endswith(typed):
            return True
        if late:
            # Selecting a read-only field's text changes its pixels too.
            if changed and not (seen and seen == held and typed not in seen):
                return False
            changed = False
            break
    # A terminal shows no password, and a new one may have as many dots as the old.
    may_not_show = proposal.secret and target and (step.action == "fill" or target.tag != "input")
    if not changed and step.writes and step.text.strip() and target and not may_not_show:
        raise DeskhandError(f"The text didn't appear in {proposal.name}. Check that it isn't read-only.")
    return changed


def _shows_effect(proposal: Proposal, before: Snapshot, now: Snapshot) -> bool:
    if proposal.step.writes and proposal.target:
        inside = proposal.target.box.grown(-RIM)
        return differ(before.crop(inside), now.crop(inside))
    if now.windows != before.windows:
        return True
    area = proposal.window.box
    changed = changed_pixels(before.crop(area), now.crop(area))
    if proposal.target and proposal.target.tag == "button":  # its focus ring says nothing of what it did
        changed[proposal.box.grown(RIM).moved(-area.x1, -area.y1).slices] = False
    tooltips = () if proposal.step.action == "hover" else (*before.ignored, *now.ignored)
    for box in tooltips:  # they come and go by themselves
        if (covered := box.overlap(area)).area:
            changed[covered.moved(-area.x1, -area.y1).slices] = False
    return more_than_caret(changed)


def _squeezed(text: str) -> str:
    return "".join(text.split())
