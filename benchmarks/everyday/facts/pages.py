"""Serves the local pages on the loopback, and keeps what they report about themselves."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingMixIn
from typing import Any

from benchmarks.everyday.facts import Facts

PAGES = Path(__file__).parents[1] / "fixtures/pages"


class Site(ThreadingMixIn, HTTPServer):
    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.reports: dict[str, dict[str, Any]] = {}
        """The last report of each load of a page, oldest load first."""

    def address(self, page: str) -> str:
        return f"http://127.0.0.1:{self.server_port}/{page}.html"

    def facts(self) -> Facts:
        loads = list(self.reports.values())
        tabs = [load for load in loads if load["open"]]
        facts = {
            "page loads": " ".join(load["page"] for load in loads),
            "page tabs": " ".join(sorted(load["page"] for load in tabs)),
        }
        for load in loads:
            facts |= {f"field {load['page']} {name}": value for name, value in load["fields"].items()}
        for load in tabs:
            if load["visible"]:
                facts |= {f"page {name}": load[name] for name in ("zoom", "scroll")} | {"page": load["page"]}
        return facts

    def handle_error(self, *_: object) -> None:
        """A browser that is ended drops its connections."""


class Handler(SimpleHTTPRequestHandler):
    server: Site

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments, directory=str(PAGES))

    def do_POST(self) -> None:
        report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if report["count"] > self.server.reports.get(report["load"], {"count": 0})["count"]:
            self.server.reports[report["load"]] = report
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[Site]:
    with Site() as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
