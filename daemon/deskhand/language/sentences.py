"""Cuts a sentence into the clauses that the reader finds, but never through exact syntax."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from deskhand.core.errors import BadInputError
from deskhand.language.cells import cell_command
from deskhand.language.clauses import BLANK, VERB, Clause
from deskhand.language.content import AND, GLUE, tokens, vocabulary
from deskhand.language.goals import Goal, Language
from deskhand.language.reader import MAX_WORDS, Part, Reading, Span, shipped_reader
from deskhand.language.verbs import path_in

SURE = 0.8
MAX_CAPTION_WORDS = 3
_EXACT = re.compile(rf"(?:{VERB}|hover)(?: |$)", re.I)
_FREE_TEXT = re.compile(rf"type (?!{BLANK})|fill .+? with (?!{BLANK})", re.I)
_TEACHING = re.compile(
    r"(?:remember (?:that|this|it) as|merke? dir das als|recuerda (?:eso|esto) como"
    r"|(?:retiens|mémorise) (?:ça|cela) (?:comme|sous)|lembr[ae] isso como) (.+)",
    re.I,
)
# Alone, each of these is a request: "oops" undoes, and "ok" is a button.
_INTERJECTION = re.compile(r"(?:[Ww]?h?[Oo]+u?ps|[Uu]ps|[Hh]oppla|[Oo]k(?:ay)?|[Aa]lright|[Rr]ight|[Nn]o), ")
_JOINER = re.compile(r"(?:[,;.]|,? and(?: also)?) $", re.I)
_GOES_ON = re.compile(r"(?:to|into|as|so|because|auf|als|damit|weil|para|como|pour|comme) ", re.I)
_WITH_A_PURPOSE = re.compile(
    r"(?:\w+[-+ ]?)?(?:click|tap) .* to ", re.I
)  # what follows says why, and is no step
_A_REASON = re.compile(
    r",? (?:so that|so it|so i|because|damit|weil|porque|parce que)(?: (?!and )\w+)* ", re.I
)
"""What stands between two clauses if the second is only a part of the reason for the first."""
_THANKS = re.compile(r",? please[.!]?$|, thank(?:s| you)[.!]?$")
_NEGATION = re.compile(r"\b(?:not|never|don['’]?t|nicht|nie|no|nunca|ne|pas|não|nao)\W*$", re.I)
_FORBIDDING = re.compile(r"(?:do not|don['’]?t|never(?! mind)|não|ne) ", re.I)
_MAY_SAY_NO: tuple[Goal, ...] = ("off", "on", "command", "click", "choose", "dismiss")
"""Their words may be a caption's, as Don't Save is."""
_SORTING = vocabulary(
    """sort order it table list data rows files sortiere sortieren tabelle ordena ordenar ordene tabla tabela
    trie trier tableau classifica classifique classificar"""
)


@dataclass(frozen=True)
class Said:
    """A clause with the reader's opinion of it, whose places count from the clause's start."""

    clause: Clause
    reading: Reading
    language: Language

    def spans(self, *parts: Part) -> list[Span]:
        return [span for span in self.reading.spans if span.part in parts]

    def text(self, *parts: Part) -> str:
        """Returns the words from the first such span to the last."""
        spans = self.spans(*parts)
        return self.clause.text[spans[0].start : spans[-1].end] if spans else ""


def clauses_in(part: Clause) -> list[Said]:
    whole = Reading("command", 0, len(part.text))
    if (
        path_in(part)
        or _fills_a_range(part)
        or (_FREE_TEXT.match(part.outline) and len(part.outline.split()) > MAX_WORDS / 2)
    ):
        return [Said(part, whole, "en")]
    if teaching := _TEACHING.fullmatch(part.outline):
        return [Said(part, replace(whole, goal="remember", spans=(Span("value", *teaching.span(1)),)), "en")]
    found, language = shipped_reader().read(part)
    if _EXACT.match(part.outline):
        found[0] = replace(found[0], start=0)
    if len(found) > 1 and _INTERJECTION.match(part.outline) and " " not in part.outline[: found[0].end]:
        del found[0]
    found = [*(_without_its_joiner(reading, part) for reading in found[:-1]), found[-1]]
    readings = found[:1]
    for reading in found[1:]:
        if _belongs_to(readings[-1], reading, part):
            readings[-1] = replace(readings[-1], goal="command", end=reading.end)
        elif not (
            reading.goal == "command" and _A_REASON.fullmatch(part.outline, readings[-1].end, reading.start)
        ):
            readings.append(reading)
    readings = [each for reading in readings for each in _one_replacement_each(reading)]
    stops = [*(reading.start for reading in readings[1:]), len(part.text)]
    readings = [_widened(reading, stop, part) for reading, stop in zip(readings, stops, strict=True)]
    if len(readings) == 1 and _may_be_a_caption(readings[0], part):
        readings = [replace(whole, chance=readings[0].chance)]
    readings = [_with_usual_order(reading, part) for reading in _checked(readings, part)]
    return [Said(part[r.start : r.end], _from_its_start(r), language) for r in readings]


def _without_its_joiner(reading: Reading, part: Clause) -> Reading:
    """The reader may give the "and" before the next clause to this one, and even to its value."""
    before, _, last = part.outline[: reading.end].rpartition(" ")
    is_a_joiner = last in AND and len(last) > 1 and len(before) > reading.start  # "e" may be a value
    if not is_a_joiner or any(span.start >= len(before) for span in reading.spans):
        return reading
    return replace(reading, end=len(before))


def _with_usual_order(reading: Reading, part: Clause) -> Reading:
    """Makes it ascending where the words give a column and no direction, which leaves the reader unsure."""
    if reading.goal not in ("sort_up", "sort_down") or [span.part for span in reading.spans] != ["target"]:
        return reading
    span = reading.spans[0]
    name, rest = part.text[span.start : span.end], part.text[reading.start : span.start]
    rest += f" {part.text[span.end : reading.end]}"
    is_bare = (" " not in name or name.istitle()) and set(tokens(rest)) <= GLUE | _SORTING
    return replace(reading, goal="sort_up", chance=1) if is_bare and reading.chance < SURE else reading


def _fills_a_range(part: Clause) -> bool:
    command = cell_command(part.text)
    return command is not None and bool(re.search("[\t\n]", command.text))


def _belongs_to(last: Reading, reading: Reading, part: Clause) -> bool:
    """Whether a clause only goes on with the caption or the text before it."""
    before, after = part.outline[last.start : reading.start], part.outline[reading.start : reading.end]
    if _FREE_TEXT.match(before) and not re.search(" (?:into|in) ", before):
        is_text = before.casefold().startswith("fill") or " into " in part.outline[reading.start :]
        return is_text or reading.goal in ("command", "none") or reading.chance < SURE
    if _EXACT.match(after):
        return False
    if _WITH_A_PURPOSE.fullmatch(before):
        return True
    if reading.goal == last.goal == "command" and _GOES_ON.match(after):
        return True
    # A capital after "and" is a caption's, as in "Find and Replace". So may "Save and close" be.
    if before.endswith(" and ") and before[:-5].strip(",") == before[:-5] and " " not in after:
        return after.istitle() or bool(re.match("(?:click|tap) ", before, re.I) and BLANK not in before)
    return bool(_EXACT.match(before)) and not before[last.end - last.start :].strip() and " " not in after


def _one_replacement_each(reading: Reading) -> list[Reading]:
    """Cuts "replace a with b and c with d" in two."""
    spans = [span for span in reading.spans if span.part in ("old", "new")]
    if len(spans) < 4 or [span.part for span in spans] != ["old", "new"] * (len(spans) // 2):
        return [reading]
    return [
        replace(reading, start=old.start if at else reading.start, end=new.end, spans=(old, new))
        for at, (old, new) in enumerate(zip(spans[::2], spans[1::2], strict=True))
    ]


def _widened(reading: Reading, stop: int, part: Clause) -> Reading:
    """Gives an exact step all of its words: the "now" of "click Pay now" is no courtesy."""
    rest = part.outline[reading.start : stop]
    if not _EXACT.match(rest):
        return reading
    if stop < len(part.text):
        rest = _JOINER.sub("", rest).rstrip()
    if not _FREE_TEXT.match(rest):
        is_an_aside = part.outline[reading.end :].startswith(", ")
        rest = rest[: reading.end - reading.start] if is_an_aside else _THANKS.sub("", rest)
    return replace(reading, end=reading.start + len(rest))


def _may_be_a_caption(reading: Reading, part: Clause) -> bool:
    """Whether the reader may have taken a caption's word for a courtesy, as in "First name"."""
    is_bare = reading.goal == "command" or any(s.start == reading.start for s in reading.spans)
    is_short = len(part.text.split()) <= MAX_CAPTION_WORDS and not _THANKS.search(part.text)
    return is_bare and is_short and reading.end - reading.start < len(part.text.rstrip(".!?"))


def _checked(readings: list[Reading], part: Clause) -> list[Reading]:
    """Makes sure that the words between the clauses hold no quotation, and that no "not" is dropped."""
    edges = [0, *(edge for reading in readings for edge in (reading.start, reading.end)), len(part.text)]
    gaps = [part.outline[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if any(BLANK in gap for gap in gaps):
        raise BadInputError("It isn't clear what a quoted text is for.", fix="Say where it goes.")
    return [
        replace(reading, goal="none", chance=1) if _is_negated(gap, reading, part) else reading
        for gap, reading in zip(gaps, readings, strict=False)
    ]


def _is_negated(before: str, reading: Reading, part: Clause) -> bool:
    if reading.goal not in _MAY_SAY_NO and _FORBIDDING.match(part.outline, reading.start):
        return True
    return reading.goal != "off" and bool(_NEGATION.search(before)) and not before.rstrip().endswith(",")


def _from_its_start(reading: Reading) -> Reading:
    start, length = reading.start, reading.end - reading.start
    spans = (
        replace(span, start=span.start - start, end=min(span.end - start, length)) for span in reading.spans
    )
    return replace(reading, start=0, end=length, spans=tuple(spans))
