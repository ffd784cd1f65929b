"""Windows on KDE Plasma 6, from a KWin script that is loaded for each question. Nothing is installed."""

from __future__ import annotations

import json
import os
import queue
import tempfile
import threading
import zlib
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, new_method_return

from deskhand.desktop.stack import Stack
from deskhand.desktop.wayland import APP_ID
from deskhand.desktop.wayland.compositor import Compositor, Seat, stack_from
from deskhand.desktop.wayland.dbus import CALL_TIMEOUT, BusError, session_bus

SCRIPTING = DBusAddress("/Scripting", "org.kde.KWin", "org.kde.kwin.Scripting")
# KWin numbers a script by how many it has, so two at once could get one number.
_one_at_a_time = threading.Lock()


class KWin(Compositor):
    name = "a KWin script"
    missing_guards = ("waiting for held keys", "waiting for a busy app")

    def stack(self) -> Stack:
        report = _run()
        for window in report["windows"]:
            window |= {"id": _number(window["id"]), "owner": _number(window["owner"])}
        return stack_from(report | {"focus": _number(report["focus"])})

    def activate(self, window_id: int) -> None:
        for window in _run()["windows"]:
            if _number(window["id"]) == window_id:
                _run(activate=window["id"])

    def seat(self) -> Seat:
        x, y = _run()["pointer"]
        return Seat((int(x), int(y)))


def _number(uuid: str | None) -> int | None:
    return zlib.crc32(uuid.encode()) if uuid else None


def _run(activate: str = "") -> Any:
    bus, name = session_bus(), f"deskhand-{os.getpid()}"
    given = f"const REPLY_TO = {json.dumps(bus.router.unique_name)}, ACTIVATE = {json.dumps(activate)};\n"
    reports: queue.SimpleQueue[Any] = queue.SimpleQueue()
    with (
        _one_at_a_time,
        tempfile.NamedTemporaryFile("w", suffix=".js", dir=os.environ["XDG_RUNTIME_DIR"]) as file,
        bus.receiving(reports.put, interface=f"{APP_ID}.Windows", member="Report"),
    ):
        print(given + Path(__file__).with_suffix(".js").read_text(), file=file, flush=True)
        (number,) = bus.call(SCRIPTING, "loadScript", "ss", file.name, name)
        try:
            bus.call(
                DBusAddress(f"/Scripting/Script{number}", SCRIPTING.bus_name, "org.kde.kwin.Script"), "run"
            )
            report = reports.get(timeout=CALL_TIMEOUT)
            bus.router.send(new_method_return(report))
        except queue.Empty:
            raise BusError("KWin didn't run Deskhand's script.", fix="Deskhand needs Plasma 6.") from None
        finally:
            bus.call(SCRIPTING, "unloadScript", "s", name)
    return json.loads(report.body[0])
