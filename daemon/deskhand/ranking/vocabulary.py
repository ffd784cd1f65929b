"""The English in which people point at controls."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from deskhand.core.text import FILLERS

Relation = Literal["beside", "right", "left", "above", "below", "row", "column", "in", "of"]
Place = tuple[int | None, int | None]
"""Across and down: -1, 0 or 1 for the start, the middle or the end, and None where nothing was said."""

T = TypeVar("T")


@dataclass(frozen=True)
class Kind:
    """What a word such as "button" may stand for."""

    tags: frozenset[str]
    mistaken_for: frozenset[str]
    """What a parser may call such a control by mistake."""
    regions: frozenset[str]


def _kind(tags: str, mistaken_for: str = "", regions: str = "") -> Kind:
    return Kind(frozenset(tags.split()), frozenset(mistaken_for.split()), frozenset(regions.split()))


def _set(phrases: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in phrases.split(","))


def _table(*rows: tuple[T, str]) -> dict[str, T]:
    return {phrase: value for value, phrases in rows for phrase in sorted(_set(phrases))}


_CONTROLS = "button icon input textarea select checkbox radio tab menuitem a"

BUTTON = _kind("button icon", "text a tab menuitem select td radio")
FIELD = _kind("input textarea select")
TEXTAREA = _kind("textarea", "input")
TOGGLE = _kind("checkbox radio", "text menuitem icon")
ICON = _kind("icon", "button text td a menuitem tab")
ARROW = replace(ICON)  # told apart by identity
TEXT = _kind("text td", _CONTROLS)
MENU = _kind("menuitem select", "text button icon tab a", "menu")
ROW = _kind("td", "text menuitem a button", "row")
COLUMN = _kind("td text", "button tab")
SCREEN = _kind("")

KINDS = _table(
    (BUTTON, "button, push button, toolbar button, tool button, icon button, toggle button, key, btn"),
    (ICON, "icon, symbol, sign, image, picture, photo, logo, thumbnail"),
    (ARROW, "arrow"),
    (FIELD, "field, input, text field, textfield, text box, textbox, input box, input field, entry field"),
    (FIELD, "edit box, spin box, spinbox, spinner, spin button, text input, entry box, text entry"),
    (
        TEXTAREA,
        "text area, textarea, editor, document, text editor, editing area, document area, editor area",
    ),
    (_kind("input textarea select checkbox", "radio"), "box"),
    (_kind("input", "text select textarea"), "bar"),
    (
        _kind("select", "input button text"),
        "dropdown, drop-down, drop down, combo box, combobox, combo, selector",
    ),
    (_kind("select", "input button text"), "dropdown menu, drop-down menu, dropdown list, drop-down list"),
    (TOGGLE, "checkbox, check box, tick box, tickbox, toggle, switch"),
    (_kind("radio", "checkbox text menuitem icon"), "radio, radio button, radio option"),
    (_kind("tab", "text button a menuitem td"), "tab"),
    (MENU, "menu, submenu, context menu"),
    (_kind("menuitem", "text button a td checkbox radio"), "menu item, menu entry, menu option, command"),
    (_kind("a", "text button td tab menuitem"), "link, hyperlink"),
    (_kind("td", "text input"), "cell"),
    (
        _kind("", _CONTROLS + " text td"),
        "option, item, entry, element, control, result, setting, folder, file",
    ),
    (TEXT, "text, label, word, heading, title, number, digit, paragraph"),
    (ROW, "row, line"),
    (COLUMN, "column, column header, column heading, header"),
    (_kind("", "", "dialog window"), "dialog, dialogue, dialog box, popup, pop-up, prompt, window"),
    (_kind("", "", "toolbar"), "toolbar, tool bar, menu bar, menubar"),
    (
        _kind("", "text tab td", "panel form"),
        "panel, pane, section, group, sidebar, side bar, side panel, form",
    ),
    (_kind("", "text tab td", "panel form"), "list, table, card, area, category"),
    (SCREEN, "screen, page, web page, webpage, desktop"),
)
# "New tab" and "Delete item" are captions; "Save button" is not.
NEVER_IN_CAPTIONS = _set(
    "button, checkbox, menu, dropdown, drop-down, radio button, menu item, text field, input field, key, icon"
)

RELATIONS: dict[str, Relation] = _table(
    ("beside", "next to, beside, besides, near, near to, adjacent to, close to, alongside"),
    ("right", "right of, right to, right side of, right hand side of, right next to, after, following"),
    ("right", "right side to, next right to, right from"),
    ("left", "left of, left to, left side of, left hand side of, before, in front of"),
    ("left", "left side to, next left to, left from, preceding, previous to"),
    ("above", "above, over, on top of"),
    ("below", "below, under, beneath, underneath"),
    ("row", "row of, row for, row with, row containing, line of, line with, same row as, same line as"),
    ("column", "column of, same column as"),
    ("in", "in, inside, inside of, within, on, from, at"),
    ("of", "of, for"),
)
# Words that lead up to a relation or a place and add nothing: "which is just to the | right of".
GLUE = _set(
    "which, that, is, are, located, placed, present, shown, just, immediately, immediate, directly, "
    "to, on, at, in, from, the, very, far, extreme"
)

ORDINALS = _table(
    *enumerate(("first, 1st", "second, 2nd", "third, 3rd", "fourth, 4th", "fifth, 5th", "sixth, 6th"), 1),
    *enumerate(("seventh, 7th", "eighth, 8th", "ninth, 9th", "tenth, 10th"), 7),
    (-1, "last"),
    (-2, "second last, second to last, last but one, penultimate"),
)
ACROSS = _table((-1, "left, leftmost"), (1, "right, rightmost"))
DOWN = _table((-1, "top, upper, topmost"), (1, "bottom, lower, lowest"))
MIDDLE = _set("middle, centre, center")
PLACE_NOUNS = _set("corner, side, hand, edge, most, part")

COURTESIES = _set("please, now, then, and, can you, could you, i want to, i need to, i would like to")
NAMING = _set(
    "labelled, labeled, named, called, titled, saying, that says, which says, that reads, with the text, "
    "which reads, marked"
)

POINTING_VERBS = _set(
    "click, click on, press, press on, tap, tap on, hit, push, double-click, double click, double-click on, "
    "double click on, right-click, right click, right-click on, right click on, hover, hover over, hover on"
)
CHOOSING_VERBS = _set("select, choose, pick, open, go to, switch to, navigate to, focus, focus on, activate")
TOGGLING_VERBS = _set("check, uncheck, tick, untick, toggle, enable, disable, turn on, turn off")
TYPING_VERBS = _set("type, enter, write, input, put")
FILLING_VERBS = _set("fill, fill in, fill out, set")


NOUNS = _table(
    ("picture", "image, picture, photo, thumbnail, logo, pic, card"),
    ("icon", "icon, symbol, sign, arrow, mark, emoji"),
    ("button", "button"),
    ("field", "field, box, bar, input, textbox, type, enter, fill"),
    ("toggle", "checkbox, toggle, switch, radio"),
    ("text", "text, word, link, title, heading, paragraph, line, label, result"),
    ("option", "option, tab, menu, item"),
)
GLYPHS = _table(
    ("up arrow", "↑, ▲, ˄"),
    ("down arrow", "↓, ▼, ▾, ˅, ⌄"),
    ("left arrow", "‹, «, ◀"),
    ("right arrow", "→, ->, ›, », ▶"),
    ("←", "<-"),
    ("close", "✕, ✖"),
    ("menu", "☰, ≡"),
    ("more", "…, ..., ⋮"),
)
"""Captions that are pictures, which the embedder can't read."""
FINDING_VERBS = _set("find, locate, look for")
RESULTS = _set("result, results, link, links, article, articles, news, headline, story")
PAGES = _set("website, site, webpage, homepage, post, blog, paper, tutorial, guide, video, product, entry")
"""In a browser, what a result may be called besides."""
TAB_WORDS = _set("tab, tabs, switch, title")
ADDRESS_WORDS = _set("address, url, location, bar")
TASK_BAR_WORDS = _set("taskbar, task, tray, start, windows, bottom, dock, clock, time, switch")
CONCLUDING = _set("finish, complete, completion, confirm, confirmation, apply, submit, proceed, done")
GOING_AHEAD = _set("ok, yes, done, finish, apply, confirm, continue, submit")
ONLY_LEADING = (
    POINTING_VERBS | CHOOSING_VERBS | FINDING_VERBS | TYPING_VERBS | _set("browse, view, read, search, start")
)
"""Captions that, at the start of a sentence, are more often its verb."""
EMPTY_WORDS = (
    FILLERS
    | GLUE
    | _set(
        "click, press, tap, select, choose, double, please, want, need, can, you, then, now, there, by, or"
    )
    | _set("button, icon, symbol, option, field, box, link, item, webpage, screen, corner, side")
)
OPPOSITES = tuple(
    (frozenset(one.split()), frozenset(other.split()))
    for one, other in (
        ("import", "export"),
        ("upload", "download"),
        ("next forward forwards following", "previous back backward backwards preceding"),
        ("first start beginning", "last end"),
        ("up above top upper raise", "down below bottom lower"),
        ("left", "right"),
        (
            "increase bigger larger enlarge grow more louder",
            "decrease smaller shrink reduce less fewer quieter",
        ),
        ("ascending", "descending"),
        ("maximize maximise maximum max", "minimize minimise minimum min"),
        ("expand", "collapse"),
        ("open", "close"),
        ("add insert create", "remove delete"),
        ("accept allow approve agree yes", "decline deny reject refuse no"),
        ("undo", "redo"),
        ("enable", "disable"),
        ("horizontal horizontally", "vertical vertically"),
        ("row rows", "column columns"),
        ("buy", "sell"),
        ("send", "receive"),
        ("deposit", "withdraw"),
        ("login", "logout"),
    )
)
PARTICLES = {"in": "out", "out": "in", "on": "off", "off": "on"}
"""Opposites only after the same word, as in "zoom in" and "zoom out"."""
NEGATIONS = _set("not, dont, never, without, except, no, stop")
