"""What a person knows by convention: standard captions, names that nobody wrote, and what gets clicked.

Generated screens can't teach these, so their weights are fixed.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from deskhand.core.text import same_stem, squashed, stems, undecorated, words_of
from deskhand.ranking import vocabulary as v
from deskhand.ranking.features import Evidence
from deskhand.ranking.layout import distance
from deskhand.ranking.meanings import Scores
from deskhand.ranking.request import Request
from deskhand.ranking.scene import ADDRESS_BAR, Item, Scene
from deskhand_parsers.ocr.recogniser import FIRST_EAST_ASIAN

MAX_TERM_LENGTH = 8  # characters of a script without spaces
MAX_CAPTION_LENGTH = 60
_ACCESS_KEY = re.compile(r"[(（]&?[A-Z][)）]")
SEARCH_BOX = "search box"
_VALUES = {
    "font size": r"\d{1,3}(?:[.,]\d)? ?pt",
    "zoom": r"\d{2,3} ?%",
    "font": r"(?:[A-Z]\w+ )+(?:Sans|Serif|Mono|Gothic)(?: [A-Z]\w*)*|Arial|Aptos|Calibri|Cambria|Consolas"
    r"|Courier(?: New)?|Helvetica(?: Neue)?|Segoe UI|Tahoma|Times New Roman|Verdana",
    "date": r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}",
}
_MAGNIFIER = re.compile(r"^Q (?=\w\w)")  # how OCR reads one before a caption
_WINDOW_BUTTONS = ("close window", "maximize", "minimize")
_ZOOM_SIGNS = {"+": "zoom in", "plus": "zoom in", "-": "zoom out", "minus": "zoom out"}
_ZOOM = re.compile(r"\d{2,3} ?%|.*\bzoom", re.IGNORECASE)
SLIGHT, CLEAR, STRONG = 1.0, 2.5, 5.0
SHORTEST_RUN = 6  # letters that must agree where spaces and endings are in doubt
_A_SEARCH_BOX = re.compile(r"\bsearch (?:\w+ )?(?:box|bar|field|input)\b(?!.*\bbutton)", re.IGNORECASE)
_A_SEARCH = re.compile(r"search|[?&](?:q|query|wd|word|keywords?|text)=|搜索|検索", re.IGNORECASE)


@lru_cache(maxsize=8192)
def in_english(caption: str) -> str:
    """Translates a standard caption. Returns "" if no word of it is known."""
    bare = _ACCESS_KEY.sub("", undecorated(caption))[:MAX_CAPTION_LENGTH]
    if whole := _terms().get(squashed(bare)):
        return whole
    # Languages with spaces share too many words with English to be read word by word.
    return _term_by_term(bare) if max(bare, default="") >= FIRST_EAST_ASIAN else ""


def _term_by_term(text: str) -> str:
    """Translates the known terms and keeps the rest, so that a long line doesn't pass for one word."""
    parts, start, known = [], 0, False
    while start < len(text):
        ends = range(min(len(text), start + MAX_TERM_LENGTH), start + 1, -1)
        end = next((end for end in ends if text[start:end] in _terms()), None)
        if end and text[start] >= FIRST_EAST_ASIAN:
            parts.append(f" {_terms()[text[start:end]]} ")
            start, known = end, True
        else:
            parts.append(text[start])
            start += 1
    return " ".join("".join(parts).split()) if known else ""


@cache
def _terms() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("glossary.toml").read_text("utf-8"))
    return {squashed(term): english for english, terms in table.items() for term in terms.split(", ")}


def with_implied_names(scene: Scene) -> Scene:
    """Returns the scene with the names that its items have by convention or in translation."""
    by_place = dict(_by_place(scene))
    implied = (by_place.get(item) or _by_text(item) for item in scene.items)
    items = (replace(i, implied=name) if name else i for i, name in zip(scene.items, implied, strict=True))
    return replace(scene, items=tuple(items))


