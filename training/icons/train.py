"""Trains the icon model to name concepts, and to lie near the words that fit each picture."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

from deskhand_parsers.icons.colours import COLOURS
from deskhand_parsers.icons.crop import SIDE
from deskhand_parsers.icons.namer import LOOK_SIZE
from deskhand_parsers.icons.network import IconNetwork, load_network
from training.detector.train import Muon
from training.icons.lessons import NO_CONCEPT, Lesson, Lessons
from training.icons.library import concepts
from training.icons.texts import Texts

FOR_NAMES, FOR_LOOKS = 128, 256
USES = 3  # drawing a tile costs nearly as much as learning from it, so each is used a few times
POOL = 100_000
PHRASES_PER_TILE = 4
SCALE = 40
"""Turns a cosine into a logit."""
NAMES_WEIGHT = 3  # the looks' gradient is far larger, and would wear the names down
PEAK_RATE = 0.015
MUON_ROWS = 128  # a wide layer is orthogonalised in blocks, at a quarter of the cost
STEPS_BETWEEN_SAVES = 200
FORMS = ("the {}", "{} icon", "the {} icon", "the {} button", "click the {} icon", "the {} symbol", "{} tool")
FORM_SHARE, COLOUR_SHARE, COLOUR_ALONE_SHARE = 0.4, 0.25, 0.03
NOUNS_FOR_FORMS = 40


class Speaker:
    """Gives the vectors of phrases as people say them: "the red flag icon" for "flag".

    A mean of token vectors is nearly additive, so each form is fitted as a scale and a shift. Embedding every
    form of every phrase would take hours.
    """

    def __init__(self, phrases: list[str], texts: Texts) -> None:
        self.row_of = {phrase: row for row, phrase in enumerate(phrases)}
        self._vectors = torch.from_numpy(texts.vectors(phrases))
        nouns = [label.split(" / ")[0] for label in concepts().labels[:-3:5]][:NOUNS_FOR_FORMS]
        forms = ["{}", *(f"{colour} {{}}" for colour in COLOURS), *FORMS]
        said = torch.from_numpy(texts.vectors(form.format(noun) for form in forms for noun in nouns))
        said = said.view(len(forms), len(nouns), -1)
        centred = said - said.mean(1, keepdim=True)
        self._scales = (centred * centred[0]).sum((1, 2)) / centred[0].square().sum()
        self._shifts = said.mean(1) - self._scales[:, None] * said[0].mean(0)

    def vectors(self, rows: Any, colours: Any) -> Any:
        """`colours` has 0 for none, and otherwise one more than the place in COLOURS."""
        colours = colours * (torch.rand(len(rows)) < COLOUR_SHARE)
        forms = (1 + len(COLOURS) + torch.randint(len(FORMS), rows.shape)) * (
            torch.rand(len(rows)) < FORM_SHARE
        )
        vectors = self._vectors[rows]
        for form in (colours, forms):
            vectors = functional.normalize(vectors * self._scales[form, None] + self._shifts[form])
        return vectors


class Pool:
    """The latest lessons of one kind."""

    def __init__(self, draw: Callable[[], Lesson | None], speaker: Speaker, size: int) -> None:
        self._draw, self._speaker, self._size, self._rng = draw, speaker, size, Random()
        self._tiles = np.empty((POOL, SIDE, SIDE, 3), np.uint8)
        self._concepts, self._colours = np.empty((2, POOL), np.int64)
        self._rows = np.empty((POOL, USES, PHRASES_PER_TILE), np.int64)
        self._drawn = 0
        self._add(10 * size)

    def batch(self) -> list[Any]:
        """Tiles, concepts, colours and the rows of phrases."""
        self._add(fresh := self._size // USES)
        older = self._rng.choices(range(min(self._drawn, POOL)), k=self._size - fresh)
        at = np.concatenate([np.arange(self._drawn - fresh, self._drawn) % POOL, older])
        parts = (
            self._tiles[at],
            self._concepts[at],
            self._colours[at],
            self._rows[at, self._rng.randrange(USES)],
        )
        return [torch.from_numpy(part) for part in parts]

    def _add(self, number: int) -> None:
        end = self._drawn + number
        while self._drawn < end:
            if lesson := self._draw():
                at, (tile, concept, phrases, colour) = self._drawn % POOL, lesson
                said = self._rng.choices([*phrases], [*phrases.values()], k=USES * PHRASES_PER_TILE)
                said = [colour if colour and self._rng.random() < COLOUR_ALONE_SHARE else s for s in said]
                self._rows[at].flat = [self._speaker.row_of[phrase] for phrase in said]
                self._tiles[at], self._concepts[at] = tile, concept
                self._colours[at] = 1 + COLOURS.index(colour) if colour else 0
                self._drawn += 1


def look_loss(looks: Any, said: Any, earlier: Any) -> Any:
    """Each phrase must pick its tile, and each tile its phrases, also from among `earlier` ones."""
    owners = torch.arange(len(said)) // PHRASES_PER_TILE
    logits = SCALE * looks @ torch.cat([said, earlier]).T
    by_tile = logits.log_softmax(1)[owners, torch.arange(len(said))]
    return functional.cross_entropy(logits[:, : len(said)].T, owners) - 0.5 * by_tile.mean()


def _blocks(weights: list[Any]) -> list[Any]:
    """Views of the matrices' rows, which share their gradients' memory."""
    blocks = []
    for weight in weights:
        weight.grad = torch.zeros_like(weight)
        for block, gradient in zip(weight.data.split(MUON_ROWS), weight.grad.split(MUON_ROWS), strict=True):
            block.grad = gradient
            blocks.append(block)
    return blocks


def _save(network: Any, output: Path) -> None:
    tensors = {name: value.contiguous() for name, value in network.state_dict().items()}
    partial = output.with_suffix(".partial")
    save_file({name: v.half() if v.ndim > 1 else v for name, v in tensors.items()}, partial)
    partial.chmod(0o644)
    partial.replace(output)


def name_loss(logits: Any, tiles: Any, wanted: Any, teacher: Any) -> Any:
    """A teacher's chances count as much as the labels, so that a short run unsettles no name."""
    loss = functional.cross_entropy(logits, wanted, ignore_index=NO_CONCEPT, label_smoothing=0.02)
    if teacher is None:
        return loss
    with torch.no_grad():
        chances = teacher(tiles[:FOR_NAMES])[:, :-LOOK_SIZE]
    return (loss + functional.cross_entropy(logits[:FOR_NAMES], chances)) / 2


