"""Tries what only Wayland needs: python -m benchmarks.desktops.wayland_guards [DESKTOP [GUARD...]]"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from jeepney import DBusAddress

from benchmarks.desktops.desktop import CACHE, REPOSITORY
from benchmarks.desktops.entries.gnome import Gnome
from benchmarks.desktops.entries.kde import Kde
from benchmarks.desktops.entries.sway import Sway
from benchmarks.desktops.person import PIPES, Person, ScenarioError, expect, until
from benchmarks.desktops.wayland import WaylandDesktop, in_root
from deskhand.desktop import system
from deskhand.desktop.capture import Camera
from deskhand.desktop.input import InputDevices
from deskhand.desktop.wayland.dbus import session_bus
from deskhand.desktop.wayland.gnome import Gnome as GnomeWindows
from deskhand.desktop.wayland.hotkeys import ECHO_SECONDS
from deskhand.desktop.wayland.portal import token_file

CAPS_LOCK = 0xFFE5
CAST = "org.gnome.Mutter.ScreenCast"
CASTS = DBusAddress("/org/gnome/Mutter/ScreenCast/Session", CAST, "org.freedesktop.DBus.Introspectable")
TRAY = DBusAddress("/StatusNotifierWatcher", "org.kde.StatusNotifierWatcher", "org.kde.StatusNotifierWatcher")
STOP_SHARING_BUTTON = (1200, 16)
WAITING_JOB = "version: 1\nname: waits\ntimeout: 120\nsteps:\n  - click: Save\n  - click: Launch rocket\n"


@contextmanager
def probe(person: Person, title: str = "Probe") -> Iterator[tuple[Any, Any]]:
    """Opens the probe, and yields its process and its window."""
    script = str(Path(__file__).with_name("wayland_probe.py"))
    app = person.desktop.launch([sys.executable, "-P", script, title], bufsize=0, **PIPES)
    with closing(system.backend().open_windows()) as windows:
        until(lambda: any(w.title == title for w in windows.stack().windows), title)
        time.sleep(1)
        yield app, next(w for w in windows.stack().windows if w.title == title)
    person.desktop.end(app)


@contextmanager
def daemon(person: Person) -> Iterator[None]:
    person.run("start")
    try:
        yield
    finally:
        person.run("stop")


def expect_refusal(command: subprocess.Popen[bytes], *words: str) -> None:
    errors = command.communicate(timeout=300)[1].decode()
    expect((command.returncode, [w for w in words if w not in errors]), (5, []), f"{errors!r} gave")


def declined(person: Person, desktop: Gnome) -> None:
    """Saying no to the dialog gives exit 5 and the fix, and no input."""
    desktop.answer_dialogs("decline")
    with person.contacts() as received:
        expect_refusal(person.begin("do", "click Save", "--yes"), "wasn't allowed", "press Share")
        expect((received(), token_file().exists()), ([], False), "The app received, and a token exists")
    desktop.answer_dialogs("allow")


def asked_once(person: Person, desktop: Gnome) -> None:
    """Consent outlasts the daemon, in a private file. Between tasks the screen isn't shared."""
    person.run("schedule", "add", person.file("waits.yaml", WAITING_JOB), "--hotkey", "ctrl+alt+j")
    asked = []
    with person.contacts() as received:
        for _ in range(2):
            with daemon(person):
                person.run("do", "click Save", "--yes")
                expect("<node name" in desktop.bus.call(CASTS, "Introspect")[0], True, "The screen is shared")
                until(lambda: "<node name" not in desktop.bus.call(CASTS, "Introspect")[0], "sharing to end")
            asked.append(desktop.dialogs())
        expect(len(received()), 2, "The number of clicks")
    expect((asked[0][-1], asked[1]), ("Remote Desktop", asked[0]), "The dialogs were")
    expect(oct(token_file().stat().st_mode), "0o100600", "The token's mode")


def withdrawn(person: Person, desktop: Gnome) -> None:
    """The top bar's stop button ends a running job with exit 5, and the consent is forgotten."""
    with person.contacts() as received:
        job = person.begin("run", person.file("waits.yaml", WAITING_JOB), "--yes")
        until(received, "the job's first step")
        time.sleep(3)
        x, y = GnomeWindows().seat().pointer or (0, 0)
        desktop.person.nudge(STOP_SHARING_BUTTON[0] - x, STOP_SHARING_BUTTON[1] - y)
        desktop.person.click()
        expect_refusal(job, "sharing was stopped")
    expect(token_file().exists(), False, "A token exists")


def caps_lock(person: Person, desktop: Gnome) -> None:
    """Text arrives exactly with Caps Lock on."""
    with person.contacts() as received:
        desktop.person.strike([CAPS_LOCK])
        person.run("do", 'type "Ada Byron" into Name, then click Save', "--yes")
        desktop.person.strike([CAPS_LOCK])
        expect(received(), [("Save", "Ada Byron")], "The app received")


def fresh_frames(person: Person, desktop: WaylandDesktop) -> None:
    """The very first picture after a change shows it."""
    with probe(person) as (app, window), closing(Camera()) as camera:
        for red in range(0, 250, 25):
            app.stdin.write(f"#{red:02x}80c0\n".encode())
            app.stdout.readline()
            x, y = window.box.centre
            expect(camera.capture().image[y, x].tolist(), [red, 0x80, 0xC0], "The picture shows")


