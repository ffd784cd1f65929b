"""Lists, fetches and tries the models that the settings call for."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import numpy as np

from deskhand.core.settings import NO_CHOOSER, ModelSettings
from deskhand.language import spans
from deskhand.language.spans import SpanRanker
from deskhand.ranking import checkpoints
from deskhand.ranking.llm import load_chooser, option
from deskhand.ranking.models import Embedder
from deskhand.ranking.published import PublishedScorer
from deskhand.ranking.results import Listed
from deskhand.server.models import Models
from deskhand_parsers.detect import network
from deskhand_parsers.detect.detector import Detector
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons import namer
from deskhand_parsers.icons.namer import IconNamer
from deskhand_parsers.ocr import recogniser
from deskhand_parsers.ocr.recogniser import Recogniser
from deskhand_parsers.published import files as published_files
from deskhand_parsers.published.files import BUILTIN
from deskhand_parsers.runtime import hub
from deskhand_parsers.runtime.devices import Device
from deskhand_parsers.screen import Pixels

_PICTURE, _ICON = Box(0, 0, 128, 64), Box(20, 20, 44, 44)
_TASK, _NAME = "keep my changes", "Save"


def _try_detector(device: Device) -> None:
    Detector(device).detect(_plus_sign(), _PICTURE, ())


def _try_icons(device: Device) -> None:
    IconNamer(device).name(_plus_sign(), [_ICON])


def _try_recogniser(_: Device) -> None:
    Recogniser()


def _try_published_parser(name: str, device: Device) -> None:
    from deskhand_parsers.published.parser import PublishedParser

    parser = PublishedParser.load(name, device)
    parser.detector.detect(_plus_sign())
    if parser.captioner:
        parser.captioner.name(_plus_sign(), [_ICON])


def _try_embedder(name: str, device: Device) -> None:
    Embedder(name, device).similarity(_TASK, [_NAME])


def _try_builtin_ranker(settings: ModelSettings, device: Device) -> None:
    models = Models(settings.model_copy(update={"ranker": BUILTIN, "device": device}))
    models.ranker.score(_TASK, [], [Listed("button", text=_NAME)])


def _try_published_ranker(name: str, device: Device) -> None:
    PublishedScorer(name, device).score(_TASK, [], [Listed("button", text=_NAME)])


def _try_spans(_: Device) -> None:
    SpanRanker().rank(_TASK, _NAME)


def _try_chooser(settings: ModelSettings, device: Device) -> None:
    if loaded := load_chooser(settings, device):
        loaded.choose(_TASK, [], [option("button", _NAME)])


def _plus_sign() -> Pixels:
    image = np.full((_PICTURE.height, _PICTURE.width, 3), 240, np.uint8)
    image[30:34, 22:42] = image[22:42, 30:34] = 30
    return image


@dataclass(frozen=True)
class Model:
    role: str
    name: str
    """"builtin", or the hub name or path from the settings."""
    files: Callable[[], Sequence[Path]]
    """Empty until it is downloaded. Connects to nothing, and raises ModelError for a wrong setting."""
    download: Callable[[], object]
    trial: Callable[[Device], None]
    remote: bool = False
    """It runs on a server, so it has no files, and its trial connects."""


def catalog(settings: ModelSettings) -> list[Model]:
    models = [
        _installed("detector", [network.WEIGHTS, network.ARCHITECTURE], _try_detector),
        _installed("icons", [namer.WEIGHTS, namer.VOCABULARY], _try_icons),
        Model(
            "recogniser",
            BUILTIN,
            lambda: [recogniser.model_file()],
            recogniser.model_file,
            _try_recogniser,
        ),
    ]
    if settings.parser != BUILTIN:
        models.append(_parser(settings.parser))
    models += [
        _text_model("embedder", settings.embedder, _try_embedder),
        _adapter(settings),
        _installed("spans", [spans.WEIGHTS], _try_spans),
    ]
    if settings.ranker != BUILTIN:
        models.append(_text_model("ranker", settings.ranker, _try_published_ranker))
    if settings.chooser != NO_CHOOSER:
        models.append(_chooser(settings))
    return models


def _installed(role: str, paths: Sequence[Path], trial: Callable[[Device], None]) -> Model:
    def files() -> Sequence[Path]:
        if lost := [path for path in paths if not path.is_file()]:
            raise ModelError(f"{lost[0]} is missing. Install Deskhand again.")
        return paths

    return Model(role, BUILTIN, files, files, trial)


def _adapter(settings: ModelSettings) -> Model:
    """It can only be tried on top of its base model, and a trial must not download that."""
    folder = network.WEIGHTS.parent
    paths = sorted({folder / "ranker-adapter.safetensors", *folder.glob("ranker-*")})

    def trial(device: Device) -> None:
        if not all(model.files() for model in catalog(settings) if model.role == "embedder"):
            raise ModelError("The embedder that it builds on is missing. Run `deskhand models fetch`.")
        _try_builtin_ranker(settings, device)

    return _installed("adapter", paths, trial)


def _parser(name: str) -> Model:
    return Model(
        "parser",
        name,
        lambda: files.paths if (files := published_files.present(name)) else [],
        lambda: published_files.fetched(name),
        lambda device: _try_published_parser(name, device),
    )


def _chooser(settings: ModelSettings) -> Model:
    name, trial = settings.chooser, partial(_try_chooser, settings)
    if settings.chooser_url:
        where = f"{name} at {urlsplit(settings.chooser_url).netloc}"
        return Model("chooser", where, list, list, trial, remote=True)
    files, download = partial(checkpoints.present, name), partial(checkpoints.fetched, name)
    return Model("chooser", name, files, download, trial)


def _text_model(role: str, name: str, trial: Callable[[str, Device], None]) -> Model:
    def files() -> Sequence[Path]:
        folder = hub.local_folder(name, checkpoints.FILES)
        return [folder / file for file in checkpoints.FILES] if folder else []

    return Model(role, name, files, lambda: checkpoints.checkpoint(name), lambda device: trial(name, device))


@dataclass(frozen=True)
class Report:
    role: str
    model: str
    status: Literal["present", "missing", "remote", "works", "failed"]
    bytes: int | None = None
    files: tuple[str, ...] = ()
    error: str | None = None


def listed(model: Model) -> Report:
    try:
        files = model.files()
        size = sum(file.stat().st_size for file in files)
    except (ModelError, OSError) as error:
        return Report(model.role, model.name, "failed", error=_explained(error))
    if not files:
        return Report(model.role, model.name, "remote" if model.remote else "missing")
    return Report(model.role, model.name, "present", size, tuple(map(os.fspath, files)))


def fetched(model: Model) -> Report:
    try:
        model.download()
    except (ModelError, OSError) as error:
        return Report(model.role, model.name, "failed", error=_explained(error))
    return listed(model)


def checked(model: Model, device: Device, *, connect: bool = False) -> Report:
    """Downloads nothing, so that it tells whether this machine would work offline.

    A remote model is tried only if it may `connect`.
    """
    report = listed(model)
    if report.status != "present" and not (model.remote and connect):
        return report
    try:
        for file in model.files():
            hub.verify(file)
        model.trial(device)
    except Exception as error:  # a damaged file can make a library raise anything, and that is the answer
        return replace(report, status="failed", error=_explained(error))
    return replace(report, status="works")


def _explained(error: Exception) -> str:
    if isinstance(error, ModelError):
        return str(error)
    return f"{type(error).__name__}: {str(error).rstrip('.')}. Check that its files are whole and readable."
