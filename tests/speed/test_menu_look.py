"""An open menu is read alone, and says what a whole parse says."""

from random import Random
from types import SimpleNamespace

from deskhand.desktop.frame import Frame
from deskhand.engine.screen_reader import is_found_in_menu, look_in_menus
from deskhand.engine.view import Snapshot, View
from deskhand.ranking.results import Candidate, Ranking
from deskhand_parsers.geometry import Box
from tests.speed.desks import SIZE, Desk


def test_a_menu_alone_reads_as_on_the_whole_screen(parser):
    def parse(snapshot, area=None, menus=False):
        return View(snapshot, parser.parse(snapshot.frame.image, area=area, windows=snapshot.windows))

    def snapshot():
        return Snapshot(Frame.of([(Box(0, 0, *SIZE), desk.picture())]), tuple(desk.windows))

    def said(view, window):
        return [(element.tag, element.text) for element in view.elements_in(window)]

    reader, desk = SimpleNamespace(parse=parse), Desk(Random(4))
    earlier = parse(snapshot())
    assert look_in_menus(reader, snapshot(), earlier) is None
    desk.toggle_menu()
    desk.values[0] = "77777777777777777"
    view = look_in_menus(reader, snapshot(), earlier)
    assert said(view, desk.menu) == said(parse(snapshot()), desk.menu)
    assert [element.text for element in view.elements_in(desk.menu)] == ["Open", "Save as...", "Quit"]
    assert "1001" not in [element.text for element in view.screen.elements]
    for element in view.screen.elements:
        in_menu = element in view.elements_in(desk.menu)
        assert is_found_in_menu(Ranking("found", 1, (Candidate(element, 1),)), view) == in_menu
        assert (view.screen.regions_of(element)[0].kind == "menu") == in_menu
    assert "Save" in [element.text for element in view.shortlist.elements]
    desk.move()
    assert look_in_menus(reader, snapshot(), earlier) is None
