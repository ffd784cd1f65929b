from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Region
from tests.ranking.screens import DIALOG, FORM, TABLE, at, buttons, screen_of


def corner(ranking):
    return tuple(ranking.candidates[0].element.box[:2])


def found(ranker, words, screen, **options):
    ranking = ranker.locate(words, screen, **options)
    assert ranking.status == "found"
    return ranking.candidates[0].element


@pytest.mark.parametrize(
    ("words", "caption", "others"),
    [
        ("Save", "Save", ["Save as", "Don't Save"]),
        ("please click on the Save button.", "Save", ["Save as"]),
        ('click "Save as"', "Save As...", ["Save"]),
        ("Total revenue", "Totalrevenue", ["Total"]),
        ("preferences", "Préférences…", []),
        ("Invoice", "lnvoice:", []),
        ("Open", "Open… Ctrl+O", ["Open Recent"]),
        ("Inbox", "Inbox (3)", []),
        ("Next", "Next >", ["< Back"]),
        ("delete my account", "Delete account", ["Delete"]),
        ("Select All", "Select All", ["All"]),
        ("click Last Page", "Last Page", ["Page", "Page"]),
        ("click the New Tab button", "New Tab", ["New"]),
        ("Open in New Window", "Open in New Window", ["Open", "New Window"]),
        ("click Zoom In", "Zoom In", ["Zoom", "Zoom Out"]),
        ("open the File menu", "File", ["Open"]),
        ("click the button labelled Go", "Go", ["Button"]),
        ("Сохранить", "Сохранить", ["Открыть"]),
        ("click 保存", "保存", ["打开"]),
    ],
)
def test_a_caption_is_found(ranker, words, caption, others):
    assert found(ranker, words, buttons(*others, caption)).text == caption


@pytest.mark.parametrize(
    ("words", "caption"),
    [
        ("Save", "Save as"),
        ("Save", "Don't Save"),
        ("Delete account", "Delete"),
        ("Delete", "Delete (all users)"),
        ("Invoice 1004", "Invoice 1001"),
        ("Invoice 1004", "Invoice 10045"),
        ("1.5", "15"),
        ("5", "-5"),
        ("C", "C++"),
        ("M+", "M-"),
        ("Mail", "Mall"),
        ("Import", "Export"),
        ("Lock", "Unlock"),
        ("Contact", "Contract"),
        ("Plan A", "Plan"),
        ("Select All", "All"),
        ("click Open Recent", "Recent"),
        ("new tab", "New"),
        ("close the tab", "Close"),
        ("Delete item", "Delete"),
        ("Last name", "Name"),
        ("Left margin", "Margin"),
        ("Sign in", "Sign"),
        ("Save to Cloud", "Save"),
        ("disable Sync", "Sync"),
        ("Export", "Export >>> all"),
        ("click", "OK"),
        ("", "OK"),
    ],
)
def test_a_similar_caption_is_never_found(ranker, words, caption):
    assert ranker.locate(words, buttons(caption, "Help")).status != "found"


@pytest.mark.parametrize(
    ("words", "key"),
    [
        *(
            (f"click {key}", key)
            for key in ["7", "+", "−", "×", "÷", "=", ".", "+/-", "M+", "C", "(", "00", "0"]
        ),
        ("-", "−"),
        ("*", "×"),
        ("/", "÷"),
        ("plus", "+"),
        ("press the equals key", "="),
        ("the minus sign", "−"),
        ("click seven", "7"),
        ("click the digit 7", "7"),
        ("the decimal point", "."),
        ("click the . button", "."),
    ],
)
def test_calculator_keys(ranker, words, key):
    keypad = buttons(*"0123456789+−×÷=.()C", "+/-", "M+", "CE", "00")
    assert found(ranker, words, keypad).text == key


