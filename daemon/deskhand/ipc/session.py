"""Runs commands on a desktop that is reserved for them. Jobs and the Python API both use it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from deskhand.core.command import Command, Interruption, Reply
from deskhand.core.targets import Condition, WindowTitle
from deskhand.ipc.client import Client
from deskhand.ipc.wire import Message


class Session:
    """A failure is a DeskhandError that gives what was seen, the fix, and `input_sent`."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def perform(
        self,
        command: Command,
        *,
        before_input: Callable[[], None] = lambda: None,
        interruptions: Sequence[Interruption] = (),
        on_interruption: Callable[[int], None] = lambda index: None,
    ) -> Reply:
        """`before_input` is called once the target is found and approved; no input goes until it returns.

        While the command waits, `on_interruption` is called with the index of an interruption that holds. It
        may perform other commands, and the waiting goes on when it returns.
        """

        def on_call(call: Message) -> None:
            if call["call"] == "before_input":
                before_input()
            else:
                on_interruption(call["index"])

        watched = [interruption.model_dump(mode="json") for interruption in interruptions]
        reply = self._client.ask(
            "perform", on_call, command=command.model_dump(mode="json"), interruptions=watched
        )
        return Reply.model_validate(reply)

    def holds(self, condition: Condition, window: WindowTitle | None = None, settle: float = 0) -> bool:
        """Whether it is true now, once the window is still. It does not wait for it to become so."""
        command = Command(action="expect", until=condition, window=window, settle=settle)
        return bool(self._client.ask("holds", command=command.model_dump(mode="json"))["holds"])

    def preview(self, command: Command) -> tuple[bool, str]:
        """Whether the command's target is on the screen now, and what it matches. Sends no input."""
        answer = self._client.ask("preview", command=command.model_dump(mode="json"))
        return answer["matched"], answer["description"]

    def picture(self, path: Path, window: WindowTitle | None = None) -> None:
        """Saves a PNG with secrets blacked out."""
        self._client.ask("picture", path=str(path.absolute()), window=window and window.model_dump())

    def keep_pictures(self, window: WindowTitle | None, *, of_command: bool, failed: bool = False) -> int:
        """Has the daemon keep the screen in memory, and returns the number to ask for it by.

        `of_command` adds the look in which the last command found its target, and `failed` its candidates.
        """
        title = window and window.model_dump()
        return int(
            self._client.ask("keep_pictures", window=title, of_command=of_command, failed=failed)["number"]
        )

    def kept_pictures(self, number: int) -> Message:
        """Returns `before` and `after` with secrets blacked out, as far as they are still kept."""
        return dict(self._client.ask("kept_pictures", number=number)["pictures"])
