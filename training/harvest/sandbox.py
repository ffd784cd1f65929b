"""Runs one run with no network, a read-only system and a throwaway home."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from training.harvest.apps import APPS
from training.harvest.runs import Run

_REPOSITORY = Path(__file__).parents[2]
_HOME = Path("/home/sam")
_NOBODY = "65534"
_GRACE_SECONDS = 90


def start(run: Run, harvest: Path, work: Path) -> bool:
    """Whether the run ended well. Whatever it started ends with it."""
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--hostname", "localhost"]
    command += ["--uid", _NOBODY, "--gid", _NOBODY, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    # These hold the user's files, and the sockets of the user's display and services.
    for hidden in ("/tmp", "/var/tmp", "/run", "/home", "/root"):
        command += ["--tmpfs", hidden]
    for needed in sorted({sys.base_prefix, sys.prefix, str(_REPOSITORY), *sys.path}):
        command += ["--ro-bind-try", needed, needed]
    for written in (str(harvest), str(work)):
        command += ["--bind", written, written]
    command += ["--dir", "/tmp/.X11-unix", "--chdir", str(_REPOSITORY), sys.executable, "-m", __name__]
    command += [run.app.name, str(run.number), str(harvest), str(work)]
    environment = {"PATH": "/usr/bin:/bin:/usr/games", "OMP_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
    try:
        ended = subprocess.run(command, env=environment, timeout=2 * run.app.seconds + _GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return ended.returncode == 0


def _inside(name: str, number: str, harvest: str, work: str) -> None:
    run = Run(next(app for app in APPS if app.name == name), int(number), Path(harvest))
    os.environ.update(run.look.furnish(_HOME))
    if run.app.toolkit == "web":
        from training.harvest import web

        web.harvest(run, Path(work, "pages"))
    else:
        from training.harvest import walk

        walk.harvest(run, Path(work))


if __name__ == "__main__":
    _inside(*sys.argv[1:])
