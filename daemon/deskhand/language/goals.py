"""What a clause can ask for. training/reader/README.md says what each goal means."""

from __future__ import annotations

from typing import Literal

# fmt: off
Goal = Literal[
    "click", "double_click", "right_click", "middle_click", "hover", "drag", "press",
    "scroll_up", "scroll_down", "scroll_left", "scroll_right", "top", "bottom",
    "type", "set", "write", "clear", "focus", "choose", "on", "off", "expand", "collapse",
    "visit", "submit", "dismiss", "log_in",
    "undo", "redo", "cut", "copy", "paste", "delete", "select_all", "bold", "italic", "underline",
    "select", "caret_before", "caret_after", "find", "replace", "save", "save_as", "export",
    "print", "new_document", "new_tab", "close_tab", "next_tab", "previous_tab", "reload", "back", "forward",
    "bookmark", "preferences", "full_screen", "zoom_in", "zoom_out", "zoom_reset",
    "open", "go_to", "create", "rename", "move", "copy_to", "sort_up", "sort_down", "calculate",
    "launch", "switch_to", "maximize", "minimize", "restore", "tile_left", "tile_right", "close_window",
    "remember", "command", "none",
]
# fmt: on
Language = Literal["en", "de", "es", "fr", "pt", "other"]