def own_keys(person: Person, desktop: WaylandDesktop) -> None:
    """The confirm chord counts from the person, and not from us."""
    heard: list[str] = []
    chords = person.hotkeys.chords()
    with (
        closing(system.backend().open_hotkeys(heard.append, lambda: None)) as hotkeys,
        closing(InputDevices()) as devices,
    ):
        hotkeys.bind(chords)
        devices.press(chords["confirm"])
        time.sleep(2 * ECHO_SECONDS)
        expect(heard, [], "From our own keys we heard")
        desktop.press(person.hotkeys.confirm)
        expect(until(lambda: heard, "the person's chord"), ["confirm"], "We heard")


def held_keys(person: Person, desktop: Gnome | Sway) -> None:
    """A click made while the person holds Ctrl doesn't reach the app as Ctrl+click."""
    with daemon(person), probe(person) as (app, _):
        person.run("parse")
        task = person.begin("do", "click Launch", "--yes")
        desktop.hold("ctrl", 8)
        task.communicate()
        person.desktop.end(app)
        expect(app.stdout.read().split(), [b"NoModifier"], "The app received clicks with")


def choice(person: Person, desktop: WaylandDesktop) -> None:
    """A number picks one of several controls, and the bindable command confirms it."""
    with daemon(person), person.contacts() as received:
        task = person.begin("do", "click the Edit button")
        until(lambda: person.status()["proposal"], "a question")
        time.sleep(1)
        desktop.press("2" if isinstance(desktop, Sway) else "ctrl+alt+2")
        until(lambda: len((person.status()["proposal"] or {}).get("choices", ())) == 1, "the chosen one")
        time.sleep(1)
        person.run("hotkey", "confirm")
        person.finish(task)
        expect(len(received()), 1, "The number of clicks")
        expect("Accounts" in (person.folder / "received.jsonl").read_text(), True, "The second row got it")


def tray(person: Person, desktop: Sway) -> None:
    """The icon reaches the bar's tray."""
    with daemon(person):
        until(lambda: session_bus().get(TRAY, "RegisteredStatusNotifierItems"), "the icon")


def reloaded(person: Person, desktop: Sway) -> None:
    """The hotkeys outlast a reload of sway's configuration."""
    with daemon(person):
        subprocess.run(in_root("swaymsg", "-q", "reload"), env=desktop.env, cwd=desktop.folder, check=True)
        time.sleep(3)
        desktop.press(person.hotkeys.prompt)
        person.await_state("prompting")


def locked(person: Person, desktop: Sway) -> None:
    """Nothing is sent to a lock screen."""
    desktop.serve("swaylock")
    until(system.screen_is_locked, "the lock")
    expect_refusal(person.begin("do", "press enter", "--yes"), "locked")


def windows(person: Person, desktop: WaylandDesktop) -> None:
    """The compositor tells the windows' order, places and focus, and raises one."""
    with (
        probe(person, "Lower") as (app, lower),
        probe(person, "Upper") as (_, upper),
        closing(system.backend().open_windows()) as system_windows,
    ):
        expect((system_windows.focused(), lower.pid), (upper.id, app.pid), "The focus and the pid")
        expect(system_windows.at(upper.box.centre), upper.id, "At the upper one's centre is")
        system_windows.activate(lower.id)
        until(lambda: system_windows.focused() == lower.id, "the focus to move")
        expect(system_windows.at(lower.box.grown(-30)[:2]), lower.id, "Inside the raised one is")


Guard = Callable[[Person, Any], None]
SHARED: list[Guard] = [windows, fresh_frames, own_keys, held_keys, choice]
# The order matters: GNOME starts without consent, and the last of each leaves its desktop unusable.
GUARDS: dict[type[WaylandDesktop], list[Guard]] = {
    Sway: [*SHARED, tray, reloaded, locked],
    Gnome: [declined, asked_once, *SHARED, caps_lock, withdrawn],
    Kde: [windows],
}


def play(desktop: WaylandDesktop, guards: list[Guard]) -> int:
    failures = 0
    with desktop.cleanup:
        desktop.start()
        os.environ.clear()
        os.environ.update(desktop.env)
        person = Person(desktop)
        for guard in guards:
            try:
                guard(person, desktop)
                print(f"{desktop.name}, {guard.__name__}: passed", flush=True)
            except ScenarioError as error:
                print(f"{desktop.name}, {guard.__name__}: FAILED. {error}", flush=True)
                failures += 1
    return int(failures > 0)


def main(name: str = "", *only: str) -> int:
    codes = []
    for kind, guards in GUARDS.items():
        if name not in ("", kind.name):
            continue
        folder = CACHE / "guards" / kind.name.lower()
        if os.environ.get("DESKHAND_ISOLATED"):
            return play(kind(folder), [guard for guard in guards if not only or guard.__name__ in only])
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        inside = ["env", "DESKHAND_ISOLATED=1", sys.executable, "-m", __spec__.name, kind.name, *only]
        codes.append(subprocess.run([*kind.prepare(folder), *inside], cwd=REPOSITORY).returncode)
    return int(not codes or any(codes))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