def _by_text(item: Item) -> str:
    if item.tag in ("input", "select"):
        kinds = (kind for kind, form in _VALUES.items() if re.fullmatch(form, item.element.text))
        if not item.label and (kind := next(kinds, "")):
            return kind
    for name in () if item.guessed else item.names:
        bare = _MAGNIFIER.sub("", name)
        if english := in_english(bare) or (bare if bare != name else ""):
            return english
    return ""


def _by_place(scene: Scene) -> Iterator[tuple[Item, str]]:
    chrome = scene.chrome
    if chrome.address:
        yield chrome.address, ADDRESS_BAR
        last = chrome.navigation[-1]
        if last.box.x1 > chrome.address.box.x2 and (last.guessed or not last.names):
            yield last, "main menu"
    buttons = chrome.window_buttons
    crosses = (i for i in chrome.above_the_address if i.guessed and i.label.startswith("close"))
    yield from ((cross, "close tab") for cross in crosses if cross not in buttons)
    if buttons and (buttons[0].label.startswith("close") or (len(buttons) == 3 and not buttons[0].names)):
        yield from zip(buttons if len(buttons) > 2 else buttons[:1], _WINDOW_BUTTONS, strict=False)
    for first in chrome.task_bar[:1]:
        if first.tag == "icon" and (first.guessed or not first.names):
            yield first, "start menu"
    yield from _zoom_buttons(scene)
    yield from ((field, SEARCH_BOX) for field in _search_boxes(scene))


def _zoom_buttons(scene: Scene) -> Iterator[tuple[Item, str]]:
    """Names a plus and a minus beside a percentage."""
    levels = [item.box for item in scene.items if _ZOOM.fullmatch(item.element.text)]
    for item in scene.items if levels else ():
        meant = next((_ZOOM_SIGNS[name] for name in item.names if name in _ZOOM_SIGNS), None)
        if meant and any(
            box.same_line(item.box) and distance(box, item.box) < 3 * box.height for box in levels
        ):
            yield item, meant


def _search_boxes(scene: Scene) -> Iterator[Item]:
    """Long fields with a magnifier in them. On a page, a button at the end or a placeholder will do too."""
    content, on_a_page = scene.chrome.content, scene.chrome.address is not None
    signs = [item for item in content if item.tag == "icon" or _says_search(item)]
    for field in content:
        box = field.box
        if field.tag not in ("input", "select") or box.width < 6 * box.height:
            continue
        ends = [i for i in signs if i.box.same_line(box) and distance(i.box, box) < box.height / 2]
        if any(_says_search(i) and box.holds(i.box.centre) and i is not field for i in ends) or (
            on_a_page and any(_says_search(i) or _is_joined_on(i, field) for i in ends)
        ):
            yield field


def _says_search(item: Item) -> bool:
    return any("search" in words_of(name)[:2] for name in (_by_text(item), *item.names))


def _is_joined_on(button: Item, field: Item) -> bool:
    box = button.box
    return button.tag == "icon" and abs(box.x1 - field.box.x2) < 6 and abs(box.height - field.box.height) < 6


def with_priors(scores: Scores, evidence: Evidence) -> Scores:
    request, scene = evidence.request, evidence.scene
    if request.listed:
        return scores
    aside, title = _aside(request, scene), scene.chrome.title
    shifts = [
        CLEAR * (_is_nearly_named(request, item) or _concludes(request, item) or _is_the_box(request, item))
        + SLIGHT * (item.tag != "menuitem" and _starts_alike(request, item))
        - CLEAR * (item in aside or _only_echoes(request, item))
        - CLEAR * (item is title)
        for item in scene.items
    ]
    return _with_entries(scores + np.array(shifts), evidence)


def _aside(request: Request, scene: Scene) -> set[Item]:
    """Returns the titles, tabs, address and task bar, which only repeat the words of the page."""
    chrome, words = scene.chrome, set(request.words)
    aside = set(chrome.title_bar) - set(chrome.window_buttons)
    if words.isdisjoint(v.TAB_WORDS):
        aside |= {item for item in chrome.above_the_address if item.element.text or item.tag != "icon"}
    if chrome.address and words.isdisjoint(v.ADDRESS_WORDS) and not request.field:
        aside.add(chrome.address)
    aside |= {item for item in scene.items if _is_the_pointer(item, scene)}
    if words.isdisjoint(v.TASK_BAR_WORDS):
        aside |= set(chrome.task_bar)
    return aside


