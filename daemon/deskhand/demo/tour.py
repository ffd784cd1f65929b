"""Fills in and saves a contact through the real daemon, and checks what the sample app received."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import psutil
from PIL import Image

from deskhand.core.errors import BadInputError, DeskhandError, NoDesktopError
from deskhand.core.paths import Paths
from deskhand.core.settings import load_settings
from deskhand.demo.drivers import CommandDriver, KeyboardDriver, await_state
from deskhand.desktop import system
from deskhand.desktop.capture import Camera
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.ipc.client import Client, ask_daemon
from deskhand.server.launch import start_daemon, stop_daemon, stop_tray
from deskhand_parsers.geometry import Box
from deskhand_service.background import module_command

SCRIPT = (('type "Zoë" into Name', True), ("click Save", True), ("click Delete account", False))
PRIVATE_SIZE = (1100, 700)


def run_demo(pictures: Path, private: bool) -> None:
    try:
        pictures.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"Can't make the folder {pictures}: {error.strerror}. Give --pictures."
        ) from error
    hotkeys = load_settings(Paths.current().settings).hotkeys
    private = private or not _has_desktop()
    with ExitStack() as cleanup:
        record = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "received.jsonl"
        if private:
            print("Using a private display.", flush=True)
            cleanup.enter_context(VirtualDesktop(PRIVATE_SIZE)).adopt()
        if ask_daemon("status") is None:
            start_daemon()
            cleanup.callback(stop_tray)
            cleanup.callback(stop_daemon)
        # Before connecting, since the daemon drops a client that says nothing for some seconds.
        app = _open_sample_app(record, cleanup)
        client = Client.find()
        assert client is not None
        cleanup.enter_context(client)
        driver = KeyboardDriver(client, hotkeys) if private else CommandDriver(client)
        camera = cleanup.enter_context(closing(Camera()))
        tour = _Tour(client, driver, camera, app, pictures, whole_screen=private)
        for words, agree in SCRIPT:
            tour.show(words, agree)
        received = [json.loads(line) for line in record.read_text("utf-8").splitlines()]
    if [(entry["pressed"], entry["name"]) for entry in received] != [("Save", "Zoë")]:
        raise DeskhandError(
            f"The app should have saved Zoë once, but it received {received}. See {pictures}."
        )
    print(f"\nThe app saved “Zoë” once, and nothing was deleted. Each step's picture is in {pictures}.")
    print(f"To use it yourself, run `deskhand start` and press {hotkeys.prompt}.")


@dataclass
class _Tour:
    client: Client
    driver: KeyboardDriver | CommandDriver
    camera: Camera
    app: Box
    folder: Path
    whole_screen: bool
    taken: int = 0

    def show(self, words: str, agree: bool) -> None:
        print(f"\n> {words}", flush=True)
        self.driver.instruct(words, self._picture)
        status = await_state(self.client, "waiting")
        while proposal := status["proposal"]:
            time.sleep(0.2)
            self._picture("proposal")
            # The person's own windows may have a Save too, and the demo must never answer for those.
            ours = [n for n, c in enumerate(proposal["choices"], 1) if self.app.holds(Box(*c["box"]).centre)]
            confirming = agree and len(ours) == 1
            choice = ours[0] if confirming else 1
            risk = proposal["choices"][choice - 1]["risk"]
            verdict = "confirmed" if confirming else "declined"
            print(f"  {proposal['summary']}{f' (risky: {risk})' if risk else ''}: {verdict}", flush=True)
            if proposal["note"]:
                time.sleep(1)  # the confirm chord is ignored for a moment after a change
            self.driver.answer(proposal["id"], choice, confirming)
            time.sleep(0.3)
            status = await_state(self.client, "idle", "waiting")
        time.sleep(0.3)
        self._picture("result")

    def _picture(self, name: str) -> None:
        frame = self.camera.capture()
        area = frame.box if self.whole_screen else frame.box_to_pixels(self.app)
        self.taken += 1
        Image.fromarray(frame.image[area.slices]).save(self.folder / f"{self.taken}-{name}.png")


def _has_desktop() -> bool:
    try:
        system.require_desktop()
        with closing(system.backend().open_windows()) as windows:
            return windows.knows_places()  # or its steps could reach the person's own apps
    except NoDesktopError:
        if sys.platform != "linux":  # there is no private display to fall back on
            raise
        return False


def _open_sample_app(record: Path, cleanup: ExitStack) -> Box:
    command = module_command("deskhand.demo.sample_app", os.fspath(record))
    app = cleanup.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
    cleanup.callback(app.terminate)
    if app.stdout and app.stdout.readline():
        time.sleep(0.3)  # the window manager is still placing it
        # On Windows a virtual environment's python only starts the real one.
        pids = {app.pid, *(child.pid for child in psutil.Process(app.pid).children())}
        with closing(system.backend().open_windows()) as windows:
            for window in windows.stack().windows:
                if window.pid in pids:
                    return window.box
    raise NoDesktopError("The sample app didn't open. Install the system packages that the README lists.")
