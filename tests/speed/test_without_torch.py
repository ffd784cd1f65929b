"""The shipped ONNX files against their torch originals, and an installation without the gpu extra."""

import subprocess
import sys
import tomllib
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
import transformers

import deskhand_assets
from deskhand.core.settings import ModelSettings
from deskhand.ranking import bert, models
from deskhand.ranking.checkpoints import BASE, checkpoint
from deskhand.ranking.llm import load_chooser
from deskhand.server.models import Models
from deskhand_parsers.detect import detector
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr import line_models, network, recogniser
from deskhand_parsers.ocr.strokes import lift
from deskhand_parsers.parse_cache import Memory
from deskhand_parsers.runtime import devices
from tests.published import tiny
from tests.speed.desks import Desk

FORM = np.ascontiguousarray(Desk(Random(0)).picture()[24:184, 36:356])
EXTRA = ("torch", "torchvision", "transformers", "ultralytics")


def test_the_detector_agrees_with_torch():
    ours, original = (run(FORM, Memory()) for run in (detector._on_cpu(), detector._on_torch("cpu")))
    np.testing.assert_allclose(ours, original, atol=2e-3)


def test_the_quick_look_agrees_with_torch(parser):
    lines = [lift(FORM, e.box, Box.of(FORM)).ink for e in parser.parse(FORM).elements if e.tag == "text"]
    assert lines
    original = network.load_network(recogniser.model_file())
    quick = line_models.load(recogniser.model_file(), recogniser.FIRST_EAST_ASIAN, "cpu")

    def spelt(steps):
        return [now for before, now in zip([0, *steps], steps, strict=False) if now and now != before]

    for line in (recogniser.shown(line, recogniser._QUICK) for line in lines):
        expected = devices.forward(original, line_models.levels(line[None]))[0].argmax(axis=1)
        assert spelt(quick.run([line])[0][0].best) == spelt(expected) != []


def tiny_embedder(folder, config):
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tiny.tokenizer().save(str(folder / "tokenizer.json"))
    return str(folder)


SIZES = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 80}


def test_any_bert_is_built_without_torch(tmp_path, monkeypatch):
    monkeypatch.setattr(models.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
    folder = tiny_embedder(tmp_path, transformers.BertConfig(initializer_range=0.1, **SIZES))
    texts = ["save", "send a copy to everyone"]
    ours = models.Embedder(folder, "cpu").vectors(texts)
    assert [path.suffix for path in (tmp_path / "cache").iterdir()] == [".onnx"]
    monkeypatch.setattr(bert, "is_supported", lambda _: False)
    np.testing.assert_allclose(ours, models.Embedder(folder, "cpu").vectors(texts), atol=0.01)


def test_the_first_start_needs_nothing_of_the_extra(tmp_path):
    checkpoint(BASE)
    script = f"""
import sys
sys.modules.update(dict.fromkeys({EXTRA}))
import platformdirs, pathlib
platformdirs.user_cache_path = lambda _: pathlib.Path({str(tmp_path)!r})
from deskhand.core.settings import ModelSettings
from deskhand.ranking.stages import Stages
from deskhand.server.model_catalog import catalog, checked
from deskhand_parsers.runtime.devices import choose_device
Stages.keep_standard_names = lambda _: None  # it only takes time
print(*{{checked(model, choose_device("auto")).error for model in catalog(ModelSettings())}})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "None\n", done.stderr
    assert list(tmp_path.glob("embedder-*.onnx"))


@pytest.mark.parametrize(
    ("setting", "use"),
    [
        ({"device": "cuda"}, lambda settings: Models(settings).device),
        ({"parser": "some/parser"}, lambda settings: Models(settings).parser),
        ({"ranker": "some/ranker"}, lambda settings: Models(settings).ranker),
        ({"chooser": "some/chooser"}, lambda settings: load_chooser(settings, "cpu")),
    ],
    ids=["device", "parser", "ranker", "chooser"],
)
def test_a_setting_that_needs_the_extra_says_how_to_get_it(monkeypatch, setting, use):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ModelError, match=rf'models\.{next(iter(setting))} = .*pip install "deskhand\[gpu\]"'):
        use(ModelSettings(**setting))


def test_an_embedder_that_is_no_bert_needs_the_extra(tmp_path, monkeypatch):
    folder = tiny_embedder(tmp_path, transformers.MPNetConfig(**SIZES))
    assert models.Embedder(folder, "cpu").vectors(["save"]).shape == (1, 48)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModelError, match=r"no plain BERT.*deskhand\[gpu\]"):
        models.Embedder(folder, "cpu")


def test_a_gpu_is_used_wherever_torch_already_is(monkeypatch):
    monkeypatch.setattr(devices, "has_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert devices.choose_device("auto") == "cuda"
    monkeypatch.setitem(sys.modules, "torch", None)
    assert devices.choose_device("auto") == "cpu"


def test_the_plain_install_stays_light():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert not [need for need in project["dependencies"] if need.startswith(EXTRA)]
    files = Path(deskhand_assets.__file__).parent.rglob("*")
    assert sum(file.stat().st_size for file in files) < 40e6


def test_the_command_suits_an_environment_without_pip(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pip", None)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert devices.gpu_extra_command().startswith("uv pip install --python")
    (tmp_path / "pipx_metadata.json").touch()
    assert devices.gpu_extra_command().startswith("pipx inject deskhand torch")
