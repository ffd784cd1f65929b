"""Varies the labelled sentences, so that the reader learns their grammar and not their names and numbers."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from training.reader.corpus import CLAUSE, SPAN, Line

JOINERS = {
    "en": (" and ", ", ", " ", " and ", ", and ", ". ", " and also "),
    "de": (" und ", ", ", " ", " und dann ", ", danach ", ". "),
    "es": (" y ", ", ", " ", " y luego ", ", después ", ". "),
    "fr": (" et ", ", ", " ", " puis ", " et ensuite ", ". "),
    "pt": (" e ", ", ", " ", " e depois ", ", depois ", ". "),
}
LITERAL = ("value", "secret", "old", "new")
_MARK = re.compile(r"([{\[]\w+ |[}\]])")


def _around(marked: str) -> tuple[str, str]:
    """Returns the courtesies and reasons before a line's clauses, and after them."""
    return marked[: marked.index("{")], marked[marked.rindex("}") + 1 :]


class Variants:
    def __init__(self, lines: Sequence[Line], seed: int = 0) -> None:
        self._random = random.Random(seed)
        self._spans: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        self._clauses: dict[str, list[str]] = defaultdict(list)
        self._asides: dict[tuple[str, int], list[str]] = defaultdict(list)
        for line in lines:
            for end, aside in enumerate(_around(line.marked)):
                if len(aside.split()) > 1:
                    self._asides[line.language, end].append(aside)
            for clause in CLAUSE.finditer(line.marked):
                if clause[1] != "none":
                    self._clauses[line.language].append(clause[0])
                for part, text in SPAN.findall(clause[2]):
                    self._spans[self._pool(line, clause[1], part)].append(text)

    def of(self, line: Line) -> Line:
        chance, choice = self._random.random, self._random.choice
        marked = line.marked
        if line.language != "other" and "{none" not in marked and marked.count("{") == 1:
            if chance() < 0.15:
                marked = marked[: marked.index("}") + 1] + choice(JOINERS[line.language])
                marked += choice(self._clauses[line.language])
        elif marked.count("{") > 1 and chance() < 0.2:
            marked = choice([clause[0] for clause in CLAUSE.finditer(marked)])
        if line.language != "other" and "{none" not in marked:
            before, after = (choice(self._asides[line.language, end] or [""]) for end in (0, 1))
            marked = before * (marked[0] == "{" and chance() < 0.1) + marked
            marked += after * (marked[-1] == "}" and chance() < 0.07)
        marked = CLAUSE.sub(lambda clause: self._with_other_spans(line, clause), marked)
        return replace(line, marked=self._retyped(marked))

    @staticmethod
    def _pool(line: Line, goal: str, part: str) -> tuple[str, str, str]:
        return "" if part in LITERAL and goal not in ("press", "calculate") else line.language, goal, part

    def _with_other_spans(self, line: Line, clause: re.Match[str]) -> str:
        def other(span: re.Match[str]) -> str:
            part, text = span.groups()
            # A span that is all of its clause is the only sign of the goal.
            if span[0] != clause[2] and self._random.random() < (0.45 if part in LITERAL else 0.25):
                text = self._random.choice(self._spans[self._pool(line, clause[1], part)])
            if part in LITERAL and self._random.random() < 0.1:
                text = text.strip('"') if '"' in text else f'"{text}"'
            return f"[{part} {text or 'x'}]"

        return f"{{{clause[1]} {SPAN.sub(other, clause[2])}}}"

    def _retyped(self, marked: str) -> str:
        """Returns it in lower case, dictated, with a capital and a full stop, or with a slip."""
        pieces, style = _MARK.split(marked), self._random.random()
        texts = pieces[::2]
        if style < 0.15:
            texts = [re.sub(r"[,;!?](?= |$)", "", text.lower()) for text in texts]
        elif style < 0.35:
            first = next(at for at, text in enumerate(texts) if text)
            texts[first] = texts[first][0].upper() + texts[first][1:]
            texts[-1] = texts[-1] or self._random.choice((".", ""))
        elif style < 0.43 and (long := [at for at, text in enumerate(texts) if len(text) > 5]):
            text = texts[at := self._random.choice(long)]
            if text[(slip := self._random.randrange(1, len(text) - 2)) - 1 : slip + 2].isalpha():
                texts[at] = text[:slip] + self._random.choice(("", text[slip] * 2)) + text[slip + 1 :]
        pieces[::2] = texts
        return "".join(pieces)
