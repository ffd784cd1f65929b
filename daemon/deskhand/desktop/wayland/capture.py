"""Pictures of the screen. Each is drawn on request, so none can be older than the last input."""

from __future__ import annotations

import io
import os
import re
import subprocess
from abc import ABC, abstractmethod
from contextlib import suppress

import numpy as np
from PIL import Image

from deskhand.core.errors import NoDesktopError
from deskhand.desktop.frame import Frame
from deskhand.desktop.wayland import PACKAGES, connection, run_tool
from deskhand.desktop.wayland.portal import RemoteSession, remote
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

# A running stream sends frames only on a change, so a late frame can't be told from a still screen.
# A new reader makes the compositor draw one.
PIPELINE = "num-buffers=1 always-copy=true ! video/x-raw ! videoconvert ! video/x-raw,format=BGRx ! fdsink"
RETRIES = 2
SIZE = re.compile(rb"fdsink.*?width=\(int\)(\d+).*?height=\(int\)(\d+)")


class MonitorCapture(ABC):
    lifetime = 0.0

    @abstractmethod
    def monitors(self) -> list[Box]: ...

    @abstractmethod
    def _shoot(self, monitor: Box) -> Pixels: ...

    def grab(self, box: Box) -> Pixels:
        if not (touched := [monitor for monitor in self.monitors() if monitor.overlap(box).area]):
            raise NoDesktopError("The monitors have changed.", fix="Try again.")
        frame = Frame.of([(monitor, self._shoot(monitor)) for monitor in touched])
        if touched == [box]:  # converting its corners could round a row of pixels away
            return frame.image
        return frame.image[frame.box_to_pixels(box).overlap(frame.box).slices]

    def close(self) -> None:  # noqa: B027
        pass


class WlrCapture(MonitorCapture):
    """Through grim, which speaks wlr-screencopy and undoes a monitor's rotation."""

    def monitors(self) -> list[Box]:
        return connection.monitors()

    def _shoot(self, monitor: Box) -> Pixels:
        name = next(output.name for output in connection.shared().outputs() if output.box == monitor)
        done = run_tool(["grim", "-t", "ppm", "-o", name, "-"])
        if done.returncode:
            raise _failure(done)
        return np.array(Image.open(io.BytesIO(done.stdout), formats=["PPM"]))


class PortalCapture(MonitorCapture):
    """Through GStreamer, from the PipeWire streams of the monitors that the person chose to share."""

    def monitors(self) -> list[Box]:
        with remote().using() as session:
            return [stream.box for stream in session.streams]

    def _shoot(self, monitor: Box) -> Pixels:
        with remote().using() as session:
            node = next(stream.node for stream in session.streams if stream.box == monitor)
            for _ in range(RETRIES):
                with suppress(NoDesktopError):  # now and then a reader gets a buffer that was just withdrawn
                    return self._read(session, node)
            return self._read(session, node)

    def _read(self, session: RemoteSession, node: int) -> Pixels:
        with os.fdopen(os.memfd_create("frame"), "rb") as frame:
            with session.call("ScreenCast", "OpenPipeWireRemote", "a{sv}", {})[0] as pipewire:
                source, sink = pipewire.fileno(), frame.fileno()
                command = f"gst-launch-1.0 -v pipewiresrc fd={source} path={node} {PIPELINE} fd={sink}"
                done = run_tool(command.split(), pass_fds=(source, sink))
            frame.seek(0)
            pixels = np.frombuffer(frame.read(), np.uint8)
            width, height = map(int, [(0, 0), *SIZE.findall(done.stdout)][-1])
            if not pixels.size or pixels.size != 4 * width * height:
                raise _failure(done)
        return np.ascontiguousarray(pixels.reshape(height, width, 4)[..., 2::-1])


def _failure(done: subprocess.CompletedProcess[bytes]) -> NoDesktopError:
    return NoDesktopError(
        f"Can't capture the screen: {done.stderr.decode(errors='replace').strip() or 'no picture came'}",
        fix=f"Check that it is on and unlocked, and that these are installed: {PACKAGES[done.args[0]]}.",
    )
