"""What a real daemon and its UI take while idle, and over many steps."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import psutil

from benchmarks.desktop import run_deskhand
from benchmarks.speed.figures import MEGABYTE, Figure, Time
from benchmarks.speed.scenes import SCENES, showing
from deskhand.core.errors import DeskhandError
from deskhand.core.polling import poll
from deskhand.desktop import x11
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.ipc.client import Client
from deskhand_service.background import module_command

IDLE_SECONDS = 15
BY_MEANING_EVERY, TASK_EVERY = 10, 100
ROWS = 8
WORDS = ("Invoice", "Order", "Parcel", "Refund", "Voucher", "Ticket", "Receipt")


@contextmanager
def daemon(desktop: VirtualDesktop) -> Iterator[Client]:
    started = run_deskhand(desktop, "start")
    try:
        if started.returncode or not (client := Client.find()):
            raise DeskhandError(f"The daemon didn't start: {started.stderr}")
        with client:
            yield client
    finally:
        run_deskhand(desktop, "stop")


def _ui_on(desktop: VirtualDesktop) -> list[psutil.Process]:
    def is_ours(process: psutil.Process) -> bool:
        return process.environ().get("DESKHAND_HOME") == desktop.env["DESKHAND_HOME"]

    return [
        p
        for p in psutil.process_iter(["cmdline"])
        if "deskhand.ui" in (p.info["cmdline"] or ()) and is_ours(p)
    ]


def idle(desktop: VirtualDesktop) -> list[Figure]:
    with daemon(desktop) as client:
        client.ask("parse")
        time.sleep(3)
        processes = {"daemon": [psutil.Process(client.ask("status")["pid"])], "UI": _ui_on(desktop)}

        def spent() -> dict[str, float]:
            return {name: sum(sum(p.cpu_times()[:2]) for p in own) for name, own in processes.items()}

        before = spent()
        time.sleep(IDLE_SECONDS)
        return [
            Figure(
                f"The idle {name}, share of a core",
                100 * (seconds - before[name]) / IDLE_SECONDS if processes[name] else None,
                "%",
                most=0.5 if name == "daemon" else None,
                detail=f"{sum(p.memory_info().rss for p in processes[name]) / MEGABYTE:.0f} MB",
            )
            for name, seconds in spent().items()
        ]


class _Board:
    """A window in which one line changes at each step, to text that was never there."""

    def __init__(self, display: Any) -> None:
        self._display, self._random, screen = display, Random(3), display.screen()
        self._window = screen.root.create_window(60, 60, 300, 300, 0, 0, background_pixel=screen.white_pixel)
        self._pen = self._window.create_gc(foreground=screen.black_pixel, background=screen.white_pixel)
        self._window.set_wm_name("Board")
        self._window.map()
        display.sync()
        time.sleep(1)

    def change(self, step: int) -> str:
        text = f"{self._random.choice(WORDS)} {self._random.randrange(10 ** self._random.randint(3, 9))}"
        self._window.image_text(self._pen, 20, 30 + 32 * (step % ROWS), text.ljust(30).encode())
        self._display.sync()
        return text


def memory(desktop: VirtualDesktop, steps: int) -> list[Figure]:
    """Each step captures, parses and ranks. Now and then a whole task runs, whose end drops the pictures."""
    sizes = []
    with closing(x11.connect()) as display, daemon(desktop) as client:
        board, process = _Board(display), psutil.Process(client.ask("status")["pid"])
        for step in range(steps):
            text = board.change(step)
            words = text if step % BY_MEANING_EVERY else f"the money that we owe since day {step}"
            client.ask("locate", instruction=words)
            if not step % TASK_EVERY:
                client.ask("do", words="press f9", yes=True)
            sizes.append(process.memory_info().rss / MEGABYTE)
        peak = _peak_size(process.pid) / MEGABYTE
    quarter = max(1, steps // 4)
    early, late = median(sizes[quarter : 2 * quarter] or sizes), median(sizes[-quarter:])
    return [
        Figure(f"The daemon's memory, at most, over {steps} steps", peak, " MB", most=450),
        Figure(
            "Its growth from the second quarter of them to the last",
            100 * (late / early - 1),
            "%",
            most=2,
            detail=f"{early:.0f} MB, then {late:.0f} MB",
        ),
    ]


def _peak_size(pid: int) -> int:
    """The kernel's high-water mark, in bytes. The size after a step would miss what it took meanwhile."""
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return 1024 * int(fields["VmHWM"].split()[0])


def one_command(desktop: VirtualDesktop) -> list[Figure]:
    """Times `deskhand do` with no daemon, from its start until its status has a proposal."""
    figures, scene = [], SCENES["browser"]
    with showing(scene, desktop):
        for way, words in zip(("by name", "by meaning"), astuple(scene.first), strict=True):
            wall, cpu = (
                median(each) for each in zip(*(_to_proposal(desktop, words) for _ in range(3)), strict=True)
            )
            name = f"`deskhand do` with no daemon, to its proposal, {way}"
            figures.append(Figure(name, wall, " s", most=2.5, detail=f"{cpu:.2f} s of CPU"))
    return figures


def _to_proposal(desktop: VirtualDesktop, words: str) -> Time:
    def has_proposed() -> bool:
        if (client := Client.find()) is None:
            return False
        with client:
            return bool(client.ask("status")["proposal"])

    began = time.perf_counter()
    with psutil.Popen(
        module_command("deskhand", "do", words), env=desktop.env, stderr=subprocess.DEVNULL
    ) as command:
        try:
            if not poll(has_proposed, 60, 0.05):
                raise DeskhandError(f"“{words}” led to no proposal.")
            return Time(time.perf_counter() - began, sum(command.cpu_times()[:2]))
        finally:
            command.terminate()
