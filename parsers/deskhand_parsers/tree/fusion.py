"""Adds a tree's names, states and tags to what the pixels found. No box ever comes from the tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Window
from deskhand_parsers.tree.reader import TreeNode

_CAPTIONED = ("button", "menuitem", "tab", "a")


def fuse(elements: list[Element], tree: Sequence[TreeNode], window: Window | None) -> list[Element]:
    """For the elements of one window."""
    groups: dict[str, list[TreeNode]] = {}
    for node in tree:
        if not window or (
            window.box.holds(node.box.centre) and (None in (node.pid, window.pid) or node.pid == window.pid)
        ):
            groups.setdefault(node.window, []).append(node)
    if window and window.kind != "menu" and window.title in groups:
        groups = {window.title: groups[window.title]}
    elif window and window.kind != "window":  # the nodes under it are those of the window that it covers
        groups = {
            title: [node for node in nodes if node.tag == "menuitem"] for title, nodes in groups.items()
        }
    nodes = [node for group in groups.values() if _is_in_place(group, elements) for node in group]
    pairs = [(index, _node_for(element, nodes)) for index, element in enumerate(elements)]
    claims = Counter(id(node) for index, node in pairs if elements[index].tag == "icon")
    return [
        _enriched(elements[index], node)
        if node and (elements[index].tag != "icon" or claims[id(node)] == 1)
        else elements[index]
        for index, node in pairs
    ]


def _agree(seen: str, name: str) -> bool:
    return fuzz.ratio(seen.casefold().rstrip(".…:"), name.casefold().rstrip(".…:")) >= 80


def _is_in_place(nodes: list[TreeNode], elements: list[Element]) -> bool:
    """Toolkits report boxes that are window-relative or unscaled. Captions seen elsewhere give that away."""
    votes = []
    for node in nodes:
        twins = [e for e in elements if e.text and e.text == node.name] if node.tag in _CAPTIONED else []
        if twins:
            votes.append(any(node.box.holds(twin.box.centre) for twin in twins))
    return sum(votes) >= 0.6 * len(votes)


def _fits(element: Element, node: TreeNode) -> bool:
    if element.box.share_inside(node.box.grown(3)) < 0.85:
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
    return named[0] if len({node.name for node in named}) == 1 else None


def _enriched(element: Element, node: TreeNode) -> Element:
    state = node.state | (element.state & {"password"} if node.tag in FIELD_TAGS else frozenset())
    if element.tag == "icon":
        return replace(element, label=node.name, state=state, source="tree" if node.name else "pixels")
    text, label = "" if "password" in state else element.text, element.label
    # The label on the screen wins: toolkits often give a field its group's title, or its own value.
    if not label and node.name and node.name != text and not (node.tag == "select" and node.name == "Menu"):
        label = node.name
    source = "tree" if label != element.label else element.source
    return replace(element, tag=node.tag, text=text, label=label, state=state, source=source)
