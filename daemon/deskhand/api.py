"""The Python API: a job's steps as methods, with the same targets, waiting, gate and errors."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Self, TypedDict, Unpack

from deskhand.core.errors import BadInputError, translate_errors

if TYPE_CHECKING:
    from deskhand.core.command import Command, Reply
    from deskhand.jobs.rows.batch import Entry
    from deskhand.jobs.run.script import ScriptRun


class _CellName(TypedDict):
    row: str
    column: str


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
    cell: str | _CellName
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
    commit: bool


class _RowOptions(TypedDict, total=False):
    key: str
    group_by: str
    sheet: str
    header: int
    separator: str
    encoding: str
    date_format: str
    hidden: Literal["include", "skip"]
    merged: Literal["first", "fill"]
    numbers: Literal["displayed", "raw"]


@dataclass(frozen=True)
class TableRow:
    cells: dict[str, str]
    clipped: tuple[str, ...]
    """The columns whose text is cut off on the screen."""
    doubtful: tuple[str, ...] = ()
    """The columns whose text may be misread, or doesn't fit its pattern."""


class Row(Mapping[str, str]):
    """A row's cells by column. Its steps go inside `with row:`, which records how they ended."""

    def __init__(
        self, run: ScriptRun, entry: Entry, attempt: AbstractContextManager[dict[str, object]]
    ) -> None:
        self._run, self._entry, self._attempt = run, entry, attempt
        self.number = entry.number
        self.results: dict[str, object] = {}
        """What the script puts here becomes columns of the results."""

    def __enter__(self) -> Self:
        self.results = self._attempt.__enter__()
        return self

    def __exit__(self, *error: Any) -> bool | None:
        return self._attempt.__exit__(*error)

    def __getitem__(self, column: str) -> str:
        return self._run.cell(self._entry, column)

    def __iter__(self) -> Iterator[str]:
        return iter(self._run.columns)

    def __len__(self) -> int:
        return len(self._run.columns)

    @property
    def lines(self) -> list[Row]:
        """The rows of its group, for their cells."""
        entries = (replace(self._entry, records=(record,)) for record in self._entry.records)
        return [Row(self._run, entry, self._attempt) for entry in entries]

    def raw(self, column: str) -> str:
        """Returns what a workbook stores for the cell, which its display may round."""
        return self._run.cell(self._entry, column, raw=True)

    def commit(self) -> None:
        """Records now that the row may take effect, for an effect that is no step of the desktop's."""
        self._run.commit()

    def skip(self, reason: str) -> NoReturn:
        """Leaves the `with` block, and this row out of the run."""
        self._run.skip(reason)


