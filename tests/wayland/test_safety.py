"""The token, the pictures' geometry, and the rule that text arrives exactly or not at all."""

import uuid
from types import SimpleNamespace

import numpy as np
import pytest

from deskhand.core.errors import DeskhandError, NoDesktopError
from deskhand.desktop.wayland.capture import MonitorCapture
from deskhand.desktop.wayland.connection import Connection
from deskhand.desktop.wayland.hotkeys import with_earlier
from deskhand.desktop.wayland.portal import save_token, saved_token, token_file
from deskhand.engine.input_sender import InputSender
from deskhand.engine.inputs import Input
from deskhand_parsers.geometry import Box


def test_the_token_is_private_even_over_a_readable_file_and_a_damaged_one_is_ignored():
    token_file().write_bytes(b"\xff torn")
    token_file().chmod(0o644)
    assert saved_token() == ""
    save_token(token := str(uuid.uuid4()))
    assert (saved_token(), token_file().stat().st_mode & 0o777) == (token, 0o600)


def test_a_missing_compositor_is_a_plain_error(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    with pytest.raises(NoDesktopError, match="WAYLAND_DISPLAY"):
        Connection()


class TwoMonitors(MonitorCapture):
    """The right one is at 150%, and its size in units is rounded. Each pixel holds its own column."""

    def monitors(self):
        return [Box(0, 0, 100, 80), Box(100, 0, 233, 67)]

    def _shoot(self, monitor):
        width, height = (200, 100) if monitor.x1 else (100, 80)
        return np.broadcast_to(np.arange(width, dtype=np.uint8)[None, :, None], (height, width, 3))


def test_a_part_of_a_scaled_monitor_is_cut_in_its_own_pixels():
    capture = TwoMonitors()
    assert capture.grab(Box(100, 0, 233, 67)).shape == (100, 200, 3)
    assert capture.grab(Box(10, 0, 14, 2))[0, :, 0].tolist() == [10, 11, 12, 13]
    assert capture.grab(Box(120, 0, 124, 2))[0, :, 0].tolist() == [31, 32, 33, 34, 35, 36]
    with pytest.raises(NoDesktopError):
        capture.grab(Box(500, 0, 510, 10))


def pastes(text, tag="input", secret=False):
    sender = InputSender(SimpleNamespace(can_type=str.isascii), None, (), 0)
    return sender._pastes(
        SimpleNamespace(step=Input("type", text=text), secret=secret, target=SimpleNamespace(tag=tag))
    )


def test_text_that_the_layout_lacks_is_pasted():
    assert [pastes("Zoe\t"), pastes("Zoë"), pastes("Zoë\nHart", "textarea")] == [False, True, True]


@pytest.mark.parametrize(("text", "secret"), [("Zoë", True), ("Zoë\tHart", False), ("Zoë\n", False)])
def test_what_can_be_neither_typed_nor_pasted_is_refused(text, secret):
    with pytest.raises(DeskhandError, match="can't type this text exactly") as refusal:
        pastes(text, secret=secret)
    assert "Zoë" not in str(refusal.value)


def test_a_partial_list_of_shortcuts_keeps_the_earlier_ones_but_for_a_chord_that_moved():
    earlier = token_file().with_name("portal-shortcuts.json")
    earlier.write_text('{"prompt": ["ctrl", "p"], "job:a": ["ctrl", "j"], "stop": ["ctrl", "x"]}')
    assert with_earlier({"stop": ("ctrl", "j")}) == {"prompt": ("ctrl", "p"), "stop": ("ctrl", "j")}
    earlier.write_text('{"prompt": ')
    assert with_earlier({"stop": ("ctrl", "x")}) == {"stop": ("ctrl", "x")}
