"""Wrote home/ and the jobs' commands, with the code of the released commit, ed5144c.

It imports that commit's modules, so it runs only from a checkout of it: python -B PATH/make_home.py
"""

import json
import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Screen, Window

HERE = Path(__file__).absolute().parent
WORK = Path("/tmp/books")
HOME = WORK / "home"
SETTINGS = """
[hotkeys]
prompt = "ctrl+alt+p"
confirm = "ctrl+alt+y"
confirm_rest = "ctrl+alt+r"
decline = "ctrl+alt+n"
stop = "ctrl+alt+q"
[approval]
expires_after = 12
rest_expires_after = 120
[input]
key_delay = 0.02
[models]
device = "cpu"
parser = "/models/parser.pt"
ranker = "/models/ranker"
embedder = "/models/embedder"
chooser = "my-model"
chooser_url = "http://localhost:11434/v1"
chooser_candidates = 5
chooser_timeout = 7
[accessibility]
enabled = false
deadline = 2.5
[tooltips]
seconds = 5
[tasks]
most_steps = 12
look_seconds = 9
[reports]
keep_days = 90
keep_megabytes = 50
"""


def old(name):
    module, _, member = name.rpartition(".")
    return getattr(import_module(f"deskhand.{module}"), member)


def write_jobs():
    bench = import_module("tests.jobs.memory").Bench(WORK)
    bench.app.visible.add("Posted")
    bench.rows("A1,10", "Zoë 2,20", "A3,30", "A4,40", header="Invoice,Amount")
    bench.app.fail("Post", "A3", after_input=True)
    bench.run(variables={"month": "May"})
    for name in ("job.yaml", "rows.csv"):
        shutil.copy(WORK / name, HOME)
    request = old("jobs.request.Request")(
        bench.file, bench.rows_file, bench.results_file, {"month": "May"}, yes=True, workers=2
    )
    old("jobs.saved.save_job")("Morning", "Enter", request, "30 6 * * mon-fri", "ctrl+alt+i")


def write_commands():
    os.environ["DESKHAND_HOME"] = str(WORK / "other")
    bench = import_module("tests.jobs.memory").Bench(WORK / "every")
    bench.app.visible.add("Posted")
    shutil.copy(HERE / "jobs/every-step.yaml", bench.file)
    bench.rows("A1,10", "A1,20", header="Invoice,Amount")
    assert bench.run().run.status == "done"
    sent = [json.dumps(c.model_dump(mode="json", exclude_defaults=True)) for c in bench.app.commands]
    (HERE / "jobs/every-step.jsonl").write_text("\n".join(sent) + "\n")


def write_stores():
    image = np.arange(100 * 200 * 3, dtype=np.uint8).reshape(100, 200, 3)
    window = Window(1, Box(0, 0, 200, 100), "Notes", "mousepad")
    frame = old("desktop.frame.Frame").of([(window.box, image)])
    snapshot, secrets = old("engine.view.Snapshot")(frame, (window,)), old("engine.secrecy.Secrets")()
    button = Element("button", Box(60, 40, 120, 60), "Save")
    view = old("engine.view.View")(snapshot, Screen((200, 100), (button,)))
    icon = Element("button", Box(10, 10, 26, 26))
    old("engine.learnt.LearntIcons")(HOME / "learnt.sqlite").learn(snapshot, window, icon, "Zoom in")
    old("engine.picks.Picks")(HOME / "learnt.sqlite").learn("keep it", False, view, button, secrets)
    entry = old("goals.menu_memory.Entry")
    menus = {("File",): [entry("Open…", False), entry("Recent", True)]}
    old("goals.menu_memory.MenuMemory")(HOME / "menus.sqlite").keep("mousepad", menus)
    step = old("tasks.step.Step")("click", "Save")
    result = old("engine.outcome.StepResult")(
        step, old("engine.proposal.Proposal").at(step, view, button), True, True
    )
    old("engine.journal.Journal")(HOME / "journal.sqlite").record(result, "done", secrets)
    for words in ("click Save", "open Zoë's notes"):
        outcome = old("engine.outcome.Outcome")()
        old("engine.recent.RecentTasks")(HOME / "recent.sqlite").note(words, outcome, secrets)


if __name__ == "__main__":
    sys.path.insert(0, ".")
    os.environ["DESKHAND_HOME"] = str(HOME)
    HOME.mkdir(parents=True)
    write_jobs()
    write_stores()
    write_commands()
    old("settings.write_template")(HOME / "template.toml")
    (HOME / "settings.toml").write_text(f"version = 1{SETTINGS}")
    assert old("settings.load_settings")(HOME / "settings.toml")
    shutil.copytree(HOME, HERE / "home", ignore=shutil.ignore_patterns("run", "runs", "*.lock"))
    shutil.rmtree(WORK)
