"""Global hotkeys, which the focused app doesn't receive."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from deskhand.core.keys import Chord
from deskhand.desktop import backend


class Hotkeys:
    """Calls `on_hotkey` with a binding's name, from the listener's thread; it must return at once."""

    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        self._on_hotkey = on_hotkey
        self._withheld: dict[int, bool] = {}
        """For each key that is down, whether its press was a hotkey. Its repeats and release follow suit."""
        self._ears: backend.BaseEars = backend.load("hotkeys").Ears(self._hear, on_lost)

    @property
    def alive(self) -> bool:
        return self._ears.alive

    def bind(self, bindings: Mapping[str, Chord]) -> None:
        """Makes these the only hotkeys."""
        self._ears.bind(bindings)

    def close(self) -> None:
        self._ears.close()

    def _hear(self, key: int, name: str | None, down: bool, fresh: bool = False) -> bool:
        if not down:
            return self._withheld.pop(key, False)
        if fresh or key not in self._withheld:
            self._withheld[key] = name is not None
            if name is not None:
                self._on_hotkey(name)
        return self._withheld[key]