def _is_the_pointer(item: Item, scene: Scene) -> bool:
    """True for the mouse pointer in a picture. The tool that looks the same stands among others."""
    return (
        item.guessed
        and "pointer" in item.names
        and sum(i.tag == "icon" and distance(i.box, item.box) < 2 * item.box.height for i in scene.items) < 2
    )


def _only_echoes(request: Request, item: Item) -> bool:
    """True for a field that fits the words only by what was typed into it."""
    text = item.element.text
    asks_for_it = request.field or any(v.NOUNS.get(word) == "field" for word in request.words[1:])
    return (
        item.tag in ("input", "textarea")
        and not asks_for_it
        and any(request.place_of(word) is not None for word in stems(text))
    )


def _is_the_box(request: Request, item: Item) -> bool:
    """True for a search box that the words ask for, as against the Search button."""
    return item.implied == SEARCH_BOX and bool(_A_SEARCH_BOX.search(request.gist))


def _is_nearly_named(request: Request, item: Item) -> bool:
    """True if the words name the item but for an ending, spaces or a caption's cut-off part."""
    caption = item.implied or item.element.text or (item.label if not item.guessed else "")
    words = stems(caption)
    if not words or item.tag in ("text", "input", "textarea"):
        return False
    if item.tag == "button" and len(words) == 1 and _starts_alike(request, item):
        return True  # "save my letter"
    for name in map(stems, request.wanted):
        if len(name) == len(words) and all(map(same_stem, name, words)):
            return True
    key = squashed(caption)
    return item.tag == "icon" and len(key) >= SHORTEST_RUN and _holds(squashed(request.text), key)


def _starts_alike(request: Request, item: Item) -> bool:
    """Whether the request's verb is the first word of a command."""
    verb, words = request.words[:1], stems(item.implied or item.element.text)
    is_a_command = item.tag in ("button", "select", "a", "menuitem") and 0 < len(words) <= 3
    return is_a_command and words[:1] == verb and verb[0] not in v.ONLY_LEADING


def _holds(text: str, key: str) -> bool:
    return len(text) >= len(key) and bool(fuzz.partial_ratio(key, text, score_cutoff=88))


def _concludes(request: Request, item: Item) -> bool:
    """True if the words say "finish" or "confirm", and the item lets a dialog go ahead."""
    goes_ahead = item.tag == "button" and any(squashed(name) in v.GOING_AHEAD for name in item.names)
    return goes_ahead and not v.CONCLUDING.isdisjoint(request.words) and v.NEGATIONS.isdisjoint(request.words)


def _with_entries(scores: Scores, evidence: Evidence) -> Scores:
    """Lifts each result's headline, which opens it even if its address or snippet fits the words."""
    request, scene, entries = evidence.request, evidence.scene, evidence.entries
    chrome, words = scene.chrome, set(request.words)
    if not entries or request.field:
        return scores
    is_a_search = any(i and _A_SEARCH.search(i.element.text) for i in (chrome.address, chrome.title))
    asks_for_one = not words.isdisjoint(v.RESULTS | v.PAGES if chrome.address else v.RESULTS)
    # "Print the article" asks for a command.
    if not (asks_for_one or is_a_search) or any(_starts_alike(request, item) for item in scene.items):
        return scores
    lift = STRONG if asks_for_one and (is_a_search or "result" in words) else CLEAR
    scores, places = scores.copy(), {item: place for place, item in enumerate(scene.items)}
    counted = next((number for number, _ in request.ordinals), None)
    for number, entry in enumerate(entries, 1):
        place, body = places[entry.headline], [places[line] for line in entry.body]
        scores[place] = max(scores[place], scores[body].max() - SLIGHT) + lift
        if counted in (number, number - len(entries) - 1):
            scores[place] += CLEAR
        scores[place] += SLIGHT / number
    return scores
