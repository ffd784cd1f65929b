"""What was released keeps working: the API, the commands and their flags, the JSON keys and the MCP tools."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_nothing_released_is_gone_or_changed(desktop):
    today = subprocess.run(
        [sys.executable, HERE / "surface.py"], env=desktop.env, capture_output=True, text=True, timeout=300
    )
    assert today.returncode == 0, today.stderr
    released = (HERE / "surface.txt").read_text().splitlines()
    assert sorted(set(released) - set(today.stdout.splitlines())) == []
