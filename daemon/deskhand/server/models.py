"""The models that the settings ask for, each loaded when it is first needed."""

from __future__ import annotations

from concurrent.futures import Future
from functools import cached_property

from deskhand.core.settings import ModelSettings
from deskhand.ranking.ranker import Ranker
from deskhand_parsers.parser import Parser
from deskhand_parsers.published.files import BUILTIN
from deskhand_parsers.runtime.devices import Device, choose_device, device_in_use, workers


class Models:
    def __init__(self, settings: ModelSettings, *, lazy: bool = False) -> None:
        """`lazy` suits one command, which may never need the embedder. A daemon should fail at its start."""
        self._settings, self._lazy = settings, lazy
        self._loading: Future[Parser] | None = None

    def load_ahead(self) -> None:
        """Begins to load the parser on another core, unless that could mean a download or torch."""
        if self._settings.parser == BUILTIN and self.device == "cpu":
            self._loading = workers().submit(Parser, "cpu")

    @property
    def device(self) -> Device:
        return device_in_use(self._chosen)

    @cached_property
    def _chosen(self) -> Device:
        return choose_device(self._settings.device)

    @cached_property
    def parser(self) -> Parser:
        return self._loading.result() if self._loading else Parser(self.device, self._settings.parser)

    @cached_property
    def ranker(self) -> Ranker:
        settings = self._settings
        published = None if settings.ranker == BUILTIN else settings.ranker
        return Ranker(
            self.device, settings.embedder, published, lazy=self._lazy, predictor=settings.predictor
        )
