"""Requests that name a control inside a longer sentence, or point at it by its place."""

from __future__ import annotations

from random import Random

from deskhand.ranking.layout import gap
from deskhand_parsers.screen import Element
from training.ranker.actions import Action
from training.ranker.screens import SIZE, Page
from training.ranker.wording import KIND_WORDS, POINTING, naming

SENTENCES = [
    "{it}",
    "{it} to {why}",
    "{it} to {why}",
    "{it} and {why}",
    "to {why}, {it}",
    "{it} in the {region} {area}",
    "in the {region} {area}, {it}",
    "{it} on the {area}",
    "{it} in the {area} that appears",
    "look at the {area} and {it}",
    "{it} from the {area} in order to {why}",
    "{it} (it lets you {why})",
    "once the {area} has loaded, {it}",
    "{it} on the current {area} so that you can {why}",
]
AREAS = ["menu", "window", "dialog", "page", "toolbar", "list", "panel", "context menu", "application"]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]


def in_a_sentence(action: Action, page: Page, random: Random, *, present: bool) -> str:
    """If the control is there, the purpose that is given may be that of a later step and another control."""
    shown = [element.name for element, own in page.actions.items() if own is action and element.tag != "icon"]
    caption = shown[0].rstrip(".") if shown and random.random() < 0.7 else random.choice(action.captions)
    later = random.choice(list(page.actions.values()))
    why = random.choice((later if present and random.random() < 0.35 else action).sayings)
    if present and random.random() < 0.2:
        why = later.captions[0].lower()
    rarest = max(caption.split(), key=len)
    if (
        present
        and random.random() < 0.5
        and sum(rarest.lower() in e.name.lower() for e in page.elements) == 1
    ):
        caption = rarest
    return random.choice(SENTENCES).format(
        it=naming(action, caption, random), why=why, region=action.region, area=random.choice(AREAS)
    )


def by_position(page: Page, random: Random) -> tuple[str, Element] | None:
    way = random.choice(
        [_in_a_row, _in_a_row, _beside, _beside, _by_count, _by_part, _of_a_tab, _a_result, _a_result]
    )
    if pointed := way(page, random):
        return f"{random.choice(POINTING)} {pointed[0]}".strip(), pointed[1]
    return None


def _in_a_row(page: Page, random: Random) -> tuple[str, Element] | None:
    buttons = [e for e in page.elements if e.tag == "button" and page.regions[e.region or 0].kind == "row"]
    if not buttons:
        return None
    button = random.choice(buttons)
    cell = next(element for element in page.elements if element.region == button.region)
    form = random.choice(
        ["{0} {1}", "{0} the entry of {1}", "{1}'s {0} button", "{0} on the line that has {1}"]
    )
    return form.format(button.text.lower(), cell.text), button


def _beside(page: Page, random: Random) -> tuple[str, Element] | None:
    anchor = random.choice([element for element in page.elements if element.name and len(element.name) < 25])
    relation, words = random.choice(
        [
            ("right", "just after"),
            ("right", "to the right of"),
            ("left", "left of"),
            ("below", "under"),
            ("above", "above"),
        ]
    )
    gaps = {e: gap(relation, e.box, anchor.box) for e in page.elements}  # type: ignore[arg-type]
    near = sorted((pixels, e.box, e.tag) for e, pixels in gaps.items() if pixels is not None and pixels < 60)
    if not near:
        return None
    target = next(element for element in page.elements if element.box == near[0][1])
    noun = random.choice([*KIND_WORDS.get(target.tag, ["text"]), "one"])
    return f"the {noun} {words} {anchor.name.split(' / ')[0].lower()}", target


def _by_count(page: Page, random: Random) -> tuple[str, Element] | None:
    icons = [e for e in page.elements if e.tag == "icon" and page.regions[e.region or 0].kind == "toolbar"]
    place = random.randrange(min(len(icons), len(ORDINALS)))
    return f"the {ORDINALS[place]} {random.choice(['icon', 'button'])} in the toolbar", icons[place]


def _of_a_tab(page: Page, random: Random) -> tuple[str, Element] | None:
    if (
        not page.tabs
        or sum(element.tag == "tab" and element not in page.actions for element in page.elements) > 3
    ):
        return None
    place = random.randrange(len(page.tabs))
    tab, cross = page.tabs[place]
    which = random.choice([ORDINALS[place], tab.text.partition(".")[0]])
    return f"the {random.choice(['close button of', 'cross on', 'close icon on'])} the {which} tab", cross


def _a_result(page: Page, random: Random) -> tuple[str, Element] | None:
    if len(page.headlines) != 4 or page.headlines[0].box.x1 > SIZE[0] / 2:
        return None
    place = random.choice([0, 0, 1, 2])
    which = random.choice([ORDINALS[place], "most relevant", "best"]) if place == 0 else ORDINALS[place]
    noun = random.choice(["search result", "link in the results", "article", "result to read it"])
    return f"the {which} {noun}", page.headlines[place]


def _by_part(page: Page, random: Random) -> tuple[str, Element] | None:
    """A line or an entry, by some of its words."""
    element = random.choice(
        [e for e in page.elements[1:] if e not in page.actions and e.text] or page.elements
    )
    words = element.text.split()
    if element.tag == "button" or not words or sum(other.text == element.text for other in page.elements) > 1:
        return None
    part = " ".join(words[random.randrange(2) :][:5] if len(words) > 3 else words)
    form = random.choice(
        ["the link about {}", "the entry named {} in the list", "{} to see more", 'the "{}" result']
    )
    return form.format(part), element
