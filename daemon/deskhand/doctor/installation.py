"""Checks that need no desktop."""

from __future__ import annotations

import shutil
import tempfile

from deskhand.core.errors import BadInputError
from deskhand.core.paths import Paths
from deskhand.core.settings import Settings, load_settings
from deskhand.doctor import Finding
from deskhand_service.launcher import Launcher
from deskhand_service.manager import REPAIR
from deskhand_service.platforms import manager_for


def usable_settings() -> Settings:
    """Returns the settings, or the defaults if the file is at fault, which has a check of its own."""

    try:
        return load_settings(Paths.current().settings)
    except BadInputError:
        return Settings()


def settings() -> Finding:

    path = Paths.current().settings
    load_settings(path)
    return Finding("ok", str(path) if path.exists() else "The defaults.")


def files() -> Finding:

    paths = Paths.current()
    for folder in (paths.log.parent, paths.daemon_lock.parent):
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"trial")
    return Finding("ok", str(paths.data))


def models() -> Finding:
    from deskhand.server.model_catalog import catalog, listed

    reports = [listed(model) for model in catalog(usable_settings().models)]
    if failed := [f"{report.role}: {report.error}" for report in reports if report.status == "failed"]:
        return Finding("failed", " ".join(failed), "Mend that, then run `deskhand models check`.")
    if missing := [report.role for report in reports if report.status == "missing"]:
        return Finding(
            "warning", f"Not downloaded yet: {', '.join(missing)}.", "Run `deskhand models fetch`."
        )
    return Finding("ok", f"All {len(reports)} are here. `deskhand models check` loads and tries each.")


def gpu() -> Finding:
    from deskhand_parsers.runtime.devices import choose_device, gpu_extra_command, has_gpu_extra
    from deskhand_parsers.runtime.gpu_probe import has_gpu

    wanted = usable_settings().models.device
    if (device := choose_device(wanted)) != "cpu":
        import torch

        torch.ones(8, device=device).sum().item()  # a build that lacks this card's kernels fails only here
        return Finding("ok", f"Models run on {torch.cuda.get_device_name() if device == 'cuda' else 'MPS'}.")
    if wanted == "auto" and not has_gpu_extra() and (has_gpu() or shutil.which("nvidia-smi")):
        return Finding(
            "warning",
            "This machine has a GPU, but models run on the CPU, since the gpu extra isn't installed.",
            f"Run `{gpu_extra_command()}`, which takes about 6 GB on Linux. "
            'Or set models.device to "cpu", which ends this warning.',
        )
    if wanted == "auto" and shutil.which("nvidia-smi"):
        return Finding(
            "warning",
            "NVIDIA's driver is installed, but torch can't use a GPU, so models run on the CPU.",
            "Check that `nvidia-smi` works, and install a CUDA build of torch that suits that driver.",
        )
    why = "as the settings ask" if wanted == "cpu" else "since no usable GPU was found"
    return Finding("ok", f"Models run on the CPU, {why}.")


def service() -> Finding:

    found = manager_for().status(Launcher.current())
    if found.state == "missing":
        return Finding("ok", "Not installed. `deskhand service install` starts Deskhand at login.")
    if found.problem:
        return Finding("warning", f"It is {found.state}: {found.problem}.", REPAIR)
    return Finding("ok", "Deskhand starts at login.")


def daemon() -> Finding:
    from deskhand.server.launch import daemon_status

    if (status := daemon_status()) is None:
        return Finding("ok", "Not running. `deskhand start` starts it.")
    if problem := status.get("settings_problem"):
        return Finding("warning", f"It goes on with its old settings. {problem}", "Mend and save the file.")
    return Finding("ok", f"It is {status['state']} (process {status['pid']}).")
