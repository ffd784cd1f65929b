"""Fits the network to generated goals."""

from __future__ import annotations

import random
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from deskhand.language.spans import CUE_WORDS, MAX_WORDS, ROLES, Lexicon, spans_of, tokens_of
from training.spans.goals import Goal
from training.spans.network import Network

BATCH = 48
LONGEST = 36  # tokens
HIDDEN_CUES, HIDDEN_WORDS, NOISE = 0.15, 0.04, 0.04
_IMPOSSIBLE = -1e4


def fit(goals: Iterable[Goal], lexicon: Lexicon, epochs: int) -> Network:
    by_length = defaultdict(list)
    for goal in goals:
        if example := _example(goal, lexicon):
            by_length[len(example[0])].append(example)
    batches = [
        [torch.from_numpy(np.stack(column)) for column in zip(*group[start : start + BATCH], strict=True)]
        for group in by_length.values()
        for start in range(0, len(group), BATCH)
    ]
    by_length.clear()
    network = Network(*(column.shape[-1] for column in batches[0][1:5]))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, epochs * len(batches), pct_start=0.1)
    for epoch in range(epochs):
        random.Random(epoch).shuffle(batches)
        total = 0.0
        for batch in batches:
            optimiser.zero_grad()
            loss = _loss(network, *batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / len(batches):.3f}", file=sys.stderr, flush=True)
    return network


def _grid(count: int) -> Any:
    """Every run of tokens, so that goals of one length share their spans."""
    first, last = np.triu_indices(count)
    return np.stack([first, last])[:, last - first < MAX_WORDS]


def _example(goal: Goal, lexicon: Lexicon) -> tuple[Any, ...] | None:
    """None for a goal that is too long, or whose value is no span."""
    tokens = tokens_of(goal.text)
    if not 0 < len(tokens) <= LONGEST:
        return None
    grid = {(first, last): index for index, (first, last) in enumerate(_grid(len(tokens)).T.tolist())}
    places = {(tokens[a].start, tokens[b].end): grid[a, b] for a, b in spans_of(tokens) if (a, b) in grid}
    if not {*goal.roles, *(field.answer for field in goal.fields if field.answer)} <= places.keys():
        return None
    roles = np.full(len(grid), -1, np.int8)  # -1 is no span, and 0 no value
    roles[list(places.values())] = 0
    for place, role in goal.roles.items():
        roles[places[place]] = ROLES.index(role) + 1
    cues, vectors, looks = lexicon.read(tokens)
    compared = [lexicon.compare(tokens, vectors, field.label, field.secret) for field in goal.fields]
    fields, matches = map(np.stack, zip(*compared, strict=True))
    answers = np.array([places[field.answer] + 1 if field.answer else 0 for field in goal.fields])
    return cues, vectors.astype(np.float16), looks.astype(bool), fields, matches, roles, answers


def _loss(network: Network, *batch: Any) -> Any:
    cues, vectors, looks, fields, matches, roles, answers = batch
    # Hiding words makes it lean on their neighbours, as it must for a phrasing that it never saw.
    draw = torch.rand(cues.shape)
    vectors = (vectors + NOISE * torch.randn(vectors.shape)) * (draw > HIDDEN_WORDS)[..., None]
    goals = cues.masked_fill(draw < HIDDEN_CUES, CUE_WORDS), vectors, looks.float()
    role_logits, fits = network(goals, fields, matches, torch.from_numpy(_grid(cues.shape[1])))
    role_logits = functional.pad(role_logits, (1, 0)).transpose(1, 2)
    fits = functional.pad(fits.masked_fill((roles < 0)[:, None], _IMPOSSIBLE), (1, 0)).transpose(1, 2)
    role_loss = functional.cross_entropy(role_logits, roles.long(), ignore_index=-1, reduction="sum")
    return (role_loss + functional.cross_entropy(fits, answers, reduction="sum")) / BATCH
