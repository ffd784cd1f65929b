"""What people tend to click on a real screen. Generated screens can't teach it, so these logits are fixed."""

from __future__ import annotations

import re

import numpy as np
from rapidfuzz import fuzz

from deskhand.ranking import vocabulary as v
from deskhand.ranking.features import Evidence
from deskhand.ranking.implied import SEARCH_BOX
from deskhand.ranking.layout import distance
from deskhand.ranking.meanings import Scores
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Item, Scene
from deskhand.ranking.spelling import same_stem, squashed, stems

SLIGHT, CLEAR, STRONG = 1.0, 2.5, 5.0
SHORTEST_RUN = 6  # letters that must agree where spaces and endings are in doubt
_A_SEARCH_BOX = re.compile(r"\bsearch (?:\w+ )?(?:box|bar|field|input)\b(?!.*\bbutton)", re.IGNORECASE)
_A_SEARCH = re.compile(r"search|[?&](?:q|query|wd|word|keywords?|text)=|搜索|検索", re.IGNORECASE)


def with_expectations(scores: Scores, evidence: Evidence) -> Scores:
    request, scene = evidence.request, evidence.scene
    if request.listed:
        return scores
    aside, title = _aside(request, scene), scene.surround.title
    shifts = [
        CLEAR * (_is_nearly_named(request, item) or _concludes(request, item) or _is_the_box(request, item))
        + SLIGHT * (item.tag != "menuitem" and _starts_alike(request, item))
        - CLEAR * (item in aside or _only_echoes(request, item))
        - CLEAR * (item is title)
        for item in scene.items
    ]
    return _with_entries(scores + np.array(shifts), evidence)


def _aside(request: Request, scene: Scene) -> set[Item]:
    """Titles, tabs and the address repeat the words of the page, which is where the work is."""
    surround, words = scene.surround, set(request.words)
    aside = set(surround.title_bar) - set(surround.window_buttons)
    if words.isdisjoint(v.TAB_WORDS):
        aside |= {item for item in surround.above_the_address if item.element.text or item.tag != "icon"}
    if surround.address and words.isdisjoint(v.ADDRESS_WORDS) and not request.field:
        aside.add(surround.address)
    aside |= {item for item in scene.items if _is_the_pointer(item, scene)}
    if words.isdisjoint(v.TASK_BAR_WORDS):
        aside |= set(surround.task_bar)
    return aside


def _is_the_pointer(item: Item, scene: Scene) -> bool:
    """A picture or a remote desktop shows the mouse. The tool that looks the same stands among others."""
    return (
        item.guessed
        and "pointer" in item.names
        and sum(i.tag == "icon" and distance(i.box, item.box) < 2 * item.box.height for i in scene.items) < 2
    )


def _only_echoes(request: Request, item: Item) -> bool:
    """A field shows what was typed, and the words that come next are often about the same thing."""
    text = item.element.text
    asks_for_it = request.field or any(v.NOUNS.get(word) == "field" for word in request.words[1:])
    return (
        item.tag in ("input", "textarea")
        and not asks_for_it
        and any(request.place_of(word) is not None for word in stems(text))
    )


def _is_the_box(request: Request, item: Item) -> bool:
    """A search box is no Search button, however the sentence goes on."""
    return item.implied == SEARCH_BOX and bool(_A_SEARCH_BOX.search(request.gist))


def _is_nearly_named(request: Request, item: Item) -> bool:
    """But for an ending, for spaces, or for the part of a long caption that was cut off."""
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
    """People say "finish" or "confirm" for whichever button lets a dialog go ahead."""
    goes_ahead = item.tag == "button" and any(squashed(name) in v.GOING_AHEAD for name in item.names)
    return goes_ahead and not v.CONCLUDING.isdisjoint(request.words) and v.NEGATIONS.isdisjoint(request.words)


def _with_entries(scores: Scores, evidence: Evidence) -> Scores:
    """A result is opened by its headline, even if it is the address or the snippet that fits the words."""
    request, scene, entries = evidence.request, evidence.scene, evidence.entries
    surround, words = scene.surround, set(request.words)
    if not entries or request.field:
        return scores
    is_a_search = any(i and _A_SEARCH.search(i.element.text) for i in (surround.address, surround.title))
    asks_for_one = not words.isdisjoint(v.RESULTS | v.PAGES if surround.address else v.RESULTS)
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
