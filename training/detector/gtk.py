"""Pages of real GTK 3 widgets, shown by the system's Python, which has the bindings."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Generator, Sequence
from random import Random

from training.detector import materials
from training.detector.display import photograph, private_display
from training.detector.page import Mark, Page, scaled

THEMES = ["Adwaita"] * 6 + ["Adwaita:dark"] * 4 + ["Arc", "Breeze", "Greybird", "Numix", "Materia"]
THEMES += ["Arc-Dark", "Breeze-Dark", "Greybird-dark", "Materia-dark"]
HELD_BACK = ["Yaru", "Yaru-dark"]
PAGES_PER_THEME = 10


def render(rng: Random, themes: Sequence[str] = THEMES) -> Generator[Page, None, None]:
    with private_display() as plain, private_display(2) as doubled:
        while True:
            scale = rng.choices([1, 2], [7, 1])[0]
            yield from _themed(rng, doubled if scale == 2 else plain, rng.choice(themes), scale)


def _themed(rng: Random, display: str, theme: str, scale: int) -> Generator[Page, None, None]:
    settings = {
        "DISPLAY": display,
        "GTK_THEME": theme,
        "GDK_SCALE": str(scale),
        "NO_AT_BRIDGE": "1",
        "GDK_BACKEND": "x11",
    }
    command = ["/usr/bin/python3", "-m", "training.detector.gtk_window"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | settings) as shower:

        def ask(*request: object) -> Page | None:
            assert shower.stdin and shower.stdout
            print(json.dumps(request), file=shower.stdin, flush=True)
            window, marks = json.loads(shower.stdout.readline())
            found = [Mark(kind, scaled(box, scale), *states) for kind, box, *states in marks]
            return photograph(display, scaled(window, scale), found) if found else None

        for _ in range(PAGES_PER_THEME):
            font = f"{materials.random_family(rng, 0.03)} {rng.choice([9, 10, 10, 10, 11, 11, 12, 14])}"
            look = rng.getrandbits(32), font, rng.choice(["Adwaita", "Adwaita", *materials.ICON_THEMES])
            page, menu = ask("window", *look), ask("menu", *look)
            if page and menu:
                page.paste(menu.as_a("menu"), rng.randint(0, 200), rng.randint(24, 30))
            if page:
                yield page
