"""A private desktop with a home folder of its own, for benchmarks on a live screen."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deskhand.desktop.virtual import VirtualDesktop
from deskhand_service.background import module_command


@contextmanager
def pixels_only_desktop(size: tuple[int, int] = (1280, 800)) -> Iterator[tuple[VirtualDesktop, Path]]:
    """Gives the desktop and a scratch folder. Deskhand doesn't read accessibility trees there."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "home").mkdir()
        (folder / "home/settings.toml").write_text("[accessibility]\nenabled = false\n")
        with VirtualDesktop(size) as desktop:
            desktop.env["DESKHAND_HOME"] = os.fspath(folder / "home")
            yield desktop, folder


def run_deskhand(desktop: VirtualDesktop, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = module_command("deskhand", *map(str, arguments))
    return subprocess.run(command, env=desktop.env, capture_output=True, text=True)


@contextmanager
def running_daemon(desktop: VirtualDesktop) -> Iterator[None]:
    if (started := run_deskhand(desktop, "start")).returncode:
        raise SystemExit(started.stderr)
    try:
        yield
    finally:
        run_deskhand(desktop, "stop")


def chromium(folder: Path) -> list[str]:
    """A browser that calls nobody and asks nothing. Its sandbox can't start in a container."""
    (profile := folder / "chromium/Default").mkdir(parents=True, exist_ok=True)
    (profile / "Preferences").write_text('{"credentials_enable_service": false}')
    return [
        *("chromium", f"--user-data-dir={folder / 'chromium'}", "--no-sandbox", "--test-type"),
        *("--no-first-run", "--disable-gpu", "--disable-background-networking", "--disable-component-update"),
        *("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-features=Translate"),
        *("--password-store=basic", "--start-maximized"),
    ]


def screenshot(desktop: VirtualDesktop, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    grab = "import mss, sys; mss.MSS().shot(output=sys.argv[1])"
    subprocess.run([sys.executable, "-c", grab, os.fspath(path)], env=desktop.env, check=True)
