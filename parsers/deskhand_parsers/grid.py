"""What the detector's network takes and gives. Training and parsing share it.

The network answers once per 8 px cell and layer: is something here, of which kind and state, and how far
are its four edges. Distances stop at REACH, so a long field is a chain of cells and any size can be found.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.screen import Pixels

Floats = NDArray[np.float32]

STRIDE = 8
COARSEST_STRIDE = 32
REACH = 40
FEATURES = 4

INK_KINDS = ("text", "icon", "menuitem", "tab", "td", "a", "flat", "dots", "hint")
"""`flat` is the caption of a button with no frame, `dots` a masked value, `hint` a field's placeholder."""
FRAME_KINDS = ("button", "input", "textarea", "select", "checkbox", "radio")
CONTAINER_KINDS = ("dialog", "window", "menu", "toolbar", "row")
"""A dialog or window is found by its title bar, since nothing in the middle of one tells what it is."""
LAYERS = (INK_KINDS, FRAME_KINDS, CONTAINER_KINDS)

EDGES = slice(0, 4)
PRESENCE = 4
FIRST_KIND = 5
DISABLED = 14
CHECKED = 15


def features(image: Pixels) -> Floats:
    """Brightness, colourfulness, fine detail and edge strength: 4 x height x width.

    Hue says little about a control, and the square roots make a theme's faint borders count.
    """
    levels = np.arange(256, dtype=np.float32)
    signed = (levels - 128) / 64
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    red, green, blue = cv2.split(image)
    chroma = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
    detail = cv2.addWeighted(grey, 1, cv2.blur(grey, (3, 3)), -1, 128)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    planes = np.empty((FEATURES, *grey.shape), np.float32)
    cv2.LUT(grey, levels / 255 - 0.5, planes[0])
    cv2.LUT(chroma, np.sqrt(levels / 512), planes[1])
    cv2.LUT(detail, np.sign(signed) * np.sqrt(np.abs(signed)), planes[2])
    cv2.LUT(edges, np.sqrt(levels / 128), planes[3])
    return planes
