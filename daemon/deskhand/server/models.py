"""The models that the settings ask for, each loaded when it is first needed."""

from __future__ import annotations

from functools import cached_property

from deskhand.core.settings import ModelSettings
from deskhand.ranking.ranker import Ranker
from deskhand_parsers.parser import Parser
from deskhand_parsers.published.files import BUILTIN
from deskhand_parsers.runtime.devices import Device, choose_device, device_in_use


class Models:
    def __init__(self, settings: ModelSettings, *, lazy: bool = False) -> None:
        """`lazy` suits one command, which may never need the embedder. A daemon should fail at its start."""
        self._settings, self._lazy = settings, lazy

    @property
    def device(self) -> Device:
        return device_in_use(self._chosen)

    @cached_property
    def _chosen(self) -> Device:
        return choose_device(self._settings.device)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.device, self._settings.parser)

    @cached_property
    def ranker(self) -> Ranker:
        settings = self._settings
        published = None if settings.ranker == BUILTIN else settings.ranker
        return Ranker(
            self.device, settings.embedder, published, lazy=self._lazy, predictor=settings.predictor
        )
