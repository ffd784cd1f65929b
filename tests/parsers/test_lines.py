"""Where the words of a line lie."""

import subprocess
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand_parsers.geometry import Box
from deskhand_parsers.lines import Line, Word
from deskhand_parsers.ocr.strokes import lift
from training.detector import scenes


@pytest.mark.parametrize("family", ["DejaVu Sans", "Liberation Sans", "Liberation Serif", "Liberation Mono"])
def test_each_word_is_found_where_it_was_drawn(family):
    rng, file = Random(0), subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True)
    errors = []
    for _ in range(60):
        font, text = ImageFont.truetype(file, rng.randint(12, 22)), scenes.sentence(rng)
        picture = Image.new("RGB", (round(font.getlength(text)) + 40, 60), "white")
        (pen := ImageDraw.Draw(picture)).text((20, 20), text, "black", font)
        strokes = lift(image := np.array(picture), Box(*pen.textbbox((20, 20), text, font)), Box.of(image))
        words = Line(text, strokes.box, strokes.inked).words()
        assert [word.text for word in words] == text.split()
        for at, word in enumerate(words):
            right = 20 + font.getlength(" ".join(text.split()[: at + 1]))
            left = right - font.getlength(word.text)
            errors.append(max(abs(word.box.x1 - left), abs(word.box.x2 - right)) / font.size)
    assert np.mean(np.array(errors) < 0.36) > 0.99
    assert max(errors) < 0.8


def test_a_line_with_too_few_gaps_has_no_words_rather_than_wrong_ones():
    box = Box(10, 0, 16, 9)
    assert Line("a b c", box, bytes([1, 1, 0, 1, 1, 1])).words() == []
    assert Line("abc", box).words() == [Word("abc", box)]
