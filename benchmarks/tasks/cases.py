"""Tasks of two to six steps, each judged by a file that the app wrote. They are model-written."""

from __future__ import annotations

from typing import NamedTuple

NOTES = "the cat sat on the mat\nand the cat slept\n"
GSETTINGS = "config/glib-2.0/settings/keyfile"


class Case(NamedTuple):
    app: str
    words: str
    file: str
    """From the user's home folder, which starts with notes.txt, an empty empty.txt and draft.txt."""
    holds: str | None
    """A regular expression for the file's content; None for a folder."""
    opens: str = "notes.txt"


CASES = (
    Case("mousepad", "save this as report.txt", "report.txt", "^the cat sat"),
    Case("mousepad", "replace cat with dog everywhere, then save", "notes.txt", "the dog sat.*the dog slept"),
    Case("mousepad", "turn on word wrap", GSETTINGS, "word-wrap=true"),
    Case("mousepad", "show line numbers", GSETTINGS, "show-line-numbers=true"),
    Case("mousepad", "set the tab size to 4", GSETTINGS, r"tab-width=(uint32 )?4\b"),
    Case("mousepad", 'type "Call Zoë" and save it as todo.txt', "todo.txt", "^Call Zoë", "empty.txt"),
    Case("mousepad", "change the line ending to DOS and save", "notes.txt", "mat\r\n"),
    Case("mousepad", "open the preferences and enable automatic indentation", GSETTINGS, "auto-indent=true"),
    Case("featherpad", "save as copy.txt", "copy.txt", "^the cat sat"),
    Case("featherpad", "select all, change to upper case and save the file", "notes.txt", "^THE CAT SAT"),
    Case("featherpad", "insert the date and save", "empty.txt", r"\d\d", "empty.txt"),
    Case(
        "featherpad",
        "in the preferences, turn on Always show line numbers",
        "config/featherpad/fp.conf",
        "lineNumbers=true",
    ),
    Case("geany", "save the document as main.py", "main.py", "^the cat sat"),
    Case("geany", "duplicate the line and save", "notes.txt", "mat\nthe cat sat"),
    Case("geany", "convert the line endings to CR/LF and save", "notes.txt", "mat\r\n"),
    Case("geany", "hide the sidebar", "config/geany/geany.conf", "sidebar_visible=false"),
    Case("pcmanfm", "create a new folder called Invoices", "Invoices", None, "."),
    Case("pcmanfm", "rename draft.txt to final.txt", "final.txt", "^draft", "."),
    Case("pcmanfm", "show hidden files", "config/pcmanfm/default/pcmanfm.conf", "show_hidden=1", "."),
    Case("lowriter", "export as pdf", "notes.pdf", "^%PDF"),
)
