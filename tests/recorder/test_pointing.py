from dataclasses import replace

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.recorder.stage import Stage
from tests.support.painted import WINDOW, at

SAVE, FILE = at("button", "Save", 20, 300), at("menuitem", "File", 0, 0, width=50)
MENU = Window(2, Box(0, 30, 150, 130), kind="menu", owner=1)
SUBMENU = Window(3, Box(150, 70, 300, 130), kind="menu", owner=1)
EXPORT, PDF = at("menuitem", "Export…", 10, 70), at("menuitem", "PDF", 160, 80)


def test_a_click_is_read_on_the_picture_before_it_and_only_steady_news_is_awaited():
    stage = Stage(SAVE, at("text", "12:00", 400, 20))
    stage.click(SAVE)
    news = (
        at("text", "12:01", 400, 20),
        at("text", "Ada King", 200, 100),
        at("text", "Saved 3 rows", 200, 200),
    )
    stage.show(replace(SAVE, text="Undo 1"), *news)
    assert stage.finish() == [{"click": "Save", "then": {"visible": {"contains": "Saved"}}}]


def test_twins_go_by_their_row_and_not_by_a_clock_or_a_field():
    rows = [
        (at("text", f"9:0{n}", 0, y, 60), at("input", f"x{n}", 70, y, 60), at("td", name, 140, y))
        for n, (name, y) in enumerate((("Ada", 50), ("Bob", 100)))
    ]
    edit = at("button", "Edit", 300, 100)
    stage = Stage(*rows[0], at("button", "Edit", 300, 50), *rows[1], edit)
    stage.click(edit)
    stage.click(edit)
    assert stage.finish() == [{"double_click": {"text": "Edit", "row_with": "Bob"}}]


def test_a_submenu_that_opened_under_the_pointer_is_in_the_path():
    stage = Stage(FILE)
    stage.click(FILE)
    stage.show(FILE, EXPORT, windows=(MENU, WINDOW))
    stage.point(EXPORT)
    stage.show(FILE, EXPORT, PDF, windows=(SUBMENU, MENU, WINDOW))
    stage.click(PDF)
    stage.show(FILE)
    assert stage.finish() == [{"menu": ["File", "Export", "PDF"]}]


def test_a_menu_that_was_only_looked_at_is_no_step():
    stage = Stage(FILE, SAVE)
    stage.click(FILE)
    stage.show(FILE, SAVE, EXPORT, windows=(MENU, WINDOW))
    stage.press("escape")
    stage.show(FILE, SAVE)
    stage.click(SAVE, "right")
    assert stage.finish() == [{"right_click": "Save"}]


def test_a_drop_down_drawn_inside_the_window_and_a_box_clicked_on_its_label():
    size, large = at("select", "Small", 100, 20, label="Size"), at("text", "Large", 100, 90)
    box = at("checkbox", "", 100, 200, width=20, label="Gift", state=frozenset({"checked"}))
    label = at("text", "Gift", 122, 200, width=50)
    stage = Stage(size, box, label)
    stage.click(size)
    stage.show(size, at("text", "Tiny", 100, 55), large, box, label)
    stage.click(large)
    stage.show(replace(size, text="Large"), box, label)
    stage.click(label)
    assert stage.finish() == [{"select": "Size", "option": "Large"}, {"uncheck": "Gift"}]


def test_scrolling_goes_on_until_what_was_wanted_shows():
    heading, first, wanted = at("text", "Part", 20, 20), at("td", "P-1", 20, 60), at("td", "P-9", 20, 60)
    stage = Stage(heading, first)
    stage.scroll(first, 8)
    stage.show(heading, wanted)
    stage.click(wanted)
    over = {"tag": "td", "below": "Part", "nth": "1"}
    scroll = {"scroll": "down", "over": over, "notches": "1", "until": {"visible": "P-9"}}
    assert stage.finish() == [scroll, {"click": "P-9"}]


def test_what_a_job_cannot_do_stops_it_and_risk_is_never_allowed():
    delete = at("button", "Delete account", 300, 300)
    stage = Stage(SAVE, delete)
    stage.click(delete)
    stage.click(SAVE, "button8")
    risky, by_hand = stage.finish()
    assert by_hand == {"confirm": "Do this by hand: Button8 click on button “Save” in “Office”"}
    assert risky == {"click": "Delete account"}
    assert "# Risky: “Delete account”" in stage.text


def test_the_middle_button_and_held_keys_are_recorded():
    terms, row = at("a", "Terms", 300, 300), at("td", "Birch", 300, 200)
    stage = Stage(SAVE, terms, row)
    stage.click(terms, "middle")
    stage.click(row, held=("ctrl", "shift"))
    assert stage.finish() == [{"middle_click": "Terms"}, {"click": "Birch", "held": "ctrl+shift"}]


def test_moving_a_window_and_the_tray_are_no_steps():
    panel = Window(5, Box(0, 370, 600, 400), "panel")
    start, moved = (replace(WINDOW, box=Box(0, y, 600, 360), title_bar=20) for y in (0, 40))
    icon, stop = at("icon", "", 560, 371, width=30), at("menuitem", "", 450, 250)
    stage = Stage(SAVE, windows=(panel, start))
    stage.click(at("text", "", 200, -5), to=at("text", "", 200, 35))
    stage.show(SAVE, windows=(panel, moved))
    stage.click(SAVE)
    stage.click(icon, "right")
    stage.show(SAVE, windows=(panel, moved), ignored=(Box(400, 200, 600, 380),))
    stage.click(stop)
    assert stage.finish() == [{"click": "Save"}]


def test_another_window_is_brought_to_the_front_but_the_trip_to_ctrl_c_is_not():
    boxes = Box(0, 200, 200, 400), Box(200, 0, 400, 400), Box(400, 0, 600, 400)
    titles = "*report 7.txt - Writer", "Inbox (3) — Mail", "bash"
    windows = [Window(n, box, title) for n, (box, title) in enumerate(zip(boxes, titles, strict=True), 1)]
    send, shell = at("button", "Reply", 220, 20), at("textarea", "", 420, 20)
    stage = Stage(SAVE, send, shell, windows=windows)
    for element in (SAVE, send, shell):
        stage.click(element)
    stage.show(SAVE, send, shell, windows=windows, focus=3)
    stage.press("ctrl+c")
    mail = {"window": "Mail"}
    assert stage.finish(interrupted=True) == [
        {"click": "Save"},
        {"focus": "Mail"} | mail,
        {"click": "Reply"} | mail,
    ]
    assert "\nwindow: Writer\n" in stage.text
