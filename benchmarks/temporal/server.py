"""A real Temporal server on a free port of the loopback address."""

from __future__ import annotations

import asyncio
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from typing import Self

from temporalio.client import Client
from temporalio.service import RPCError
from temporalio.testing import WorkflowEnvironment

from deskhand.core.polling import poll

INSTALLED = Path(sys.prefix, "temporal")


def program() -> str:
    """Returns the `temporal` on PATH, or the one that `make test` installed, or else the SDK's download."""
    if found := shutil.which("temporal") or shutil.which("temporal", path=INSTALLED / "bin"):
        return found

    async def download() -> None:
        INSTALLED.mkdir(exist_ok=True)
        await (await WorkflowEnvironment.start_local(download_dest_dir=str(INSTALLED))).shutdown()

    if not any(INSTALLED.glob("temporal*")):
        asyncio.run(download())
    return str(min(INSTALLED.glob("temporal*")))


class Server:
    def __init__(self, store: Path | None = None) -> None:
        """Without a `store`, it forgets everything when it ends."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{port}"
        self._command = [program(), "server", "start-dev", "--headless", "--ip=127.0.0.1", f"--port={port}"]
        self._command += [f"--db-filename={store}"] if store else []

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        quiet = subprocess.DEVNULL
        env = {"GOGC": "400", **os.environ}  # trades memory for CPU time
        self.process = subprocess.Popen(self._command, stdout=quiet, stderr=quiet, env=env)
        if not poll(lambda: asyncio.run(self._answers()), 120, 0.1):
            self.kill()
            raise RuntimeError(f"The server didn't start: {' '.join(self._command)}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    async def _answers(self) -> bool:
        try:
            await (await Client.connect(self.address)).count_workflows()
        except (RuntimeError, RPCError):
            return False
        return True
