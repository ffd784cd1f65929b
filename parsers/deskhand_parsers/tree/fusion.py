"""Adds a tree's names, states, tags and values to what the pixels found. Elements keep their boxes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, TreeNode, Window
from deskhand_parsers.tree.alignment import find_placement

_CAPTIONED = ("button", "menuitem", "tab", "a")
_CLASS_NAME = re.compile(r"(?:Gtk|Adw)[A-Z]\w+")  # what GTK 4 calls a control that has no name
_OTHER_SCRIPT = re.compile(r"(?![\0-\u024f\u1e00-\u1eff])[^\W\d]")


def place(elements: list[Element], tree: Sequence[TreeNode], window: Window | None) -> list[TreeNode]:
    """The nodes that belong to one window, lined up with its elements. None if they don't line up."""
    groups: dict[str, list[TreeNode]] = {}
    for node in tree:
        if node.pid in (None, window and window.pid):
            unnamed = _CLASS_NAME.fullmatch(node.name)
            groups.setdefault(node.window, []).append(replace(node, name="") if unnamed else node)
    if window and window.kind != "menu" and window.title in groups:
        groups = {window.title: groups[window.title]}
    elif window and window.kind != "window":  # the nodes under it are those of the window that it covers
        groups = {
            title: [node for node in nodes if node.tag == "menuitem"] for title, nodes in groups.items()
        }
    placed = [_aligned(group, elements, window) if window else group for group in groups.values()]
    return [
        replace(node, value=None) if _may_be_a_password(node, elements) else node
        for group in placed
        if _is_in_place(group, elements)
        for node in group
    ]


def fuse(elements: list[Element], nodes: Sequence[TreeNode]) -> list[Element]:
    """Enriches one window's elements with the nodes that `place` gave for it."""
    controls = [node for node in nodes if node.tag != "text"]
    texts = [node for node in nodes if node.role == "static_text" and node.value]
    elements = _with_missed_fields(elements, controls)
    pairs = [(element, _node_for(element, controls)) for element in elements]
    claims = Counter(id(node) for element, node in pairs if element.tag == "icon")
    return [
        _enriched(element, node)
        if node and (element.tag != "icon" or claims[id(node)] == 1)
        else _with_exact_text(element, texts)
        for element, node in pairs
    ]


def _with_missed_fields(elements: list[Element], controls: Sequence[TreeNode]) -> list[Element]:
    """Adds the fields whose frames the pixels missed. A node may be covered, so it needs a witness."""
    for node in (node for node in controls if node.tag == "input"):
        others = (e.box for e in elements if e.tag in ("input", "select"))
        if any(max(box.share_inside(node.box), node.box.share_inside(box)) > 0.5 for box in others):
            continue
        inside = [e for e in elements if e.box.share_inside(node.box.grown(2)) > 0.5]
        words = [e for e in inside if e.tag != "icon"]
        shown = " ".join(e.text for e in words)
        has_a_hint = node.value == "" and len(inside) > len(words) and all(e.tag == "text" for e in words)
        if node.focused or has_a_hint or (shown and _agree(shown, node.value or node.name)):
            field = Element("input", node.box, shown if node.value else "", "" if node.value else shown)
            elements = [*(e for e in elements if e not in words), field]
    return elements


def _may_be_a_password(node: TreeNode, elements: list[Element]) -> bool:
    if not node.value or node.tag not in FIELD_TAGS:
        return False
    there = [element for element in elements if node.box.holds(element.box.centre)]
    is_shown = any(fuzz.partial_ratio(_folded(e.text), _folded(node.value)) >= 50 for e in there)
    return any("password" in element.state for element in there) or (node.may_be_masked and not is_shown)


def _aligned(nodes: list[TreeNode], elements: list[Element], window: Window) -> list[TreeNode]:
    captions = [(node.name, node.box) for node in nodes if node.tag not in FIELD_TAGS]
    fields = [node.box for node in nodes if node.tag in FIELD_TAGS]
    placement = find_placement(captions, fields, elements, window)
    moved = (replace(node, box=placement.apply(node.box)) for node in nodes)
    # A web page's table may be many times as long as its window.
    return [
        node
        for node in moved
        if window.box.holds(node.box.centre) or (node.role == "table" and node.box.overlap(window.box).area)
    ]