def train(lessons: Lessons, texts: Texts, start: Path | None, output: Path, steps: int) -> None:
    """Goes on from the weights at `start`, if any. The rate falls to nothing by the last step."""
    torch.set_flush_denormal(True)  # sharp softmaxes give tiny gradients, which a CPU is very slow with
    speaker = Speaker(lessons.phrases, texts)
    pools = Pool(lessons.for_names, speaker, FOR_NAMES), Pool(lessons.for_looks, speaker, FOR_LOOKS)
    network = IconNetwork(len(concepts().labels)).to(memory_format=torch.channels_last)
    teacher = load_network(start) if start else None
    if start:
        network.load_state_dict(load_file(start))
    inner = [*network.body.parameters(), *network.look.parameters()]
    muon = Muon(_blocks([weight for weight in inner if weight.ndim > 1]))
    scales = [weight for weight in inner if weight.ndim == 1]
    adam = torch.optim.AdamW([*scales, *network.head.parameters()], weight_decay=0.02)
    recent, earlier = torch.zeros(2), torch.empty(0, LOOK_SIZE)
    for step in range(1, steps + 1):
        tiles, wanted, colours, rows = map(torch.cat, zip(*(pool.batch() for pool in pools), strict=True))
        said = speaker.vectors(rows.flatten(), colours.repeat_interleave(PHRASES_PER_TILE))
        logits, looks = network(tiles)
        names = name_loss(logits, tiles, wanted, teacher)
        losses, earlier = torch.stack([names, look_loss(looks, said, earlier)]), said
        network.zero_grad(set_to_none=False)
        (NAMES_WEIGHT * losses[0] + losses[1]).backward()
        rate = PEAK_RATE * min(step / 30, 1, max(0.01, 1.25 * (1 - step / steps)))
        adam.param_groups[0]["lr"] = rate / 4
        adam.step()
        muon.step(rate)
        recent += losses.detach() / STEPS_BETWEEN_SAVES
        if step % STEPS_BETWEEN_SAVES == 0:
            _save(network, output)
            print(f"Step {step}, names' loss {recent[0]:.3f}, looks' {recent[1]:.3f}", flush=True)
            recent.zero_()
    _save(network, output)
