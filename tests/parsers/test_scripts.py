"""Cyrillic and Greek are read, and other scripts are marked, never turned into Latin."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.risk.policy import assess
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.scripts import ALPHABET, UNREADABLE, spell, unreadable
from deskhand_parsers.parser import Parser
from deskhand_parsers.screen import Element, Screen
from tests.parsers.test_pictures import Sheet


@pytest.fixture(scope="module")
def parser():
    return Parser("cpu")


def captions(parser, *texts, family="DejaVu Sans"):
    sheet = Sheet(family=family)
    for place, text in enumerate(texts):
        sheet.button(text, 20, 30 + 45 * place)
    return [name for _, name in sheet.controls(parser)]


def steps(text):
    odds = np.full((2 * len(text) + 1, len(ALPHABET) + 1), 1e-5, np.float32)
    odds[::2, 0] = 0.99
    odds[range(1, 2 * len(text), 2), [ALPHABET.index(each) + 1 for each in text]] = 0.99
    return np.log(odds)


@pytest.mark.parametrize("family", ["DejaVu Sans", "Liberation Sans"])
def test_cyrillic_and_greek_captions_are_read_beside_latin_ones(parser, family):
    texts = ["Открыть файл", "Налаштування", "Αποθήκευση", "Export", "Счёт 1024"]
    assert captions(parser, *texts, family=family) == texts


def test_a_word_that_looks_the_same_in_latin_stays_latin_on_a_latin_screen(parser):
    for texts in (["Copy", "Type", "Hope", "OK", "Cocoa"], ["Copy", "Paste", "Delete", "Иванов"]):
        assert captions(parser, *texts) == texts


def test_such_a_word_is_cyrillic_on_a_cyrillic_screen(parser):
    texts = ["Молоко", "Хлеб", "Горох", "Сорока", "Сахар"]
    assert captions(parser, *texts) == texts


@pytest.mark.parametrize("text", ["הגדרות", "إعدادات", "პარამეტრები"])
def test_another_script_is_marked(parser, text):
    (seen,) = captions(parser, text)
    assert UNREADABLE in seen


def test_a_field_is_read_back_in_its_script(parser):
    sheet = Sheet()
    sheet.field("Street", 40)
    sheet.text(208, 40, "Лесная улица 7")
    assert parser.read(np.array(sheet.image), Box(200, 26, 440, 54)).text == "Лесная улица 7"


def test_a_look_alike_takes_the_script_of_its_word():
    assert spell(steps("Пeчaть PDF")).text == "Печать PDF"  # with a Latin e and a
    assert spell(steps("Print")) is None
    assert spell(steps("3 б")) is None


@settings(derandomize=True)
@given(st.text(ALPHABET, max_size=12))
def test_any_steps_give_a_well_formed_spelling(text):
    if spelling := spell(steps(text)):
        assert 0 <= spelling.confidence <= 1
        assert len(spelling.text) == len(" ".join(text.split()))


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("Zoë, 5 µm", ""),
        ("Файл Αρχείο 打印 ファイル", ""),
        ("to חיפה", "Hebrew"),
        ("저장", "Hangul"),
        ("ไทย", "Thai"),
    ],
)
def test_the_script_that_cannot_be_read_is_named(text, script):
    assert unreadable(text) == script


@pytest.mark.parametrize(
    ("caption", "is_risky"),
    [
        *((caption, True) for caption in ("Удалить", "Оплатить заказ", "Διαγραφή", "Πληρωμή", UNREADABLE)),
        *((caption, False) for caption in ("Отмена", "Сохранить", "Печать", "Άνοιγμα", "Не удалять")),
    ],
)
def test_risk_follows_into_these_scripts(caption, is_risky):
    button = Element("button", Box(0, 0, 80, 24), caption)
    assert (
        bool(assess(action="click", words="", target=button, screen=Screen((99, 99), (button,)))) == is_risky
    )
