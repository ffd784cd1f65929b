"""Whole tasks, judged by what the app received."""

import json
import sys
from pathlib import Path
from unittest import mock

import pytest

import deskhand
from tests.support.office import Office
from tests.support.person import until

APP = Path(__file__).parents[1] / "support/studio_app.py"


@pytest.fixture
def studio(person, tmp_path):
    log = tmp_path / "log"
    app = person.desktop.launch([sys.executable, APP, log])
    person.await_window("Studio")

    def events(*, with_looks=False):
        logged = [json.loads(line) for line in log.read_text().splitlines()]
        return [event for event in logged if with_looks or not event.startswith(("tab ", "opened "))]

    yield events
    person.desktop.end(app)


def test_commands_in_closed_menus_and_their_forms(person, studio):
    code, outcome = person.do("export as pdf", "--yes")
    assert (code, studio()) == (0, ["PDF"]), outcome
    assert [step["action"] for step in outcome["steps"]] == ["click", "hover", "click"]

    code, outcome = person.do("log in as ada with password x1-Zebra and save this as Q3 plan.txt", "--yes")
    assert (code, studio()[1:]) == (0, ["in as ada", "saved Q3 plan.txt"]), outcome
    stored = b"".join(path.read_bytes() for path in person.home.iterdir() if path.is_file())
    assert b"x1-Zebra" not in stored and "x1-Zebra" not in json.dumps(outcome)
    assert "menus" in person.run("learnt").stdout

    code, outcome = person.do("log in as ada with password nope-123", "--yes")
    assert code == 1 and "Wrong name or password" in outcome["reason"]


def test_it_stops_and_says_why(person, studio):
    code, outcome = person.do("sync", "--yes")
    assert code == 1 and outcome["reason"].startswith("Stuck") and not outcome["steps"][-1]["verified"]
    code, outcome = person.do("click Rows", "--yes")
    assert code == 4 and "deletes" in outcome["reason"]
    code, outcome = person.do("close tab", "--yes")
    assert code == 3 and "Edit > Close Other Tabs" in outcome["reason"]
    assert studio() == ["ignored"]
    assert [event for event in studio(with_looks=True) if event.startswith("tab ")][-1] == "tab General"


def test_drop_downs_tabs_and_lists(person, studio):
    person.do_all("select Violet", "click Landscape", "click Places", "select Cadiz and Lyon")
    assert studio() == ["Violet", "Landscape", "Cadiz", "Cadiz Lyon"]


def test_a_script_s_task_keeps_to_its_window(person, studio, tmp_path):
    with mock.patch.dict("os.environ", person.env), deskhand.connect(yes=True, window="Studio") as desk:
        desk.do("export as png", timeout=0)
        with Office(person.desktop, tmp_path) as office:
            desk.do('save this as "plan.txt"')
            assert office.untouched
        with pytest.raises(deskhand.DeclinedError, match="deletes"):
            desk.do("delete rows", timeout=0)
    assert studio() == ["PNG", "saved plan.txt"]


def test_only_the_menu_entry_is_asked_about_and_a_no_closes_the_menu(person, studio):
    command, proposal = person.propose("export as png")
    assert proposal["summary"] == "Click menu item “PNG”"
    person.run("cancel")
    assert person.outcome(command)[0] == 4
    command, proposal = person.propose("export as png")
    person.keys("ctrl+alt+Return")
    assert person.outcome(command)[0] == 0
    until(lambda: studio() == ["PNG"])
