"""Someone who uses Deskhand on one of the desktops, through its commands and its hotkeys."""

from __future__ import annotations

import json
import subprocess
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.desktops.desktop import Desktop
from deskhand.core.polling import poll
from deskhand.core.settings import HotkeySettings

Found = TypeVar("Found")

TIMEOUT = 120.0
COMMAND_TIMEOUT = 900.0
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
# One process answers every question about the status, since under Wine each start takes seconds.
STATUS_LOOP = """import json, sys
from deskhand.ipc.client import ask_daemon
for _ in sys.stdin: print(json.dumps(ask_daemon("status")), flush=True)"""
WINDOW_WAIT = """import sys
from deskhand.core.polling import poll
from deskhand.desktop import system
windows = system.backend().open_windows()
poll(lambda: any(sys.argv[1] in w.title.lower() for w in windows.stack().windows), 60, 0.2)"""
SCREENSHOT = """import sys
from PIL import Image
from deskhand.desktop.capture import Camera
Image.fromarray(Camera().capture().image).save(sys.argv[1])"""


class ScenarioError(Exception):
    pass


def expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise ScenarioError(f"{what}: {found!r}, where {wanted!r} was expected")


def until(probe: Callable[[], Found | None], what: str) -> Found:
    if found := poll(probe, TIMEOUT, 0.2):
        return found
    raise ScenarioError(f"Waited in vain for {what}")


def _output_of(command: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
    """Waits for the process, and not for its pipes: under Wine, a daemon that it starts holds them."""
    deadline = time.monotonic() + COMMAND_TIMEOUT
    while True:
        ended = command.poll() is not None
        try:
            return command.communicate(timeout=1)
        except subprocess.TimeoutExpired as so_far:
            if ended:
                return so_far.stdout or b"", so_far.stderr or b""
            if time.monotonic() > deadline:
                raise


class Person:
    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self.hotkeys = HotkeySettings(**tomllib.loads(desktop.settings).get("hotkeys", {}))
        self.folder = desktop.folder
        """Where the present scenario keeps its files."""
        self._asker = desktop.launch([*desktop.python, "-c", STATUS_LOOP], **PIPES)

    def file(self, name: str, text: str) -> Path:
        (path := self.folder / name).write_text(text, "utf-8")
        return path

    def begin(self, *arguments: str | Path) -> subprocess.Popen[bytes]:
        words = [self.desktop.native_path(a) if isinstance(a, Path) else a for a in arguments]
        return self.desktop.launch([*self.desktop.python, "-m", "deskhand", *words], **PIPES)

    def finish(self, command: subprocess.Popen[bytes]) -> str:
        """Returns the command's output, which must be UTF-8. It must exit with 0."""
        output, errors = _output_of(command)
        if command.returncode:
            said = (output + errors).decode(errors="replace").strip()[-1500:]
            raise ScenarioError(f"A command exited with {command.returncode}: {said}")
        return output.decode()

    def run(self, *arguments: str | Path) -> str:
        return self.finish(self.begin(*arguments))

    def status(self) -> dict[str, Any]:
        assert self._asker.stdin and self._asker.stdout
        self._asker.stdin.write(b"\n")
        self._asker.stdin.flush()
        return json.loads(self._asker.stdout.readline()) or {"state": "stopped", "proposal": None}

    def await_state(self, state: str) -> None:
        until(lambda: self.status()["state"] == state, f"Deskhand to be {state}")

    def say(self, words: str, answer: str = "confirm") -> None:
        """Gives a task at the prompt, and answers each of its proposals with that hotkey."""
        self.desktop.press(self.hotkeys.prompt)
        self.await_state("prompting")
        time.sleep(0.5)
        self.desktop.type(f"{words} \r")  # Enter straight after a key confirms nothing, so a question comes
        answered = set()

        def is_over() -> bool:
            status = self.status()
            if (proposal := status["proposal"]) and proposal["id"] not in answered:
                answered.add(proposal["id"])
                time.sleep(1.5)  # the time to read it, in which the confirm chord may be ignored
                self.desktop.press(getattr(self.hotkeys, answer))
            return bool(status["state"] == "idle")

        until(is_over, "the task to end")
        expect(bool(answered), True, f"“{words}” gave a proposal")

    @contextmanager
    def opened(self, command: list[str], title: str) -> Iterator[None]:
        process = self.desktop.launch(command, **PIPES)
        try:
            self._script(WINDOW_WAIT, title.lower())
            time.sleep(2)  # it is still being placed and drawn
            yield
        except Exception:
            self._script(SCREENSHOT, self.desktop.native_path(self.folder / "failure.png"))
            raise
        finally:
            self.desktop.end(process)

    @contextmanager
    def contacts(self) -> Iterator[Callable[[], list[tuple[str, str]]]]:
        """Opens the test app. Yields a function that lists each button that it received, with the name."""
        record = self.file("received.jsonl", "")
        paths = map(self.desktop.native_path, (Path(__file__).with_name("app.py"), record))

        def received() -> list[tuple[str, str]]:
            entries = map(json.loads, record.read_text("utf-8").splitlines())
            return [(entry["pressed"], entry["name"]) for entry in entries]

        with self.opened([*self.desktop.python, "-P", *paths], "Sample contacts"):
            yield received

    def _script(self, script: str, argument: str) -> None:
        self.desktop.launch([*self.desktop.python, "-c", script, argument], **PIPES).communicate(
            timeout=TIMEOUT
        )
