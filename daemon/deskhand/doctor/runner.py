"""Runs each check in a process of its own, since a broken library may hang or abort instead of raising."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from deskhand.doctor import Finding
from deskhand.doctor.checks import CHECKS, Check
from deskhand_service.background import module_command

TIMEOUT = 60
AT_ONCE = 4


def examine() -> Iterator[tuple[str, Finding]]:
    """Yields each check's finding, in order, as soon as it is known."""
    with ThreadPoolExecutor(AT_ONCE) as pool:

        def after_its_need(name: str, check: Check) -> Finding:
            if check.needs and found[check.needs].result().status in ("failed", "skipped"):
                return Finding("skipped", f"It needs the {check.needs}.")
            return _in_a_process(name, check)

        found: dict[str, Future[Finding]] = {}
        for name, check in CHECKS.items():
            found[name] = pool.submit(after_its_need, name, check)
        for name, finding in found.items():
            yield name, finding.result()


def _in_a_process(name: str, check: Check) -> Finding:
    try:
        done = subprocess.run(
            module_command("deskhand.doctor.checks", name),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        return Finding(check.if_broken, f"The check got no answer in {TIMEOUT} s.", check.fix)
    try:
        return Finding(**json.loads(done.stdout.splitlines()[-1]))
    except (IndexError, ValueError, TypeError):
        said = [line for line in done.stderr.splitlines() if line.strip()]
        # Qt gives the cause first, and then advice that doesn't apply.
        cause = next((line for line in said if line.startswith("qt.qpa")), said[-1] if said else "")
        return Finding(
            check.if_broken, cause or f"The check crashed, with code {done.returncode}.", check.fix
        )
