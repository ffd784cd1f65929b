"""Cuts a sentence into clauses, each of which asks for one thing. Quoted text is never cut."""

from __future__ import annotations

import re
from dataclasses import dataclass

QUOTED = re.compile(r"""(?<![\w"'])(?:"((?:[^"\\]|\\.)*)"|'(.*?)'(?!\w)|[“„](.*?)[”“]|« ?(.*?) ?»)""", re.S)
VERB = r"(?:(?:double|right|left)[- ]?)?click|tap|type|fill|press|hit|scroll"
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
# These start a clause too, but as a caption they often only name a tab or a submenu.
_OTHER_VERBS = """activate approve archive attach calculate compile compress connect deactivate decrease
    disconnect discard display edit extract format generate increase indent install jump lock mark merge mute
    pause play publish recalculate register reject reply restart restore resume rotate share stop sync toggle
    unlock unmute update verify"""
_ACTION = "|".join(sorted({*ACTIONS, *_OTHER_VERBS.split()}))
_BREAK = re.compile(
    rf"(?i:[,;.]? (?:and )?(?:then|after that|afterwards),? (?=\S)|[,;.] (?:and )?finally,? (?=\S))"
    rf"|(?i:(?:[,;]| and|, and) (?=(?:{VERB}) )|(?<!\.)\. (?=(?:{VERB}|{_ACTION}) ))"
    # A capital after "and" is a caption's, as in "Find and Replace".
    rf"|(?:[,;]| and|, and) (?=(?:{_ACTION})(?:[ ,;]|$))"
)
_UNQUOTED_TEXT = re.compile(
    rf"^(?:please,? )?(?:type (?!{BLANK})(.+?)(?= (?:into|in) |$)|fill .+? with (?!{BLANK})(.+))", re.I
)
_SEARCHING = re.compile(r"(?:^| )(?:find|locate|look for it)$", re.I)
_POINTING = re.compile(r"(?:please,? )?(?:(?:double|right|left)[- ]?)?(?:click|tap|press|hit) ", re.I)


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


def split(words: str, *, firmly: bool = False) -> list[Clause]:
    """Returns the clauses. `firmly` cuts only at "then", and before the verb of an exact step."""
    rest, clauses = Clause.of(words), []
    while cut := _first_break(rest, firmly):
        clauses.append(rest[: cut.start()])
        rest = rest[cut.end() :]
    ends_in_text = (typed := _UNQUOTED_TEXT.match(rest.outline)) and typed.end() == len(rest.outline)
    if not ends_in_text and re.search(r" .* .*[^.+\s]\.$|[^\d.+\s]\.$", rest.outline):
        rest = rest[:-1]
    return [clause for clause in (*clauses, rest) if clause.text]


def _first_break(rest: Clause, firmly: bool) -> re.Match[str] | None:
    outline = rest.outline.removesuffix(".")
    typed = _UNQUOTED_TEXT.match(outline)
    for cut in _BREAK.finditer(outline):
        before, after = outline[: cut.start()], outline[cut.end() :]
        firm = "then" in cut[0].lower() or bool(re.match(rf"(?:{VERB}) ", after, re.I))
        in_text = typed is not None and cut.start() < typed.end()
        # "Save and close" may be what a button says.
        in_caption = (
            cut[0] == " and " and " " not in after and _POINTING.match(before) and BLANK not in before
        )
        finds_first = cut[0] == " and " and _SEARCHING.search(before)
        if not finds_first and (firm or not (firmly or in_text or in_caption)):
            return cut
    return None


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
