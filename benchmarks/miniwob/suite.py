"""Serves the suite's pages to a browser, one seeded episode at a time, and hears their rewards."""

from __future__ import annotations

import json
import queue
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import platformdirs

RELEASE = "miniwob==1.1.0"
LOAD_TIMEOUT = 120
# The suite's own time limit is lifted: the time taken is reported instead.
REFEREE = """<script>
const tell = (what, body) => fetch("/" + what, {method: "POST", body: JSON.stringify(body)});
addEventListener("load", () => setTimeout(() => {
  fetch("/next").then(reply => reply.text()).then(address => location.replace(address));
  if (typeof core === "undefined") return;
  const end = core.endEpisode;
  core.endEpisode = (reward, ...rest) => {
    if (core.EP_TIMER !== null) tell("reward", reward);
    end(reward, ...rest);
  };
  core.EPISODE_MAX_TIME = 600000;
  Math.seedrandom(core.QueryString.seed);
  core.startEpisodeReal();
  const words = core.getUtterance();
  requestAnimationFrame(() => setTimeout(() => tell("words", words.utterance || words), 300));
}));
</script>"""


def pages() -> Path:
    """Only the wheel's pages are wanted, so it is unpacked and not installed with its dependencies."""
    folder = platformdirs.user_cache_path("deskhand") / RELEASE.replace("==", "-")
    if not (folder / "miniwob/html").is_dir():
        command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", str(folder), RELEASE]
        subprocess.run(command, check=True)
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(folder)
    return folder / "miniwob/html"


class Suite:
    def __init__(self) -> None:
        self.heard: dict[str, queue.SimpleQueue[Any]] = {
            name: queue.SimpleQueue() for name in ("next", "words", "reward")
        }
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, self))
        self._server.daemon_threads = True
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.address = f"http://127.0.0.1:{self._server.server_port}/"

    def begin(self, task: str, seed: int) -> str:
        """Returns the episode's instruction once it is on the screen."""
        self.heard["reward"] = queue.SimpleQueue()
        self.heard["next"].put(f"/miniwob/{task}.html?seed={seed}")
        return str(self.heard["words"].get(timeout=LOAD_TIMEOUT))

    def reward(self) -> float | None:
        try:
            return float(self.heard["reward"].get(timeout=0.5))
        except queue.Empty:
            return None


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, suite: Suite, *arguments: Any) -> None:
        self._suite = suite
        super().__init__(*arguments, directory=str(pages()))

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if self.path == "/next":
            self._answer(self._suite.heard["next"].get())
        elif self.path == "/" or (file.suffix == ".html" and file.is_file()):
            self._answer((file.read_text() if file.is_file() else "") + REFEREE)
        else:
            super().do_GET()

    def do_POST(self) -> None:
        self._suite.heard[self.path[1:]].put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._answer("")

    def log_message(self, *_: Any) -> None:
        pass

    def _answer(self, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(text.encode())
