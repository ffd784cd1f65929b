import pytest

from deskhand.actions.app_names import Name, apps_called, windows_called
from deskhand.desktop.apps import kinds_of
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.support.installed import install


@pytest.fixture(autouse=True)
def _apps(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch)


def window(app, title=""):
    return Window(1, Box(0, 0, 9, 9), title, app)


def names(words, **options):
    return [app.name for app in apps_called(Name.of(words), **options)]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("the calculator app", "Calculator"),
        ("den Taschenrechner", "Calculator"),
        ("la calculatrice", "Calculator"),
        ("sums", "Calculator"),
        ("writer", "Suite Writer"),
        ("una hoja de cálculo", "Suite Calc"),
        ("l'éditeur de texte", "Pad"),
        ("o gerenciador de arquivos", "Burrow"),
        ("le classeur", "Burrow"),
        ("den Bau", "Burrow"),
        ("ein neues Terminalfenster", "Shell Window"),
        ("my browser", "Surf Web Browser"),
        ("vi", "Vi"),
    ],
)
def test_an_app_goes_by_its_name_or_its_kind_in_five_languages(words, name):
    assert names(words) == [name]


@pytest.mark.parametrize(
    "words",
    ["", "the", "calculater", "the Pad folder", "advanced mode", "helper", "gone", "env", "pad; reboot"],
)
def test_nothing_else_is_an_app(words):
    assert names(words) == []


def test_a_keyword_counts_only_where_it_is_asked_for():
    assert (names("maths"), names("maths", by_keyword=False)) == (["Calculator"], [])
    assert names("text") == ["Pad", "Vi"]


def test_the_persons_own_entry_hides_the_systems_and_a_broken_one_is_passed_over(tmp_path):
    (own := tmp_path / "own/applications").mkdir(parents=True)
    (own / "pad.desktop").write_text("[Desktop Entry]\nType=Application\nName=Pad\nHidden=true\n")
    (own / "odd.desktop").write_bytes(b"[Desktop Entry]\r\nType=Application\r\nName=Odd\xff\r\nExec='\r\n")
    (own / "lost.desktop").symlink_to("nowhere")
    assert (names("pad"), names("burrow"), names("odd")) == ([], ["Burrow"], ["Odd\ufffd"])


def test_a_window_goes_by_its_app_before_its_title():
    notes, page = window("Pad", "notes.txt - Pad"), window("Surf", "Best calculator - Surf")
    sums, echo = window("sums", "Sums"), window("Term", "deskhand do 'close the budget'")
    listed = [notes, page, sums, echo]
    found = {words: windows_called(Name.of(words), listed) for words in ("calculator", "my notes", "budget")}
    assert found == {"calculator": [sums], "my notes": [notes], "budget": []}


@pytest.mark.parametrize(
    ("app", "kinds"),
    [
        ("suite-calc", ("spreadsheet", "office")),
        ("suite", ()),
        ("Term", ("terminal",)),
        ("WindowsTerminal", ("terminal",)),
        ("Gimp-2.10", ("image_editor",)),
        ("mstsc", ("remote_desktop",)),
        ("Tk", ()),
    ],
)
def test_a_windows_kind(app, kinds):
    assert kinds_of(window(app)) == kinds
