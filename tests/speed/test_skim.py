import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deskhand_parsers.screen import SKIMMED

LINE = "The parcel left the depot on Tuesday and should arrive before the weekend"


def test_a_skim_reads_the_controls_and_leaves_the_document(parser):
    pen = ImageDraw.Draw(picture := Image.new("RGB", (720, 400), "#eeeeee"))
    font = ImageFont.load_default(15)
    pen.rectangle((20, 20, 700, 320), "white", "#888888")
    for row in range(4):
        pen.text((28, 28 + 22 * row), LINE, "black", font)
    pen.rounded_rectangle((20, 340, 120, 372), 4, "#dddddd", "#888888")
    pen.text((48, 347), "Export", "black", font)
    whole, skimmed = (parser.parse(np.array(picture), skim=skim).elements for skim in (False, True))
    assert [e.box for e in skimmed] == [e.box for e in whole]
    assert [e.text for e in skimmed if e.tag == "button"] == ["Export"]
    assert [e.text.split("\n") for e in whole if e.tag == "textarea"] == [[LINE] * 4]
    assert [e.text.split("\n") for e in skimmed if e.tag == "textarea"] == [[SKIMMED] * 4]
