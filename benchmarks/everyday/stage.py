"""One private desktop and one daemon for many tasks, with a fresh home folder and fresh apps for each."""

from __future__ import annotations

import json
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from huggingface_hub.constants import HF_HOME

from benchmarks.desktop import running_daemon
from benchmarks.everyday.apps import App, apps, office_pipe
from benchmarks.everyday.facts import Facts, office
from benchmarks.everyday.facts.files import files, settings
from benchmarks.everyday.facts.pages import Site, serving
from benchmarks.everyday.facts.tree import tree
from benchmarks.everyday.facts.windows import open_windows, selection, windows
from benchmarks.everyday.home import LOCALES, template
from benchmarks.everyday.judge import BrokenTaskError
from benchmarks.everyday.tasks import Task
from deskhand.core.polling import poll
from deskhand.desktop.virtual import VirtualDesktop

START_LIMIT = 60
SELECTIONS = {"clipboard": "clipboard", "selected": "primary"}


@dataclass
class Stage:
    desktop: VirtualDesktop
    site: Site
    home: Path
    pristine: Path

    @contextmanager
    def set_for(self, task: Task) -> Iterator[None]:
        self.refresh_home()
        known = apps(self.home)
        self.desktop.env["LANG"] = f"{LOCALES[task.language]}.UTF-8"
        started = []
        try:
            for line in task.windows or ([shlex.join([task.app, *task.opens])] if task.app in known else []):
                name, *opens = shlex.split(line)
                places = [
                    self.site.address(at) if name == "chromium" else str(self.home / at) for at in opens
                ]
                earlier = len(open_windows())
                started.append(self.desktop.launch([*known[name].command, *places], cwd=self.home))
                self._wait_for(known[name], earlier)
            self.press(task.before)
            yield
        finally:
            # Deskhand may have started some of these, and killing leaves no question about unsaved work.
            owners = {window.pid for window in open_windows()} | {process.pid for process in started}
            _kill([process for process in self.processes() if process.pid in owners or _remembers(process)])
            poll(lambda: not open_windows(), 5, 0.1)
            for process in started:
                process.wait()

    def press(self, lines: list[str]) -> None:
        for line in lines:
            subprocess.run(["xdotool", *shlex.split(line)], check=True)
            self._settle()

    def facts(self, task: Task) -> Facts:
        facts = files(self.home) | settings(self.home) | windows() | self.site.facts()
        facts |= {fact: selection(name) for fact, name in SELECTIONS.items() if fact in task.expect}
        reads = apps(self.home).get(task.app, App([])).reads
        if reads == "tree":
            facts |= tree()
        if reads == "office":
            command = ["timeout", "20", "/usr/bin/python3", "-I", office.__file__, office_pipe(self.home)]
            read = subprocess.run(command, capture_output=True, text=True)
            facts |= {"doc unreadable": read.stderr[-300:]} if read.returncode else json.loads(read.stdout)
        return facts

    def refresh_home(self) -> None:
        self.site.reports.clear()
        for entry in self.home.iterdir():
            if entry.is_dir():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()
        shutil.copytree(self.pristine, self.home, dirs_exist_ok=True)
        # A browser that Deskhand starts needs the same flags as one that a task starts.
        entry = Path("/usr/share/applications/chromium.desktop")
        command = " ".join(
            f'"{word}"' if " " in word else word for word in apps(self.home)["chromium"].command
        )
        text = entry.read_text(encoding="utf-8").replace("Exec=/usr/bin/chromium", f"Exec={command}")
        (self.home / ".local/share/applications" / entry.name).write_text(text, encoding="utf-8")

    def processes(self) -> list[psutil.Process]:
        """Everything that was started on this desktop, which alone has this home folder."""
        everything = psutil.process_iter(["environ", "name", "cmdline"])
        home, children = str(self.home), set(psutil.Process().children(recursive=True))
        # Chromium overwrites its environment, so it is known as a child, or by its profile's place.
        return [
            each
            for each in everything
            if each in children
            or (each.info["environ"] or {}).get("HOME") == home
            or f"--user-data-dir={home}/" in " ".join(each.info["cmdline"] or ())
        ]

    def _wait_for(self, app: App, earlier: int) -> None:
        def shown() -> bool:
            return any(window.active and app.title in window.title for window in open_windows()[earlier:])

        if not poll(shown, START_LIMIT, 0.2):
            raise BrokenTaskError(f"{app.command[0]} didn't open")
        self._settle()

    def _settle(self) -> None:
        """Waits until the apps have had nothing to do for half a second, however busy the machine is."""
        owners = [psutil.Process(window.pid) for window in open_windows() if window.pid]

        def idle() -> bool:
            family = [each for owner in owners for each in (owner, *owner.children(recursive=True))]
            for _ in range(10):
                time.sleep(0.05)
                with suppress(psutil.NoSuchProcess):
                    if any(each.status() == psutil.STATUS_RUNNING for each in family):
                        return False
            return True

        poll(idle, 10, 0.2)


def _remembers(process: psutil.Process) -> bool:
    """These services would carry one task's files into the next. The bus starts them anew."""
    return process.info["name"] in ("gvfsd-metadata", "gvfsd-trash", "gvfsd-recent", "tracker-miner-fs-3")


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.exe() != psutil.Process().exe():  # Deskhand itself stays.
                for each in (process, *process.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()


@contextmanager
def staged() -> Iterator[Stage]:
    """Makes the private desktop this process's own."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, serving() as site:
        (home := Path(scratch) / "sam").mkdir()
        programs = {app.command[0] for app in apps(home).values()}
        if missing := ", ".join(sorted(program for program in programs if not shutil.which(program))):
            raise SystemExit(f"{missing} isn't installed. Run: scripts/system-packages bench")
        made = template()
        stage = Stage(desktop := VirtualDesktop(), site, home, made / "home")
        stage.refresh_home()
        desktop.env = {name: value for name, value in desktop.env.items() if not _is_personal(name)} | {
            "HOME": str(home),
            "DESKHAND_HOME": str(home.with_name("deskhand")),
            "HF_HOME": HF_HOME,
            "LOCPATH": str(made / "locales"),
            "LANG": "en_US.UTF-8",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
        }
        with desktop:
            desktop.adopt()
            # The session's own settings must outlive each task's home folder.
            session = desktop.env | {"GSETTINGS_BACKEND": "memory"}
            desktop.launch(["/usr/libexec/at-spi-bus-launcher", "--launch-immediately"], env=session)
            with running_daemon(desktop):
                yield stage
        _kill(stage.processes())


def _is_personal(variable: str) -> bool:
    return variable.startswith(("LC_", "LANG")) or (
        variable.startswith("XDG_") and variable.endswith("_HOME")
    )
