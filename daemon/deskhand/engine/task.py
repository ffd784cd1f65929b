"""What the steps of one task or run share."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from deskhand.engine.gate import Consent, Progress
from deskhand.engine.secrecy import Secrets


@dataclass
class Task:
    consent: Consent
    checkpoint: Callable[[], None]
    """Raises StoppedError once the task is to end."""
    announce: Callable[[Literal["looking", "acting"]], None]
    secrets: Secrets = field(default_factory=Secrets)
    history: deque[str] = field(default_factory=lambda: deque(maxlen=8))
    progress: Progress = field(default_factory=Progress)
