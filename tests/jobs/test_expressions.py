"""What `${{ ... }}` gives, and what it refuses."""

import random
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from deskhand.core.errors import BadInputError
from deskhand.jobs.file import expressions
from deskhand.jobs.file.filters import Row, column_id, date, formatted, number
from deskhand.jobs.file.placeholders import Scope
from deskhand.jobs.rows.table import Cell

CELLS = {
    "Name": "  Zoë Müller ",
    "Amount": "1,234.50",
    "Qty": "3",
    "Unit price": "0.10",
    "Due": "31/01/2026",
    "Empty": "",
    "Tags": "a, b,,c",
    "Code": "${{ 7 * 7 }} {{ 7 * 7 }} ${secret.x}",
    "Loss": Cell("45.90", "-45.9", kind="number"),
    "Rounded": Cell("1,235", "1234.56", kind="number"),
    "Day": Cell("01/02/26", "2026-02-01", "has an unclear format", "date"),
}


def row(**cells):
    return Row((column_id(name), cell) for name, cell in cells.items())


def text(written):
    group = [row(Amount="0.1", Kind="a"), row(Amount="0.2", Kind="b"), row(Amount="1,000.00", Kind="a")]
    scope = Scope(datetime(2026, 5, 4, 12), {"x": "hunter2"}, {"month": "May", "big": "x" * 10_000})
    return scope.for_row(row(**CELLS), group).value(f"<{written}>")[1:-1]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("row.Name | trim | upper", "ZOË MÜLLER"),
        ("'big' if row.Amount | number > 100 else 'small'", "big"),
        ("'in' if 1 < row.Qty | number <= 3 else 'out'", "in"),
        ("row.Amount | number", "1234.50"),
        ("row.amount | replace(',', '')", "1234.50"),
        ("row.Amount | number | format('1.234,56')", "1.234,50"),
        ("row.Amount | number | format('1234')", "1235"),
        ("row.Qty | number * row['Unit price'] | number", "0.30"),
        ("0.1 + 0.2", "0.3"),
        ("(10 / 3) | round(2)", "3.33"),
        ("2.675 | round(2)", "2.68"),
        ("(-0.001) | format('1234.56')", "0.00"),
        ("-(row.Qty | number) % 2 ~ '|' ~ 1000 * 1000 / 10", "-1|100000"),
        ("group | sum('Amount')", "1000.30"),
        ("group | selectattr('Kind', '==', 'a') | map(attribute='Amount') | map('number') | max", "1000.00"),
        ("group | map(attribute='Kind') | unique | join('+')", "a+b"),
        ("group[0].Amount ~ '/' ~ group | length", "0.1/3"),
        ("row.Due | date('%d/%m/%Y') | add_days(30) | format('%d.%m.%Y')", "02.03.2026"),
        ("run.date - row.Due | date('%d/%m/%Y')", "93"),
        ("run.date", "2026-05-04"),
        ("row.Loss ~ ' ' ~ row.Loss | raw", "45.90 -45.9"),
        ("row.Rounded | number ~ ' ' ~ row.Rounded | raw | number", "1235 1234.56"),
        ("row.Day | date | format('%d %b')", "01 Feb"),
        ("row.Empty | default(0) | number + 1", "1"),
        ("row.Empty or var.month", "May"),
        ("row.Qty | pad(4)", "0003"),
        ("row.Tags | split(',') | last", "c"),
        ("row.Due | extract('/([0-9]+)$')", "2026"),
        ("row.Due[:2]", "31"),
        ("{'3': 'three', '}}': 'braces'}[row.Qty]", "three"),
        ("'yes' if row.Qty in ('3', '4') and row.Empty is blank else 'no'", "yes"),
        ("row.Code", CELLS["Code"]),
    ],
)
def test_values(source, expected):
    assert text(f"${{{{ {source} }}}}") == expected


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("row.Qty + row.Qty", "`+` adds numbers"),
        ("row.Qty * 2", "is no number"),
        ("'a' if row.Qty == 3 else 'b'", "can't be compared"),
        ("'a' if row.Qty in [3, 4] else 'b'", "can't be compared"),
        ("'a' if row.Qty > '10' else 'b'", "has no order"),
        ("group | map(attribute='Amount') | max", "map('number')"),
        ("row.Name | number", "is no number"),
        ("row.Empty | number", "an empty cell"),
        ("'1,234' | number", "could be 1.234 or 1234"),
        ("'12,50' | number('1,234.56')", "no number like"),
        ("1 | format('0.00')", "no number format"),
        ("row.Due | date", "Name its format"),
        ("'30/02/2026' | date('%d/%m/%Y')", "no date like"),
        ("row.Day", "unclear format"),
        ("1 / 0", "divided by zero"),
        ("2.5 | int", "no whole number"),
        ("row.Qty == '3'", "true or false, not text"),
        ("row.Nam", "Did you mean “name”?"),
        ("{'a': 1}[row.Qty]", "“3” is unknown"),
        ("[] | first", "can't be worked out"),
        ("row.Name | uper", "Did you mean “upper”?"),
        ("'a' if true", "lacks an `else`"),
        ("row.Name row.Qty", "left over"),
        ("row.Name.upper()", "no functions or methods"),
        ("row.Name.__class__", "has no part"),
        ("row.read", "there is no column"),
        ("row.Name | attr('upper')", "no filter"),
        ("secret.x", "can't be worked out"),
        ("group | map(row.Name)", "must be written out"),
        ("row.Name | extract(row.Code)", "must be written out"),
        ("'a' | extract('a{99999999}')", "too large"),
        ("9 ** 9 ** 9", "no `**`"),
        ("1e29 * 1e29", "out of range"),
        ("1 | pad(10000000000)", "over 1,000,000"),
        ("var.big | replace('x', var.big)", "over 1,000,000"),
        ("var.big | list | map('pad', 1000) | length", "over 1,000,000"),
        ("var.big | list | join(var.big)", "over 1,000,000"),
        ("(" * 900 + "1" + ")" * 900, "nested too deeply"),
        ("1" + " + 1" * 300, "nested too deeply"),
        ("1 ~ " * 600, "doesn't end within 2,000"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals(source, problem):
    with pytest.raises(BadInputError) as caught:
        text(f"${{{{ {source} }}}}")
    assert problem in str(caught.value)


@pytest.mark.parametrize(
    "source", ["var.big | list | map('upper') | length", "var.big | extract('(x|xx)+$y')"]
)
def test_an_expression_has_a_time_limit(monkeypatch, source):
    monkeypatch.setattr(expressions, "MAX_SECONDS", 0.001)
    monkeypatch.setattr("deskhand.jobs.file.filters.MAX_SECONDS", 0.001)
    with pytest.raises(BadInputError, match="takes over"):
        text(f"${{{{ {source} }}}}")


def test_the_only_way_a_released_job_could_hold_the_braces_means_the_same():
    assert text("$${{ row.Qty }} $$${{x}} {{ 1 }} $${row.Qty} ${row.Qty}}") == (
        "${{ row.Qty }} $${{x}} {{ 1 }} ${row.Qty} 3}"
    )


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("$1,234.50", "1234.50"),
        ("1.234,50 €", "1234.50"),
        ("CHF 1’234.50", "1234.50"),
        ("1\u202f234,5", "1234.5"),
        ("12,34,567.00", "1234567.00"),
        ("(45.90)", "-45.90"),
        ("45,90-", "-45.90"),
        ("−$5", "-5"),
        ("+2500", "2500"),
        ("0.125", "0.125"),
        (".5", "0.5"),
        ("007", "7"),
        *[
            (bad, None)
            for bad in ("1,23,4", "1.2.3", "5%", "100 CR", "1e5", "NaN", "--5", "(-5)", "1$2", "-", "5 5")
        ],
        *[(bad, None) for bad in ("10²", "1½", "9" * 31)],
    ],
)
def test_numbers_as_people_write_them(written, value):
    if value is None:
        with pytest.raises(BadInputError, match="no number"):
            number(written)
    else:
        assert str(number(written)) == value


