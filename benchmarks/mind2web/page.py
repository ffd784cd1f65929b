"""The nodes of a Mind2Web page. A candidate's record has no text; only the page does."""

from __future__ import annotations

from dataclasses import dataclass, field
from html.parser import HTMLParser

MAX_TEXT_LENGTH = 200
"""A container's text is that of the whole page below it."""

_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
)


@dataclass
class Node:
    place: int
    """In the order of the page."""
    attributes: dict[str, str]
    text: str = ""
    options: list[Node] = field(default_factory=list)
    """A select's."""


def nodes_of(html: str) -> dict[str, Node]:
    """By backend_node_id."""
    page = _Page()
    page.feed(html)
    page.close()
    page.close_from(0)
    return page.nodes


class _Page(HTMLParser):
    """The published pages are XML, where even an input may hold text. Plain HTML is read too."""

    def __init__(self) -> None:
        super().__init__()
        self.nodes: dict[str, Node] = {}
        self._words: list[str] = []
        self._open: list[tuple[str, Node, int]] = []

    def set_cdata_mode(self, *_: object, **__: object) -> None:
        """Here an iframe, a title or a textarea holds nodes, not raw text."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        node = Node(len(self.nodes), {name: value for name, value in attrs if value})
        if name := node.attributes.get("backend_node_id"):
            self.nodes.setdefault(name, node)
        if tag == "option" and self._open and self._open[-1][0] == "option":
            self.handle_endtag(tag)  # plain HTML may leave an option open
        if tag == "option" and (selects := [each for kind, each, _ in self._open if kind == "select"]):
            selects[-1].options.append(node)
        self._open.append((tag, node, len(self._words)))

    def handle_data(self, data: str) -> None:
        self._words += data.split()

    def handle_endtag(self, tag: str) -> None:
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] == tag:
                self.close_from(depth + 1)
                self._take_text(*self._open.pop()[1:])
                return

    def close_from(self, depth: int) -> None:
        """Ends the nodes that had no end tag. What followed a void one was never inside it."""
        for tag, node, start in self._open[depth:]:
            if tag not in _VOID:
                self._take_text(node, start)
        del self._open[depth:]

    def _take_text(self, node: Node, start: int) -> None:
        node.text = " ".join(self._words[start : start + MAX_TEXT_LENGTH // 2])[:MAX_TEXT_LENGTH].rstrip()
