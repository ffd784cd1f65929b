"""Reads an instruction as steps. Quoted text is data: no word inside it is ever read as a command."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from deskhand.core.errors import BadInputError
from deskhand.core.keys import KEYSYMS, Direction, parse_chord, typable
from deskhand.engine.inputs import Action, Input

MAX_INSTRUCTION_LENGTH = 4000
MAX_NOTCHES = 100

QUOTED = re.compile(r"""(?<![\w"'])(?:"((?:[^"\\]|\\.)*)"|'(.*?)'(?!\w)|[“„](.*?)[”“]|« ?(.*?) ?»)""", re.S)
# While the grammar is read, each quotation is one character of this private range.
FIRST_STAND_IN = 0xF0000
STAND_IN = "[\U000f0000-\U000ffffd]"
VERB = r"(?:(?:double|right|left)[- ]?)?click|tap|type|fill|press|hit|scroll"
NEXT_STEP = re.compile(rf"[,;]? (?:and )?then (?=\S)|(?:[,;]| and|, and) (?=(?:{VERB}) )", re.I)
DIRECTIONS: dict[str, Direction] = {"up": "up", "down": "down", "left": "left", "right": "right"}
# Read as the name of a control, each of these could end in a plain click on it.
UNSUPPORTED = {
    r"(?:do not|don['’]t|never) (?:\w+[- ])?(?:click|tap|press|hit) .+": "Say only what is to be done.",
    r"drag .+ (?:to|onto|into|over) .+": "Words can't drag. Use a job's `drag` step.",
    r"(?:middle|triple|long|ctrl|control|shift|alt|cmd)[-+ ]?(?:click|press) .+|click and hold .+": (
        "Deskhand has no such click. Say click, double-click or right-click."
    ),
}
CLICKS: dict[str, Action] = {"double": "double_click", "right": "right_click"}


def read_steps(words: str) -> list[Input]:
    reader = _Reader(checked(words))
    outline = re.sub(r"^(?:find|locate) and (?=click |tap )", "", reader.outline, flags=re.I)
    return [reader.step(clause) for clause in NEXT_STEP.split(outline) if clause]


def checked(words: str) -> str:
    if len(words) > MAX_INSTRUCTION_LENGTH:
        raise BadInputError(f"The instruction is over {MAX_INSTRUCTION_LENGTH} characters. Split it up.")
    if not words.strip():
        raise BadInputError('The instruction is empty. Say what to do, such as "click Save".')
    if re.search(STAND_IN, words):
        raise BadInputError("The instruction holds a private-use character. Remove it.")
    return typable(words)


class _Reader:
    def __init__(self, words: str) -> None:
        self._quotations: list[re.Match[str]] = []
        self.outline = " ".join(QUOTED.sub(self._set_aside, words).split())

    def step(self, clause: str) -> Input:
        clause = re.sub(r"^please,? ", "", clause, flags=re.I)
        for pattern, fix in UNSUPPORTED.items():
            if re.fullmatch(pattern, clause, re.I):
                raise BadInputError(fix)
        forms: list[tuple[str, Callable[..., Input | None]]] = [
            (rf"(?:type|enter|write|put) ({STAND_IN})(?: (?:into|in|to) (.+))?", self._type),
            (rf"(?:fill|fill in|set) (.+) (?:with|to) ({STAND_IN})", self._fill),
            (r"type\b ?(.*)", self._type_unquoted),
            (r"fill (?:in )?(.+?) with (.+)", self._fill_unquoted),
            (r"(?:press|hit) (?:the )?(.+?)( key)?", self._press),
            (r"scroll\b ?(.*)", self._scroll),
            (r"(?:hover(?: over| on)?|mouse over|point at) (.+)", self._hover),
            (r"(?:(double|right|left)[- ]?)?(?:click|tap)(?: on)?(?: (.+))?", self._click),
        ]
        for pattern, build in forms:
            if (match := re.fullmatch(pattern, clause, re.I)) and (step := build(*match.groups())):
                return replace(step, after_verb=not step.writes)
        return Input("click", self._target(clause))

    def _type(self, text: str, target: str | None) -> Input:
        if not (content := self._content(text)):
            raise BadInputError('There is nothing to type. To empty a field, say: fill Name with "".')
        return Input("type", self._field(target) if target else None, content)

    def _fill(self, target: str, text: str) -> Input:
        return Input("fill", self._field(target), self._content(text))

    def _field(self, words: str) -> str:
        """A second text among the field's words could go into the wrong field, and be shown as its name."""
        if re.search(
            rf"(?:\band|,) {STAND_IN} (?:into|in|to) | (?:with|to) {STAND_IN}(?:,| and) ", words, re.I
        ):
            raise BadInputError(
                'Give each field a step of its own: fill Name with "Zoë", then fill City with "Lyon".'
            )
        return self._target(words)

    def _hover(self, target: str) -> Input:
        return Input("hover", self._target(target))

    def _type_unquoted(self, rest: str) -> Input:
        parts = re.split(r"(?:^| )(?:into|in) ", rest, flags=re.I)
        if len(parts) > 2 or self._needs_quotes(parts[0]):
            raise BadInputError('It isn\'t clear what to type. Put the text in quotes: type "Zoë" into Name.')
        return Input("type", self._target(parts[1]) if parts[1:] else None, parts[0])

    def _fill_unquoted(self, target: str, text: str) -> Input:
        if " with " in text.lower() or self._needs_quotes(text):
            raise BadInputError('It isn\'t clear what to type. Put the text in quotes: fill Name with "Zoë".')
        return Input("fill", self._target(target), text)

    def _needs_quotes(self, text: str) -> bool:
        # Among several steps, "then" or "and click" may have been part of the text.
        return not text or bool(re.search(f'{STAND_IN}|["“”]', text) or NEXT_STEP.search(self.outline))

    def _press(self, what: str, called_key: str | None) -> Input:
        """People press buttons as well as keys."""
        if re.fullmatch(r"(enter|return|tab|escape|esc|space) (in|into|on|twice|\d+ times)\b.*", what, re.I):
            raise BadInputError("Give each key a step of its own: click Name, then press enter.")
        try:
            chord = parse_chord(what)
        except BadInputError:
            if called_key or re.match(r"(ctrl|control|alt|shift|super|cmd) ?[+-]|\w+\+\w", what, re.I):
                raise
            return Input("click", self._target(what))
        if called_key or len(chord) > 1 or chord[0] in KEYSYMS or len(what) == 1:
            return Input("press", keys=chord)
        return Input("click", self._target(what))

    def _scroll(self, rest: str) -> Input:
        direction = "(up|down|left|right)"
        count = r"(?: (?:by )?(\d{1,9})(?: (?:times|notches|lines))?)?"
        if match := re.fullmatch(rf"{direction}{count}(?: (?:in|on|over) (.+))?", rest or "down", re.I):
            way, notches, target = match.groups()
        elif match := re.fullmatch(rf"(.+) {direction}{count}", rest, re.I):
            target, way, notches = match.groups()
        else:
            raise BadInputError('Say which way to scroll, such as "scroll down 5 in Orders".')
        if not 1 <= int(notches or 3) <= MAX_NOTCHES:
            raise BadInputError(f"Scroll by 1 to {MAX_NOTCHES} notches at a time.")
        return Input(
            "scroll",
            self._target(target) if target else None,
            direction=DIRECTIONS[way.lower()],
            notches=int(notches or 3),
        )

    def _click(self, manner: str | None, target: str | None) -> Input:
        if not target:
            raise BadInputError('Say what to click, such as "click Save".')
        return Input(CLICKS.get((manner or "").lower(), "click"), self._target(target))

    def _set_aside(self, quotation: re.Match[str]) -> str:
        self._quotations.append(quotation)
        return chr(FIRST_STAND_IN + len(self._quotations) - 1)

    def _content(self, stand_in: str) -> str:
        double_quoted, *others = self._quotations[ord(stand_in) - FIRST_STAND_IN].groups()
        if double_quoted is not None:
            return re.sub(r'\\(["\\])', r"\1", double_quoted)
        return next(text for text in others if text is not None)

    def _target(self, words: str) -> str:
        return re.sub(STAND_IN, lambda found: f'"{self._content(found[0])}"', words)


def target_of(instruction: str) -> tuple[str, bool]:
    """The words that name an instruction's control, and whether text is to go into it."""
    if not instruction.strip():
        raise BadInputError('The instruction is empty. Say what to find, such as "the Save button".')
    try:
        first = read_steps(instruction)[0]
    except BadInputError:  # too loose to carry out, but it may still point at something
        return instruction, False
    return (first.query, first.writes) if first.target else (instruction, False)
