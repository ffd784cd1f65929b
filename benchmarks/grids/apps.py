"""Opens a sheet in one toolkit, on a private desktop."""

from __future__ import annotations

import csv
import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.desktop import chromium
from benchmarks.grids.sheets import Sheet
from deskhand.core.polling import poll
from deskhand.desktop.virtual import VirtualDesktop

TITLE = "Grid trial"
HERE = Path(__file__).parent
# Cells report an edit when they lose the focus, as a web grid's do.
SCRIPT = """
for (const cell of document.querySelectorAll("tbody td")) {
  let before = cell.textContent;
  cell.onkeydown = event => { if (event.key == "Enter") { event.preventDefault(); cell.blur(); } };
  cell.onblur = () => {
    if (before == cell.textContent) return;
    before = cell.textContent;
    fetch("/", {method: "POST", body: JSON.stringify([+cell.dataset.row, +cell.dataset.column, before])});
  };
}"""
CALC_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product">
<prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Save/Document">
<prop oor:name="WarnAlienFormat"><value>false</value></prop></item>
</oor:items>"""


@contextmanager
def showing(
    desktop: VirtualDesktop, folder: Path, toolkit: str, sheet: Sheet, tree: bool = True
) -> Iterator[Path]:
    """Gives the file in which the app logs each edit as [row, column, text]. Calc logs none."""
    spec, edits = folder / "sheet.json", folder / "edits.jsonl"
    spec.write_text(json.dumps(asdict(sheet)))
    edits.write_text("")
    with ExitStack() as cleanup:
        if toolkit in ("qt", "tk"):
            command = [sys.executable, str(HERE / f"{toolkit}_app.py"), str(spec), str(edits)]
        elif toolkit in ("gtk", "gtk4"):
            version = "4.0" if toolkit == "gtk4" else "3.0"
            command = ["/usr/bin/python3", str(HERE / "gtk_app.py"), str(spec), str(edits), version]
        elif toolkit == "html":
            port = cleanup.enter_context(_serving(_page(sheet), edits))
            command = [part for part in chromium(folder) if part != "--start-maximized"]
            command += ["--force-renderer-accessibility", "--window-size={},{}".format(*sheet.size)]
            command.append(f"--app=http://127.0.0.1:{port}/")
        else:
            command = _calc(folder, sheet)
        trees = {
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            "ACCESSIBILITY_ENABLED": "1",
            "GSK_RENDERER": "cairo",
        }
        app = desktop.launch(command, env=desktop.env | (trees if tree else {}) | {"HOME": str(folder)})
        cleanup.callback(desktop.end, app)
        search = ["xdotool", "search", "--onlyvisible", "--name", TITLE]
        if not poll(lambda: subprocess.run(search, env=desktop.env, capture_output=True).stdout, 120, 0.3):
            raise SystemExit(f"The {toolkit} app showed no window. Run scripts/system-packages bench.")
        yield edits


def _calc(folder: Path, sheet: Sheet) -> list[str]:
    (profile := folder / "calc/user").mkdir(parents=True, exist_ok=True)
    (profile / "registrymodifications.xcu").write_text(CALC_SETTINGS)
    with (path := folder / f"{TITLE}.csv").open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([sheet.columns, *sheet.rows])
    quoted_is_text = "--infilter=CSV:44,34,76,1,,1033,true"
    own = f"-env:UserInstallation={profile.parent.as_uri()}"
    return ["soffice", own, "--norestore", "--nologo", "--nolockcheck", quoted_is_text, str(path)]


def _page(sheet: Sheet) -> str:
    corner = "<th></th>" * sheet.numbered
    head = corner + "".join(f"<th>{escape(name)}</th>" for name in sheet.columns)
    filters = corner + "<td><input placeholder=Filter size=6></td>" * len(sheet.columns)
    body = "".join(
        "<tr>"
        + f"<th>{row + 1}</th>" * sheet.numbered
        + "".join(
            f"<td contenteditable data-row={row} data-column={column}>{escape(text)}</td>"
            for column, text in enumerate(cells)
        )
        for row, cells in enumerate(sheet.rows)
    )
    lines = (
        "td, th {border: 1px solid #ccc}" if sheet.ruled else "tbody tr:nth-child(even) {background: #eee}"
    )
    return f"""<!doctype html><meta charset=utf-8><title>{TITLE}</title><style>
        body {{font: {sheet.points}pt "{sheet.font}"}} table {{border-collapse: collapse}} {lines}
        td, th {{padding: 4px 8px; text-align: left; white-space: nowrap; height: 1.3em}}
        td {{min-width: {sheet.column_width - 17}px}} thead {{position: sticky; top: 0; background: #dde3ea}}
        </style><h3>Orders</h3><table><thead><tr>{head}{f"<tr>{filters}" * sheet.filters}<tbody>{body}</table>
        <p>{len(sheet.rows)} records</p><script>{SCRIPT}</script>"""


@contextmanager
def _serving(page: str, edits: Path) -> Iterator[int]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page.encode())

        def do_POST(self) -> None:
            with edits.open("ab") as log:
                log.write(self.rfile.read(int(self.headers["Content-Length"])) + b"\n")
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()
