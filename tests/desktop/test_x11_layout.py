import subprocess
from contextlib import closing

from deskhand.desktop.virtual import VirtualDesktop
from deskhand.desktop.x11.layout import Layout

SHIFT, CAPS_LOCK, ALT_GR, SECOND_LAYOUT = 1, 2, 0x80, 0x2000
Q, E, Y, C, ACUTE, UMLAUT_A, SPARE = 24, 26, 29, 54, 21, 48, 248


def test_keys_write_what_the_layout_says(monkeypatch):
    with VirtualDesktop(window_manager=False) as desktop:
        subprocess.run(["setxkbmap", "de,ru"], env=desktop.env, check=True)
        for name in ("DISPLAY", "XAUTHORITY"):
            monkeypatch.setenv(name, desktop.env[name])
        with closing(Layout()) as layout:
            layout.rebind(SPARE, [0x1000142])
            keys = (Y, 0), (Q, ALT_GR), (UMLAUT_A, CAPS_LOCK), (ACUTE, 0), (E, SHIFT), (SPARE, 0)
            assert "".join(key[1] for pair in keys if (key := layout.read(*pair))) == "z@ÄÉł"
            assert layout.read(C, SECOND_LAYOUT) == ("c", "с")
