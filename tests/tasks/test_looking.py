"""What may be clicked unasked, and what counts as a control or an effect."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand.actions.menu_titles import titles_of
from deskhand.actions.words import named, without_echo
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.engine.store.menus import Entry, MenuMemory
from deskhand.engine.view import again, clocks_in
from deskhand.language.spans import SpanRanker
from deskhand.language.values import Value
from deskhand.tasks.dialogs import require_no_complaint
from deskhand.tasks.forms import Form, entries, submissions
from deskhand.tasks.search import may_go_on, tabs_of
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.links import find_links
from tests.support.painted import WINDOW, at, painted


def row(tag, captions, y=0):
    return [at(tag, caption, 10 + 70 * place, y, 60) for place, caption in enumerate(captions.split())]


def test_only_a_menu_bar_is_opened_to_look():
    assert len(titles_of(painted(*row("menuitem", "File Orders Help")))) == 3
    for flat_buttons in ("Yes cancel", "Add Edit Delete", "New Open Save"):
        assert not titles_of(painted(*row("menuitem", flat_buttons)))


def test_only_a_page_s_own_tabs_are_opened_to_look():
    assert len(tabs_of(painted(*row("tab", "General Paper", 40)))) == 2
    assert not tabs_of(painted(*row("tab", "Ok previous", 40)))
    assert not tabs_of(painted(*row("tab", "UTF-8 Markdown", 370)))
    editor = replace(WINDOW, title="a.txt - Editor")
    assert not tabs_of(painted(*row("tab", "a.txt b.txt", 40), windows=[editor]))


def test_a_dialog_s_flat_tabs_are_no_menu_bar():
    dialog = replace(WINDOW, kind="dialog")
    tabs = painted(*row("menuitem", "View Window File", 10), windows=[dialog])
    assert (len(titles_of(tabs)), len(tabs_of(tabs))) == (0, 3)
    menus = painted(*row("menuitem", "File View Window", 10), windows=[dialog])
    assert (len(titles_of(menus)), len(tabs_of(menus))) == (3, 0)


def test_the_wheel_is_turned_only_where_a_list_may_go_on():
    def judged(tops, *drawn):
        lines = [at("text", f"Line {top}", 20, top) for top in tops]
        view = painted(*lines, at("button", "Open", 300, 60))
        for box in drawn:
            view.snapshot.frame.image[box.slices] = 150
        return may_go_on([line.box for line in lines], view)

    assert not judged([40, 70, 100])
    assert not judged([40, 70, 100, 365])  # the last is a status line
    assert judged([40, 70, 100], Box(10, 135, 200, 136))  # the pane's edge
    assert not judged([40, 70, 100], Box(10, 220, 200, 221))
    assert judged([300, 330, 360])
    assert judged([40, 70, 100], Box(588, 30, 597, 120))  # a scroll bar's thumb


def test_the_instruction_on_the_screen_is_not_its_own_target():
    goal, step = "pick Tea and click Order.", Command.click("Order", after_verb=True)
    button = at("button", "Order", 10, 200)
    for lines in (["pick Tea and", "click Order."], ["pick Tea and click", "Order."]):
        view = painted(*(at("td", line, 10, 10 + 28 * n) for n, line in enumerate(lines)), button)
        assert named(step, without_echo(view, goal, step)) == [button]


def test_a_misread_instruction_is_still_only_an_echo():
    goal, step = "Select v8okPqY, RnB and click Submit.", Command.click("Submit", after_verb=True)
    lines = at("td", "Select vBokPqY, RnB and click", 10, 10), at("td", "Submit.", 10, 38)
    button = at("button", "Submit", 10, 200)
    assert named(step, without_echo(painted(*lines, button), goal, step)) == [button]


def test_a_field_is_no_button_by_the_label_beside_it():
    view = painted(at("text", "cancel", 10, 10), at("input", "", 10, 40, label="cancel"))
    assert not [e for e in named(Command.click('the "cancel" button'), view) if e.tag == "input"]


def test_the_field_is_the_page_s_and_not_the_browser_s():
    tab, address = at("input", "", 200, 5, label="Shop"), at("input", "example.org/cart", 100, 50)
    own, browser = at("input", "", 10, 200), replace(WINDOW, app="Chromium")
    view = painted(tab, address, own, windows=(browser,))
    assert named(Command(action="type", words="the text field", text="a"), view) == [own]


def test_a_row_s_button_sends_no_form():
    field, cells = at("input", "", 120, 10, label="Invoice"), row("td", "1001 Smith", 100)
    form = Form('Edit "1004"', ["Edit"], [])
    assert not submissions(form, painted(field, *cells, at("button", "Edit", 300, 100)))
    assert submissions(form, painted(field, *cells, at("button", "Edit", 300, 10)))


def test_a_quotation_s_own_spelling_tells_twins_apart():
    view = painted(*row("button", "ok OK"))
    assert [e.text for e in named(Command.click('the "OK" button'), view)] == ["OK"]
    assert len(named(Command.click("ok"), view)) == 2


def test_a_countdown_is_a_clock_but_a_column_of_times_is_data():
    assert clocks_in(painted(at("text", "Ends in 59 s", 10, 10)))
    assert not clocks_in(painted(at("td", "00:01:10", 10, 10), at("td", "00:02:20", 10, 50)))
    assert not clocks_in(painted(at("td", "Meeting at 14:30", 10, 10)))


def test_only_a_new_complaint_counts():
    calm, cross = painted(at("text", "0 errors", 10, 10)), painted(at("text", "Invalid date", 10, 10))
    require_no_complaint(painted(), calm)
    require_no_complaint(cross, cross)
    with pytest.raises(DeskhandError, match="Invalid date"):
        require_no_complaint(calm, cross)


@pytest.mark.parametrize(
    ("text", "complains"),
    [
        ("Error:disk full", True),
        ("Couldn’t save", True),
        ("Ungültige Eingabe", True),
        ("El nombre es obligatorio", True),
        ("Le fichier existe deja", True),
        ("Arquivo não encontrado", True),
        ("Keine Fehler gefunden", False),
        ("Terminé sans erreur", False),
        ("Errors and Omissions", False),
    ],
)
def test_complaints_are_known_in_five_languages(text, complains):
    with pytest.raises(DeskhandError) if complains else nullcontext():
        require_no_complaint(painted(), painted(at("text", text, 10, 10)))


@pytest.mark.parametrize(
    ("labels", "filled"),
    [
        (["Password", "E-mail"], {"Password": "x1", "E-mail": "ada"}),
        (["User", "Comment"], {"User": "ada"}),
    ],
)
def test_a_password_goes_only_into_a_field_for_one(labels, filled):
    goal, spans = "log in as ada with password x1", SpanRanker()
    view = painted(*(at("input", "", 100, 50 * n, label=label) for n, label in enumerate(labels)))
    values = [Value("ada", 10, 13, "user"), Value("x1", 28, 30, "password")]
    moves = entries(Form(goal, (), values, invited=True), view, spans)
    assert {move.element.label: move.value.text for move in moves} == filled


def test_links_are_found_inside_a_line_and_told_apart_by_their_underlines():
    picture = Image.new("RGB", (400, 90), "white")
    pen, font, x, spans = ImageDraw.Draw(picture), ImageFont.load_default(16), 5, []
    for word in ["Read", "terms", "privacy", "and", "go"]:
        width = round(pen.textlength(word, font))
        if is_link := word in ("terms", "privacy"):
            pen.line((x, 27, x + width - 1, 27), "#0000ee")
            spans.append((x, x + width))
        pen.text((x, 10), word, "#0000ee" if is_link else "black", font)
        x += width + 6
    pen.rectangle((5, 50, 120, 80), "#0060df")
    links = find_links(np.asarray(picture), Box(0, 0, 400, 90))
    assert np.allclose(sorted((link.box.x1, link.box.x2) for link in links), spans, atol=2)


def test_menus_are_remembered_by_app_and_forgotten(tmp_path):
    memory, menus = MenuMemory(tmp_path / "menus"), {("File",): [Entry("Export", True)]}
    memory.keep("Studio", menus)
    assert (memory.recall("Studio"), memory.recall("Other")) == (menus, {})
    memory.forget("Studio")
    assert not memory.apps()


def test_a_control_is_the_same_where_only_its_reading_has_changed():
    before = painted(button := at("button", "Log in", 10, 10))
    reread = replace(button, text="Log i in")
    assert again(button, before, before.only([reread])) == reread
    with pytest.raises(DeskhandError, match="moved or went"):
        again(button, before, painted(replace(button, text="Log out")))
