"""Gives access to an engine: the daemon's if one runs on this display, or else one in this process."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from deskhand.core.paths import Paths
from deskhand.desktop import system
from deskhand.ipc.client import Client
from deskhand.ipc.session import Session
from deskhand.ipc.wire import Message

if TYPE_CHECKING:
    from deskhand.engine.view import View
    from deskhand.server.daemon import Daemon

Ask = Callable[[str, Message], Message]


def new_daemon(*, resident: bool) -> Daemon:
    """Makes a daemon for this process. Its models load while the rest of it is imported."""
    from deskhand.core.settings import load_settings
    from deskhand.server.models import Models

    models = Models(load_settings(Paths.current().settings).models, lazy=not resident)
    models.load_ahead()
    from deskhand.server.daemon import Daemon

    return Daemon(resident=resident, models=models)


@contextmanager
def acting() -> Iterator[Client]:
    """Yields a client. An engine in this process gets a socket too, so that `status` and `confirm` work."""
    system.require_desktop()
    with ExitStack() as cleanup:
        if (client := Client.find()) is None:
            cleanup.enter_context(new_daemon(resident=False))
            client = Client.find()
            assert client is not None
        yield cleanup.enter_context(client)


@contextmanager
def looking() -> Iterator[Ask]:
    """Yields the function that answers parse, locate and rank. Only the live screen needs a display."""
    if client := Client.find():
        with client:
            if not client.ask("status")["embedded"]:  # one inside a command could end at any moment
                yield lambda op, request: client.ask(op, **request)
                return
    from deskhand.core.settings import load_settings
    from deskhand.server.models import Models
    from deskhand.server.queries import Queries

    settings = load_settings(Paths.current().settings)
    models = Models(settings.models, lazy=True)

    def look() -> View:
        system.require_desktop()
        from deskhand.engine.screen_reader import ScreenReader
        from deskhand.engine.store.icon_names import LearntIcons
        from deskhand.server.screen_lock import glance

        learnt = LearntIcons(Paths.current().learnt)
        with (
            closing(system.backend().open_windows()) as windows,
            closing(ScreenReader(models.parser, windows, settings.accessibility, learnt)) as reader,
        ):
            return glance(reader)

    yield Queries(models, look).answer


@contextmanager
def open_session(
    *, yes: bool, allow_risky: bool = False, secrets: Sequence[str] = (), began: float | None = None
) -> Iterator[Session]:
    """Reserves the desktop. `secrets` are masked everywhere, and `file` conditions count from `began`."""
    with acting() as client:
        client.ask("session", yes=yes, allow_risky=allow_risky, secrets=list(secrets), began=began)
        yield Session(client)
