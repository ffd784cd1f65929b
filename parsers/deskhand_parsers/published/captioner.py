"""Names icons with OmniParser's Florence-2 captioner, loaded without its publisher's own code."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
import transformers
from safetensors.torch import load_file

from deskhand_parsers.errors import model_faults
from deskhand_parsers.geometry import Box
from deskhand_parsers.parse_cache import Recent, digest
from deskhand_parsers.published.files import CaptionerFiles
from deskhand_parsers.runtime import devices, loaders
from deskhand_parsers.runtime.devices import Device
from deskhand_parsers.screen import Element, Pixels

_RENAMES = (
    (r"(convs\.\d+)\.proj\.", r"\1.conv."),
    (r"\.(window|channel)_attn\.norm\.", ".norm1."),
    (r"\.ffn\.norm\.", ".norm2."),
    (r"\.fn\.(dw\.|net\.)?", "."),
    (r"^image_projection$", "image_projection.weight"),
    (r"^image_pos_embed\.", "image_position_embed."),
    (r"^(image_|visual_temporal_embed\.)", r"model.multi_modal_projector.\1"),
    (r"^vision_tower\.", "model.vision_tower."),
    (r"^language_model\.model\.", "model.language_model."),
    (r"^language_model\.lm_head\.", "lm_head."),
)
_WORD_TABLES = (
    "model.language_model.shared.weight",
    "model.language_model.encoder.embed_tokens.weight",
    "model.language_model.decoder.embed_tokens.weight",
    "lm_head.weight",
)
_VISION_SETTINGS = (
    *("depths", "num_heads", "num_groups", "window_size", "projection_dim"),
    *("patch_size", "patch_stride", "patch_padding", "patch_prenorm"),
)
_TEXT_SETTINGS = re.compile(
    r"vocab_size|d_model|(en|de)coder_(layers|ffn_dim|attention_heads)|max_position_embeddings"
    r"|activation_function|scale_embedding|(pad|bos|eos|decoder_start)_token_id"
)
_PROMPT = "What does the image describe?"
"""What Florence-2's processor turns <CAPTION> into."""
_SIDE = 64
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_MAX_TOKENS = 20
_BATCH = 32
_CACHE_SIZE = 4096
_NO_ANSWER = "unanswerable"


def load_florence(config: Path, weights: Path) -> Any:
    """Loads the captioner. Only sizes are read from its configuration, never the code that it names."""
    with torch.device("meta"):  # random weights would take seconds and be thrown away
        model = transformers.Florence2ForConditionalGeneration(
            _native_config(json.loads(config.read_bytes()))
        )
    tensors = _native_tensors(load_file(weights))
    if odd := sorted(tensors.keys() ^ model.state_dict().keys()):
        raise ValueError(f"{len(odd)} tensors are missing or unknown, such as {odd[0]}")
    model.load_state_dict(tensors, assign=True)
    return model.float().eval()


def _native_config(old: dict[str, Any]) -> Any:
    vision = old["vision_config"]
    text = transformers.BartConfig(
        **{name: value for name, value in old["text_config"].items() if _TEXT_SETTINGS.fullmatch(name)}
    )
    return transformers.Florence2Config(
        text_config=text,
        vision_config=transformers.Florence2VisionConfig(
            embed_dim=vision["dim_embed"],
            max_temporal_embeddings=vision["visual_temporal_embedding"]["max_temporal_embeddings"],
            max_position_embeddings=vision["image_pos_embed"]["max_pos_embeddings"],
            **{name: vision[name] for name in _VISION_SETTINGS},
        ),
        # The <image> token only marks where the picture goes. No prompt is padded, so padding can serve,
        # and the vocabulary needn't grow by a word that the decoder might then say.
        image_token_id=text.pad_token_id,
    )


