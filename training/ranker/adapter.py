"""Trains a low-rank change to the embedder's upper layers. What the lower ones give is computed once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

from deskhand.ranking.checkpoints import BASE, checkpoint
from deskhand.ranking.lexicon import Lexicon
from training.ranker.actions import Action
from training.ranker.lessons import Group, Lessons, batches, by_the_clock, held_out_accuracy, listwise_loss

LAYERS, FROZEN, HEADS = 12, 6, 12
RANK = 32
RATE = 1.3e-3
BATCH = 56
SHARPNESS = 20.0
_ASKED = ("attention.self.query", "attention.self.key", "attention.self.value")
_LINEAR = (*_ASKED, "attention.output.dense", "intermediate.dense", "output.dense")


class Tower:
    """BERT over texts that are laid end to end, so that no time goes into padding."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._tokens = lexicon.tokens
        self._weights = load_file(checkpoint(BASE) / "model.safetensors")
        self._words = self._weights.pop("embeddings.word_embeddings.weight")[lexicon.rows]
        self._lower: dict[str, Any] = {}
        self.strength = 1.0
        """Of the adapter. At 0 it is the base model."""
        self.factors: dict[str, Any] = {}
        for name in (f"encoder.layer.{layer}.{part}" for layer in range(FROZEN, LAYERS) for part in _LINEAR):
            outputs, inputs = self._weights[f"{name}.weight"].shape
            self.factors[f"{name}.down"] = (torch.randn(RANK, inputs) / inputs**0.5).requires_grad_()
            self.factors[f"{name}.up"] = torch.zeros(outputs, RANK, requires_grad=True)

    def __call__(self, texts: Sequence[str]) -> Any:
        """Returns unit vectors."""
        texts = [text.lower() for text in texts]
        if new := [text for text in dict.fromkeys(texts) if text not in self._lower]:
            self._read(new)
        distinct = sorted(dict.fromkeys(texts), key=lambda text: len(self._lower[text]))
        lengths = [len(self._lower[text]) for text in distinct]
        states = torch.cat([self._lower[text] for text in distinct]).float()
        states = self._layers(states, lengths, range(FROZEN, LAYERS))
        owners = torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))
        sums = torch.zeros(len(lengths), states.shape[1]).index_add(0, owners, states)
        return functional.normalize(sums)[[distinct.index(text) for text in texts]]

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def _read(self, texts: list[str]) -> None:
        ids = {text: self._tokens(text) for text in texts}
        texts = sorted(texts, key=lambda text: len(ids[text]))
        lengths, weights = [len(ids[text]) for text in texts], self._weights
        states = self._words[[token for text in texts for token in ids[text]]]
        states += weights["embeddings.position_embeddings.weight"][torch.cat([*map(torch.arange, lengths)])]
        states = self._normalised(
            "embeddings", states + weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._layers(states, lengths, range(FROZEN))
        self._lower.update(zip(texts, states.half().split(lengths), strict=True))

    def _layers(self, states: Any, lengths: list[int], numbers: range) -> Any:
        """The lengths are sorted, so that texts of one length attend in one call."""
        sizes, counts = (
            part.tolist() for part in torch.tensor(lengths).unique_consecutive(return_counts=True)
        )
        runs = [size * count for size, count in zip(sizes, counts, strict=True)]
        for layer in (f"encoder.layer.{number}" for number in numbers):
            asked = torch.cat([self._linear(f"{layer}.{part}", states) for part in _ASKED], 1)
            heard = [
                functional.scaled_dot_product_attention(
                    *run.view(count, size, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
                )
                for run, size, count in zip(asked.split(runs), sizes, counts, strict=True)
            ]
            joined = torch.cat([run.transpose(1, 2).reshape(-1, states.shape[1]) for run in heard])
            states = self._residual(f"{layer}.attention.output", joined, states)
            wide = functional.gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._residual(f"{layer}.output", wide, states)
        return states

    def _linear(self, name: str, source: Any) -> Any:
        result = functional.linear(source, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])
        if f"{name}.up" not in self.factors:
            return result
        narrow = source @ self.factors[f"{name}.down"].T
        return result.addmm_(narrow, self.factors[f"{name}.up"].T, alpha=self.strength)

    def _normalised(self, name: str, source: Any) -> Any:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(source, scale.shape, scale, bias, 1e-12)

    def _residual(self, name: str, source: Any, earlier: Any) -> Any:
        return self._normalised(name, self._linear(f"{name}.dense", source) + earlier)


def train_adapter(
    tower: Tower, actions: Sequence[Action], lessons: Lessons, minutes: float, output: Path
) -> None:
    weights = list(tower.factors.values())
    optimiser = torch.optim.AdamW(weights, RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    for step, (batch, left) in enumerate(by_the_clock(_batches(lessons), minutes), 1):
        optimiser.param_groups[0]["lr"] = RATE * min(step / 20, 1, 1.5 * left)
        listwise_loss(tower, batch, SHARPNESS).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
    save_file({name: factor.detach().half() for name, factor in tower.factors.items()}, output)
    print(f"Adapter: {held_out_accuracy(tower, actions)}", flush=True)


def _batches(lessons: Lessons) -> Iterator[Group]:
    random = lessons.random
    while True:
        helps, captions = [*lessons.help_texts(14, easy=0.3)], [*lessons.captions(3, min_apps=2)]
        groups = [
            *lessons.sayings(),
            *random.sample(helps, len(helps) * 2 // 3),
            *random.sample(captions, 150),
        ]
        yield from batches(groups, BATCH, random)
