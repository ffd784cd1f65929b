"""Small screens, as a parser might give them."""

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Region, Screen

FULL = Box(0, 0, 1200, 800)


def at(tag, text, x, y, label="", region=None, width=None, state=()):
    box = Box(x, y, x + (width or max(24, 8 * len(text))), y + 24)
    return Element(tag, box, text, label, frozenset(state), region=region)


def screen_of(*elements, regions=()):
    return Screen((1200, 800), tuple(elements), tuple(regions))


def buttons(*captions):
    return screen_of(*(at("button", caption, 20, 20 + 30 * n) for n, caption in enumerate(captions)))


FORM = screen_of(
    at("text", "Profile", 560, 2, region=0),
    *(at("text", title, 10 + 60 * n, 30, region=0) for n, title in enumerate(["File", "Edit", "Help"])),
    at("icon", "", 1160, 30, region=0),
    at("text", "Name:", 20, 100, region=0),
    at("input", "", 140, 100, "Name:", 0, 200),
    at("text", "Last name", 20, 140, region=0),
    at("input", "Search", 140, 140, "Last name", 0, 200),
    at("icon", "", 345, 140, region=0),
    at("text", "Country", 20, 180, region=0),
    at("select", "France", 140, 180, "Country", 0, 200),
    at("text", "City", 80, 220, region=0),
    at("input", "", 140, 220, "", 0, 200),
    at("checkbox", "", 20, 260, "Remember me", 0),
    at("text", "Remember me", 50, 260, region=0),
    at("checkbox", "", 160, 260, "Newsletter", 0),
    at("text", "Newsletter", 190, 260, region=0),
    Element("textarea", Box(20, 300, 600, 600), region=0),
    at("text", "Save", 20, 620, region=0),
    at("button", "Save", 20, 700, region=0),
    at("button", "Save as…", 120, 700, region=0),
    at("button", "Print", 220, 700, region=0, state=["disabled"]),
    regions=[Region(0, "window", FULL, "Profile")],
)

TABLE = screen_of(
    at("text", "Invoice", 20, 60),
    at("text", "Customer", 200, 60),
    *(
        element
        for n, (number, customer) in enumerate([(1001, "Acme Ltd"), (1004, "Birch Co"), (10045, "Acme Ltd")])
        for element in (
            at("td", f"Invoice {number}", 20, 100 + 30 * n),
            at("td", customer, 200, 100 + 30 * n),
            at("button", "Edit", 400, 100 + 30 * n),
            at("button", "De1ete" if n == 0 else "Delete", 480, 100 + 30 * n),
        )
    ),
)

DIALOG = screen_of(
    at("button", "Close", 1100, 10, region=0),
    at("text", "Billing", 20, 100, region=2),
    at("input", "", 100, 140, "Street", 2, 150),
    at("text", "Shipping", 20, 300, region=3),
    at("input", "", 100, 340, "Street", 3, 150),
    at("text", "Export", 580, 302, region=1),
    at("button", "Close", 500, 460, region=1),
    at("button", "Export", 600, 460, region=1),
    regions=[
        Region(0, "window", FULL, "Shop"),
        Region(1, "dialog", Box(400, 300, 800, 500), "Export"),
        Region(2, "panel", Box(10, 95, 300, 200), parent=0),
        Region(3, "panel", Box(10, 295, 300, 400), parent=0),
    ],
)
