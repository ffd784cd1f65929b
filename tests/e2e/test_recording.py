import json
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.person import deskhand, until

WORKSHOP = Path(__file__).parents[1] / "support" / "workshop_app.py"
DARK = """
*background: #2b2b2b
*highlightBackground: #2b2b2b
*foreground: #eeeeee
*Entry.background: #161616
*selectColor: #161616
"""
STORED = ("Name", "Password", "Urgent", "menu")


@contextmanager
def workshop(person, folder, theme=""):
    folder.mkdir()
    (folder / ".Xdefaults").write_text(theme)
    state = folder / "state.json"
    app = person.desktop.launch([sys.executable, WORKSHOP, state], env=person.env | {"HOME": str(folder)})
    try:
        person.await_window("Workshop")
        yield lambda: [json.loads(state.read_text()).get(key) for key in STORED]
    finally:
        app.terminate()
        app.wait()


def test_a_recorded_job_replays_moved_resized_and_in_another_theme(person, tmp_path):
    job, rows = tmp_path / "job.yaml", tmp_path / "rows.csv"
    rows.write_text("Customer\nZoë\n", "utf-8")

    def click(x, y):
        person.tool("xdotool", "mousemove", x, y, "sleep", 0.1, "click", 1, "sleep", 0.4)

    with workshop(person, tmp_path / "light") as stored:
        recording = person.begin("record", job, "--rows", rows)
        person.await_state("recording")
        click(340, 165)
        person.tool("xdotool", "type", "--delay", 60, "Zoë\t\t\thunter22")
        for place in ((295, 366), (148, 116), (150, 147)):
            click(*place)
        until(lambda: stored()[-1] == "Send")
        person.keys("ctrl+alt+x")
        said = "".join(recording.communicate(timeout=90))
        assert recording.returncode == 0, said
    assert "hunter22" not in said + job.read_text("utf-8") + (person.home / "deskhand.log").read_text("utf-8")

    rows.write_text("Customer\nBob\n")
    with workshop(person, tmp_path / "dark", DARK) as stored:
        person.tool("xdotool", "search", "--name", "Workshop", "windowmove", 600, 300, "windowsize", 390, 330)
        env = person.env | {"DESKHAND_SECRET_PASSWORD": "other"}
        done = deskhand("run", job, "--rows", rows, "--yes", env=env)
        assert done.returncode == 0, done.stderr + job.read_text("utf-8")
        assert stored() == ["Bob", "other", True, "Send"]


def test_a_task_is_saved_at_once_or_afterwards(person, office, tmp_path):
    now, afterwards = tmp_path / "now.yaml", tmp_path / "afterwards.yaml"
    assert person.do("click Publish", "--yes", "--save", now)[0] == 0
    assert person.run("record", "--last", afterwards).returncode == 0
    assert all("- click: Publish\n" in job.read_text() for job in (now, afterwards))
    assert person.do("click Publish", "--yes", "--save", now)[0] == 2
    assert office.pressed == ["Publish"]


def test_a_tick_in_a_menu_stays_on_however_often_the_job_runs(person, tmp_path):
    job, settings = tmp_path / "job.yaml", tmp_path / "glib-2.0/settings/keyfile"
    env = person.env | {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(tmp_path)}
    app = person.desktop.launch(["mousepad", "--disable-server"], env=env)

    def is_on():
        return settings.exists() and "show-line-numbers=true" in settings.read_text()

    try:
        person.await_window("Mousepad")
        recording = person.begin("record", job)
        person.await_state("recording")
        window = person.tool("xdotool", "getactivewindow")
        for place in ((162, 12), (220, 88)):
            person.tool(
                "xdotool", "mousemove", "--window", window, *place, "sleep", 0.3, "click", 1, "sleep", 1
            )
        until(is_on)
        person.keys("ctrl+alt+x")
        recording.communicate(timeout=90)
        assert "- check: [View, Line Numbers]\n" in job.read_text()
        done = person.run("run", job, "--yes")
        assert done.returncode == 0, done.stderr
        assert is_on()
    finally:
        person.desktop.end(app)
