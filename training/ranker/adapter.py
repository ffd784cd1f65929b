"""Trains the low-rank adapter over the embedder."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
import transformers
from safetensors.torch import save_file

from benchmarks.mind2web.reader import Step
from deskhand.ranking.checkpoints import BASE, checkpoint
from deskhand.ranking.markup import plain
from deskhand.ranking.models import MAX_TOKENS
from training.ranker.actions import Action
from training.ranker.lessons import Lesson, batches

RANK = 16
EPOCHS = 6
RATE = 1.2e-3
KEPT = 0.65  # of the learnt change; all of it makes the model worse at controls that it has not seen
SHARPNESS = 20.0
ABSENT = 0.12  # the share of candidates that are taken away, so that "none of these" is right
PARAPHRASES = 0.3  # the weight of telling which other request means the same


class Tower(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        folder = checkpoint(BASE)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.model = transformers.AutoModel.from_pretrained(folder).requires_grad_(False).eval()
        self.none = torch.nn.Parameter(torch.tensor(0.35))
        self.factors: dict[str, Any] = {}
        for name, layer in self.model.encoder.named_modules(prefix="encoder"):
            if isinstance(layer, torch.nn.Linear):
                down = (torch.randn(RANK, layer.in_features) / layer.in_features**0.5).requires_grad_()
                up = torch.zeros(layer.out_features, RANK, requires_grad=True)
                self.factors |= {f"{name}.down": down, f"{name}.up": up}
                layer.register_forward_hook(lambda _, x, y, down=down, up=up: y + x[0] @ down.T @ up.T)

    def forward(self, texts: Sequence[str]) -> Any:
        """Unit vectors. Texts of like length run together, since padding costs as much as text."""
        ids = self.tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        parts: list[list[list[int]]] = []
        for index in order:
            if not parts or len(ids[index]) > 1.35 * len(parts[-1][0]) + 1:
                parts.append([])
            parts[-1].append(ids[index])
        rows = []
        for part in parts:
            batch = torch.tensor([row + [0] * (len(part[-1]) - len(row)) for row in part])
            mask = batch > 0
            rows.append((self.model(batch, attention_mask=mask).last_hidden_state * mask[..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(rows))[torch.tensor(order).argsort()]


def train_adapter(actions: Sequence[Action], steps: Sequence[Step], output: Path) -> None:
    torch.manual_seed(0)
    random, tower = Random(0), Tower()
    epochs = [list(batches(actions, steps, random)) for _ in range(EPOCHS)]
    weights = [tower.none, *tower.factors.values()]
    optimiser = torch.optim.AdamW(weights, RATE, betas=(0.9, 0.98), weight_decay=0.05)
    total = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 15, 1 - step / total)
    )
    print(f"{total} steps. Before: {_held_out_accuracy(tower, actions)}", flush=True)
    for number, epoch in enumerate(epochs, 1):
        losses = []
        for batch in epoch:
            loss = _loss(tower, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.item())
        print(
            f"Epoch {number}, {time.process_time():.0f} s: loss {sum(losses) / len(losses):.2f}", flush=True
        )
    for name, factor in tower.factors.items():
        factor.data *= KEPT if name.endswith("up") else 1
    print(f"After: {_held_out_accuracy(tower, actions)}")
    save_file({name: factor.detach().half() for name, factor in tower.factors.items()}, output)


def _loss(tower: Tower, batch: list[Lesson]) -> Any:
    """Listwise: each request chooses among all the batch's candidates and "none of these"."""
    requests = [request for lesson in batch for request in lesson.requests]
    owner = torch.tensor([place for place, lesson in enumerate(batch) for _ in lesson.requests])
    asked, offered = tower([*requests, *(lesson.candidate for lesson in batch)]).split(
        [len(requests), len(batch)]
    )
    alike = torch.tensor([[bool(one.keys & other.keys) for other in batch] for one in batch])[owner]
    right = (owner[:, None] == torch.arange(len(batch))) & (torch.rand(len(owner), 1) > ABSENT)
    cosines = (asked @ offered.T).masked_fill(alike & ~right, -9)
    logits = SHARPNESS * torch.cat([cosines, tower.none.expand(len(owner), 1)], 1)
    choice = torch.cat([right, ~right.any(1, keepdim=True)], 1).float()

    twins = (owner[:, None] == owner).fill_diagonal_(False)
    among = (SHARPNESS * (asked @ asked.T).masked_fill(alike[:, owner] & ~twins, -9)).log_softmax(1)
    return torch.nn.functional.cross_entropy(logits, choice) - PARAPHRASES * among[twins].sum() / max(
        1, int(twins.sum())
    )


def _held_out_accuracy(tower: Tower, actions: Sequence[Action]) -> str:
    """How often a held-out saying is nearest to its own caption among those of its region."""
    written = [action for action in actions if not action.fetched]
    cases = [(action, saying) for action in written for saying in action.held_out]
    with torch.inference_mode():
        cosines = tower([saying for _, saying in cases]) @ tower([plain(a.captions[0]) for a in written]).T
    hits: dict[bool, list[bool]] = {False: [], True: []}
    for (action, _), row in zip(cases, cosines, strict=True):
        rivals = torch.tensor([other.region == action.region for other in written])
        hits[action.unseen].append(written[row.masked_fill(~rivals, -1).argmax()] is action)
    return ", ".join(
        f"{100 * sum(hits[unseen]) / len(hits[unseen]):.1f}% of {len(hits[unseen])} {name}"
        for unseen, name in ((False, "new sayings"), (True, "sayings for new controls"))
    )
