"""The code for a GPU, run by torch on the CPU. Only the move to the device is left out."""

import threading
from random import Random

import numpy as np
import pytest
import torch

from deskhand.core.paths import Paths
from deskhand.core.settings import ModelSettings
from deskhand.ranking.checkpoints import BASE
from deskhand.ranking.models import Embedder
from deskhand.ranking.published import PublishedScorer
from deskhand.ranking.results import Listed
from deskhand.server import models
from deskhand.server.maintenance import Maintenance
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.parser import Parser
from deskhand_parsers.published.captioner import Captioner
from deskhand_parsers.published.detector import USUAL_THRESHOLDS, PublishedDetector
from deskhand_parsers.published.files import CaptionerFiles
from deskhand_parsers.runtime import devices
from tests.published import tiny
from tests.speed.desks import Desk

FORM = Desk(Random(0)).picture()[24:184, 36:356]


@pytest.fixture(autouse=True)
def moved(monkeypatch):
    networks = []
    monkeypatch.setattr(devices, "_moved", lambda network, device: networks.append(network) or network)
    monkeypatch.setattr(devices, "exhausted", threading.Event())
    return networks


def run_out(*_):
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB")


def precisions(networks):
    return [next(network.parameters()).dtype for network in networks]


def named(screen):
    return [(element.tag, element.text, element.label) for element in screen.elements]


def test_the_parser_runs_in_half_precision_and_outlives_the_memory(parser, moved, caplog):
    on_gpu, expected = Parser("cuda"), parser.parse(FORM)
    assert precisions(moved) == [torch.float16] * 3
    assert named(on_gpu.parse(FORM)) == named(expected)
    assert ("input", "1001", "Invoice") in named(expected)
    assert not devices.exhausted.is_set()
    moved[0].register_forward_pre_hook(run_out)
    assert on_gpu.parse(FORM) == expected
    assert caplog.messages == [devices.OUT_OF_MEMORY]


def test_the_embedder_runs_in_half_precision(moved):
    texts = ["save", "zoom in", "send a copy to everyone on the list"]
    on_gpu, on_cpu = (Embedder(BASE, device).similarity("keep it", texts) for device in ("cuda", "cpu"))
    assert precisions(moved) == [torch.float16]
    np.testing.assert_allclose(on_gpu, on_cpu, atol=0.02)  # half precision against int8


@pytest.mark.parametrize(
    ("kind", "precision"), [("modernbert", torch.float16), ("deberta-v2", torch.float32)]
)
def test_published_rankers_are_halved_except_deberta(tmp_path, moved, kind, precision):
    tiny.ranker(tmp_path, kind)
    question = "keep it", [], [Listed("button", text="Save")]
    scorer, expected = (
        PublishedScorer(str(tmp_path), "cuda"),
        PublishedScorer(str(tmp_path), "cpu").score(*question),
    )
    assert precisions(moved) == [precision]
    assert scorer.score(*question) == pytest.approx(expected, abs=0.1)
    moved[0].register_forward_pre_hook(run_out)
    assert scorer.score(*question) == expected


def test_published_parsers_are_halved_and_fall_back(tmp_path, moved):
    path, folder = tiny.detector(tmp_path / "model.pt"), tmp_path / "captioner"
    tiny.captioner(folder)
    tiny.tokenizer().save(str(folder / "tokenizer.json"))
    files = CaptionerFiles(
        *(folder / name for name in ("config.json", "model.safetensors", "tokenizer.json"))
    )
    detector, captioner = PublishedDetector(path, USUAL_THRESHOLDS, "cuda"), Captioner(files, "cuda")
    assert precisions(moved) == [torch.float16] * 2
    assert detector.detect(tiny.picture())
    assert captioner.name(tiny.picture(), [Box(0, 0, 32, 32)])[0]
    moved[0].register_forward_pre_hook(run_out)
    assert detector.detect(tiny.picture()) == PublishedDetector(path, USUAL_THRESHOLDS, "cpu").detect(
        tiny.picture()
    )


def test_no_memory_at_load_is_told_once_and_shows_in_the_status(monkeypatch, caplog):
    def load(device):
        try:
            return "on the CPU" if device == "cpu" else run_out()
        except RuntimeError as error:
            raise ModelError("Can't load it.") from error

    monkeypatch.setattr(models, "choose_device", lambda wanted: "cuda")
    loaded, notices = models.Models(ModelSettings()), []
    upkeep = Maintenance(Paths.current(), print, lambda title, detail: notices.append(detail))
    assert loaded.device == "cuda"
    assert [devices.Movable("cuda", load).current for _ in range(2)] == ["on the CPU"] * 2
    upkeep._follow_gpu()
    upkeep._follow_gpu()
    assert (loaded.device, notices, caplog.messages) == (
        "cpu",
        [devices.OUT_OF_MEMORY],
        [devices.OUT_OF_MEMORY],
    )


def test_other_faults_are_not_hidden():
    with pytest.raises(RuntimeError, match="size"):
        devices.Movable("cuda", str).use(lambda _: torch.ones(2) + torch.ones(3))
    assert not devices.exhausted.is_set()
