"""What a parse keeps so that the next one does only what changed. It never alters a result."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from deskhand_parsers.detect.incremental import Maps
    from deskhand_parsers.ocr.strokes import Strokes

V = TypeVar("V")

_AREAS = 3  # the whole screen, a job's window and its dialog
_LINES = 2048


class Recent(Generic[V]):
    """The values that were used last."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: OrderedDict[Hashable, V] = OrderedDict()

    def __len__(self) -> int:
        return len(self._values)

    def take(self, key: Hashable) -> V | None:
        return self._values.pop(key, None)

    def put(self, key: Hashable, value: V) -> V:
        self._values[key] = value
        while len(self._values) > self._most:
            self._values.popitem(last=False)
        return value

    def get(self, key: Hashable, make: Callable[[], V]) -> V:
        return self.put(key, self._values.pop(key) if key in self._values else make())


class Memory:
    """It holds pictures of the screen, so its owner drops it when a task ends. For one thread at a time."""

    def __init__(self) -> None:
        self.maps: Recent[Maps] = Recent(_AREAS)
        self.strokes: Recent[Strokes | None] = Recent(_LINES)


def digest(picture: NDArray[Any]) -> bytes:
    hashed = hashlib.sha256(repr(picture.shape).encode())
    hashed.update(np.ascontiguousarray(picture).data)
    return hashed.digest()
