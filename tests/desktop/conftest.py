import sys

import pytest

from deskhand import desktop
from deskhand.desktop import system


@pytest.fixture
def pretend(monkeypatch):
    """Loads another system's back end over fakes of its libraries."""

    def load(name, **libraries):
        if sys.platform != "linux":
            pytest.skip("the real libraries are loaded here")
        monkeypatch.setattr(system, "name", lambda: name)
        for library_name, library in libraries.items():
            monkeypatch.setitem(sys.modules, library_name, library)

    yield load
    system._load.cache_clear()
    for name in ("windows", "macos"):
        vars(desktop).pop(name, None)
        for module in [module for module in sys.modules if module.startswith(f"deskhand.desktop.{name}")]:
            del sys.modules[module]
