"""Random networks of the published models' sizes, run by Deskhand's own code for those models."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.speed.baseline import CROSS_ENCODER
from deskhand.ranking import published
from deskhand.ranking.checkpoints import checkpoint
from deskhand.ranking.results import Listed
from deskhand_parsers.geometry import Box
from deskhand_parsers.published.files import CaptionerFiles
from deskhand_parsers.runtime import loaders
from deskhand_parsers.runtime.devices import Device
from deskhand_parsers.screen import Pixels

ICONS, CANDIDATES = 64, 50


def work_published_sizes(
    image: Pixels, device: Device, icons: int = ICONS, candidates: int = CANDIDATES
) -> None:
    """All three are loaded at once. Random weights find nothing, so each is given its work."""
    from deskhand_parsers.published import captioner as published_captioner
    from deskhand_parsers.published import detector as published_detector

    tokenizer = checkpoint(CROSS_ENCODER) / "tokenizer.json"
    with (
        tempfile.TemporaryDirectory() as name,
        mock.patch.object(published_detector, "load_checkpoint", lambda _: (_yolo(), {"imgsz": 1280})),
        mock.patch.object(published_captioner, "load_florence", lambda *_: _florence()),
        mock.patch.object(loaders, "pretrained", lambda *_: _modern_bert()),
    ):
        folder = Path(name)
        (folder / "config.json").write_text(json.dumps({"model_type": "modernbert"}))
        (folder / "tokenizer.json").write_bytes(tokenizer.read_bytes())
        (folder / "model.safetensors").touch()
        detector = published_detector.PublishedDetector(
            folder, published_detector.OMNIPARSER_THRESHOLDS, device
        )
        captioner = published_captioner.Captioner(CaptionerFiles(folder, folder, tokenizer), device)
        scorer = published.PublishedScorer(name, device)
        detector.detect(image)
        captioner.name(image, [Box(8 * at, 0, 8 * at + 64, 200) for at in range(icons)])
        longest = [Listed("button", text=f"{at} " + "word " * 600) for at in range(candidates)]
        scorer.score("find the cheapest flight", [], longest)


def _yolo() -> Any:
    """YOLO11m, of 20M parameters."""
    return loaders.import_ultralytics().DetectionModel("yolo11m.yaml", nc=1, verbose=False).eval()


def _florence() -> Any:
    """Florence-2-base, of 230M parameters."""
    import transformers

    sizes = {"layers": 6, "ffn_dim": 3072, "attention_heads": 12}
    sides = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.Florence2Config(
        text_config=transformers.BartConfig(vocab_size=51289, d_model=768, **sides),
        vision_config=transformers.Florence2VisionConfig(projection_dim=768),
        image_token_id=1,
    )
    return transformers.Florence2ForConditionalGeneration(config).eval()


def _modern_bert() -> Any:
    """ModernBERT-base, whose 150M parameters are a few more than Julia-1's."""
    import transformers

    config = transformers.ModernBertConfig(num_labels=1, attn_implementation="eager")
    return transformers.ModernBertForSequenceClassification(config).eval()
