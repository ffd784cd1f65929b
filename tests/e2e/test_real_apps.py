import http.server
import os
import threading
import urllib.parse

import pytest

from tests.support.person import until

FORM = """<!doctype html><meta charset="utf-8"><title>Sign-up form</title>
<form action="/sent" style="margin: 30px; font: 16px sans-serif">
<p><label>Name <input name="name"></label>
<p><label>City<br><input name="city"></label>
<p><label><input type="checkbox" name="news"> Newsletter</label>
<p><button name="how" value="save">Save</button> <button name="how" value="draft">Save as draft</button>
</form>"""


@pytest.fixture
def launch(person, tmp_path):
    started = []

    def start(title, *command):
        own = {name: str(tmp_path / name) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")}
        env = person.env | own | {"LC_ALL": "C.UTF-8", "GSETTINGS_BACKEND": "memory"}
        started.append(person.desktop.launch(command, env=env))
        person.await_window(title)

    yield start
    for process in started:
        process.terminate()
        process.wait()


def test_mousepad(person, launch, tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("")
    launch("note.txt", "mousepad", "--disable-server", note)
    person.do_all('type "Zoë was here" into the text area')
    person.say("click File, then click Save")
    person.keys("ctrl+alt+Return")
    until(lambda: "Save" in (person.status()["proposal"] or {}).get("summary", ""))
    person.keys("ctrl+alt+Return")
    assert until(lambda: note.read_text("utf-8")).strip() == "Zoë was here"


def test_the_prompt_opens_over_a_menu_and_its_entry_can_be_named(person, launch, tmp_path):
    note = tmp_path / "draft.txt"
    note.write_text("")
    launch("draft.txt", "mousepad", "--disable-server", note)
    person.do_all('type "kept" into the text area', "click File")
    assert person.say("click Save")["summary"] == "Click menu item “Save”"
    person.keys("ctrl+alt+Return")
    assert until(lambda: note.read_text("utf-8")).strip() == "kept"


def test_galculator(person, launch):
    launch("galculator", "galculator")
    person.do_all("click 7, click 7, click +, click 5, click =, press ctrl+c")
    assert person.tool("xclip", "-o", "-selection", "clipboard") == "82"


def test_a_form_in_chromium(person, launch, tmp_path):
    received = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/sent"):
                received.append(dict(urllib.parse.parse_qsl(self.path.partition("?")[2])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(FORM.encode())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --test-type"
        flags += " --disable-component-update --disable-sync --password-store=basic --window-size=900,600"
        flags += " --no-sandbox" * (os.geteuid() == 0)
        no_other_host = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        profile, url = f"--user-data-dir={tmp_path / 'profile'}", f"http://127.0.0.1:{server.server_port}/"
        launch("Sign-up form", "chromium", *flags.split(), no_other_host, profile, url)
        person.do_all('type "Zoë" into Name', 'type "Łódź" into City', "click Newsletter", "click Save")
        assert until(lambda: received) == [{"name": "Zoë", "city": "Łódź", "news": "on", "how": "save"}]
        server.shutdown()
