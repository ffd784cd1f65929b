import json
import subprocess
import sys

from deskhand.core.paths import Paths
from deskhand_parsers.geometry import Box
from tests.ui.harness import TIMEOUT, eventually

TARGET = Box(600, 300, 680, 330)


def test_the_tray_is_single_and_outlives_its_daemons(server, daemon, start_ui):
    tray = start_ui()
    pid_file = Paths.current().ui_pid
    eventually(lambda: pid_file.exists() and pid_file.read_text() == str(tray.pid))
    assert start_ui().wait(TIMEOUT) == 0
    for _ in range(2):
        daemon.listen()
        daemon.accept()
        daemon.propose(TARGET)
        assert server.shown()
        daemon.close()
        eventually(lambda: not server.shown())
    assert tray.poll() is None


def test_without_a_tray_it_skips_odd_lines_and_ends_with_the_connection(daemon, connect_ui, start_ui):
    ui = connect_ui()
    daemon.connection.sendall(b'not json\n[]\n{"event": "from a newer daemon"}\n{"event": "hi')
    daemon.connection.sendall(b'de", "token": 7}\n')
    assert daemon.read() == {"op": "ack", "token": 7}
    daemon.prompt()
    daemon.close()
    assert ui.wait(TIMEOUT) == 0
    assert start_ui("--no-tray").wait(TIMEOUT) == 0


def test_no_display_is_a_plain_error():
    result = subprocess.run([sys.executable, "-m", "deskhand.ui"], capture_output=True, text=True)
    assert result.returncode == 5
    assert result.stderr == "There is no display. Run Deskhand in an X11 session, or set DISPLAY.\n"


def test_the_sample_app_records_each_press(desktop, server, tmp_path):
    record = tmp_path / "record.jsonl"
    app = desktop.launch([sys.executable, "-m", "deskhand.demo.sample_app", record], stdout=subprocess.PIPE)
    with app.stdout:
        assert app.stdout.readline() == b"ready\n"
    server.xdotool("search", "--onlyvisible", "--class", "sample-contacts", "windowactivate", "--sync")
    server.xdotool("key", "A", "Tab", "b", "Tab", "space", "Tab", "space", "Tab", "Tab", "Tab", "space")
    eventually(lambda: record.read_text().count("\n") == 2)
    form = {"name": "A", "email": "b", "subscribe": True}
    assert [json.loads(line) for line in record.read_text().splitlines()] == [
        {"pressed": "Save", **form, "row": None},
        {"pressed": "Edit", **form, "row": "Accounts"},
    ]
