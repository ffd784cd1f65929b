"""The proofs for content, on pictures and texts alone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from deskhand.actions.grids.order import is_sorted
from deskhand.actions.widgets.documents import occurrences, slips, text_of
from deskhand.actions.widgets.items import beside_the_sidebar, called, items_in
from deskhand.actions.widgets.styles import gain
from deskhand.language.content import Passage, Span
from deskhand.tasks.calculator import shows
from deskhand_parsers.geometry import Box
from deskhand_parsers.lines import Word
from deskhand_parsers.screen import Element
from tests.support.painted import painted

FONTS = {"": "Regular", "bold": "Bold", "italic": "Italic", "underline": "Regular"}


def written(text, style, family, size, colours):
    """A selected phrase between plain words, which move along as it grows."""
    picture = Image.new("RGB", (420, 50), "white")
    pen, left = ImageDraw.Draw(picture), 60
    plain, font = (ImageFont.truetype(f"Liberation{family}-{FONTS[s]}.ttf", size) for s in ("", style))
    right = left + pen.textlength(text, font)
    pen.rectangle((left, 10, right, 14 + 1.2 * size), colours[0])
    pen.text((left, 12), text, colours[1], font)
    if style == "underline":
        pen.line((left, 13 + size, right, 13 + size), colours[1])
    pen.text((right + 5, 12), "and so on", "black", plain)
    return np.array(picture)


@settings(max_examples=60)
@given(
    st.sampled_from(["Amount", "quarterly figures", "1,250.00", "Total"]),
    st.sampled_from(["bold", "italic", "underline"]),
    st.sampled_from(["Sans", "Serif", "Mono"]),
    st.integers(13, 24),
    st.sampled_from([("#cfe0f6", "black"), ("#3584e4", "white")]),
)
def test_a_style_is_seen_to_come_and_to_go(text, style, family, size, colours):
    plain, styled = (written(text, each, family, size, colours) for each in ("", style))
    assert [gain(style, *pair) for pair in ((plain, styled), (styled, plain), (plain, plain))] == [1, -1, 0]


@pytest.mark.parametrize(
    "texts",
    [
        ["7", "35", "120", "1,900.50"],
        ["-3", "€2", "€10"],
        ["900 bytes", "1.4 KiB", "2 MB"],
        ["28/02/2026", "01/03/2026", "01/01/2027"],
        ["3 Feb 2026 09:10", "3 Feb 2026 14:00", "1 Apr 2026 08:00"],
        ["Äpfel", "beans", "Zoë"],
        ["scan 2", "scan 10"],
    ],
)
def test_orders(texts):
    assert is_sorted(texts, rising=True)
    assert is_sorted(texts[::-1], rising=False)
    assert len(texts) < 3 or not is_sorted(texts, rising=False)


def test_only_a_list_may_break_its_order_and_like_texts_prove_none():
    texts = ["Archive", "Photos", "budget.csv", "draft.txt", "notes.txt"]
    assert [is_sorted(texts, rising=True, breaks=breaks) for breaks in (0, 1)] == [False, True]
    assert not is_sorted(["5", "5", ""], rising=True)


def line_of(text):
    starts = np.cumsum([0, *(10 * len(word) + 10 for word in text.split())]).tolist()
    return [
        Word(word, Box(x, 0, x + 10 * len(word), 14)) for word, x in zip(text.split(), starts, strict=False)
    ]


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("your notes", ["your notes"]),
        ("note", []),
        ("friday", ["Friday"]),
        ("by", ["by", "by"]),
        ("the quarterly figures", ["the quartedy figures"]),
    ],
)
def test_a_phrase_is_found_as_whole_words(phrase, found):
    words = line_of("Send your notes by (Friday), and the quartedy figures by June.")
    assert [each.text for each in occurrences(words, phrase)] == found


@given(st.integers(-3, 3), st.integers(-3, 3))
def test_a_copy_tells_how_far_each_end_is_off(early, short):
    text, phrase = "Send your quarterly notes by Friday.", "quarterly notes"
    start = text.index(phrase)
    assert slips(text[start - early : start + len(phrase) - short], phrase) == (early, short)


def test_a_copy_of_other_words_is_no_near_miss():
    assert slips("quarterly rates", "quarterly notes") is None


@pytest.mark.parametrize(
    ("unit", "span", "text"),
    [
        ("heading", (1, 1), "Report"),
        ("paragraph", (1, 1), "Sales rose. Costs\nfell."),
        ("sentence", (2, 2), "Costs\nfell."),
        ("sentence", (-1, -1), "Thank you!"),
        ("line", (3, 4), "Sales rose. Costs\nfell."),
        ("word", (1, 1), "Report"),
        ("paragraph", (3, 3), ""),
    ],
)
def test_the_parts_of_a_document(unit, span, text):
    assert text_of(Passage(unit, Span(*span)), "Report\n\nSales rose. Costs\nfell.\nThank you!\n") == text


FOLDER = painted(
    Element("td", Box(20, 60, 70, 74), "Photos"),
    Element("icon", Box(200, 40, 250, 100), "Photos"),
    Element("icon", Box(300, 40, 340, 100), "budget"),
    Element("td", Box(292, 102, 348, 116), "2026.csv"),
    Element("icon", Box(400, 40, 480, 100), "minutes of the m…"),
    Element("icon", Box(200, 140, 250, 200), "a.txt"),
    Element("icon", Box(300, 140, 350, 200), "a.pdf"),
)


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("Photos", [("Photos", 200)]),
        ("budget 2026.csv", [("budget 2026.csv", 300)]),
        ("budget", [("budget 2026.csv", 300)]),
        ("minutes of the meeting.odt", [("minutes of the m…", 400)]),
        ("a", [("a.txt", 200), ("a.pdf", 300)]),
        ("b.txt", []),
    ],
)
def test_files_by_their_names(name, found):
    assert [(e.text, e.box.x1) for e in beside_the_sidebar(called(items_in(FOLDER), [name]))] == found


@pytest.mark.parametrize(
    ("display", "result", "is_right"),
    [
        ("84", 84, True),
        ("1,234.5", 1234.5, True),
        ("1 234,5", 1234.5, True),
        ("−0.333333333", -1 / 3, True),
        ("126", 12.6, False),
        ("3", 3.4, False),
        ("12×7", 84, False),
    ],
)
def test_a_display_is_compared_with_the_true_result(display, result, is_right):
    assert shows(display, result) == is_right
