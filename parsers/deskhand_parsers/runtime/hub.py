"""Finds a model's files: in a folder, in the hub's cache, or by download."""

from __future__ import annotations

import hashlib
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from deskhand_parsers.errors import ModelError

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 5.0


def model_folder(model: str, files: Sequence[str]) -> Path:
    """Returns the folder that holds the files, downloading them only if one is not cached."""
    return local_folder(model, files) or _download(model, files)


def local_folder(model: str, files: Sequence[str]) -> Path | None:
    """Returns the files' folder, or None for a hub model that is not wholly cached. Never connects."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if missing := [name for name in files if not (folder / name).is_file()]:
            raise ModelError(f"The model folder {folder} lacks {', '.join(missing)}. Copy them there.")
        return folder.absolute()

    if (cached := _cached_folder(model)) and all((cached / name).is_file() for name in files):
        return cached
    _check_hub_name(model)
    return None


def cached_names(model: str) -> list[str]:
    """The files of a hub model that are on this machine. Connects to nothing."""
    _check_hub_name(model)
    return names_in(cached) if (cached := _cached_folder(model)) else []


def _cached_folder(model: str) -> Path | None:
    """Goes by the cache's layout, since the library's own look-up takes a tenth of a second to import."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants

    cache = Path(constants.HF_HUB_CACHE) / f"models--{model.replace('/', '--')}"
    head = cache / "refs" / "main"
    # Unlike pathlib's, this doesn't raise for a name that is too long.
    return cache / "snapshots" / head.read_text().strip() if os.path.isfile(head) else None  # noqa: PTH113


def published_names(model: str, wanted: str) -> list[str]:
    """The files that the hub has of a model. `wanted` tells the user what a folder would need instead."""
    _check_hub_name(model)
    from huggingface_hub import constants, model_info

    try:
        files = model_info(model, timeout=constants.HF_HUB_ETAG_TIMEOUT).siblings
    except Exception as error:  # as in _download
        raise _refusal(model, wanted, error) from error
    return [file.rfilename for file in files or ()]


def names_in(folder: Path) -> list[str]:
    """Lists a folder's files, only three levels deep in case it is somebody's home."""
    files = (file for pattern in ("*", "*/*", "*/*/*") for file in folder.glob(pattern) if file.is_file())
    return sorted(file.relative_to(folder).as_posix() for file in files)


def verify(file: Path) -> None:
    """Checks a file of the hub's cache against the SHA-256 that it is stored under."""
    blob = file.parent / file.readlink() if file.is_symlink() else file
    if blob.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", blob.name):
        with file.open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != blob.name:
                raise ModelError(
                    f"{file.name} is not what the hub published. "
                    f"Delete {file.resolve()}, then run `deskhand models fetch`."
                )


def _check_hub_name(model: str) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils._validators import validate_repo_id

    try:
        validate_repo_id(model)
    except HFValidationError as error:
        raise ModelError(
            f'The model "{model}" is neither a folder nor a hub name such as owner/name. Correct the setting.'
        ) from error


def _root(path: str, name: str) -> Path:
    return Path(path).parents[len(PurePosixPath(name).parts) - 1]


def _download(model: str, files: Sequence[str]) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # A download retries for minutes and then hides the cause; a plain look-up does neither.
        timeout = constants.HF_HUB_ETAG_TIMEOUT
        size = sum(get_hf_file_metadata(hf_hub_url(model, name), timeout=timeout).size or 0 for name in files)
        log.info("Downloading %s, %.0f MB (only the first time)", model, size / 1e6)
        with _progress()(desc=model, total=size, unit="B", unit_scale=True) as bar:
            paths = [hf_hub_download(model, name, tqdm_class=_feeding(bar)) for name in files]
    except Exception as error:  # the errors of the hub's HTTP client differ between its versions
        raise _refusal(model, ", ".join(files), error) from error
    return _root(paths[-1], files[-1])


def _progress() -> Any:
    """Returns a tqdm class: a bar on a terminal, and a line now and then in a pipe or a log."""
    from huggingface_hub import constants
    from huggingface_hub.utils.tqdm import enable_progress_bars, tqdm

    if constants.HF_HUB_DISABLE_PROGRESS_BARS is None:
        enable_progress_bars()  # silencing transformers, to load an earlier model, silences the hub too

    class Lines(tqdm):
        def __init__(self, **options: Any) -> None:
            pace = {"delay": SECONDS_BETWEEN_LINES, "mininterval": SECONDS_BETWEEN_LINES, "miniters": 1}
            super().__init__(**options | pace | {"disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def display(self, *_: object, **__: object) -> None:
            log.info("%s: %.0f of %.0f MB", self.desc, self.n / 1e6, (self.total or self.n) / 1e6)

    return tqdm if sys.stderr and sys.stderr.isatty() else Lines


def _feeding(bar: Any) -> Any:
    """Returns a tqdm class that shows nothing and adds one file's progress to the bar of them all."""
    from huggingface_hub.utils.tqdm import tqdm

    class Part(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            bar.update(n)

        def update_transfer(self, n: float = 1) -> None:
            """Without this, a Xet download would make a second bar, and count its bytes twice."""

    return Part


def _refusal(model: str, wanted: str, error: Exception) -> ModelError:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        advice = f"the hub lacks it or one of its files, or refuses it ({status}). Check the name"
    else:
        cause = (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")
        advice = f"{cause}. Check the network connection and the free disk space"
    return ModelError(
        f"Can't fetch the model {model}: {advice}, or set the model to a folder that holds {wanted}."
    )
