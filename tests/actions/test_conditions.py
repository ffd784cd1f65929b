import os
import time

import pytest

from deskhand.actions.conditions import ConditionWatcher, holds
from deskhand.actions.matching import Matcher
from deskhand.actions.widgets.read_back import ends_text_area, is_masked
from deskhand.core.secrets import Secrets
from deskhand.core.targets import Condition
from deskhand.core.values import agrees
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window
from tests.support.painted import WINDOW, at, painted

POSTED = Condition(visible="Posted")


def showing(*texts, **details):
    return Matcher(painted(*(at("text", t, 10, 10 + 40 * i) for i, t in enumerate(texts)), **details), None)


def test_the_last_rows_message_proves_nothing():
    becoming = ConditionWatcher(POSTED, showing("Posted"), 0)
    assert not becoming.reached(showing("Posted"))
    becoming.glimpse(showing("Working").view.snapshot)
    assert becoming.reached(showing("Posted"))


def test_being_covered_for_a_moment_is_no_lapse():
    becoming = ConditionWatcher(POSTED, showing("Posted"), 0)
    assert not becoming.reached(showing("Error", windows=[Window(2, Box(0, 0, 200, 99)), WINDOW]))
    assert not becoming.reached(showing("Posted"))


def test_a_new_message_or_one_more_of_them_counts():
    assert ConditionWatcher(POSTED, showing("Ready"), 0).reached(showing("Posted"))
    assert ConditionWatcher(POSTED, showing("Posted"), 0).reached(showing("Posted", "Posted"))
    numbered = Condition(visible={"contains": "Posted"})
    assert ConditionWatcher(numbered, showing("Posted 1001"), 0).reached(showing("Posted 1004"))


def test_gone_must_first_have_been_there():
    becoming = ConditionWatcher(Condition(gone="Working"), showing("Ready"), 0)
    assert [becoming.reached(showing(text)) for text in ("Ready", "Working", "Ready")] == [False, False, True]


def test_a_table_that_is_still_loading_has_not_changed():
    changed, before = Condition(changed={"below": "Order"}), showing("Order", "1001", "1002")
    assert not holds(changed, showing("Order"), before, 0)
    assert not holds(changed, showing("Order", "1001", "1002"), before, 0)
    assert holds(changed, showing("Order", "1001", "1003"), before, 0)


def test_equals_and_matches_read_one_value():
    now = showing("Total", "12.50", "Other")
    assert holds(Condition(equals={"target": {"below": "Total"}, "value": "12.50"}), now, None, 0)
    assert not holds(Condition(equals={"target": {"below": "Total"}, "value": "1250"}), now, None, 0)
    assert holds(Condition(matches={"target": {"below": "Total"}, "regex": r"^\d+\.\d\d$"}), now, None, 0)


@pytest.mark.parametrize(("age", "counts"), [(-60, False), (10, True), (500, False)])
def test_a_file_is_of_this_run_and_at_rest(tmp_path, age, counts):
    path = tmp_path / "sales.csv"
    path.write_text("x")
    os.utime(path, (time.time() - age,) * 2)
    assert holds(Condition(file=path), showing(), None, time.time() - 100) == counts


@pytest.mark.parametrize(
    ("seen", "typed", "how", "same"),
    [
        ("00017", "00017", "exact", True),
        ("17", "00017", "exact", False),
        ("Bem", "Bern", "exact", True),
        ("Helo", "Hello", "exact", False),
        ("12,5", "12.5", "exact", False),
        ("1,234.50", "1234.5", "exact", False),
        ("1,234.50", "1234.5", "number", True),
        ("1.234,50 €", "1234.5", "number", True),
        ("(12.00)", "-12", "number", True),
        ("12.00", "-12", "number", False),
        ("1500", "1.500", "number", False),
        ("12,345.00", "1234.5", "number", False),
        ("05.01.2026", "2026-01-05", "date", True),
        ("5 Jan 26", "05/01/2026", "date", True),
        ("01/05/2026", "05/01/2026", "date", False),
        ("2026-05-01", "2026-01-05", "date", False),
        ("", "5", "number", False),
        ("1 May 2026", "2026-01-05", "date", False),
        ("May 1, 2026", "5 Jan 2026", "date", False),
        ("Jan 5, 2026", "5 Jan 2026", "date", True),
        ("2026-05-01", "5 Jan 2026", "date", False),
        ("5 m²", "5 Jan 2026", "date", False),
    ],
)
def test_read_back(seen, typed, how, same):
    assert agrees(seen, typed, how) == same


@pytest.mark.parametrize(
    ("lines", "typed", "fits"), [(1, "llo you", True), (1, "Hello you", False), (9, "Hello you", True)]
)
def test_a_text_area_may_lack_its_start_only_if_it_is_full(lines, typed, fits):
    assert ends_text_area("llo you", typed, showing(*["llo you"] * lines).view.snapshot.frame.image) == fits


def test_a_secret_is_concealed_even_when_misread():
    secrets = Secrets(["Tr0ub4dor&3", "4711"])
    assert secrets.conceal("field shows TrOub4dor&3, pin 4711") == "field shows ••••, pin ••••"
    assert secrets.conceal("button “Post” in Ledger") == "button “Post” in Ledger"


def test_an_ellipsis_is_the_mask_of_a_secret_only():
    assert is_masked("…", 0.1, secret=True)
    assert not is_masked("…", 0.1)
    assert not is_masked("", 1.0, secret=True)


def test_what_is_only_covered_has_not_gone():
    becoming = ConditionWatcher(Condition(gone="Draft"), showing("Draft"), 0)
    assert not becoming.reached(showing("Error", windows=[Window(2, Box(0, 0, 200, 99)), WINDOW]))
    assert becoming.covered
    assert becoming.reached(showing("Saved", windows=[Window(2, Box(300, 0, 500, 99)), WINDOW]))
    assert becoming.reached(showing("Saved", windows=[Window(2, Box(0, 0, 200, 99))]))
