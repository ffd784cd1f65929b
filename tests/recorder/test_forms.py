"""What a form's fields, ticks and answers become, so that the job fits other rows and other days."""

from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from deskhand.recorder.menu_ticks import menu_tick
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.recorder.stage import Stage
from tests.support.painted import WINDOW, at, painted

PAYEE, SAVE = at("input", "", 100, 20, label="Payee"), at("button", "Save", 20, 300)
DATE, COST = at("select", "29/12/2026", 100, 140, label="Date"), at("input", "£0.00", 100, 180, label="Cost")
LIST = Window(2, Box(100, 48, 210, 110), kind="menu", owner=1)
OFFER = at("text", "Baker St", 100, 50)
COMPLETED = {"fill": "Payee", "with": "Baker St"}
TICKED = frozenset({"checked"})


def holding(field, text):
    return replace(field, text=text)


def offered(windows=(LIST, WINDOW)):
    stage = Stage(PAYEE, SAVE)
    stage.click(PAYEE)
    stage.type("Bak")
    stage.show(holding(PAYEE, "Bak"), SAVE, OFFER, windows=windows)
    return stage


@pytest.mark.parametrize("windows", [(LIST, WINDOW), (WINDOW,)], ids=["a window", "drawn in the page"])
@pytest.mark.parametrize("by_keys", [False, True])
def test_a_chosen_completion_is_part_of_the_fill(windows, by_keys):
    stage = offered(windows)
    if by_keys:
        stage.press("down", "enter")
    else:
        stage.click(OFFER)
    stage.show(holding(PAYEE, "Baker St"), SAVE)
    assert stage.finish() == [COMPLETED]
    assert "Check its spelling" in stage.text


def test_a_completion_in_the_line_counts_and_the_next_click_stays():
    stage = Stage(PAYEE, SAVE)
    stage.click(PAYEE)
    stage.type("Bak")
    stage.show(holding(PAYEE, "Baker St"), SAVE)
    stage.click(SAVE)
    assert stage.finish() == [COMPLETED, {"click": "Save"}]


def test_a_refused_completion_leaves_what_was_typed():
    stage = offered()
    stage.press("escape")
    stage.show(holding(PAYEE, "Bak"), SAVE)
    assert stage.finish() == [{"fill": "Payee", "with": "Bak"}]


def test_an_enter_that_sends_the_form_is_kept_though_a_list_was_open():
    stage = offered()
    stage.press("down", "enter")
    stage.show(holding(PAYEE, "Baker St"), windows=(replace(WINDOW, title="Results"),))
    assert stage.finish()[-1]["press"] == "enter"


@pytest.mark.parametrize(
    ("keys", "shown", "text"),
    [
        ("05/03/2024", "05/03/2024", "05/03/2024"),
        ("05032024", "05/03/2024", "05/03/2024"),
        ("05032024", "05/03/2024|", "05/03/2024"),
        ("17", "17/12/2026", "17/12/2026"),
        ("2024-03-17", "17 Mar 2024", "2024-03-17"),
    ],
)
def test_a_date_is_a_verified_fill_however_it_was_typed(keys, shown, text):
    stage = Stage(DATE)
    stage.click(DATE)
    stage.type(keys)
    stage.show(holding(DATE, shown), at("text", "Sun", 220, 140))
    assert stage.finish() == [{"fill": "Date", "with": text, "verify": "date"}]


@pytest.mark.parametrize(("keys", "verify"), [("12", {"verify": "number"}), ("Rent", {})])
def test_a_field_reached_by_tab_is_verified_as_the_app_formats_it(keys, verify):
    stage = Stage(PAYEE, COST)
    stage.press("tab", "tab")
    stage.type(keys)
    stage.show(PAYEE, holding(COST, keys))
    stage.press("tab")
    stage.show(PAYEE, holding(COST, "£12.00" if verify else keys))
    assert stage.finish() == [{"fill": "Cost", "with": keys} | verify, {"press": "tab"}]


