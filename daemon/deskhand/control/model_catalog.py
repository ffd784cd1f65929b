"""Every model that the settings call for: where its files are, how to get them, and how to try it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from deskhand.control import model_trials
from deskhand.ranking import checkpoints, chooser_files, span_network
from deskhand.settings import NO_CHOOSER, ModelSettings
from deskhand_parsers import hub, icons, network, published_files, recogniser
from deskhand_parsers.errors import ModelError
from deskhand_parsers.published_files import BUILTIN
from deskhand_parsers.runtime import Device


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
        _installed("detector", [network.WEIGHTS, network.ARCHITECTURE], model_trials.detector),
        _installed("icons", [icons.WEIGHTS, icons.VOCABULARY], model_trials.icons),
        Model(
            "recogniser",
            BUILTIN,
            lambda: [recogniser.model_file()],
            recogniser.model_file,
            model_trials.recogniser,
        ),
    ]
    if settings.parser != BUILTIN:
        models.append(_parser(settings.parser))
    models += [
        _text_model("embedder", settings.embedder, model_trials.embedder),
        _adapter(settings),
        _installed("spans", [span_network.WEIGHTS], model_trials.spans),
    ]
    if settings.ranker != BUILTIN:
        models.append(_text_model("ranker", settings.ranker, model_trials.published_ranker))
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
        model_trials.builtin_ranker(settings, device)

    return _installed("adapter", paths, trial)


def _parser(name: str) -> Model:
    return Model(
        "parser",
        name,
        lambda: files.paths if (files := published_files.present(name)) else [],
        lambda: published_files.fetched(name),
        lambda device: model_trials.published_parser(name, device),
    )


def _chooser(settings: ModelSettings) -> Model:
    name, trial = settings.chooser, partial(model_trials.chooser, settings)
    if settings.chooser_url:
        where = f"{name} at {urlsplit(settings.chooser_url).netloc}"
        return Model("chooser", where, list, list, trial, remote=True)
    files, download = partial(chooser_files.present, name), partial(chooser_files.fetched, name)
    return Model("chooser", name, files, download, trial)


def _text_model(role: str, name: str, trial: Callable[[str, Device], None]) -> Model:
    def files() -> Sequence[Path]:
        folder = hub.local_folder(name, checkpoints.FILES)
        return [folder / file for file in checkpoints.FILES] if folder else []

    return Model(role, name, files, lambda: checkpoints.checkpoint(name), lambda device: trial(name, device))
