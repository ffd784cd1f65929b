"""The demo's contacts window, with a menu and a dialog: python app.py RECORD_FILE"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QInputDialog, QMenuBar

from deskhand.demo.sample_app import ContactsWindow


def add_note() -> None:
    note, accepted = QInputDialog.getText(window, "New note", "Subject")
    if accepted:
        with record.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"pressed": "OK", "name": note}) + "\n")


if __name__ == "__main__":
    record = Path(sys.argv[1])
    application = QApplication(["sample-contacts", "-style", "fusion"])
    window, bar = ContactsWindow(record), QMenuBar()
    for title, entries in {
        "File": ("Import", "Add note", "Print"),
        "Edit": ("Undo",),
        "Help": ("About",),
    }.items():
        menu = bar.addMenu(title)
        for entry in entries:
            menu.addAction(entry, add_note if entry == "Add note" else lambda: None)
    if layout := window.layout():
        layout.setMenuBar(bar)
    window.show()
    sys.exit(application.exec())