def test_a_drop_down_and_a_box_set_by_keys():
    size, box = at("select", "Small", 100, 20, label="Size"), at("checkbox", "", 100, 80, 40, label="Gift")
    stage = Stage(size, box)
    stage.press("tab")
    for option in ("Medium", "Large"):
        stage.press("down")
        stage.show(size := holding(size, option), box)
    stage.press("tab")
    stage.type(" ")
    stage.show(size, replace(box, text="x", state=TICKED))
    assert stage.finish() == [{"select": "Size", "option": "Large"}, {"check": "Gift"}]


@pytest.mark.parametrize("rest", ["", "ar"])
def test_the_first_letters_of_an_option_choose_it(rest):
    size = at("select", "Small", 100, 20, label="Size")
    stage = Stage(size)
    stage.type("L")
    stage.show(holding(size, "Large"))
    stage.type(rest)
    assert stage.finish() == [{"select": "Size", "option": "Large"}]


def test_the_lit_row_of_a_list_is_an_option_though_it_looks_like_a_field():
    size, row = at("select", "Small", 100, 20, label="Size"), at("input", "Large", 100, 60, label="Colour")
    stage = Stage(size)
    stage.click(size)
    stage.show(size, row, windows=(LIST, WINDOW))
    stage.click(row)
    stage.show(holding(size, "Large"))
    assert stage.finish() == [{"select": "Size", "option": "Large"}]


def test_a_ticked_menu_item_is_unchecked():
    view, item = at("menuitem", "View", 0, 0, 50), at("menuitem", "Grid", 130, 50, 70, state=TICKED)
    stage = Stage(view)
    stage.click(view)
    stage.show(view, item, windows=(LIST, WINDOW))
    stage.click(item)
    stage.show(view)
    assert stage.finish() == [{"uncheck": ["View", "Grid"]}]


@pytest.mark.parametrize(
    ("draw", "tick"),
    [
        (lambda pen: pen.rounded_rectangle((78, 57, 92, 71), 2, "white", "#b0b0b0"), False),
        (lambda pen: pen.ellipse((78, 57, 92, 71), "white", "grey"), False),
        (lambda pen: pen.rectangle((78, 57, 92, 71), "black"), None),
        (lambda pen: pen.rectangle((80, 55, 91, 71), "white", "grey"), None),
        (lambda pen: None, None),
    ],
    ids=["box", "ring", "stop icon", "page icon", "nothing"],
)
def test_only_an_empty_box_makes_a_menu_item_a_tick(draw, tick):
    view = painted(item := at("menuitem", "Grid", 100, 50))
    draw(ImageDraw.Draw(picture := Image.fromarray(view.snapshot.frame.image)))
    view.snapshot.frame.image[:] = picture
    assert menu_tick(item, view) is tick


@pytest.mark.parametrize(
    "news",
    [
        at("button", "Sun", 300, 250),
        at("text", "Tuesday:", 300, 250),
        at("button", "Dienstag", 215, 20),
        at("text", "Ready", 10, 370),
        at("button", "Ada", 300, 250),
    ],
    ids=["weekday", "as a label", "beside a field", "status bar", "another row's cell"],
)
def test_what_depends_on_the_day_or_the_row_is_not_awaited(news):
    stage = Stage(PAYEE, SAVE, cells=["Ada"])
    stage.click(SAVE)
    stage.show(PAYEE, SAVE, news)
    assert stage.finish() == [{"click": "Save"}]


def test_a_form_that_empties_shows_that_it_was_stored():
    stage = Stage(PAYEE, SAVE)
    stage.click(PAYEE)
    stage.type("Ada")
    stage.show(holding(PAYEE, "Ada"), SAVE)
    stage.click(SAVE)
    stage.show(PAYEE, SAVE)
    assert stage.finish()[-1] == {"click": "Save", "then": {"equals": {"target": "Payee", "value": ""}}}


@pytest.mark.parametrize("cleared", [False, True])
def test_a_message_that_stays_is_awaited_only_if_each_row_clears_it(cleared):
    new, status = at("button", "New", 150, 300), at("text", "Idle", 300, 200)
    stage = Stage(new, SAVE, status)
    stage.click(new)
    stage.show(new, SAVE, holding(status, "Busy" if cleared else "Idle"))
    stage.click(SAVE)
    stage.show(new, SAVE, holding(status, "Posted"))
    assert stage.finish()[-1]["then"] == {"visible": "Posted"}
    assert stage.composer.draft.entries[-1].then_lasts is not cleared
