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
from deskhand.ranking import checkpoints
from deskhand.ranking.llm import load_chooser, option
from deskhand.ranking.models import Embedder
from deskhand.ranking.published import PublishedScorer
from deskhand.ranking.ranker import Ranker
from deskhand.ranking.results import Listed
from deskhand_parsers.detect import network
from deskhand_parsers.detect.detector import Detector
from deskhand_parsers.errors import ModelError, require_files
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons import namer
from deskhand_parsers.icons.namer import IconNamer
from deskhand_parsers.ocr.line_models import QUICK_FILE, SCRIPTS_FILE
from deskhand_parsers.ocr.recogniser import Recogniser, model_file
from deskhand_parsers.published import files as published_files
from deskhand_parsers.published.files import BUILTIN
from deskhand_parsers.runtime import hub
from deskhand_parsers.runtime.devices import Device, require_gpu_extra
from deskhand_parsers.screen import Pixels

Trial = Callable[[Device], object]

_ICON = Box(20, 20, 44, 44)
_TASK, _NAME = "keep my changes", "Save"
_QUESTION = _TASK, (), [Listed("button", text=_NAME)]


def _try_published_parser(name: str, device: Device) -> None:
    require_gpu_extra(f'models.parser = "{name}"')
    from deskhand_parsers.published.parser import PublishedParser

    parser = PublishedParser(name, device)
    parser.detector.detect(_plus_sign())
    if parser.captioner:
        parser.captioner.name(_plus_sign(), [_ICON])


def _parser_files(name: str) -> list[Path]:
    return files.paths if (files := published_files.present(name)) else []


def _try_chooser(settings: ModelSettings, device: Device) -> None:
    if loaded := load_chooser(settings, device):
        loaded.choose(_TASK, [], [option("button", _NAME)])


def _plus_sign() -> Pixels:
    image = np.full((64, 128, 3), 240, np.uint8)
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
    trial: Trial
    remote: bool = False
    """It runs on a server, so it has no files, and its trial connects."""


def catalog(settings: ModelSettings) -> list[Model]:
    """Lists the models that the settings call for, in the order in which they work."""
    parser, embedder, ranker, picture = settings.parser, settings.embedder, settings.ranker, _plus_sign()
    detector, icons = network.FILES, [namer.WEIGHTS, namer.VOCABULARY, namer.GRAPH]
    models = [
        _installed("detector", detector, lambda on: Detector(on).detect(picture, Box.of(picture), ())),
        _installed("icons", icons, lambda on: IconNamer(on).name(picture, [_ICON])),
        Model(
            "recogniser",
            BUILTIN,
            lambda: require_files([model_file(), QUICK_FILE, SCRIPTS_FILE]),
            model_file,
            lambda _: Recogniser(),
        ),
    ]
    if parser != BUILTIN:
        files, download = partial(_parser_files, parser), partial(published_files.fetched, parser)
        models.append(Model("parser", parser, files, download, partial(_try_published_parser, parser)))
    models += [
        _text_model("embedder", embedder, lambda on: Embedder(embedder, on).similarity(_TASK, [_NAME])),
        _adapter(settings),
        _installed("spans", [spans.WEIGHTS], lambda _: spans.SpanRanker().rank(_TASK, _NAME)),
    ]
    if ranker != BUILTIN:
        models.append(_text_model("ranker", ranker, lambda on: PublishedScorer(ranker, on).score(*_QUESTION)))
    if settings.chooser != NO_CHOOSER:
        models.append(_chooser(settings))
    return models


def _installed(role: str, paths: Sequence[Path], trial: Trial) -> Model:
    return Model(role, BUILTIN, partial(require_files, paths), partial(require_files, paths), trial)


def _adapter(settings: ModelSettings) -> Model:
    """Our own ranker's files. They are tried on top of the embedder, which a trial must not download."""

    def trial(device: Device) -> None:
        if not all(model.files() for model in catalog(settings) if model.role == "embedder"):
            raise ModelError("The embedder that it builds on is missing. Run `deskhand models fetch`.")
        Ranker(device, settings.embedder).score(*_QUESTION)

    files = [checkpoints.ADAPTER, checkpoints.LEXICON, checkpoints.PURPOSES, checkpoints.SCORER]
    return _installed("adapter", files, trial)


def _chooser(settings: ModelSettings) -> Model:
    name, trial = settings.chooser, partial(_try_chooser, settings)
    if settings.chooser_url:
        where = f"{name} at {urlsplit(settings.chooser_url).netloc}"
        return Model("chooser", where, list, list, trial, remote=True)
    files, download = partial(checkpoints.present, name), partial(checkpoints.fetched, name)
    return Model("chooser", name, files, download, trial)


def _text_model(role: str, name: str, trial: Trial) -> Model:
    def files() -> Sequence[Path]:
        folder = hub.local_folder(name, checkpoints.FILES)
        return [folder / file for file in checkpoints.FILES] if folder else []

    return Model(role, name, files, lambda: checkpoints.checkpoint(name), trial)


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
    """Verifies and tries a model. It downloads nothing, so it tells whether it would work offline.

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
