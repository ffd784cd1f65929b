"""The doctor's check of browsers, on a real one."""

import json
import subprocess
import sys

import pytest

from benchmarks.desktop import chromium
from tests.support.person import Person, until


@pytest.mark.parametrize(("flags", "status"), [([], "warning"), (["--force-renderer-accessibility"], "ok")])
def test_a_browser_without_a_tree_is_named_with_its_flag(desktop, tmp_path, flags, status):
    def finding():
        command = [sys.executable, "-m", "deskhand.doctor.checks", "browsers"]
        found = json.loads(
            subprocess.run(command, env=desktop.env, capture_output=True).stdout.splitlines()[-1]
        )
        return found if found["status"] == status else None

    desktop.env["ACCESSIBILITY_ENABLED"] = "1"
    desktop.launch([*chromium(tmp_path), *flags, "data:text/html,<title>Page</title><button>Go</button>"])
    Person(desktop).await_window("Page")
    found = until(finding)
    assert (
        "Each open browser" in found["detail"] if flags else "--force-renderer-accessibility" in found["fix"]
    )
