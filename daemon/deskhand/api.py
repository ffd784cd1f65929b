"""The Python API: a job's steps as methods, with the same targets, waiting, gate and errors."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack

from deskhand.core.errors import BadInputError, translate_errors

if TYPE_CHECKING:
    from deskhand.core.command import Command, Reply


class _TargetKeys(TypedDict, total=False):
    text: str
    contains: str
    regex: str
    tag: str
    image: str | PathLike[str]
    describe: str
    right_of: Target
    left_of: Target
    above: Target
    below: Target
    inside: Target
    row_with: Target
    nth: int | Literal["last"]


Target = str | _TargetKeys


class _Equals(TypedDict):
    target: Target
    value: str


class _Matches(TypedDict):
    target: Target
    regex: str


class Condition(TypedDict, total=False):
    visible: Target
    gone: Target
    enabled: Target
    disabled: Target
    changed: Target
    equals: _Equals
    matches: _Matches
    file: str | PathLike[str]


class _TitlePattern(TypedDict):
    regex: str


class _Defaults(TypedDict, total=False):
    window: str | _TitlePattern | None
    timeout: float
    settle: float
    key_delay: float
    input: Literal["keys", "paste"]


class _Options(_Defaults, total=False):
    then: Condition
    allow_risky: bool


@dataclass(frozen=True)
class TableRow:
    cells: dict[str, str]
    clipped: tuple[str, ...]
    """The columns whose text is cut off on the screen."""


def connect(*, yes: bool = False, secrets: Sequence[str] = (), **defaults: Unpack[_Defaults]) -> Desktop:
    """Takes this display's desktop until the result is closed; use it in a `with` block.

    `yes` approves ordinary steps without asking. `secrets` are kept out of errors, the journal and
    screenshots. The other arguments are defaults for every step.
    """
    return Desktop(yes, secrets, defaults)


class Desktop:
    """Made by `connect`. Each method waits for its target, and raises a DeskhandError if it can't go on."""

    def __init__(self, yes: bool, secrets: Sequence[str], defaults: _Defaults) -> None:
        from deskhand.server.access import open_session

        self._defaults = defaults
        self._cleanup = ExitStack()
        self._closed = False
        self._command("expect", {})  # a bad default is refused before any model loads
        with translate_errors():
            listed = [secrets] if isinstance(secrets, str) else secrets
            self._session = self._cleanup.enter_context(open_session(yes=yes, secrets=listed))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self._cleanup.close()

    def click(self, target: Target, **options: Unpack[_Options]) -> None:
        self._perform("click", options, target=target)

    def double_click(self, target: Target, **options: Unpack[_Options]) -> None:
        self._perform("double_click", options, target=target)

    def right_click(self, target: Target, **options: Unpack[_Options]) -> None:
        self._perform("right_click", options, target=target)

    def hover(self, target: Target, **options: Unpack[_Options]) -> None:
        self._perform("hover", options, target=target)

    def focus(self, target: Target, **options: Unpack[_Options]) -> None:
        """Puts the caret in a field, or brings the window of that title to the front."""
        self._perform("focus", options, target=target)

    def fill(
        self,
        target: Target,
        text: str,
        *,
        verify: Literal["exact", "number", "date", "none"] = "exact",
        **options: Unpack[_Options],
    ) -> None:
        """Replaces a field's text, and reads it back."""
        self._perform("fill", options, target=target, text=text, verify=verify)

    def type(self, text: str, **options: Unpack[_Options]) -> None:
        """Types at the caret."""
        self._perform("type", options, text=text)

    def press(self, chord: str, **options: Unpack[_Options]) -> None:
        self._perform("press", options, text=chord)

    def select(self, target: Target, option: str, **options: Unpack[_Options]) -> None:
        self._perform("select", options, target=target, text=option)

    def check(self, target: Target, **options: Unpack[_Options]) -> None:
        self._perform("check", options, target=target)

    def uncheck(self, target: Target, **options: Unpack[_Options]) -> None:
        self._perform("uncheck", options, target=target)

    def menu(self, *path: Target, **options: Unpack[_Options]) -> None:
        self._perform("menu", options, path=path)

    def drag(self, target: Target, to: Target, **options: Unpack[_Options]) -> None:
        self._perform("drag", options, target=target, to=to)

    def scroll(
        self,
        direction: Literal["up", "down", "left", "right"],
        *,
        over: Target | None = None,
        notches: int = 3,
        until: Condition | None = None,
        **options: Unpack[_Options],
    ) -> None:
        self._perform("scroll", options, direction=direction, target=over, notches=notches, until=until)

    def do(self, words: str, **options: Unpack[_Options]) -> None:
        """Plain words, matched by meaning."""
        self._perform("do", options, text=words)

    def read(self, target: Target, **options: Unpack[_Defaults]) -> str:
        return self._perform("read", options, target=target).text

    def read_table(self, *columns: str, **options: Unpack[_Defaults]) -> list[TableRow]:
        """The rows that are in view."""
        rows = self._perform("read_table", options, columns=columns).rows
        return [TableRow(row.cells, row.clipped) for row in rows]

    def expect(self, condition: Condition, **options: Unpack[_Defaults]) -> None:
        """Waits for it to hold."""
        self._perform("expect", options, until=condition)

    def holds(self, condition: Condition, **options: Unpack[_Defaults]) -> bool:
        """Whether it holds now."""
        command = self._command("expect", options, until=condition)
        assert command.until is not None
        return self._session.holds(command.until, command.window, command.settle)

    def confirm(self, question: str) -> None:
        """Asks the person on the overlay, and raises unless they agree."""
        self._perform("confirm", {}, text=question)

    def screenshot(self, path: str | PathLike[str]) -> None:
        window = self._command("expect", {}).window
        self._session.picture(Path(path), window)

    def _perform(self, action: str, options: _Defaults, **parts: Any) -> Reply:
        command = self._command(action, options, **parts)
        return self._session.perform(command)

    def _command(self, action: str, options: _Defaults, **parts: Any) -> Command:
        from deskhand.core.command import Command
        from deskhand.ipc.wire import validated

        if self._closed:
            raise BadInputError("This desktop is closed. Call deskhand.connect() again.")
        if stray := options.keys() - _Options.__annotations__.keys():
            raise BadInputError(
                f"There is no option “{min(stray)}”. Use {', '.join(_Options.__annotations__)}."
            )
        return validated(Command, _absolute({**self._defaults, **options, **parts, "action": action}))


def _absolute(value: Any, key: str = "") -> Any:
    """The daemon's current folder isn't the script's."""
    if isinstance(value, dict):
        return {name: _absolute(item, name) for name, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_absolute, value))
    return Path(value).absolute() if key in ("file", "image") and isinstance(value, str | PathLike) else value