@pytest.mark.parametrize(
    ("screen", "words", "where"),
    [
        (FORM, "Save", (20, 700)),
        (FORM, "Print", (220, 700)),
        (FORM, "the Edit menu", (70, 30)),
        (FORM, "Name", (140, 100)),
        (FORM, "Remember me", (20, 260)),
        (FORM, "tick Newsletter", (160, 260)),
        (FORM, "the box next to Remember me", (20, 260)),
        (FORM, "the Country dropdown", (140, 180)),
        (FORM, "the last name field", (140, 140)),
        (FORM, "the field below Name", (140, 140)),
        (FORM, "the field to the right of City", (140, 220)),
        (FORM, "the icon next to the Last name field", (345, 140)),
        (FORM, "the button right of Save", (120, 700)),
        (FORM, "type born in May in the City box", (140, 220)),
        (FORM, "Save at the bottom", (20, 700)),
        (TABLE, "the Delete button in the row of Invoice 1004", (480, 130)),
        (TABLE, "click Edit in the Birch Co row", (400, 130)),
        (TABLE, "Edit for 1004", (400, 130)),
        (TABLE, "Delete next to Birch", (480, 130)),
        (TABLE, "the second Delete", (480, 130)),
        (TABLE, "click the last Edit button", (400, 160)),
        (TABLE, "the first Edit from the bottom", (400, 160)),
        (TABLE, "the top Edit", (400, 100)),
        (TABLE, "the cell below Customer", (200, 100)),
        (TABLE, "click Birch Co's Delete button", (480, 130)),
        (TABLE, "In the row of Invoice 1004, click Edit.", (400, 130)),
        (DIALOG, "Close in the Export dialog", (500, 460)),
        (DIALOG, "the Close button in the dialog", (500, 460)),
        (DIALOG, "Close in the top right corner", (1100, 10)),
        (DIALOG, "Close at the top right of the screen", (1100, 10)),
        (DIALOG, "Export", (600, 460)),
        (DIALOG, "Street in the Shipping section", (100, 340)),
        (DIALOG, "Street under Billing", (100, 140)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_kinds_relations_and_places(ranker, screen, words, where):
    assert found(ranker, words, screen).box[:2] == where


@pytest.mark.parametrize(
    ("screen", "words"),
    [
        (FORM, "click Translate"),
        (FORM, "the Bluetooth checkbox"),
        (FORM, "the icon next to Telephone"),
        (TABLE, "Invoice 1002"),
        (TABLE, "Delete in the row of Invoice 1002"),
        (TABLE, "Delete in the row of Invoice 100"),
        (TABLE, "Delete next to Cedar Inc"),
        (DIALOG, "Close in the Print dialog"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_absent_target_or_anchor_is_not_found(ranker, screen, words):
    ranking = ranker.locate(words, screen)
    assert (ranking.status, ranking.rivals) == ("not_found", 0)
    assert ranking.candidates


@pytest.mark.parametrize(
    ("screen", "words"),
    [
        (TABLE, "the fourth Delete"),
        (FORM, "Save in the top left"),
        (FORM, "Profile"),
        (FORM, "click Subscribe"),
        (FORM, "the Save field"),
        (FORM, "the field below First name"),
        (FORM, "the Print checkbox"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_words_that_do_not_hold_are_not_found(ranker, screen, words):
    assert ranker.locate(words, screen).status != "found"


@pytest.mark.parametrize(
    ("screen", "words", "rivals"),
    [
        (TABLE, "Delete", 3),
        (TABLE, "Edit in the row of Acme Ltd", 2),
        (DIALOG, "Close", 2),
        (buttons(*["Open"] * 12), "Open", 9),
        (buttons("Save as", "Quit"), "Save", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rivals(ranker, screen, words, rivals):
    ranking = ranker.locate(words, screen)
    assert (ranking.status, ranking.rivals) == ("ambiguous", rivals)


def test_a_dialog_comes_before_the_window_behind_it(ranker):
    assert corner(ranker.locate("Close", DIALOG)) == (500, 460)


@pytest.mark.parametrize(
    ("words", "where"),
    [("Name", (140, 100)), ("City", (140, 220)), ("the editor", (20, 300)), ("the text area", (20, 300))],
)
def test_fields(ranker, words, where):
    assert found(ranker, words, FORM, wants="field").box[:2] == where


@pytest.mark.parametrize("words", ["Save", "Remember me", "Search", "Telephone", "the field"])
def test_only_the_named_field_takes_text(ranker, words):
    ranking = ranker.locate(words, FORM, wants="field")
    assert ranking.status != "found"
    assert all(c.element.tag in ("input", "select", "textarea") for c in ranking.candidates[: ranking.rivals])


def test_a_text_stands_for_the_field_after_it_only_if_a_field_is_wanted(ranker):
    screen = screen_of(at("text", "Help", 20, 20), at("input", "", 200, 20, width=200))
    assert found(ranker, "Help", screen).tag == "text"
    assert found(ranker, "Help", screen, wants="field").tag == "input"


def test_a_neighbour_is_not_found_past_something_else(ranker):
    row = [at("button", "Cut", 20, 20), at("text", "Copy", 80, 20), at("button", "Paste", 140, 20)]
    assert ranker.locate("the button right of Cut", screen_of(*row)).status != "found"


def test_a_label_without_its_control_is_only_offered(ranker):
    assert ranker.locate("Font", screen_of(at("text", "Font:", 20, 20))).status == "ambiguous"


def test_a_closing_cross_is_no_multiplication_key(ranker):
    assert ranker.locate("times", screen_of(at("icon", "×", 1170, 0))).status != "found"


def test_a_match_by_meaning_prefers_the_open_dialog(ranker):
    assert corner(ranker.locate("dismiss it", DIALOG)) == (500, 460)


def test_a_placeholder_names_a_field_without_a_label(ranker):
    screen = screen_of(at("input", "Search…", 20, 20, width=200), at("button", "Search", 240, 20))
    assert found(ranker, "type hello in the search box", screen).tag == "input"


def test_a_number_may_stand_under_its_column_header(ranker):
    rows = [e for n in (1, 2) for e in (at("td", f"100{n}", 20, 30 * n), at("button", "Edit", 200, 30 * n))]
    screen = screen_of(at("text", "Invoice", 20, 0), *rows)
    assert found(ranker, "Edit in the row of Invoice 1002", screen) == rows[3]


@pytest.mark.parametrize(
    "words",
    [
        "click OK to empty the basket",
        "OK button to empty the basket",
        "look at the basket and press OK",
        "finish the basket with 'OK'",
    ],
)
def test_a_name_inside_a_sentence_comes_first(ranker, words):
    ranking = ranker.locate(words, buttons("Empty basket", "Basket", "OK"))
    assert (ranking.candidates[0].element.text, ranking.literal) == ("OK", False)
    assert ranking.status != "not_found"


def test_an_empty_screen(ranker):
    ranking = ranker.locate("Save", screen_of())
    assert (ranking.status, ranking.candidates) == ("not_found", ())


WORDS = 'the click second last Delete Name button field in of row next to top right type " . + Invoice 1004'


@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(max_size=20),
    st.sampled_from([FORM, TABLE, DIALOG]),
    st.sampled_from(["any", "field"]),
)
def test_any_words_get_a_well_formed_answer(ranker, words, screen, wants):
    ranking = ranker.locate(words, screen, wants=wants)
    scores = [candidate.score for candidate in ranking.candidates]
    assert 1 <= len(scores) <= 10
    assert scores == sorted(scores, reverse=True)
    assert 0 <= ranking.confidence <= 1
    assert (ranking.status == "ambiguous") == (1 <= ranking.rivals <= min(9, len(scores)))
    if wants == "field" and ranking.status == "found":
        assert ranking.candidates[0].element.tag in ("input", "select", "textarea")


def test_the_control_is_that_of_the_window_in_front(ranker):
    windows = [
        Region(0, "window", Box(600, 0, 1200, 800), "Notes"),
        Region(1, "window", Box(0, 0, 600, 800), "Mail"),
    ]
    behind, front = at("button", "Save", 20, 50, region=1), at("button", "Save", 620, 50, region=0)
    screen = screen_of(behind, front, regions=windows)
    assert found(ranker, "the Save button", screen) == found(ranker, "this Save button", screen) == front
    assert found(ranker, "the Save button in the Mail window", screen) == behind
    either = ranker.locate("Save", screen)
    assert (either.status, either.candidates[0].element) == ("ambiguous", front)


def test_a_cross_is_told_from_the_other_icons_of_its_panel(ranker):
    pin, cross = at("icon", "", 200, 20), replace(at("icon", "", 230, 20), role="cross")
    other = replace(at("icon", "", 230, 300), role="cross")
    screen = screen_of(at("text", "Layers", 20, 20), pin, cross, at("text", "Brushes", 20, 300), other)
    assert ranker.locate("the cross of the Layers panel", screen).candidates[0].element == cross
    assert ranker.locate("das Kreuz neben Brushes", screen).candidates[0].element == other
