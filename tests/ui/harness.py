"""A stand-in for the daemon's socket, and a view of the X server from outside Qt."""

import json
import socket
import subprocess

import numpy as np
from Xlib import X, display
from Xlib.error import BadWindow

from deskhand.core.polling import poll
from deskhand_parsers.geometry import Box

TIMEOUT = 30
HOTKEYS = {
    "prompt": "ctrl+alt+space",
    "confirm": "ctrl+alt+enter",
    "confirm_rest": "ctrl+alt+a",
    "decline": "escape",
    "stop": "ctrl+alt+escape",
}


def eventually(check):
    result = poll(check, TIMEOUT)
    assert result, "it never happened"
    return result


class FakeDaemon:
    def __init__(self, path):
        self.path = path
        self._token = 0
        self._open = []

    def listen(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._server = socket.socket(socket.AF_UNIX)
        self._server.settimeout(TIMEOUT)
        self._server.bind(str(self.path))
        self._server.listen()
        self._open.append(self._server)

    def accept(self):
        self.connection, _ = self._server.accept()
        self.connection.settimeout(TIMEOUT)
        self._lines = self.connection.makefile("rb")
        self._open += [self.connection, self._lines]
        assert self.read() == {"op": "watch"}
        self.state("idle")

    def close(self):
        self.path.unlink(missing_ok=True)
        while self._open:
            self._open.pop().close()

    def read(self):
        return json.loads(self._lines.readline())

    def send(self, event, **fields):
        self.connection.sendall(json.dumps({"event": event, **fields}).encode() + b"\n")

    def state(self, state):
        self.send("state", state=state, hotkeys=HOTKEYS)

    def acked(self, event, **fields):
        self._token += 1
        self.send(event, token=self._token, **fields)
        assert self.read() == {"op": "ack", "token": self._token}

    def prompt(self, near=(0, 0, 10, 10)):
        self.acked("prompt", near=near)

    def propose(self, *boxes, **fields):
        choices = [{"box": box, "name": "button “Save”", "where": ""} for box in boxes]
        plain = {"summary": "Click “Save”", "risk": "", "note": "", "expires_in": 30, "more_steps": False}
        self.acked("proposal", **{"id": "p1", "choices": choices, **plain, **fields})


class Server:
    def __init__(self, env):
        self.env = env
        self.x = display.Display(env["DISPLAY"])
        self.root = self.x.screen().root

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env={**self.env, "LC_ALL": "C.UTF-8"}, check=True)

    def app(self, box):
        """A plain white window that keeps the clicks and keys it is sent."""
        events = X.ButtonPressMask | X.KeyPressMask
        window = self.root.create_window(
            *box[:2], box.width, box.height, 0, X.CopyFromParent, background_pixel=0xFFFFFF, event_mask=events
        )
        window.map()
        eventually(lambda: window.get_attributes().map_state == X.IsViewable)
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        eventually(lambda: self.focus() == window)
        return window

    def received(self, kind):
        self.x.sync()
        events = [self.x.next_event() for _ in range(self.x.pending_events())]
        return [event for event in events if event.type == kind]

    def focus(self):
        return self.x.get_input_focus().focus

    def shown(self, wm_class="deskhand"):
        """Visible top-level windows of that class, lowest first."""
        try:
            return [
                window
                for window in self.root.query_tree().children
                if window.get_attributes().map_state == X.IsViewable
                and window.get_wm_class() == (wm_class, wm_class)
            ]
        except BadWindow:
            return self.shown(wm_class)

    def box(self, window):
        size, corner = window.get_geometry(), self.root.translate_coords(window, 0, 0)
        return Box(corner.x, corner.y, corner.x + size.width, corner.y + size.height)

    def pixels(self):
        size = self.root.get_geometry()
        image = self.root.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF)
        return np.frombuffer(image.data, np.uint8).reshape(size.height, size.width, 4)[..., 2::-1]
