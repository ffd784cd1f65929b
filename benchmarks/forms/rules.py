"""What the apps share. It needs only the standard library, since the GTK app runs on the system's Python."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


class Exchange:
    """Reads the form to show from a folder, and writes there what the app has stored."""

    def __init__(self, folder: str = "") -> None:
        self._folder, self._seed = Path(folder or sys.argv[1]), None

    def new_form(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError):
            form: dict[str, Any] = json.loads((self._folder / "form.json").read_text())
            if form["seed"] != self._seed:
                self._seed = form["seed"]
                return form
        return None

    def tell(self, **event: object) -> None:
        with (self._folder / "events.jsonl").open("a") as events:
            print(json.dumps(event), file=events)


def on_leaving(field: dict[str, Any], text: str) -> str:
    """Returns what a text field holds once it has lost the focus."""
    with suppress(ValueError):
        if field["kind"] == "reformats":
            return f"{float(text.replace(',', '')):,.2f}"
        if field["kind"] == "flips":
            return f"{-abs(float(text)):.2f}"
    if field["kind"] == "shortens":
        return text[:4]
    return str(field["start"]) if field["kind"] == "rejects" else text


def completion(field: dict[str, Any], text: str) -> str:
    """Returns the longer text that a field offers for this one, if any."""
    return next((word for word in field["words"] if text and word.startswith(text) and word != text), "")
