from dataclasses import replace

import pytest

from deskhand.tasks import folders
from tests.support.in_memory import Still, handle, run_on
from tests.support.painted import WINDOW, painted


@pytest.mark.parametrize(
    ("kinds", "title", "words", "is_handled", "is_entered"),
    [
        (["file_manager"], "Old Downloads", "open my downloads", True, True),
        (["file_manager"], "Downloads — Files", "open my downloads", True, False),
        (["browser"], "Shop", "open my downloads", False, False),
        (["file_manager"], "Home", "open my receipts", False, False),
    ],
)
def test_a_usual_folder_is_entered_by_its_path(
    monkeypatch, tmp_path, kinds, title, words, is_handled, is_entered
):
    (downloads := tmp_path / "Downloads").mkdir()
    entered = []
    monkeypatch.setitem(folders._FOLDERS, "downloads", lambda: downloads)
    monkeypatch.setattr(folders, "kinds_of", lambda _: kinds)
    monkeypatch.setattr(folders, "go_to_address", lambda _, __, path: not entered.append(path))
    app = Still(painted(windows=(replace(WINDOW, title=title),)))
    assert handle(run_on(app), folders.HANDLERS, "open", words, name=words[5:])[0] == is_handled
    assert entered == [str(downloads)] * is_entered


@pytest.mark.parametrize(
    ("words", "is_asked"),
    [
        ("go up a level", True),
        ("parent folder", True),
        ("geh eine Ebene höher", True),
        ("sube un nivel", True),
        ("remonte d'un niveau", True),
        ("go up", False),
        ("go back a folder", False),
        ("move the report up one folder", False),
    ],
)
def test_the_way_up_is_known_by_its_words(monkeypatch, words, is_asked):
    given = []
    monkeypatch.setattr(folders, "kinds_of", lambda _: ["file_manager"])
    monkeypatch.setattr(folders.standard, "give", lambda _, command: given.append(command))
    handle(run_on(Still(painted())), {"command": folders.go_up}, "command", words)
    assert given == ["parent"] * is_asked
