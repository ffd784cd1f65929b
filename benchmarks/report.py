"""Times the report of a large run: writing it, opening it in Chromium, and searching it.

python -m benchmarks.report [ROWS]
"""

from __future__ import annotations

import base64
import io
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.secrets import Secrets
from deskhand.core.targets import Target
from deskhand.ipc.session import Session
from deskhand.jobs.plan import Draft
from deskhand.jobs.run.report import write_report
from deskhand.jobs.run.row_status import RowStatus, count
from deskhand.jobs.run.runs import Choices, Run
from deskhand.jobs.run.trace import SIDES, Tracer

STEPS = 8
FAILS_EVERY = 100
AFTER_NEXT_PAINT = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


class Camera:
    """Stands in for a session. Its pictures differ in a few bytes after the image, so none is shared."""

    def __init__(self) -> None:
        form, content = Image.new("RGB", (800, 600), "#ddd"), io.BytesIO()
        for line in range(15):
            ImageDraw.Draw(form).text((20, line * 40), f"Field {line}: Harbour Works", "black", font_size=15)
        form.save(content, "WEBP", quality=75)
        self._image, self._count = content.getvalue(), 0

    def keep_pictures(self, *_: object, **__: object) -> int:
        self._count += 1
        return self._count

    def kept_pictures(self, number: int) -> dict[str, Any]:
        images = {side: base64.b64encode(self._image + f"{side}{number}".encode()).decode() for side in SIDES}
        return {side: {"image": images[side], "width": 800, "height": 600, "marks": []} for side in SIDES}


def traced(tracer: Tracer, key: str, error: NotFoundError | None) -> None:
    tracer.begin(key)
    for number in range(1, STEPS + 1):
        command = Command(action="fill", target=Target(text=f"Field {number}"), text=key[:12])
        with suppress(NotFoundError), tracer.step(f"job.yaml:{number}", "fill", command):
            if number == STEPS and error:
                raise error
            if number == STEPS:
                tracer.committed()
    if error:
        tracer.failed(error, None, key)
    else:
        tracer.done(key)


def measure(folder: Path, size: int) -> dict[str, float]:
    (job := folder / "job.yaml").write_text("version: 1\nname: Large\nrows: {key: Id}\nsteps: [click: Post]")
    lines = (f"INV-{n:06},Customer {n % 97},{n * 1.5}\n" for n in range(size))
    (file := folder / "rows.csv").write_text("Id,Customer,Amount\n" + "".join(lines))
    plan = Draft(job).checked(file, {})
    entries = enumerate(plan.batch.entries if plan.batch else ())
    rows = [RowStatus(entry, "done" if n % FAILS_EVERY else "failed", run=1) for n, entry in entries]
    run = Run(1, "large", "Large", datetime.now(), Choices(), "failed", "", count(rows), datetime.now())
    tracer = Tracer(cast(Session, Camera()), run.folder, Secrets(), lambda _: None)
    for row in rows:
        traced(tracer, row.key, NotFoundError("It is not there.") if row.outcome == "failed" else None)
    began = time.monotonic()
    write_report(run, plan, rows, Secrets())
    figures = {"write_seconds": time.monotonic() - began, "page_megabytes": run.report.stat().st_size / 1e6}
    figures["folder_megabytes"] = sum(file.stat().st_size for file in run.folder.iterdir()) / 1e6
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        acts: dict[str, Callable[[], object]] = {
            "open": lambda: page.goto(run.report.as_uri()),
            "search": lambda: page.fill("#search", "customer 42"),
            "next_row": lambda: page.keyboard.press("ArrowDown"),
        }
        for name, act in acts.items():
            began = time.monotonic()
            act()
            page.evaluate(AFTER_NEXT_PAINT)
            figures[f"{name}_seconds"] = time.monotonic() - began
    return {name: round(figure, 2) for name, figure in figures.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DESKHAND_HOME"] = home
        print(json.dumps(measure(Path(home), int(sys.argv[1]) if sys.argv[1:] else 10_000)))
