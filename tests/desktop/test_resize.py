"""A screen that shrinks, as when a laptop is undocked or a remote viewer's window is resized."""

import os
import subprocess
from contextlib import closing
from unittest import mock

import pytest

from deskhand.desktop.capture import Camera, MonitorsChangedError
from deskhand.desktop.input import InputDevices
from deskhand_parsers.geometry import Box


def shrink(env):
    for arguments in (
        "--newmode small 0 800 0 0 0 600 0 0 0",
        "--addmode screen small",
        "--output screen --mode small",
    ):
        subprocess.run(["xrandr", *arguments.split()], env=env, check=True)


def test_the_next_picture_has_the_new_size_and_an_old_place_is_refused(desktop):
    with (
        mock.patch.dict(os.environ, desktop.env),
        closing(Camera()) as camera,
        closing(InputDevices()) as devices,
    ):
        before = camera.capture()
        shrink(desktop.env)
        assert camera.capture().box == Box(0, 0, 800, 600)
        assert devices.reaches((700, 500)) and not devices.reaches((900, 500))
        with pytest.raises(MonitorsChangedError, match="size changed"):
            camera.recapture(before, Box(700, 500, 900, 700))
