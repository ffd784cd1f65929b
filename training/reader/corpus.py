"""The labelled sentences. README.md describes their marks."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from deskhand.language.clauses import Clause
from deskhand.language.goals import Goal, Language
from deskhand.language.reader import Part, Reading, Span

SENTENCES = Path(__file__).with_name("sentences")
HELD_OUT = ("en-08", "en-09", "de-03", "es-03", "fr-03", "pt-03")
CLAUSE = re.compile(r"\{(\w+) ([^}]*)\}")
SPAN = re.compile(r"\[(\w+) ([^\]]*)\]")


@dataclass(frozen=True)
class Line:
    marked: str
    language: Language
    writer: str

    def labels(self) -> tuple[Clause, list[Reading]]:
        """Returns the sentence as the person wrote it, and how it should be read."""
        text, readings = "", []
        pieces = CLAUSE.split(" ".join(self.marked.split()))
        for before, goal, clause in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
            text += before
            start, spans, inner = len(text), [], SPAN.split(clause)
            for words, part, span in zip(inner[::3], inner[1::3], inner[2::3], strict=False):
                text += words + span
                spans.append(Span(cast(Part, part), len(text) - len(span), len(text)))
            text += inner[-1]
            readings.append(Reading(cast(Goal, goal), start, len(text), tuple(spans)))
        return Clause.of(text + pieces[-1]), readings


def lines() -> list[Line]:
    """Returns them all. A file's name is its language and its writer's number."""
    return [
        Line(marked, cast(Language, path.stem.split("-")[0]), path.stem)
        for path in sorted(SENTENCES.glob("*.txt"))
        for marked in path.read_text("utf-8").splitlines()
        if CLAUSE.search(marked)
    ]
