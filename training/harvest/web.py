"""Screens of a web component library in Chromium, labelled from the DOM."""

from __future__ import annotations

import base64
import io
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from deskhand_parsers.screen import Pixels
from training.detector.page import ink_box, scaled
from training.harvest import stock
from training.harvest.labels import Labels
from training.harvest.records import Node
from training.harvest.runs import Run

_FLAGS = ["--allow-file-access-from-files", "--disable-gpu", "--enable-lcd-text"]


def harvest(run: Run, folder: Path) -> None:
    look = run.look
    width, height = (round(side / look.scale) for side in look.size)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[*_FLAGS, f"--force-device-scale-factor={look.scale}"],
            ignore_default_args=["--hide-scrollbars"],
        )
        page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=look.scale)
        page.goto((folder / "page.html").as_uri())
        page.add_script_tag(url=f"built/{run.app.name}.js")
        given = stock.gather(folder, run.rng, look.language, with_sites=run.app.split == "train")
        # As one string, since Playwright is slow to pass many small values.
        page.evaluate("text => void supply(JSON.parse(text))", json.dumps(given))
        camera = page.context.new_cdp_session(page)

        def photograph() -> Pixels:
            shot = camera.send("Page.captureScreenshot", {"optimizeForSpeed": True})
            return np.array(Image.open(io.BytesIO(base64.b64decode(shot["data"]))).convert("RGB"))

        while run.wants_more():
            page.evaluate("number => show(number)", run.rng.getrandbits(31))
            image = photograph()
            run.save(label(image, json.loads(page.evaluate("JSON.stringify(measure())")), look.scale))


def label(image: Pixels, measured: list[dict[str, Any]], scale: float) -> Labels:
    """Checks measure.js's nodes against the picture, and draws their boxes tight around the ink."""
    labels = Labels(image, scale)
    places: dict[int | None, int | None] = {None: None}
    for index, fields in enumerate(measured):
        fraction = fields.pop("fraction", None)
        fields.update(box=scaled(fields["box"], scale), parent=places[fields["parent"]])
        node = Node(**fields)
        if node.role in ("text", "hint", "dots"):
            node.box = ink_box(image, node.box)
            words = ((word, scaled(box, scale).overlap(node.box)) for word, box in node.words)
            node.words = [(word, box) for word, box in words if box.area]
        elif node.role in ("icon", "expander", "cross"):
            node.box = ink_box(image, node.box.grown(1)).overlap(node.box)
        elif node.role == "switch":
            node.box = ink_box(image, node.box, of_frame=True)
        places[index] = labels.add(node, fraction)
    return labels