def test_what_is_written_in_a_format_is_read_back_and_never_as_another_number():
    pick = random.Random(5)
    for _ in range(2000):
        places = pick.randrange(5)
        group, point = pick.choice([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")])
        sample = f"1{group}234" + (point + "5" * places) * bool(places)
        value = Decimal(pick.randrange(-(limit := 10 ** pick.randrange(1, 14)), limit)).scaleb(-places)
        assert number(written := formatted(value, sample), sample) == value
        try:
            assert number(written) == value
        except BadInputError as error:
            assert "could be" in str(error)
        day = datetime(1990, 1, 1) + timedelta(pick.randrange(20_000))
        pattern = pick.choice(["%d.%m.%Y", "%m/%d/%y", "%d %b %Y", "%Y%m%d"])
        assert date(formatted(day, pattern), pattern) == day


def test_no_text_makes_an_expression_crash():
    pick = random.Random(7)
    values = [
        "row.Name",
        "row.Loss",
        "row",
        "group",
        "var",
        "run.date",
        "1",
        "2.5",
        "'x'",
        "[1, 'a']",
        "true",
        "{1: 2}",
    ]
    names = [*expressions.filters.FILTERS, *expressions.JINJA_FILTERS]
    worked = 0
    for _ in range(600):
        arguments = ", ".join(pick.choices(values, k=pick.randrange(3)))
        tail = pick.choice(
            [f"| {pick.choice(names)}({arguments})"] * 3 + [f"[{arguments}]", ".x", "[1:]", "is blank"]
        )
        operation = pick.choice(
            ["", "", *(f"{how} {pick.choice(values)}" for how in ("+", "~", "<", "in", "=="))]
        )
        with suppress(BadInputError):
            worked += isinstance(text(f"${{{{ {pick.choice(values)} {tail} {operation} }}}}"), str)
    assert worked > 10
