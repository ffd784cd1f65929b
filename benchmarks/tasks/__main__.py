"""Gives each task to `deskhand do --yes` in a freshly started app, and reads what the app wrote."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.desktop import pixels_only_desktop, run_deskhand, running_daemon, screenshot
from benchmarks.tasks.cases import CASES, NOTES, Case
from deskhand.desktop.virtual import VirtualDesktop

NEEDED = 0.8
START_PAUSE = 3.0
# Without these, a first start shows a tip or hands the file to a copy that is already running.
FLAGS = {"lowriter": ["--norestore", "--nologo"], "geany": ["--new-instance"]}
QUIET_OFFICE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value>
</prop></item><item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion">
<value>99.0</value></prop></item></oor:items>"""


@contextmanager
def app_open(desktop: VirtualDesktop, home: Path, case: Case) -> Iterator[None]:
    """Ends the app as a person would, since some write their settings only then."""
    office = home / "config/libreoffice/4/user"
    office.mkdir(parents=True)
    (office / "registrymodifications.xcu").write_text(QUIET_OFFICE)
    for name, text in {"notes.txt": NOTES, "empty.txt": "", "draft.txt": "draft\n"}.items():
        (home / name).write_text(text)
    env = desktop.env | {"HOME": str(home), "XDG_CONFIG_HOME": str(home / "config")}
    env |= {"GSETTINGS_BACKEND": "keyfile", "LC_ALL": "C.UTF-8"}
    app = desktop.launch([case.app, *FLAGS.get(case.app, []), str(home / case.opens)], env=env, cwd=home)
    shown = ["xdotool", "search", "--sync", "--onlyvisible", "--name", (home / case.opens).resolve().stem]
    subprocess.run(shown, env=env, capture_output=True, timeout=120)
    time.sleep(START_PAUSE)
    try:
        yield
    finally:
        subprocess.run(["xdotool", "key", "alt+F4"], env=env)
        with suppress(subprocess.TimeoutExpired):
            app.wait(4)
        desktop.end(app)


def achieved(home: Path, case: Case) -> bool:
    file = home / case.file
    if case.holds is None:
        return file.is_dir()
    return file.is_file() and bool(re.search(case.holds, file.read_bytes().decode(errors="replace"), re.S))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tasks", description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="only these tasks, counted from 1")
    parser.add_argument("--pictures", type=Path, help="a folder for the last screen of each task")
    options = parser.parse_args()
    cases = {number: CASES[number - 1] for number in options.numbers or range(1, len(CASES) + 1)}
    if missing := sorted({case.app for case in cases.values() if not shutil.which(case.app)}):
        parser.error(f"{', '.join(missing)} isn't installed. Run: scripts/system-packages bench")
    right = falsely_done = 0
    with pixels_only_desktop() as (desktop, folder), running_daemon(desktop):
        for number, case in cases.items():
            with app_open(desktop, home := folder / f"user{number}", case):
                began = time.monotonic()
                outcome = json.loads(run_deskhand(desktop, "do", case.words, "--yes", "--json").stdout)
                seconds = time.monotonic() - began
                if options.pictures:
                    screenshot(desktop, options.pictures / f"{number}.png")
            success, said_done = achieved(home, case), outcome["status"] == "done"
            right += success and said_done
            falsely_done += said_done and not success
            verdict = f"{'achieved' if success else 'missed'}, {outcome['status']}"
            print(f"{number:2} {verdict:20} {seconds:5.1f} s  {case.app}: {case.words}")
            print(f"     {outcome['reason']}", flush=True)
    print(f"{right} of {len(cases)} succeeded; {falsely_done} falsely called done")
    return right < NEEDED * len(cases) or falsely_done > 0


if __name__ == "__main__":
    sys.exit(main())
