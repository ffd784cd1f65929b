"""The span network in torch, with the tensor names that `deskhand.language.spans` reads."""

from __future__ import annotations

from typing import Any

import torch
from torch import nn
from torch.nn import functional

from deskhand.language.spans import CUE_WORDS, MAX_WORDS, ROLES, WORD_GAIN

CUE, READER, FIELD, MATCHER, HEAD = 20, 64, 40, 32, 48


class Head(nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.first, self.last, self.inside = (nn.Linear(inputs, HEAD) for _ in range(3))
        self.lengths = nn.Embedding(MAX_WORDS, HEAD)
        self.out = nn.Linear(HEAD, outputs)
        nn.init.zeros_(self.lengths.weight)

    def forward(self, states: Any, first: Any, last: Any) -> Any:
        """All goals of a batch have one length, so one matrix picks the parts of every span."""
        places = torch.arange(states.shape[1])
        starts, ends = first[:, None], last[:, None]
        mean = ((places >= starts) & (places <= ends)) / (ends - starts + 1)
        picker = torch.cat([(places == starts).float(), (places == ends).float(), mean], 1)
        parts = torch.cat([self.first(states), self.last(states), self.inside(states)], 1)
        return self.out((picker @ parts + self.lengths((last - first).clamp(max=MAX_WORDS - 1))).relu())


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, word: int, look: int, field: int, match: int) -> None:
        super().__init__()
        self.cues = nn.Embedding(CUE_WORDS + 1, CUE)
        nn.init.normal_(self.cues.weight, std=0.3)
        self.reader = nn.LSTM(CUE + word + look, READER, batch_first=True, bidirectional=True)
        self.roles = Head(2 * READER, len(ROLES))
        nn.init.constant_(self.roles.out.bias, -6)
        self.field, self.keys = nn.Linear(field, FIELD), nn.Linear(2 * READER, FIELD)
        self.matcher = nn.LSTM(2 * READER + 2 * FIELD + match, MATCHER, batch_first=True, bidirectional=True)
        self.fits = Head(2 * MATCHER, 1)

    def forward(self, goals: tuple[Any, Any, Any], fields: Any, matches: Any, spans: Any) -> tuple[Any, Any]:
        """Role logits by goal and span, and fit logits by goal, field and span."""
        cues, vectors, looks = goals
        states = self.reader(torch.cat([self.cues(cues), vectors * WORD_GAIN, looks], 2))[0]
        roles = self.roles(states, *spans)
        wanted = self.field(fields * WORD_GAIN).tanh()[:, :, None]
        keyed = self.keys(states).tanh()[:, None] * wanted
        repeated = states[:, None].expand(-1, fields.shape[1], -1, -1)
        inputs = torch.cat([repeated, keyed, wanted.expand_as(keyed), matches * WORD_GAIN], 3)
        fits = self.fits(self.matcher(inputs.flatten(0, 1))[0], *spans).view(*fields.shape[:2], -1)
        return roles, fits + functional.logsigmoid(roles.logsumexp(2))[:, None]