def _with_exact_text(element: Element, texts: list[TreeNode]) -> Element:
    """Gives a run of text the value of the one node that draws all of it and no more."""
    if element.tag not in ("text", "td", "a"):
        return element
    touching = [node for node in texts if node.box.overlap(element.box.grown(-2)).area]
    if (
        len({node.value for node in touching}) != 1
        or element.box.share_inside(touching[0].box.grown(3)) < 0.95
    ):
        return element
    value, is_one_line = (touching[0].value or "").strip(), touching[0].box.height < 2 * element.box.height
    if _OTHER_SCRIPT.search(value) and is_one_line:  # the pixels may have read it as anything
        return replace(element, text=value, value=value, lines=())
    seen, told = _folded(element.text), _folded(value)
    is_alike = abs(len(seen) - len(told)) <= 1 and fuzz.ratio(seen, told) >= 75
    return replace(element, value=value) if is_alike else element


def _folded(text: str) -> str:
    return "".join(text.casefold().split()).translate(str.maketrans("oil|", "0111"))


def _agree(seen: str, name: str) -> bool:
    return fuzz.ratio(seen.casefold().rstrip(".…:"), name.casefold().rstrip(".…:")) >= 80


def _is_in_place(nodes: list[TreeNode], elements: list[Element]) -> bool:
    """Whether most captions lie where the pixels show them. An app may keep a hidden twin of each."""
    votes: dict[str, bool] = {}
    for node in nodes:
        twins = [e for e in elements if e.text and e.text == node.name] if node.tag in _CAPTIONED else []
        if twins:
            votes[node.name] = votes.get(node.name) or any(node.box.holds(twin.box.centre) for twin in twins)
    return sum(votes.values()) >= 0.6 * len(votes)


def _fits(element: Element, node: TreeNode) -> bool:
    if element.tag in ("slider", "scrollbar") or element.box.share_inside(node.box.grown(3)) < 0.85:
        return False
    if element.tag in FIELD_TAGS or node.tag in FIELD_TAGS:
        return element.box.iou(node.box) > 0.6
    if element.tag in TOGGLE_TAGS or node.tag in TOGGLE_TAGS:
        return (
            element.tag in TOGGLE_TAGS
            and node.tag in TOGGLE_TAGS
            and (not element.label or _agree(element.label, node.name))
        )
    if element.tag != "icon":
        return _agree(element.text, node.name) or element.box.iou(node.box) > 0.7
    (x, y), (node_x, node_y) = element.box.centre, node.box.centre
    return (
        node.tag in ("button", "a")
        and abs(x - node_x) <= node.box.width / 4
        and abs(y - node_y) <= node.box.height / 4
    )


def _node_for(element: Element, nodes: list[TreeNode]) -> TreeNode | None:
    """Nodes that disagree about one place mean that one of them is covered or scrolled away."""
    fitting = [node for node in nodes if node.box.holds(element.box.centre) and _fits(element, node)]
    named = [node for node in fitting if node.name] or fitting
    if len({node.name for node in named}) != 1:
        return None
    values = {node.value for node in fitting} - {None}
    return replace(named[0], value=values.pop() if len(values) == 1 else None)


def _enriched(element: Element, node: TreeNode) -> Element:
    state = node.state | (element.state & {"password"} if node.tag in FIELD_TAGS else frozenset())
    if node.tag == "menuitem":  # the tree may say nothing of a menu's ticks
        state |= element.state & {"checked"}
    if element.tag == "icon":
        return replace(element, label=node.name, state=state, source="tree" if node.name else "pixels")
    text, label = "" if "password" in state else element.text, element.label
    # The label on the screen wins: toolkits often give a field its group's title, or its own value.
    if not label and node.name and node.name != text and not (node.tag == "select" and node.name == "Menu"):
        label = node.name
    source = "tree" if label != element.label else element.source
    value = None if "password" in state else node.value
    told = replace(element, tag=node.tag, text=text, label=label, state=state, source=source, value=value)
    return told if text else replace(told, lines=())
