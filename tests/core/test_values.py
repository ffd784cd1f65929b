from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.values import date_as_shown, same_value


@pytest.mark.parametrize(
    ("seen", "typed", "same"),
    [
        ("-7.50", "-7.5", True),
        ("1.234,50 €", "1234.5", True),
        ("EUR 12", "12", True),
        ("(555) 123-4567", "5551234567", True),
        ("25.11.2027", "2027-11-25", True),
        ("-2500", "+2500", False),
        ("(80.00)", "80", False),
        ("7", "007", False),
        ("12.34", "1234", False),
        ("B12", "12", False),
        ("B12", "A12", False),
        ("Bernau", "Bern", False),
        ("01/05/2027", "05/01/2027", False),
        ("03/04/27", "03/04/2027", True),
        ("03/04/0027", "03/04/2027", False),
        ("03/04/0027", "03/04/27", False),
        ("01/31/13127", "01/31/27", False),
        ("", "0", False),
    ],
)
def test_only_the_format_may_change(seen, typed, same):
    assert same_value(seen, typed) is same


@given(st.decimals("0.01", 10**9, places=2))
def test_a_sign_is_part_of_the_value(amount):
    assert same_value(f"{amount:,.2f}", str(amount)) and not same_value(f"-{amount:,.2f}", str(amount))


@given(
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    st.sampled_from(
        [
            ("mm/dd/yyyy", "%m/%d/%Y"),
            ("mm/dd/yyy", "%m/%d/%Y"),
            ("mm/ddlyy yy", "%m/%d/%Y"),
            ("03/25/20 26", "%m/%d/%Y"),
            ("TT.MM.JJJJ", "%d.%m.%Y"),
            ("jj/mm/aaaa", "%d/%m/%Y"),
            ("2026-03-04", "%Y-%m-%d"),
            ("25/03/26", "%d/%m/%y"),
            ("03/25/2026", "%m/%d/%Y"),
        ]
    ),
)
def test_a_date_is_written_in_its_field_s_order(day, field):
    assert date_as_shown(day.isoformat(), field[0]) == day.strftime(field[1])


@pytest.mark.parametrize(
    ("typed", "shown"), [("2027-03-04", "01/02/2026"), ("Bern", "mm/dd/yyyy"), ("2027-03-04", "Bern")]
)
def test_an_order_that_cannot_be_told_is_not_guessed(typed, shown):
    assert date_as_shown(typed, shown) is None