class Rows:
    """Made by `Desktop.rows`. Yields the rows that are still to be done, and raises if any is left undone."""

    def __init__(self, run: ScriptRun) -> None:
        self._run = run

    def __iter__(self) -> Iterator[Row]:
        with closing(self._run.tries()) as tries:
            for entry, attempt in tries:
                yield Row(self._run, entry, attempt)

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows with each outcome, once the loop has ended."""
        return self._run.ending.run.counts if self._run.ending else {}

    @property
    def report(self) -> Path:
        return self._run.report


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

        self._defaults, self._secrets = defaults, [secrets] if isinstance(secrets, str) else list(secrets)
        self._run: ScriptRun | None = None
        self._cleanup = ExitStack()
        self._closed = False
        self._command("expect", {})  # a bad default is refused before any model loads
        with translate_errors():
            self._session = self._cleanup.enter_context(open_session(yes=yes, secrets=self._secrets))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self._cleanup.close()

    def rows(
        self,
        source: str | PathLike[str] | Iterable[Mapping[str, object]],
        *,
        name: str,
        results: str | PathLike[str] | None = None,
        commit: Literal["first_input", "marked"] = "first_input",
        reset: Callable[[], object] | None = None,
        retries: int = 0,
        retry_wait: float = 1,
        on_row_failure: Literal["stop", "continue"] = "stop",
        resume: bool = False,
        again: bool = False,
        only: Sequence[str] = (),
        limit: int | None = None,
        **options: Unpack[_RowOptions],
    ) -> Rows:
        """Begins a run over a file's rows, or over dicts, in the ledger of the job called `name`.

        A row commits before its first input, or with `commit="marked"` at the step that has `commit=True`.
        """
        from deskhand.ipc.wire import validated
        from deskhand.jobs.request import Request
        from deskhand.jobs.run.script import GIVEN_ROWS, Script, ScriptRun, ScriptSettings

        window = self._command("expect", {}).window
        settings = {"name": name, "commit": commit, "on_row_failure": on_row_failure, "rows": options}
        checked = validated(ScriptSettings, settings | {"retries": {"max": retries, "wait": retry_wait}})
        file, given = (Path(source), None) if isinstance(source, str | PathLike) else (GIVEN_ROWS, source)
        script = Script(checked, given, reset, window)
        request = Request(
            script.job.file, file, Path(results) if results else None, resume=resume, again=again
        )
        request = replace(
            request, only=(only,) if isinstance(only, str) else tuple(map(str, only)), limit=limit
        )
        if self._run:
            self._run.make_way()
        self._run = ScriptRun(script, request, self._session, self._secrets)
        self._cleanup.callback(self._run.close)
        return Rows(self._run)

    def click(self, target: Target, *, held: str = "", **options: Unpack[_Options]) -> None:
        """`held` names the keys to hold meanwhile, such as "ctrl" or "ctrl+shift"."""
        self._perform("click", options, target=target, held=held)

    def double_click(self, target: Target, *, held: str = "", **options: Unpack[_Options]) -> None:
        self._perform("double_click", options, target=target, held=held)

    def right_click(self, target: Target, *, held: str = "", **options: Unpack[_Options]) -> None:
        self._perform("right_click", options, target=target, held=held)

    def middle_click(self, target: Target, *, held: str = "", **options: Unpack[_Options]) -> None:
        self._perform("middle_click", options, target=target, held=held)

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

    def drag(self, target: Target, to: Target, *, held: str = "", **options: Unpack[_Options]) -> None:
        self._perform("drag", options, target=target, to=to, held=held)

    def scroll(
        self,
        direction: Literal["up", "down", "left", "right"],
        *,
        over: Target | None = None,
        notches: int = 3,
        until: Condition | None = None,
        held: str = "",
        **options: Unpack[_Options],
    ) -> None:
        parts = {"direction": direction, "target": over, "notches": notches, "until": until, "held": held}
        self._perform("scroll", options, **parts)

    def start_app(self, name: str, **options: Unpack[_Options]) -> None:
        """Starts an installed app, by its name or its kind, and waits for its window."""
        self._perform("start_app", options, text=name)

    def arrange(
        self,
        how: Literal[
            "front", "maximize", "minimize", "restore", "full_screen", "tile_left", "tile_right", "close"
        ],
        **options: Unpack[_Options],
    ) -> None:
        """Raises, resizes or closes the `window`, or else the focused one."""
        self._perform("arrange", options, arrangement=how)

    def do(self, words: str, **options: Unpack[_Options]) -> None:
        """Plain words, matched by meaning."""
        self._perform("do", options, text=words)

    def read(self, target: Target, *, pattern: str | None = None, **options: Unpack[_Defaults]) -> str:
        """`pattern` is a regular expression that all of the text must fit. It settles look-alikes."""
        return self._perform("read", options, target=target, pattern=pattern).text

    def read_table(
        self,
        *columns: str,
        to_end: bool = False,
        next_page: Target | None = None,
        patterns: Mapping[str, str] | None = None,
        clipboard: bool | None = None,
        **options: Unpack[_Defaults],
    ) -> list[TableRow]:
        """The rows that are in view, or all of them with `to_end` or `next_page`."""
        table = {
            "to_end": to_end,
            "next_page": next_page,
            "patterns": {**(patterns or {})},
            "clipboard": clipboard,
        }
        rows = self._perform("read_table", options, columns=columns, table=table).rows
        return [TableRow(row.cells, row.clipped, row.doubtful) for row in rows]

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
        command, commit = self._command(action, options, **parts), bool(options.get("commit"))
        if self._run and (in_row := self._run.perform(command, commit)):
            return in_row
        if commit:
            raise BadInputError("`commit` is about a row. Use it inside `with row:`, in a loop over `rows`.")
        if (reply := self._session.perform(command)).unproven:
            warnings.warn(reply.unproven, RuntimeWarning, stacklevel=3)
        return reply

    def _command(self, action: str, options: _Defaults, **parts: Any) -> Command:
        from deskhand.core.command import Command
        from deskhand.ipc.wire import validated

        if self._closed:
            raise BadInputError("This desktop is closed. Call deskhand.connect() again.")
        if stray := options.keys() - _Options.__annotations__.keys():
            raise BadInputError(
                f"There is no option “{min(stray)}”. Use {', '.join(_Options.__annotations__)}."
            )
        given = {name: value for name, value in options.items() if name != "commit"}
        return validated(Command, _absolute({**self._defaults, **given, **parts, "action": action}))


def _absolute(value: Any, key: str = "") -> Any:
    """The daemon's current folder isn't the script's."""
    if isinstance(value, dict):
        return {name: _absolute(item, name) for name, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_absolute, value))
    return Path(value).absolute() if key in ("file", "image") and isinstance(value, str | PathLike) else value
