"""What is lifted from a field: all of its number, and not its caret."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.strokes import bounds, lift


def written(text, face="DejaVuSans.ttf", size=13):
    picture = Image.new("RGB", (120, 36), "white")
    ImageDraw.Draw(picture).text((10, 8), text, "black", ImageFont.truetype(face, size))
    image = np.array(picture)
    return image, bounds(image[..., 0] < 170)


def test_a_sign_at_the_fields_frame_is_kept():
    image, ink = written("-9495.50")
    digits, inside = ink._replace(x1=ink.x1 + 5), Box(ink.x1, 2, 118, 34)
    assert lift(image, digits, inside, in_field=True).box.x1 == ink.x1


@pytest.mark.parametrize("face", ["DejaVuSans.ttf", "LiberationSans-Regular.ttf"])
@pytest.mark.parametrize("size", range(13, 19))
def test_a_caret_is_erased_and_the_stem_of_a_4_is_not(face, size):
    image, ink = written("45", face, size)
    plain = lift(image, ink, Box.of(image))
    assert np.array_equal(lift(image, ink, Box.of(image), in_field=True).ink, plain.ink)
    image[ink.y1 - 2 : ink.y2 + 3, ink.x2 + 2] = 0
    assert lift(image, ink, Box.of(image), in_field=True).box == plain.box
