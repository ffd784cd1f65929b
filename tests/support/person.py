"""Someone at a private desktop, who uses Deskhand's commands and presses real keys."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from deskhand.desktop.virtual import VirtualDesktop
from deskhand.ipc.client import Client

DESKHAND = [sys.executable, "-m", "deskhand"]


def until(condition, seconds=40, every=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(every)
    return result


def deskhand(*arguments, env=None, **options):
    command = [*DESKHAND, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=600, **options)


class Person:
    def __init__(self, desktop):
        self.desktop = desktop
        self.env = desktop.env
        self.home = Path(self.env["DESKHAND_HOME"])

    def settings(self, text):
        self.home.mkdir(exist_ok=True)
        (self.home / "settings.toml").write_text(text)

    def run(self, *arguments, **options):
        return deskhand(*arguments, env=self.env, **options)

    def begin(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return self.desktop.launch([*DESKHAND, *map(str, arguments)], **pipes)

    def do(self, words, *flags):
        done = self.run("do", words, "--json", *flags)
        return done.returncode, json.loads(done.stdout)

    def do_all(self, *instructions):
        for words in instructions:
            code, outcome = self.do(words, "--yes")
            assert code == 0, outcome

    def propose(self, words):
        command = self.begin("do", words, "--json")

        def shown():
            assert command.poll() is None, command.communicate()
            return self.status()["proposal"]

        return command, until(shown)

    def outcome(self, command):
        output, _ = command.communicate(timeout=90)
        return command.returncode, json.loads(output)

    def status(self):
        with mock.patch.dict("os.environ", self.env):
            client = Client.find()
        if client is None:
            return {"state": "stopped", "proposal": None}
        with client:
            return client.ask("status")

    def await_state(self, state):
        until(lambda: self.status()["state"] == state)

    def open_prompt(self):
        self.keys("ctrl+alt+space")
        self.await_state("prompting")

    def write(self, text):
        self.tool("xdotool", "type", "--delay", "25", text)

    def say(self, words):
        """Enter follows the last letter at once, too soon to confirm an outline, so a question comes."""
        self.open_prompt()
        self.write(f"{words}\r")
        return until(lambda: self.status()["proposal"])

    def keys(self, *chords):
        self.tool("xdotool", "key", *chords)

    def tool(self, *command):
        env = self.env | {"LC_ALL": "C.UTF-8"}
        done = subprocess.run(list(map(str, command)), env=env, capture_output=True, text=True, timeout=90)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def await_window(self, title):
        # Not --sync: a search dies if some other window closes while it runs.
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        until(lambda: not subprocess.run(search, env=self.env, capture_output=True).returncode, 90)
        time.sleep(0.5)

    @contextmanager
    def daemon(self):
        started = self.run("start")
        assert started.returncode == 0, started.stderr
        try:
            yield self
        finally:
            self.run("stop")


@contextmanager
def person_at_desktop(home, **options):
    with mock.patch.dict("os.environ", DESKHAND_HOME=str(home)):
        desktop = VirtualDesktop(**options)
    with desktop:
        yield Person(desktop)
