import numpy as np

from deskhand.actions.tables import text_width


def test_dense_text_in_a_narrow_column_does_not_seem_to_fill_it():
    cell = np.full((12, 62, 3), 255, np.uint8)
    cell[0, 2:50] = 0
    assert text_width(cell) == 47
