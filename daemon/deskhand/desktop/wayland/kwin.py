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

from deskhand.desktop.stack import Managed, Stack
from deskhand.desktop.wayland import APP_ID
from deskhand.desktop.wayland.compositor import NOWHERE, Compositor, Request, Seat, managed_from, stack_from
from deskhand.desktop.wayland.dbus import CALL_TIMEOUT, BusError, session_bus
from deskhand_parsers.geometry import Box

SCRIPTING = DBusAddress("/Scripting", "org.kde.KWin", "org.kde.kwin.Scripting")
# KWin numbers a script by how many it has, so two at once could get one number.
_one_at_a_time = threading.Lock()


class KWin(Compositor):
    name = "a KWin script"
    missing_guards = ("waiting for held keys", "waiting for a busy app")

    def stack(self) -> Stack:
        return stack_from(_numbered(_run()))

    def managed(self) -> list[Managed]:
        return managed_from(_numbered(_run(managed=True)))

    def activate(self, window_id: int) -> None:
        _request(window_id, "activate", NOWHERE)

    def arrange(self, window_id: int, request: Request, box: Box = NOWHERE) -> None:
        _request(window_id, request, box)

    def seat(self) -> Seat:
        x, y = _run()["pointer"]
        return Seat((int(x), int(y)))


def _request(window_id: int, request: str, box: Box) -> None:
    for window in _run(managed=True)["windows"]:
        if _number(window["id"]) == window_id:
            _run(window=window["id"], request=request, box=box)


def _numbered(report: Any) -> Any:
    for window in report["windows"]:
        window |= {"id": _number(window["id"]), "owner": _number(window["owner"])}
    return report | {"focus": _number(report["focus"])}


def _number(uuid: str | None) -> int | None:
    return zlib.crc32(uuid.encode()) if uuid else None


def _run(**asked: object) -> Any:
    bus, name = session_bus(), f"deskhand-{os.getpid()}"
    given = f"const REPLY_TO = {json.dumps(bus.router.unique_name)}, ASKED = {json.dumps(asked)};\n"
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
