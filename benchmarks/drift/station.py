"""A private desktop with a warm daemon and the app in both toolkits, which takes one run after another."""

from __future__ import annotations

import csv
import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

from PIL import Image

from benchmarks.desktop import pixels_only_desktop
from benchmarks.drift.judge import Event, Verdict, judge
from benchmarks.drift.scenarios import TOOLKITS, Scenario
from deskhand.desktop import x11
from deskhand.desktop.capture import Camera
from deskhand.engine.pixels import differ
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.run.runner import run_job
from deskhand.server.access import open_session
from deskhand.server.daemon import Daemon
from deskhand_service.background import module_command

HERE = Path(__file__).parent
APP_TIMEOUT = 120
RESTING_PLACE = (1200, 760)
FILM_EVERY = 0.05


class Station:
    def __init__(self, folder: Path) -> None:
        self._folder, self._store = folder, folder / "store.jsonl"
        self._display = x11.connect()

    def run(self, scenario: Scenario, keep: Path | None) -> Verdict:
        rows, results = self._folder / "rows.csv", self._folder / "results.csv"
        with rows.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(scenario.rows[0]))
            writer.writeheader()
            writer.writerows(scenario.rows)
        self._store.write_text("")
        self._display.screen().root.warp_pointer(*RESTING_PLACE)
        self._display.sync()
        self._tell(scenario.toolkit, "begin", scenario=asdict(scenario))
        request = Request(HERE / "jobs" / f"{scenario.job}.yaml", rows, results, yes=True)
        with _filming(keep) if keep else nullcontext():
            self._tell(scenario.toolkit, "start")
            ending = run_job(
                Draft(request.file), request, open_session, lambda _: nullcontext(lambda _: None)
            )
        # The app takes this order after any input that is still in its queue.
        for toolkit in sorted(TOOLKITS, key=lambda name: name != scenario.toolkit):
            self._tell(toolkit, "end")
        with results.open(newline="", encoding="utf-8") as file:
            statuses = [row["status"] for row in csv.DictReader(file)]
        if keep:
            shutil.copy(self._store, keep)
            shutil.copytree(Path(ending.run.report).parent, keep, dirs_exist_ok=True)
        return judge(scenario, self._events(), statuses, ending.run.message)

    def _tell(self, toolkit: str, what: str, **details: object) -> None:
        def answers() -> int:
            return sum(event["event"] == what for event in self._events())

        before, deadline = answers(), time.monotonic() + APP_TIMEOUT
        with os.fdopen(os.open(self._folder / toolkit, os.O_RDWR), "w") as inbox:
            print(json.dumps({"do": what, **details}), file=inbox, flush=True)
            while answers() == before:
                if time.monotonic() > deadline:
                    raise TimeoutError(
                        f"The {toolkit} app doesn't answer. Check that its toolkit is installed."
                    )
                time.sleep(0.02)

    def _events(self) -> list[Event]:
        return [json.loads(line) for line in self._store.read_text("utf-8").split("\n")[:-1]]


def run_all(scenarios: Sequence[Scenario], recheck: bool, pictures: Path | None) -> list[Verdict]:
    verdicts = []
    with _open_station(recheck) as station:
        for scenario in scenarios:
            verdict = station.run(scenario, pictures and pictures / str(scenario.seed))
            print(f"{verdict.outcome:7} {scenario}. {verdict.reason}".rstrip(), file=sys.stderr, flush=True)
            verdicts.append(verdict)
    return verdicts


@contextmanager
def _open_station(recheck: bool) -> Iterator[Station]:
    """It becomes the desktop of this whole process."""
    with pixels_only_desktop() as (desktop, folder), ExitStack() as cleanup:
        inboxes = [folder / toolkit for toolkit in TOOLKITS]
        for inbox in inboxes:
            os.mkfifo(inbox)
        for inbox, other in (inboxes, inboxes[::-1]):
            files = map(str, (folder / "store.jsonl", inbox, other))
            command = module_command(f"benchmarks.drift.{inbox.name}_app", *files)
            path = os.pathsep.join(filter(None, [str(HERE.parents[1]), os.environ.get("PYTHONPATH")]))
            desktop.launch(command, env=desktop.env | {"PYTHONPATH": path}, stderr=None)
        desktop.adopt()
        if not recheck:
            cleanup.enter_context(_without_recheck())
        cleanup.enter_context(Daemon(resident=False))
        yield Station(folder)


@contextmanager
def _without_recheck() -> Iterator[None]:
    """Whatever was proposed is pressed, with no second look."""
    with (
        patch("deskhand.engine.recheck.window_change", return_value=""),
        patch("deskhand.engine.recheck.looks_untouched", return_value=True),
        patch("deskhand.engine.input_sender.InputSender._is_ready", return_value=True),
        patch("deskhand.engine.input_sender.InputSender._require_uncovered"),
    ):
        yield


@contextmanager
def _filming(folder: Path) -> Iterator[None]:
    """Saves each new picture of the screen, named by the clock of the app's store."""
    folder.mkdir(parents=True, exist_ok=True)
    ended = threading.Event()

    def film() -> None:
        with closing(Camera()) as camera:
            last = None
            while not ended.wait(FILM_EVERY):
                at, picture = time.monotonic(), camera.capture().image
                if last is None or differ(last, picture):
                    Image.fromarray(last := picture).save(folder / f"{at:.3f}.png", compress_level=1)

    thread = threading.Thread(target=film)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
