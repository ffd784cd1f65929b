"""Names icons with OmniParser's Florence-2 captioner."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from tokenizers import Tokenizer

from deskhand_parsers import gpu
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.published_faults import fault
from deskhand_parsers.published_files import CaptionerFiles
from deskhand_parsers.published_florence import load_florence
from deskhand_parsers.runtime import Device
from deskhand_parsers.screen import Element, Pixels

_PROMPT = "What does the image describe?"
"""What Florence-2's processor turns <CAPTION> into."""
_SIDE = 64
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_MOST_TOKENS = 20
_BATCH = 32
_REMEMBERED = 4096
_NO_ANSWER = "unanswerable"


class Captioner:
    def __init__(self, files: CaptionerFiles, device: Device) -> None:
        self._folder = files.weights.parent
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(f"Can't read {files.tokenizer}: {error}. Fetch it again.") from error
        self._tokenizer.no_padding()
        try:
            self._model = gpu.Movable(
                device, lambda on: gpu.placed(load_florence(files.config, files.weights), on)
            )
        except Exception as error:  # json, transformers, safetensors and torch each raise their own
            raise self._fault(
                "load", error, "Check that its files are OmniParser v2's, and whole."
            ) from error
        self._known: OrderedDict[bytes, str] = OrderedDict()

    def name(self, image: Pixels, boxes: Sequence[Box]) -> list[str]:
        """A caption for each box, or "" where the model has none."""
        shown = [box for box in dict.fromkeys(boxes) if image[box.slices].size]
        crops = [cv2.resize(image[box.slices], (_SIDE, _SIDE)) for box in shown]
        keys = [hashlib.sha256(crop.tobytes()).digest() for crop in crops]
        new = [
            (key, crop) for key, crop in dict(zip(keys, crops, strict=True)).items() if key not in self._known
        ]
        for start in range(0, len(new), _BATCH):
            batch = dict(new[start : start + _BATCH])
            try:
                work = partial(self._captions, np.stack(list(batch.values())))
                self._known.update(zip(batch, self._model.use(work), strict=True))
            except (RuntimeError, IndexError, ValueError) as error:
                raise self._fault(
                    "run", error, "Check its tokenizer, or try another models.device."
                ) from error
        captions = {box: self._known[key] for box, key in zip(shown, keys, strict=True)}
        for key in keys:
            self._known.move_to_end(key)
        while len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        return [captions.get(box, "") for box in boxes]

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
        ids = torch.tensor([prompt] * len(crops), device=gpu.device_of(model))
        pixels = ((crops / 255 - _MEAN) / _DEVIATION).astype(np.float32)
        with torch.inference_mode():
            said = model.generate(
                input_ids=ids,
                attention_mask=torch.ones_like(ids),
                pixel_values=gpu.input_for(model, np.ascontiguousarray(pixels.transpose(0, 3, 1, 2))),
                max_new_tokens=_MOST_TOKENS,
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

    def _fault(self, verb: str, error: Exception, fix: str) -> ModelError:
        return fault(f"Can't {verb} the captioner in {self._folder}", error, fix)


def _picture_tokens(vision: Any) -> int:
    """One for each cell of the last feature map, and one for their mean."""
    side = _SIDE
    for size, stride, padding in zip(
        vision.patch_size, vision.patch_stride, vision.patch_padding, strict=True
    ):
        side = (side + 2 * padding - size) // stride + 1
    return side * side + 1
