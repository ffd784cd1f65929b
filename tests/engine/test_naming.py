from deskhand.engine.store.icon_names import LearntIcons, describes_a_neighbour, with_learnt_names
from tests.support.painted import WINDOW, at, painted


def icon(sign, x):
    return at("icon", sign, x, 40, width=28)


def test_a_tabs_tooltip_does_not_name_its_cross():
    cross, tab = icon("", 130), at("tab", "*notes.txt", 20, 40)
    assert describes_a_neighbour("/home/notes.txt", cross, [tab, cross])
    assert describes_a_neighbour("Name: ~/notes.txt Type: text", cross, [tab, cross])
    assert not describes_a_neighbour("Close this tab", cross, [tab, cross])


def test_a_name_follows_its_look_but_no_look_alike(tmp_path):
    learnt, before = LearntIcons(tmp_path / "learnt.sqlite"), painted(icon("O", 100))
    learnt.learn(before.snapshot, WINDOW, before.screen.elements[0], "Open the till")
    after = with_learnt_names(painted(icon("Q", 100), icon("O", 300)), learnt)
    assert [element.label for element in after.screen.elements] == ["", "Open the till"]
