"""What each system supplies. `system.backend()` picks one of the folders beside this file.

Points and boxes are in pointer coordinates: pixels on X11 and Windows, and points on macOS.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar

from deskhand.core.errors import DeskhandError
from deskhand.core.keys import Chord, Direction
from deskhand.desktop.events import InputEvent, Watcher
from deskhand_parsers.geometry import Box, Point

if TYPE_CHECKING:  # these bring numpy, which a command that only talks to the daemon shouldn't wait for
    from deskhand.desktop.apps import AppBackend
    from deskhand.desktop.stack import WindowBackend
    from deskhand_parsers.screen import Pixels

IN_A_CORNER = "The pointer is in a corner of the screen, which stops Deskhand. Move it away and try again."

Button = Literal["left", "middle", "right"]
Key = TypeVar("Key")


class Backend(ABC):
    """One kind of desktop. Making it connects to nothing, and whoever opens a part closes it."""

    open_capture: Callable[[], CaptureBackend]
    open_input: Callable[[], InputBackend[Any]]
    open_windows: Callable[[], WindowBackend]
    open_apps: Callable[[], AppBackend]
    open_hotkeys: Callable[[Callable[[str], None], Callable[[], None]], HotkeyBackend]
    open_watcher: Callable[[Callable[[InputEvent], None]], Watcher]
    hotkeys_taken: Callable[[Mapping[str, Chord]], list[str]]
    clipboard: ClipboardBackend
    disconnect_errors: tuple[type[Exception], ...] = ()
    """What its libraries raise once the desktop has ended."""

    @abstractmethod
    def require_desktop(self) -> None:
        """Raises NoDesktopError where this process can have no desktop. It connects to nothing."""

    @abstractmethod
    def screen_is_locked(self) -> bool: ...

    @abstractmethod
    def describe(self) -> str:
        """Names the desktop for a person, such as "X11 display :0 under i3"."""

    def limits(self) -> list[tuple[str, str]]:
        """Lists what Deskhand can't do on this desktop as it is set up, each with its fix."""
        return []

    def missing_permissions(self) -> list[tuple[str, str]]:
        """Lists what the system withholds from this process, each with its fix."""
        return []


class CaptureBackend(Protocol):
    lifetime: float
    """Seconds for which `Camera` may keep it open. At 0 it is closed after each use."""

    def monitors(self) -> list[Box]: ...

    def grab(self, box: Box) -> Pixels:
        """Returns what the box shows now, as RGB in the monitor's own pixels."""

    def close(self) -> None: ...


class ClipboardBackend(Protocol):
    def read(self) -> str: ...

    def write(self, text: str) -> None: ...

    def stamp(self) -> object:
        """Returns something that changes when anything is copied, be it a picture or the same text."""


class InputBackend(ABC, Generic[Key]):
    @abstractmethod
    def monitors(self) -> list[Box]: ...

    @abstractmethod
    def position(self) -> Point: ...

    @abstractmethod
    def anything_held(self) -> bool: ...

    @abstractmethod
    def move(self, point: Point) -> None: ...

    @abstractmethod
    def button(self, point: Point, button: Button, down: bool, nth: int = 1) -> None:
        """Presses or releases a button. `nth` is 2 for the second half of a double click."""

    @abstractmethod
    def wheel(self, point: Point, direction: Direction, notches: int) -> None: ...

    @abstractmethod
    def keys_of_chord(self, chord: Chord) -> list[Key]:
        """Returns the keys in the order in which they go down. They come up in the reverse."""

    @abstractmethod
    def keys_of_character(self, character: str) -> list[Key]: ...

    @abstractmethod
    def key(self, key: Key, down: bool) -> None: ...

    @abstractmethod
    def keyboard_is_grabbed(self) -> bool:
        """Whether a menu or a screen locker takes all keys, whichever window has the focus."""

    def check_reach(self, pid: int | None) -> None:
        """Raises where the system would silently drop input to that process."""

    def can_type(self, text: str) -> bool:
        """Whether keys would give exactly this text."""
        return True

    def keyboard(self) -> AbstractContextManager[None]:
        """Surrounds each run of keys."""
        return nullcontext()

    def exclusive(self) -> AbstractContextManager[None]:
        """Surrounds a check and its press. Where it can, it keeps all windows from changing in between."""
        return nullcontext()

    def release(self, keys: Collection[Key], buttons: Collection[Button]) -> None:
        """Lets go after a fault. One release that fails must not keep the others down."""
        for key in keys:
            with suppress(DeskhandError):
                self.key(key, down=False)
        for button in buttons:
            with suppress(DeskhandError):
                self.button(self.position(), button, down=False)

    def close(self) -> None:
        pass


class HotkeyBackend(ABC):
    """Global hotkeys, which the focused app doesn't receive.

    It calls `on_hotkey` with a binding's name, and `on_lost` once it can hear no more. Both run on the
    listener's thread, and must return at once.
    """

    def __init__(self, on_hotkey: Callable[[str], None], on_lost: Callable[[], None]) -> None:
        self._on_hotkey, self._on_lost = on_hotkey, on_lost
        self._withheld: dict[int, bool] = {}
        """For each key that is down, whether its press was a hotkey. Its repeats and release follow suit."""

    @property
    @abstractmethod
    def alive(self) -> bool: ...

    @abstractmethod
    def bind(self, bindings: Mapping[str, Chord]) -> None:
        """Makes these the only hotkeys."""

    @abstractmethod
    def close(self) -> None: ...

    def _report(self, key: int, name: str | None, down: bool, fresh: bool = False) -> bool:
        """Takes a key and the binding that it matches, and says whether to keep it from the focused app.

        `fresh` is for a press that is known to be no repeat, even if the release before it was never heard.
        """
        if not down:
            return self._withheld.pop(key, False)
        if fresh or key not in self._withheld:
            self._withheld[key] = name is not None
            if name is not None:
                self._on_hotkey(name)
        return self._withheld[key]
