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
