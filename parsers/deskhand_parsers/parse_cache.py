"""What a parse keeps so that the next one does only what changed. It never alters a result."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from deskhand_parsers.detect.incremental import Maps
    from deskhand_parsers.ocr.recogniser import Reading
    from deskhand_parsers.ocr.strokes import Strokes

T = TypeVar("T")
V = TypeVar("V")

_AREAS = 3  # the whole screen, a job's window and its dialog
_LINES = 2048
_FIELDS = 16


class Recent(Generic[V]):
    """A cache that keeps the values that were used last."""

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

    def get_all(
        self, keys: Sequence[Hashable], things: Sequence[T], make: Callable[[list[T]], Iterable[V]]
    ) -> list[V]:
        """Returns each key's value. One call of `make` gives those of the things whose keys are new."""
        found = {key: value for key in keys if (value := self.take(key)) is not None}
        if new := {key: thing for key, thing in zip(keys, things, strict=True) if key not in found}:
            found.update(zip(new, make(list(new.values())), strict=True))
        for key in dict.fromkeys(keys):
            self.put(key, found[key])
        return [found[key] for key in keys]

    def clear(self) -> None:
        self._values.clear()


class Memory:
    """What earlier parses found. It holds pictures, so drop it when a task ends. For one thread."""

    def __init__(self) -> None:
        self.maps: Recent[Maps] = Recent(_AREAS)
        self.strokes: Recent[Strokes | None] = Recent(_LINES)
        self.readings: Recent[Reading] = Recent(_FIELDS)


def digest(picture: NDArray[Any]) -> bytes:
    hashed = hashlib.sha256(repr(picture.shape).encode())
    hashed.update(np.ascontiguousarray(picture).data)
    return hashed.digest()
