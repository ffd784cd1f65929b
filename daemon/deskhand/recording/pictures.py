"""A picture as the target for an icon that has no name."""

from __future__ import annotations

import hashlib
import io
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from deskhand.engine.view import View
from deskhand.errors import BadInputError
from deskhand.recording.targets import Describer
from deskhand.tasks.targets import Target
from deskhand_parsers.screen import Element

# A button's edge changes with the pointer and the focus.
RIM, SMALLEST_WITH_RIM = 3, 26


def pictured(
    icon: Element, view: View, known: Describer, keep: Callable[[str, bytes], None]
) -> Target | None:
    box = icon.box.grown(-RIM) if min(icon.box.width, icon.box.height) > SMALLEST_WITH_RIM else icon.box
    content = io.BytesIO()
    Image.fromarray(view.snapshot.crop(box)).save(content, "PNG")
    # By its content, so that a new recording never changes the picture of an old job.
    name = f"icon-{hashlib.sha256(content.getvalue()).hexdigest()[:6]}.png"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(content.getvalue())
        base = Target(image=path)
        try:
            found = [e for e in known.matcher.find(base, "press") if e.box.iou(box) > 0.8]
        except BadInputError:  # it is one plain colour
            return None
        target = known.describe(found[0], "press", [base]) if found else None
    if target is None:
        return None
    keep(name, content.getvalue())
    return target.model_copy(update={"image": Path(name)})
