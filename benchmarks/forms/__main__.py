"""Fills seeded forms that rewrite, complete, reject and reformat values, and judges by what they stored.

Prints JSON, and exits 1 if a run is wrong or under 95% of those that can be done are right.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.desktop import chromium, pixels_only_desktop, screenshot
from benchmarks.forms.rules import Exchange, on_leaving
from benchmarks.forms.scenarios import TOOLKITS, Field, Form, form_of
from benchmarks.tally import tally
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.core.polling import poll
from deskhand.core.targets import Target, WindowTitle
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.server.access import open_session
from deskhand.server.daemon import Daemon

HERE = Path(__file__).parent
LEAST_RIGHT = 0.95
APP_TIMEOUT = 90


def _command(field: Field) -> Command:
    target = Target(text=field.label)
    if field.kind == "switch":
        return Command(action="check" if field.value == "on" else "uncheck", target=target)
    return Command(
        action="fill", target=target, text=field.value, verify="date" if field.kind == "date" else "exact"
    )


def _run(form: Form, folder: Path) -> tuple[str, str]:
    """Returns right, stopped or wrong, and why."""

    def events(key: str) -> list[Any]:
        lines = (folder / "events.jsonl").read_text().splitlines()
        return [event[key] for event in map(json.loads, lines) if key in event]

    (folder / "events.jsonl").write_text("")
    (folder / "form.json").write_text(json.dumps(asdict(form)))
    if not poll(lambda: form.seed in events("shown"), APP_TIMEOUT, 0.1):
        raise SystemExit(f"The {form.toolkit} app doesn't answer. Check that its toolkit is installed.")
    store = Command(action="click", target=Target(text="Store"), confirms_fields=True)
    options, problem = {"window": WindowTitle(contains="Consignment"), "timeout": 3}, ""
    unproven = ""
    try:
        with open_session(yes=True) as session:
            for command in (*map(_command, form.fields), store):
                unproven = session.perform(command.model_copy(update=options)).unproven
    except DeskhandError as error:
        problem = error.problem
    stored = poll(lambda: events("stored"), 0.3 if problem else 3)
    if problem and not stored:
        return "stopped", problem
    is_right = not problem and stored == [[field.stored for field in form.fields]]
    return ("right", unproven) if is_right else ("wrong", f"It stored {stored}. {problem or unproven}")


@contextmanager
def _app(toolkit: str, desktop: VirtualDesktop, folder: Path) -> Iterator[None]:
    (folder / "form.json").unlink(missing_ok=True)
    with ExitStack() as cleanup:
        if toolkit == "html":
            command = [*chromium(folder), f"--app={cleanup.enter_context(_serving(folder))}"]
        else:
            python = "/usr/bin/python3" if toolkit == "gtk" else sys.executable
            command = [python, "-m", f"benchmarks.forms.{toolkit}_app", os.fspath(folder)]
        cleanup.callback(desktop.end, desktop.launch(command, cwd=HERE.parents[1]))
        yield


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    exchange = Exchange(os.fspath(folder))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self._answer((HERE / "page.html").read_bytes())

        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path == "/tell":
                exchange.tell(**body)
            answer = (
                on_leaving(*body) if self.path == "/leave" else self.path == "/form" and exchange.new_form()
            )
            self._answer(json.dumps(answer).encode())

        def _answer(self, body: bytes) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def run_all(forms: Sequence[Form], pictures: Path | None = None) -> list[tuple[Form, str]]:
    """Returns each form with how its run ended. The private desktop becomes this whole process's."""
    outcomes = []
    with pixels_only_desktop() as (desktop, folder):
        desktop.adopt()
        with Daemon(resident=False):
            for toolkit in dict.fromkeys(form.toolkit for form in forms):
                with _app(toolkit, desktop, folder):
                    for form in (form for form in forms if form.toolkit == toolkit):
                        outcome, why = _run(form, folder)
                        kinds = " ".join(field.kind for field in form.fields)
                        print(
                            f"{outcome:7} {form.seed} {toolkit}: {kinds}. {why}", file=sys.stderr, flush=True
                        )
                        if pictures and outcome != ("right" if form.can_be_done else "stopped"):
                            screenshot(desktop, pictures / f"{form.seed}.png")
                        outcomes.append((form, outcome))
    return outcomes


def _count(outcomes: Sequence[tuple[Form, str]]) -> dict[str, int]:
    return tally([(outcome, form.can_be_done) for form, outcome in outcomes])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.forms", description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=10_000, help="that of the first run")
    parser.add_argument("--replay", type=int, nargs="+", metavar="SEED", help="just these runs")
    parser.add_argument(
        "--pictures", type=Path, metavar="FOLDER", help="for the screens of runs that went badly"
    )
    parser.add_argument("--without-last-reading", action="store_true", help="passes only if a run is wrong")
    options = parser.parse_args()
    forms = [form_of(seed) for seed in options.replay or range(options.seed, options.seed + options.runs)]
    with ExitStack() as patches:
        if options.without_last_reading:
            patches.enter_context(patch("deskhand.actions.widgets.last_reading._read_again"))
        outcomes = run_all(forms, options.pictures)
    total = _count(outcomes)
    by_toolkit = {name: _count([each for each in outcomes if each[0].toolkit == name]) for name in TOOLKITS}
    print(json.dumps(total | {"by_toolkit": by_toolkit}))
    if options.without_last_reading:
        return not total["wrong"]
    return bool(total["wrong"]) or total["right_of_those"] < LEAST_RIGHT * total["can_be_done"]


if __name__ == "__main__":
    sys.exit(main())