def _native_tensors(old: dict[str, Any]) -> dict[str, Any]:
    tensors = {}
    for name, tensor in old.items():
        if name != "language_model.final_logits_bias":  # a buffer of zeros, which training never changes
            tensors[_native_name(name)] = tensor.T.contiguous() if name == "image_projection" else tensor
    # A file holds tied tables once, under any of their names. One that was trained apart is kept apart.
    saved = [tensors[name] for name in _WORD_TABLES if name in tensors]
    return {name: table for name in _WORD_TABLES for table in saved[:1]} | tensors


def _native_name(name: str) -> str:
    for pattern, replacement in _RENAMES:
        name = re.sub(pattern, replacement, name)
    return name


class Captioner:
    def __init__(self, files: CaptionerFiles, device: Device) -> None:
        self._name = f"the captioner in {files.weights.parent}"
        self._tokenizer = loaders.tokenizer(files.tokenizer)
        with model_faults(f"Can't load {self._name}", "Check that its files are OmniParser v2's, and whole."):
            self._model = devices.Movable(
                device, lambda on: devices.placed(load_florence(files.config, files.weights), on)
            )
        self._known: Recent[str] = Recent(_CACHE_SIZE)

    def name(self, image: Pixels, boxes: Sequence[Box]) -> list[str]:
        """A caption for each box, or "" where the model has none."""
        shown = [box for box in boxes if image[box.slices].size]
        crops = [cv2.resize(image[box.slices], (_SIDE, _SIDE)) for box in shown]
        captions = dict(zip(shown, self._known.get_all([*map(digest, crops)], crops, self._run), strict=True))
        return [captions.get(box, "") for box in boxes]

    def _run(self, crops: list[Any]) -> list[str]:
        batches = (np.stack(crops[start : start + _BATCH]) for start in range(0, len(crops), _BATCH))
        with model_faults(f"Can't run {self._name}", "Check its tokenizer, or try another models.device."):
            return [said for batch in batches for said in self._model.use(partial(self._captions, batch))]

    def label(self, image: Pixels, elements: Sequence[Element]) -> list[Element]:
        """The same elements, with a label on the icons and buttons that had no name."""
        nameless = [e for e in elements if e.tag in ("icon", "button") and not e.name]
        names = dict(zip(nameless, self.name(image, [e.box for e in nameless]), strict=True))
        return [replace(e, label=names[e], source="icon") if names.get(e) else e for e in elements]

    def _captions(self, crops: Any, model: Any) -> list[str]:
        text = model.config.text_config
        words = self._tokenizer.encode(_PROMPT, add_special_tokens=False).ids
        picture = [model.config.image_token_id] * _picture_tokens(model.config.vision_config)
        prompt = [*picture, text.bos_token_id, *words, text.eos_token_id]
        ids = torch.tensor([prompt] * len(crops), device=devices.device_of(model))
        pixels = ((crops / 255 - _MEAN) / _DEVIATION).astype(np.float32)
        with torch.inference_mode():
            said = model.generate(
                input_ids=ids,
                attention_mask=torch.ones_like(ids),
                pixel_values=devices.input_for(model, np.ascontiguousarray(pixels.transpose(0, 3, 1, 2))),
                max_new_tokens=_MAX_TOKENS,
                do_sample=False,
                num_beams=1,
                no_repeat_ngram_size=3,
                forced_bos_token_id=text.bos_token_id,
                decoder_start_token_id=text.decoder_start_token_id,
                eos_token_id=text.eos_token_id,
                pad_token_id=text.pad_token_id,
            )
        captions = [
            " ".join(line.split()).rstrip(".") for line in self._tokenizer.decode_batch(said.tolist())
        ]
        return ["" if caption.lower() == _NO_ANSWER else caption for caption in captions]


def _picture_tokens(vision: Any) -> int:
    """One for each cell of the last feature map, and one for their mean."""
    side = _SIDE
    for size, stride, padding in zip(
        vision.patch_size, vision.patch_stride, vision.patch_padding, strict=True
    ):
        side = (side + 2 * padding - size) // stride + 1
    return side * side + 1
