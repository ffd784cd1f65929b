"""Scores the reader on the writers that it never trained on: python -m training.reader.measure"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean, median

from deskhand.language.clauses import Clause
from deskhand.language.reader import Reader, Reading
from training.reader.corpus import HELD_OUT, Line, lines
from training.reader.variants import LITERAL


def table(reader: Reader, held_out: Sequence[Line]) -> str:
    """Returns a table in Markdown, with a row for each language."""
    scores: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    seconds = []
    for line in held_out:
        sentence, wanted = line.labels()
        began = time.process_time()
        readings, language = reader.read(sentence)
        seconds.append(time.process_time() - began)
        row = scores[line.language]
        row["Language"].append(language == line.language)
        row["Cut"].append(len(readings) == len(wanted))
        for clause in wanted:
            read = max(readings, key=lambda r: min(r.end, clause.end) - max(r.start, clause.start))
            row["Goal"].append(read.goal == clause.goal)
            if values := _texts(sentence, clause, LITERAL):
                row["Values exact"].append(_texts(sentence, read, LITERAL) == values)
            if targets := _texts(sentence, clause, ("target", "place")):
                row["Targets exact"].append(_texts(sentence, read, ("target", "place")) == targets)
    columns = ("Language", "Cut", "Goal", "Values exact", "Targets exact")
    rows = [("Writers of", "Sentences", *columns), ("---",) * (len(columns) + 2)] + [
        (name, str(len(row["Cut"])), *(f"{mean(row[column] or [0]):.1%}" for column in columns))
        for name, row in scores.items()
    ]
    timing = f"\n\nA sentence takes {1000 * median(seconds):.0f} ms of CPU time."
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) + timing


def _texts(sentence: Clause, reading: Reading, parts: Sequence[str]) -> list[str]:
    return [sentence.text[span.start : span.end] for span in reading.spans if span.part in parts]


if __name__ == "__main__":
    print(table(Reader(), [line for line in lines() if line.writer in HELD_OUT]))
