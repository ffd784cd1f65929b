"""A screen as pseudo-HTML."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from deskhand_parsers.screen import Element, Region, Screen


def screen_html(screen: Screen) -> str:
    """Writes a screen as nested tags. A region stands where its first element does in reading order."""
    children: dict[int | None, list[Element | Region]] = {}
    placed: set[int] = set()

    def place(region: Region) -> None:
        if region.id not in placed:
            placed.add(region.id)
            children.setdefault(region.parent, []).append(region)

    for element in screen.elements:
        children.setdefault(element.region, []).append(element)
        for region in screen.regions_of(element):
            place(region)
    for region in screen.regions:
        place(region)

    def lines(parent: int | None, indent: str) -> Iterator[str]:
        for child in children.get(parent, []):
            if isinstance(child, Element):
                yield indent + child.html.replace("\n", "&#10;")
                continue
            name = f' aria-label="{escape(child.name)}"' if child.name else ""
            yield f"{indent}<{child.kind}{name}>"
            yield from lines(child.id, indent + "  ")
            yield f"{indent}</{child.kind}>"

    return "\n".join(lines(None, ""))
