"""Every kind of command through the Python API, judged by what the app stored."""

import json
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from PIL import Image

import deskhand
from tests.support.office import Office
from tests.support.person import until

SECRET = "Tr0ub4dor&3"


@pytest.fixture
def stored(person, tmp_path):
    path = tmp_path / "state.json"
    app = person.desktop.launch([sys.executable, Path(__file__).parents[1] / "support/workshop_app.py", path])
    person.await_window("Workshop")
    yield lambda key: json.loads(path.read_text()).get(key)
    app.terminate()
    app.wait()


@pytest.fixture
def desk(person, stored):
    with (
        mock.patch.dict("os.environ", person.env),
        deskhand.connect(yes=True, window="Workshop", secrets=[SECRET]) as connected,
    ):
        yield connected


def test_fields(desk, stored, person):
    desk.fill("Name", "first")
    desk.fill("Name", "Zoë 007")
    assert desk.read("Name") == stored("Name") == "Zoë 007"
    desk.focus("Name")
    desk.type("!")
    desk.press("backspace")
    desk.press("backspace")
    assert stored("Name") == "Zoë 00"
    subprocess.run(
        ["xclip", "-selection", "clipboard"], input=b"mine", env=person.env, stdout=subprocess.DEVNULL
    )
    desk.fill("Key", "Łódź", input="paste")
    assert stored("Key") == "Łódź"
    desk.close()
    assert until(lambda: person.tool("xclip", "-o", "-selection", "clipboard") == "mine")


def test_a_field_that_drops_characters_fails_the_step(desk, stored):
    with pytest.raises(deskhand.DeskhandError, match="shows “1234” after typing “123456”") as caught:
        desk.fill("Code", "123456", timeout=1)
    assert caught.value.input_sent
    with pytest.raises(deskhand.BadInputError, match="line break") as caught:
        desk.fill("Name", "a\nb")
    assert not caught.value.input_sent


def test_text_wider_than_its_field_is_filled_and_read_whole(desk, stored):
    desk.fill("Name", text := "A name that is far too long for so small a field as this")
    assert stored("Name") == text
    assert desk.read("Name", timeout=0) == text


def test_checkboxes_drop_downs_and_menus(desk, stored):
    desk.check("Urgent")
    desk.check("Urgent")
    assert stored("Urgent") is True
    desk.uncheck("Urgent")
    assert stored("Urgent") is False
    desk.select("Country", "Spain")
    assert stored("Country") == "Spain"
    desk.menu("Tools", "Export", "PDF")
    assert stored("menu") == "PDF"
    desk.menu("Tools", "Send")
    assert (stored("menu"), stored("sent")) == ("Send", None)


def test_hover_and_drag(desk, stored):
    desk.hover("Archive")
    assert stored("hovered")
    desk.drag("report.pdf", "Archive")
    assert stored("dropped")


def test_tables(desk):
    rows = desk.read_table("Part", "Remark", "Stock")
    assert [(row.cells["Part"], row.cells["Stock"]) for row in rows] == [
        (f"P-10{n}", f"{7 * n}") for n in range(6)
    ]
    assert rows[1].cells["Remark"] == ""
    assert [row.clipped for row in rows] == [(), (), ("Remark",), (), (), ()]
    desk.scroll("down", over="P-102", notches=1, until={"visible": "Totals"})
    assert desk.read({"row_with": "Totals", "below": "Stock", "regex": r"\d"}) == "1330"


def test_a_then_that_was_true_before_fails_and_the_click_is_not_repeated(desk, stored):
    with pytest.raises(deskhand.DeskhandError, match="hasn't become true"):
        desk.click("Send", then={"visible": "Sent off"}, timeout=1)
    assert stored("sent") == 1


def test_errors_say_what_was_seen(desk, stored):
    with pytest.raises(
        deskhand.NotFoundError, match=r"(?s)“Send now” is not on the screen.*no input.*“Send”"
    ):
        desk.click("Send now", timeout=0)
    with pytest.raises(deskhand.NotFoundError, match=r"(?s)“Payroll”.*“Workshop”"):
        desk.click("Send", window="Payroll", timeout=0)
    with pytest.raises(deskhand.BadInputError, match="rightof"):
        desk.click({"rightof": "Name"})
    with pytest.raises(deskhand.DeclinedError, match="asks a person"):
        desk.confirm("Go on?")
    assert stored("sent") is None
    desk.do("click the Send button")
    assert stored("sent") == 1


def test_a_secret_reaches_no_picture_or_file(desk, stored, person, tmp_path):
    desk.fill("Password", SECRET)
    desk.fill("Key", SECRET)
    assert stored("Password") == stored("Key") == SECRET
    with pytest.raises(deskhand.DeskhandError) as caught:
        desk.fill("Code", SECRET, timeout=0)
    assert "Tr0u" not in str(caught.value)
    desk.screenshot(tmp_path / "shot.png")
    desk.close()
    assert np.mean(np.array(Image.open(tmp_path / "shot.png")).max(axis=2) == 0) > 0.03
    assert "ub4d" not in person.run("parse", tmp_path / "shot.png").stdout
    assert not any(SECRET.encode() in path.read_bytes() for path in person.home.rglob("*") if path.is_file())


def test_a_script_needs_no_daemon_and_passes_the_same_gate(newcomer, tmp_path):
    with (
        Office(newcomer.desktop, tmp_path) as office,
        mock.patch.dict("os.environ", newcomer.env),
        deskhand.connect(yes=True, window="Office") as desk,
    ):
        with pytest.raises(deskhand.DeclinedError):
            desk.click("Delete account")
        desk.click({"text": "Open", "row_with": "Invoice 1004"})
        desk.click("Delete account", allow_risky=True)
        assert office.pressed == ["Open Invoice 1004", "Delete account"]


def test_cancel_frees_the_desktop_from_a_connection_that_is_idle(desk, stored, person):
    person.run("cancel")
    person.await_state("idle")
    with pytest.raises(deskhand.StoppedError):
        desk.click("Send")
    assert stored("sent") is None
