"""Who gives the demo's instructions and answers its proposals."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable

from deskhand.core.errors import DeskhandError
from deskhand.core.polling import tries
from deskhand.core.settings import HotkeySettings
from deskhand.desktop.input import InputDevices
from deskhand.ipc.client import Client
from deskhand.ipc.wire import Message
from deskhand_service.background import module_command

TIMEOUT = 90.0
TIME_TO_READ = 2.5


class KeyboardDriver:
    """Presses the real hotkeys, as a person would. Only ever on the demo's own private display."""

    def __init__(self, client: Client, hotkeys: HotkeySettings) -> None:
        self._client = client
        self._chords = hotkeys.chords()
        self._devices = InputDevices()

    def instruct(self, words: str, picture: Callable[[str], None]) -> None:
        self._devices.press(self._chords["prompt"])
        await_state(self._client, "prompting")
        self._devices.write(words, 0.01, lambda: None)
        time.sleep(0.3)
        picture("prompt")
        # Enter straight after a key never confirms the outline, so each step gets its question and picture.
        self._devices.press(("space",))
        self._devices.press(("enter",))

    def answer(self, proposal_id: str, choice: int, agree: bool) -> None:
        self._devices.press(self._chords["confirm" if agree else "decline"])


class CommandDriver:
    """Uses the commands, so that no key is pressed on a person's own desktop in their name."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def instruct(self, words: str, picture: Callable[[str], None]) -> None:
        quiet = subprocess.DEVNULL
        subprocess.Popen(module_command("deskhand", "do", words), stdout=quiet, stderr=quiet)

    def answer(self, proposal_id: str, choice: int, agree: bool) -> None:
        time.sleep(TIME_TO_READ)
        if (waiting := self._client.ask("status")["proposal"]) and waiting["id"] == proposal_id:
            self._client.ask("confirm" if agree else "cancel", id=proposal_id, choice=choice)


def await_state(client: Client, *states: str) -> Message:
    for _ in tries(TIMEOUT, 0.05):
        status = client.ask("status")
        if status["state"] in states and (status["state"] != "waiting" or status["proposal"]):
            return status
    raise DeskhandError(
        f"The demo waited in vain for Deskhand to be {states[0]}. Try `deskhand demo --private`."
    )
