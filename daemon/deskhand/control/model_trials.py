"""Loads one model as a task would, and runs it once. This shows that it works, not that it is right."""

from __future__ import annotations

import numpy as np

from deskhand.control.models import Models
from deskhand.ranking.chooser import load_chooser
from deskhand.ranking.chooser_questions import option
from deskhand.ranking.models import Embedder
from deskhand.ranking.published import PublishedScorer
from deskhand.ranking.results import Listed
from deskhand.ranking.spans import SpanRanker
from deskhand.settings import ModelSettings
from deskhand_parsers.detector import Detector
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons import IconNamer
from deskhand_parsers.published_files import BUILTIN
from deskhand_parsers.recogniser import Recogniser
from deskhand_parsers.runtime import Device
from deskhand_parsers.screen import Pixels

_PICTURE, _ICON = Box(0, 0, 128, 64), Box(20, 20, 44, 44)
_TASK, _NAME = "keep my changes", "Save"


def detector(device: Device) -> None:
    Detector(device).detect(_plus_sign(), _PICTURE, ())


def icons(device: Device) -> None:
    IconNamer(device).name(_plus_sign(), [_ICON])


def recogniser(_: Device) -> None:
    Recogniser()


def published_parser(name: str, device: Device) -> None:
    from deskhand_parsers.published_parser import PublishedParser

    parser = PublishedParser.load(name, device)
    parser.detector.detect(_plus_sign())
    if parser.captioner:
        parser.captioner.name(_plus_sign(), [_ICON])


def embedder(name: str, device: Device) -> None:
    Embedder(name, device).similarity(_TASK, [_NAME])


def builtin_ranker(settings: ModelSettings, device: Device) -> None:
    models = Models(settings.model_copy(update={"ranker": BUILTIN, "device": device}))
    models.ranker.score(_TASK, [], [Listed("button", text=_NAME)])


def published_ranker(name: str, device: Device) -> None:
    PublishedScorer(name, device).score(_TASK, [], [Listed("button", text=_NAME)])


def spans(_: Device) -> None:
    SpanRanker().rank(_TASK, _NAME)


def chooser(settings: ModelSettings, device: Device) -> None:
    if loaded := load_chooser(settings, device):
        loaded.choose(_TASK, [], [option("button", _NAME)])


def _plus_sign() -> Pixels:
    image = np.full((_PICTURE.height, _PICTURE.width, 3), 240, np.uint8)
    image[30:34, 22:42] = image[22:42, 30:34] = 30
    return image
