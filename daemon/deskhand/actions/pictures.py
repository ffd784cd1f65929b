"""Pictures for reports, with secrets blacked out."""

from __future__ import annotations

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from deskhand.actions.run import Run
from deskhand.actions.scope import area_of, windows_in_scope
from deskhand.core.errors import BadInputError
from deskhand.core.targets import WindowTitle
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box

MARK = "#e5007d"
BADGE = 20


def save_picture(run: Run, path: Path, title: WindowTitle | None, marked: bool) -> None:
    snapshot = run.engine.reader.snapshot()
    area = area_of(snapshot, title) if windows_in_scope(snapshot, title) else snapshot.frame.box
    picture = Image.fromarray(snapshot.frame.image)
    pen = ImageDraw.Draw(picture)
    if run.task.secrets.values or run.secret_fields:
        for box in _secret_places(run, run.engine.reader.parse(snapshot, area)):
            pen.rectangle(box.grown(2), "black")
    for number, box in enumerate(run.marks if marked else (), 1):
        pen.rectangle(box.grown(3), outline=MARK, width=3)
        left, top = box.x2 + 3, box.y1 - 3
        if left + BADGE > area.x2:  # above, since inside it could hide what went wrong
            left, top = area.x2 - BADGE, max(top - BADGE, area.y1)
        badge = Box(left, top, left + BADGE, top + BADGE)
        pen.rectangle(badge, MARK)
        pen.text(badge.centre, str(number), "white", ImageFont.load_default(15), anchor="mm")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        picture.crop(area).save(path, "PNG")
    except OSError as error:
        raise BadInputError(f"Can't write {path}: {error.strerror}. Give a path you can write to.") from error


def _secret_places(run: Run, view: View) -> list[Box]:
    """Wherever a secret can be read, and wherever one was typed, since reading can fail."""
    secrets = run.task.secrets
    places = [e.box for e in view.screen.elements if secrets.show_in(e.text) or secrets.show_in(e.label)]
    places += [w.box._replace(y2=w.box.y1 + 32) for w in view.snapshot.windows if secrets.show_in(w.title)]
    for typed in run.secret_fields.values():
        if window := view.snapshot.window(typed.window.id):
            fields = [e for e in view.elements_in(window) if e.tag in ("input", "textarea")]
            if typed.target is None:
                places += [field.box for field in fields]
            else:
                places.append(
                    typed.box.moved(window.box.x1 - typed.window.box.x1, window.box.y1 - typed.window.box.y1)
                )
                places += [field.box for field in fields if field.label == typed.target.label]
    return places
