"""Words for cells, passages, files and sums."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import BadInputError
from deskhand.language.cells import Area, Lines, areas_in, cell_command, lines_in, place_in
from deskhand.language.content import (
    Span,
    extension_in,
    item_names,
    means_the_selection,
    passage_in,
    sent_somewhere,
)
from deskhand.language.sums import read_sum


@pytest.mark.parametrize(
    ("words", "corners"),
    [
        ("cell C4", [(4, 4, 2, 2)]),
        ("$B$2", [(2, 2, 1, 1)]),
        ("A1:C1", [(1, 1, 0, 2)]),
        ("las celdas de la b2 a la b40", [(2, 40, 1, 1)]),
        ("C5 à C19", [(5, 19, 2, 2)]),
        ("the cells between C3 and A1", [(1, 3, 0, 2)]),
        ("A1 und C3", [(1, 1, 0, 0), (3, 3, 2, 2)]),
        ("the Q4 sales", []),
        ("Amount", []),
        ("", []),
    ],
)
def test_addresses(words, corners):
    assert areas_in(words) == [Area(range(a, b + 1), range(c, d + 1)) for a, b, c, d in corners]


@pytest.mark.parametrize(
    ("words", "language", "axis", "spans", "name"),
    [
        ("the first row", "en", "row", [(1, 1)], ""),
        ("the top line", "en", "row", [(1, 1)], ""),
        ("rows two to five", "en", "row", [(2, 5)], ""),
        ("rows 2 and 4", "en", "row", [(2, 2), (4, 4)], ""),
        ("die letzten drei Zeilen", "de", "row", [(-3, -1)], ""),
        ("der zweiten Spalte", "de", "column", [(2, 2)], ""),
        ("les trois premières lignes", "fr", "row", [(1, 3)], ""),
        ("las filas 2 a 9", "es", "row", [(2, 9)], ""),
        ("column A", "en", "column", [(1, 1)], ""),
        ("the B column", "en", "column", [(2, 2)], ""),
        ("columns B:D", "en", "column", [(2, 4)], ""),
        ("as colunas A e E", "pt", "column", [(1, 1), (5, 5)], ""),
        ("las columnas de A a C", "es", "column", [(1, 3)], ""),
        ("the Due date column", "en", "column", [], "Due date"),
        ("the Title column", "en", "column", [], "Title"),
        ("la columna de precios", "es", "column", [], "precios"),
        ('the row for "Test User 9"', "en", "row", [], "Test User 9"),
        ("the header row", "en", "row", [], ""),
        ("the column headings", "en", "row", [], ""),
    ],
)
def test_rows_and_columns(words, language, axis, spans, name):
    assert lines_in(words, language) == Lines(axis, spans, name)


@given(st.integers(1, 50), st.integers(1, 50))
def test_the_last_few_end_at_the_end(few, count):
    assert list(Span(-few, -1).among(count)) == list(range(1, count + 1))[-few:]


@pytest.mark.parametrize(
    ("words", "language", "passage"),
    [
        ("the title", "en", ("heading", (1, 1))),
        ("die Überschrift", "de", ("heading", (1, 1))),
        ("el primer párrafo", "es", ("paragraph", (1, 1))),
        ("la seconde phrase", "fr", ("sentence", (2, 2))),
        ("the last two lines of the letter", "en", ("line", (-2, -1))),
        ("the second address line", "en", None),
        ("the paragraph", "en", None),
    ],
)
def test_passages(words, language, passage):
    found = passage_in(words, language)
    assert (found and found[:2]) == passage


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("the Photos folder", "Photos"),
        ("the folder My Files", "My Files"),
        ("le dossier À facturer", "À facturer"),
        ('the file "a to b.txt"', "a to b.txt"),
        ("l'archive", "archive"),
    ],
)
def test_an_items_name_is_among_its_readings(words, name):
    assert name in item_names(words)


def test_words_for_the_selection_and_for_a_kind_of_file():
    assert [*map(means_the_selection, ["", "this file", "the Documents folder"])] == [True, True, False]
    assert [*map(extension_in, ["all the PDFs", "alle txt-Dateien", "the PDF"])] == ["pdf", "txt", ""]


@pytest.mark.parametrize(
    ("said", "language", "keys"),
    [
        ("twelve times seven", "en", "12*7"),
        ("18 percent of 2,450", "en", "18/100*2450"),
        ("(42000-3150)/12", "en", "(42000-3150)/12"),
        ("9250x3 plus 4.5", "en", "9250*3+4.5"),
        ("80 plus 5%", "en", "80+80*5/100"),
        ("the square root of 1764", "en", "1764^0.5"),
        ("2 to the power of 10", "en", "2^10"),
        ("1.890 geteilt durch 1,2", "de", "1890/1.2"),
        ("quince por ciento de cien", "es", "15/100*100"),
        ("24 por 17.50", "es", "24*17.50"),
        ("27 600 divisé par 12", "fr", "27600/12"),
        ("trezentos e oitenta dividido por dezenove", "pt", "380/19"),
        ("the total", "en", None),
        ("12", "en", None),
        ("1 2 plus 3", "en", None),
        ("__import__('os')", "en", None),
    ],
)
def test_sums(said, language, keys):
    assert (found := read_sum(said, language)) == keys or found.keys == keys


@pytest.mark.parametrize(
    ("verb", "said", "result"),
    [("add", "3, 4 and 5", 12), ("take", "64 away from 250", 186), ("divide", "9 by 2", 4.5)],
)
def test_the_verb_may_hold_the_sign(verb, said, result):
    assert read_sum(said, "en", f"{verb} {said}").result == result


@given(st.integers(0, 9999), st.integers(1, 9999), st.integers(0, 99))
def test_products_come_before_sums(a, b, c):
    assert read_sum(f"{a} minus {b} times {c}", "en").result == a - b * c


@pytest.mark.parametrize("said", ["1 divided by 0", "9^9^9^9"])
def test_a_sum_without_a_result_is_refused(said):
    with pytest.raises(BadInputError, match="no result"):
        read_sum(said, "en")


@pytest.mark.parametrize(
    ("clause", "parts"),
    [
        ("show C2 to C6 as percentages", ("C2 to C6", "show as percentages")),
        ("merge the cells A1:C1", ("the cells A1:C1", "merge")),
        ("hide column C", ("column C", "hide column")),
        ("insert a row above row 3", ("row 3", "insert a row above")),
        ("swap A1 with B2", None),
        ("insert a column", None),
    ],
)
def test_a_command_is_parted_from_its_cells(clause, parts):
    assert place_in(clause) == parts


def test_a_cell_is_written_to_in_other_languages():
    command = cell_command("écris Internet dans la cellule A7")
    assert (command.target.cell, command.text) == ("A7", "Internet")


def test_a_line_is_named_by_its_words():
    assert passage_in("the line about the plants", "en").about == "plants"


@pytest.mark.parametrize(
    ("clause", "parts"),
    [
        ("mande o arquivo a.txt para a lixeira", ("o arquivo a.txt", "lixeira")),
        ("chuck a to b.txt into the bin", ("a to b.txt", "bin")),
        ("restore a.txt from the trash", None),
    ],
)
def test_what_is_sent_where(clause, parts):
    assert sent_somewhere(clause) == parts
