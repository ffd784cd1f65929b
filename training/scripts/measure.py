"""Reads lines in held-out fonts and words as a parse does: `python -m training.scripts.measure [LINES]`."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from itertools import islice

from deskhand_parsers.ocr.recogniser import Reading, Recogniser
from deskhand_parsers.ocr.scripts import UNREADABLE, has_evidence, is_foreign, script_of
from training.scripts.lines import WORK, Lines, label_of, unpack

SURE = 0.8


def verdicts(text: str, seen: str, careful: Reading | None) -> tuple[str, dict[str, bool]]:
    """Returns a line's group, and what is true of its reading in a parse and in a read-back."""
    if UNREADABLE in label_of(text):
        return "Other scripts", {"marked as unreadable": UNREADABLE in seen}
    if careful is None:
        return "Latin, East Asian and symbols", {"taken for another script": is_foreign(seen)}
    script = "Greek" if "Greek" in map(script_of, text) else "Cyrillic"
    is_right, is_read_back = (each.replace(" ", "") == text.replace(" ", "") for each in (seen, careful.text))
    is_sure = careful.confidence >= SURE
    facts = {
        "right": is_right,
        "sure in a read-back": is_sure,
        "sure and wrong": is_sure and not is_read_back,
    }
    return script if has_evidence(text) else "Only letters that Latin has too", facts | {
        "left Latin": not is_foreign(seen)
    }


if __name__ == "__main__":
    unpack(WORK)
    recogniser, totals = Recogniser(), defaultdict[str, Counter[str]](Counter)
    for _, text, ink in islice(Lines(WORK, 0, held_out=True), int(sys.argv[1]) if sys.argv[1:] else 1500):
        group, facts = verdicts(
            text, recogniser.read([ink])[0].text, recogniser.read_carefully(ink) if is_foreign(text) else None
        )
        totals[group].update({"lines": 1} | facts)
    for group, counts in sorted(totals.items()):
        print(f"{group}: {', '.join(f'{count:d} {name}' for name, count in counts.items())}")
