"""Generated browser windows with a page of results, which the harvest lacks, and requests about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Screen, Tag
from training.ranker.goals import values

SIZE = 1200, 800
_ORDINALS = ["first", "second", "third", "fourth"]
_HEADLINES = [
    "{}: what you need to know",
    "{} - the free encyclopedia",
    "The best guide to {}",
    "All about {} today",
]
_SITES = ["wanderwell", "newsday", "helpwise", "bookline", "shopmart", "learnly", "videohub"]
_NAVIGATION = ["back", "forward", "refresh"]
_WINDOW_BUTTONS = ("minimize", 1110), ("maximize", 1140), ("close / remove", 1170)
_ANY_RESULT = [
    "look through the search results",
    "pick one of the results",
    "open a relevant result and read it",
    "choose a suitable page in the results",
    "click the first website in the list",
    "see what the results say about {}",
    "view the information on {}",
    "enter the official site of {}",
]
_PAGE_TABS = ["Images", "Videos", "News", "Maps", "Shopping"]


class Browser:
    def __init__(self, prose: Sequence[str], shown: Callable[[str], str], random: Random) -> None:
        """`shown` gives a caption as the page has it, which may be in another language."""
        self._random, self._elements = random, list[Element]()
        self._topic = topic = random.choice(
            values(random.choice(["city", "product", "title", "topic", "job"]))
        )
        self._text("text", f"{topic} - Browser", 500, 2)
        self._close = [self._icon(random.choice([name, ""]), x, 0) for name, x in _WINDOW_BUTTONS][-1]
        self._tab = self._text(random.choice(["text", "tab"]), f"{topic} - Search", 32, 32)
        self._cross = self._icon("close / remove", self._tab.box.x2 + 8, 32)
        self._back, *_ = (self._icon(name, 10 + 40 * n, 64) for n, name in enumerate(_NAVIGATION))
        self._address = self._text(
            "input", f"https://find.example/search?q={topic.replace(' ', '+')}", 200, 64, 700
        )
        self._menu = self._icon(random.choice(["", "more / menu"]), 1170, 64)
        self._box = self._text("input", topic, 100, 110, 450)
        self._search = random.choice([self._icon, self._button])(shown("Search"), 552, 110)
        self._tabs = {
            name: self._text(random.choice(["text", "a", "tab"]), shown(name), 100 + 90 * n, 150)
            for n, name in enumerate(_PAGE_TABS)
        }
        self._text("text", f"About {random.randrange(999)},000 results", 100, 176)
        self._results = []
        for place, (form, site) in enumerate(
            zip(random.sample(_HEADLINES, 4), random.sample(_SITES, 4), strict=True)
        ):
            y, own = 200 + 120 * place, random.choice(prose).lower()
            title = (form.format(topic) if random.random() < 0.7 else own)[:50]
            self._results.append(
                (self._text(random.choice(["text", "a"]), title, 100, y, 10 * len(title)), site)
            )
            self._text("text", f"https://www.{site}.example/page", 100, y + 28)
            self._text(
                "text", f"{random.choice([topic, ''])} {'. '.join(random.sample(prose, 4))}"[:75], 100, y + 52
            )
        self._start = self._icon("", 4, 774)
        self._text(random.choice(["text", "button"]), f"{topic} - Browser", 60, 774)
        self._text("text", "10:24", 1140, 774)

    def screen(self) -> Screen:
        return Screen(SIZE, tuple(self._elements))

    def requests(self) -> Iterator[tuple[str, list[Element]]]:
        choice, topic = self._random.choice, self._topic
        place, tab = choice([0, 0, 1, 2, 3]), choice(_PAGE_TABS)
        (headline, site), noun = self._results[place], choice(["search result", "result", "link", "article"])
        about = [title for title, _ in self._results if topic in title.text][:2]
        yield f"{choice(['open', 'click', 'click on', 'read'])} the {_ORDINALS[place]} {noun}", [headline]
        yield (
            choice([f"go to the website of {site}", f"open the {site} link", f"the result from {site}"]),
            [headline],
        )
        yield choice(_ANY_RESULT).format(topic), [title for title, _ in self._results[:2]]
        if about:
            yield (
                choice(
                    [
                        "open a page about {}",
                        "click the link about {}",
                        "click on a result to learn about {}",
                        "read about {}",
                    ]
                ).format(topic),
                about,
            )
        yield (
            choice(["the search box", "click the search bar", "click the search box to enter a new query"]),
            [self._box],
        )
        yield (
            choice(["the search button", f"click the search button to look for {topic}", "start the search"]),
            [self._search],
        )
        yield (
            choice([f"click {tab} to see {topic} {tab.lower()}", f"switch to the {tab.lower()} of {topic}"]),
            [self._tabs[tab]],
        )
        yield choice(
            [
                (choice(["the address bar", "click the url bar to enter a site"]), [self._address]),
                (choice(["close the window", "close the browser"]), [self._close]),
                (choice(["close this tab", f"close the {topic} tab"]), [self._cross]),
                (f"switch to the {topic} tab", [self._tab]),
                (choice(["the browser's main menu", "open the menu of the browser"]), [self._menu]),
                ("go back to the previous page", [self._back]),
                ("open the start menu", [self._start]),
            ]
        )

    def _text(self, tag: Tag, text: str, x: int, y: int, width: int = 0) -> Element:
        self._elements.append(Element(tag, Box(x, y, x + (width or 7 * len(text) + 4), y + 22), text))
        return self._elements[-1]

    def _button(self, text: str, x: int, y: int) -> Element:
        return self._text("button", text, x, y, 80)

    def _icon(self, name: str, x: int, y: int) -> Element:
        self._elements.append(
            Element("icon", Box(x, y, x + 22, y + 22), "", name, source="icon" if name else "pixels")
        )
        return self._elements[-1]
