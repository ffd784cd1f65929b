"""A stretch of a sentence with its quotations set apart, and the exact marks between a task's parts."""

from __future__ import annotations

import re
from dataclasses import dataclass

QUOTED = re.compile(r"""(?<![\w"'])(?:"((?:[^"\\]|\\.)*)"|'(.*?)'(?!\w)|[“„](.*?)[”“]|« ?(.*?) ?»)""", re.S)
HELD = ("ctrl", "control", "shift", "alt", "cmd")
MANNER = "|".join(("double", "right", "left", "middle", *HELD))
VERB = rf"(?:(?:{MANNER})[-+ ]?)?click|tap|type|fill|press|hit|scroll"
# Stands for each character of a text while the grammar is read.
BLANK = "\U000f0000"
QUOTE = f"(?:{BLANK}+)"
ACTIONS = frozenset(
    """accept add agree apply cancel change check choose clear close collapse confirm continue convert copy
    create cut delete deselect disable dismiss download duplicate enable enter exit expand export find focus
    go hide hover import insert log login make move open paste pick print put quit redo refresh reload remove
    rename replace reset run save search select send set show sign sort start submit switch tick turn uncheck
    undo unselect untick upload use write zoom""".split()  # noqa: SIM905
)
_BREAK = re.compile(
    r"[,;.]? (?:and )?(?:then|after that|afterwards),? (?=\S)|[,;.] (?:and )?finally,? (?=\S)"
    rf"|(?:[,;]|(?<!find)(?<!locate) and|, and|(?<!\.)\.) (?=(?:{VERB}) )",
    re.I,
)
_ENDS_IN_TEXT = re.compile(rf"(?:please,? )?(?:type (?!.* (?:into|in) )|fill .+? with )(?!{BLANK})", re.I)


@dataclass(frozen=True)
class Clause:
    text: str
    outline: str
    """As long as the text, with its quotations blanked out."""

    @classmethod
    def of(cls, words: str) -> Clause:
        outline = QUOTED.sub(lambda quotation: BLANK * len(quotation[0]), words)
        kept = [i for i, c in enumerate(outline) if not (c.isspace() and outline[i - 1 : i].strip() == "")]
        text = "".join(" " if outline[i].isspace() else words[i] for i in kept).removesuffix(" ")
        return cls(text, "".join(" " if outline[i].isspace() else outline[i] for i in kept)[: len(text)])

    def __getitem__(self, part: slice) -> Clause:
        return Clause(self.text[part], self.outline[part])

    def fits(self, pattern: str) -> bool:
        return self.read(pattern) is not None

    def read(self, pattern: str) -> list[str] | None:
        """Returns the groups of a pattern that fits the whole outline, in the clause's own words."""
        if (found := re.fullmatch(pattern, self.outline, re.I)) is None:
            return None
        return [self.text[slice(*found.span(n))] if found[n] else "" for n in range(1, found.re.groups + 1)]


def split(words: str) -> list[Clause]:
    """Cuts at "then", and before the verb of an exact step. The reader finds the clauses within each part."""
    whole = Clause.of(words)
    cuts = [0, *(edge for gap in _BREAK.finditer(whole.outline) for edge in gap.span())]
    *parts, last = (whole[start:end] for start, end in zip(cuts[::2], [*cuts[1::2], None], strict=True))
    if not _ENDS_IN_TEXT.match(last.outline) and re.search(r" .* .*[^.+\s]\.$|[^\d.+\s]\.$", last.outline):
        last = last[:-1]
    return [part for part in (*parts, last) if part.text]


def unquoted(words: str) -> str:
    if (quotation := QUOTED.fullmatch(words)) is None:
        return words
    if quotation[1] is not None:
        return re.sub(r'\\(["\\])', r"\1", quotation[1])
    return next(text for text in quotation.groups() if text is not None)


def listed(words: str) -> list[str]:
    """Returns the parts of "A, B and C", with their quotes."""
    clause = Clause.of(words)
    cuts = [0, *(edge for gap in re.finditer(r", (?:and )?| and ", clause.outline) for edge in gap.span())]
    return [clause.text[start:end] for start, end in zip(cuts[::2], [*cuts[1::2], None], strict=True)]
