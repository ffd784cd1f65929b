"""Pictures of the screen for screenshots and traces, with secrets blacked out."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageDraw
from pydantic import TypeAdapter

from deskhand.actions.run import Run
from deskhand.actions.scope import area_of, windows_in_scope
from deskhand.core.errors import BadInputError
from deskhand.core.files import replacing
from deskhand.core.paths import Paths
from deskhand.core.targets import WindowTitle
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box

MAX_KEPT_STEPS = 16
MAX_KEPT_PIXELS = 30_000_000
MAX_PICTURE_SIZE = (1920, 1200)
MAX_REMEMBERED_FIELDS = 100
TITLE_HEIGHT = 32


class SecretField(NamedTuple):
    """Where a secret was typed. It holds no part of the secret."""

    window: int
    pid: int | None
    box: tuple[int, int, int, int] | None
    """From the window's corner. None if the text went to whichever field had the caret."""
    label: str


class _Picture(NamedTuple):
    image: Image.Image
    marks: list[Box]


class Pictures:
    """One session's pictures. Those of steps wait in memory, since few of them end up in a trace."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._kept: dict[int, dict[str, _Picture]] = {}
        self._count = 0
        self._last_places: list[Box] = []
        # An earlier job may have left a secret on the screen, and this one doesn't know its value.
        self._earlier = self._remembered = _remembered_fields()

    def save(self, path: Path, title: WindowTitle | None) -> None:
        """Saves the screen, or those windows, as a PNG."""
        snapshot = self._run.engine.reader.snapshot()
        picture = _masked(snapshot, title, self._places_now(snapshot, title), ())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            picture.image.save(path, "PNG")
        except OSError as error:
            fix = "Give a path you can write to."
            raise BadInputError(f"Can't write {path}: {error.strerror}. {fix}") from error

    def keep(self, title: WindowTitle | None, of_command: bool, failed: bool) -> int:
        """Keeps the screen as it is now, and as the last command found its target. Returns their number."""
        run, snapshot = self._run, self._run.engine.reader.snapshot()
        places = self._places_now(snapshot, title)
        sides = {"after": _masked(snapshot, title, places, run.marks if failed and of_command else ())}
        if of_command and (found := run.found_in):
            # Its view leaves out other programs' windows, which the looks on either side of it cover.
            earlier = [*self._secret_places(found.view), *self._last_places, *places]
            sides["before"] = _masked(
                found.view.snapshot, title, earlier, [found.box] if found.target else ()
            )
        run.found_in = None  # or a step that was interrupted would show the interruption's target
        self._count, self._last_places = self._count + 1, places
        self._kept[self._count] = sides
        while len(self._kept) > MAX_KEPT_STEPS or (len(self._kept) > 1 and self._pixels() > MAX_KEPT_PIXELS):
            del self._kept[min(self._kept)]
        return self._count

    def kept(self, number: int) -> dict[str, Any]:
        """Returns the `before` and `after` that are still there, as JSON."""
        return {side: _encoded(picture) for side, picture in self._kept.pop(number, {}).items()}

    def remember_secret_fields(self) -> None:
        """Records where this session has typed secrets, for the pictures of later ones."""
        fields = list(dict.fromkeys([*self._earlier, *self._own_fields()]))[-MAX_REMEMBERED_FIELDS:]
        if fields != self._remembered:
            self._remembered = fields
            with suppress(OSError), replacing(Paths.current().secret_fields) as file:
                file.write(TypeAdapter(list[SecretField]).dump_json(fields).decode())

    def _pixels(self) -> int:
        return sum(image.width * image.height for sides in self._kept.values() for image, _ in sides.values())

    def _own_fields(self) -> list[SecretField]:
        return [
            SecretField(
                typed.window.id,
                typed.window.pid,
                typed.box.moved(-typed.window.box.x1, -typed.window.box.y1) if typed.target else None,
                typed.target.label if typed.target else "",
            )
            for typed in self._run.secret_fields.values()
        ]

    def _places_now(self, snapshot: Snapshot, title: WindowTitle | None) -> list[Box]:
        """Parses only if a secret may be in view. The next command's first look then reuses the parse."""
        windows = {(window.id, window.pid) for window in snapshot.windows}
        typed_here = any(field[:2] in windows for field in (*self._earlier, *self._own_fields()))
        if not (self._run.task.secrets.values or typed_here):
            return []
        return self._secret_places(self._run.engine.reader.parse(snapshot, _area(snapshot, title)))

    def _secret_places(self, view: View) -> list[Box]:
        """Returns wherever a secret can be read, and wherever one was typed, since reading can fail."""
        places, own, secrets = [], self._own_fields(), self._run.task.secrets
        if secrets.values:
            places += [
                e.box for e in view.screen.elements if secrets.show_in(e.text) or secrets.show_in(e.label)
            ]
            titled = (window.box for window in view.snapshot.windows if secrets.show_in(window.title))
            places += [box._replace(y2=box.y1 + TITLE_HEIGHT) for box in titled]
        for typed in (*own, *self._earlier):
            if (window := view.snapshot.window(typed.window)) is None or window.pid != typed.pid:
                continue
            box = Box(*typed.box).moved(window.box.x1, window.box.y1) if typed.box else window.box
            for element in view.elements_in(window):
                is_field = element.tag in ("input", "textarea")
                if is_field and (element.label == typed.label or element.box.overlap(box).area):
                    places.append(element.box)
            # By now an earlier session's place may show something else, so only a field there counts.
            if typed.box and typed in own:
                places.append(box)
        return places


def _remembered_fields() -> list[SecretField]:
    try:
        return TypeAdapter(list[SecretField]).validate_json(Paths.current().secret_fields.read_bytes())
    except (OSError, ValueError):
        return []


def _area(snapshot: Snapshot, title: WindowTitle | None) -> Box:
    return area_of(snapshot, title) if windows_in_scope(snapshot, title) else snapshot.frame.box


def _masked(
    snapshot: Snapshot, title: WindowTitle | None, places: Sequence[Box], marks: Sequence[Box]
) -> _Picture:
    area = _area(snapshot, title)
    image = Image.fromarray(snapshot.crop(area).copy())
    for box in places:
        ImageDraw.Draw(image).rectangle(box.grown(2).moved(-area.x1, -area.y1), "black")
    return _Picture(image, [box.moved(-area.x1, -area.y1) for box in marks])


def _encoded(picture: _Picture) -> dict[str, Any]:
    """`width`, `height` and the marks are in the screen's pixels, even where the image is made smaller."""
    (width, height), content = picture.image.size, io.BytesIO()
    picture.image.thumbnail(MAX_PICTURE_SIZE)
    picture.image.save(content, "WEBP", quality=75, method=2)
    image = base64.b64encode(content.getvalue()).decode()
    return {"image": image, "width": width, "height": height, "marks": picture.marks}
