"""An editor in memory, with a menu bar, submenus, a context menu, and a dialog with tabs and a long list."""

from dataclasses import replace
from types import SimpleNamespace

from PIL import Image, ImageDraw

from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.text import likeness
from deskhand.ranking.results import Ranking
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, TreeNode, Window
from deskhand_parsers.tree.reader import TreeEntry
from tests.support.in_memory import App, run_on
from tests.support.painted import WINDOW, at, painted

MENUS = {
    "File": {"Save": None, "Save All": None, "Export": {"PDF": None, "PNG": None}},
    "Edit": {"Undo: Typing": None, "Close Other Tabs": None},
    "View": {"Line Numbers": None, "Tab Size": {"2": None, "4": None}, "Flip": {"Flip Horizontally": None}},
    "Image": {"Transform": {"Flip Horizontally": None, "Flip Vertically": None}},
}
CONTEXT = {"Rename": None, "Send To": {"Archive": None}}
ROW = 30


class Drawn(App):
    """Is drawn anew only after an input."""

    _view = None

    def view(self):
        self._view = self._view or self.draw()
        return self._view

    def receive(self, proposal):
        self._view = None
        self.react(proposal)


class MenuApp(Drawn):
    def __init__(self):
        super().__init__()
        self.open, self.opened, self.chosen, self.ticked = (), [], [], set()

    def draw(self):
        elements = [at("menuitem", name, 70 * n, 0, 60) for n, name in enumerate(MENUS)]
        elements.append(at("td", "notes.txt", 20, 300))
        windows, arrows = [replace(WINDOW, app="Editor")], []
        for depth in range(len(self.open)):
            entries, left = self._entries(self.open[: depth + 1]), 20 + 200 * depth
            box = Box(left, 40, left + 190, 40 + ROW * max(2, len(entries)))
            windows.insert(0, Window(10 + self.opened.index(self.open[: depth + 1]), box, kind="menu"))
            for n, (name, below) in enumerate(entries.items()):
                state = frozenset({"checked"} if name in self.ticked else ())
                elements.append(at("menuitem", name, left, 40 + ROW * n, 150, state=state))
                arrows += [(box.x2 - 14, 49 + ROW * n)] * bool(below)
        view = painted(*elements, windows=windows)
        picture = Image.fromarray(view.snapshot.frame.image)
        for x, y in arrows:
            ImageDraw.Draw(picture).polygon([(x, y), (x + 4, y + 4), (x, y + 8)], "black")
        view.snapshot.frame.image[:] = picture
        return view

    def react(self, proposal):
        step, name = proposal.step, proposal.target and proposal.target.text
        depth = next((n for n in range(len(self.open)) if proposal.box.x1 == 20 + 200 * n), None)
        if step.keys == ("escape",):
            self.open = self.open[:-1]
        elif step.action == "right_click":
            self._show(("context",))
        elif name in MENUS and (self.open or step.action == "click"):
            self._show(() if step.action == "click" and self.open[:1] == (name,) else (name,))
        elif depth is not None and self._entries(path := (*self.open[: depth + 1], name)):
            self._show(path)
        elif depth is not None and step.action == "click":
            self.chosen.append(" > ".join(path))
            self.open, self.ticked = (), self.ticked ^ {name}

    def tree(self, window, only=()):
        def walk(path, entries):
            for name, below in entries.items():
                keys = "s;<Alt>f:s;<Primary>s" * (name == "Save")
                yield TreeEntry((*path, name), bool(below), keys, enabled=name != "Save")
                yield from walk((*path, name), below or {})

        return [entry for entry in walk((), MENUS) if not only or entry.path[:-1] == tuple(only)]

    def _show(self, path):
        self.open = path
        self.opened += [path] * bool(path)

    def _entries(self, path):
        entries = MENUS | {"context": CONTEXT}
        for name in path:
            entries = entries[name]
        return entries


class TabbedApp(Drawn):
    """Its second tab is open, with a list that is scrolled down a little. A field has the caret."""

    TABS, LINES, SHOWN, PER_NOTCH = ("General", "Places", "Fonts"), 40, 10, 3

    def __init__(self):
        super().__init__()
        self.tab, self.top, self.has_caret = "Places", 6, True

    def draw(self):
        field = at("input", "", 400, 10, label="Filter")
        elements = [*(at("tab", name, 10 + 90 * n, 10, 80) for n, name in enumerate(self.TABS)), field]
        if self.tab == "Places":
            for n in range(self.SHOWN):
                elements.append(Element("td", Box(20, 70 + 32 * n, 130, 98 + 32 * n), f"Town {self.top + n}"))
        else:
            elements.append(at("text", f"All about {self.tab}", 20, 70))
        view = painted(*elements)
        nodes = (TreeNode("input", "Filter", field.box, focused=self.has_caret),)
        return replace(view, screen=replace(view.screen, nodes=nodes))

    def react(self, proposal):
        step = proposal.step
        if step.action == "scroll":
            lines = self.PER_NOTCH * step.notches * (1 if step.direction == "down" else -1)
            self.top = max(0, min(self.LINES - self.SHOWN, self.top + lines))
        else:
            self.has_caret = proposal.target.tag == "input"
            self.tab = proposal.target.text or self.tab


class Editor(Drawn):
    """Has buttons for its commands. Each opens the first of some dialogs, and a dialog's button the next.

    A dialog is a list of elements. Its fields keep what is filled in, and `act` hears each button.
    """

    def __init__(self, dialogs, act=lambda app, button: None):
        super().__init__()
        self.waiting, self.dialog, self.act = list(dialogs), None, act
        self.title, self.text, self.fields, self.pressed = "notes.txt", "Smith met Smith", {}, []

    def draw(self):
        commands = (
            at("button", name, 5 + 118 * n, 0)
            for n, name in enumerate(["Replace", "Save As", "Export", "New Sheet", "Open"])
        )
        elements, windows = (
            [*commands, at("text", self.text, 10, 50, 200)],
            [replace(WINDOW, title=self.title)],
        )
        if self.dialog:
            windows.insert(0, Window(20 + len(self.waiting), Box(0, 100, 600, 400), kind="dialog", owner=1))
            for n, (tag, name, *text) in enumerate(self.dialog):
                is_a_field = tag == "input"
                shown = self.fields.get(name, "".join(text)) if is_a_field else name * (tag != "checkbox")
                label = name if tag in ("input", "checkbox") else ""
                elements.append(at(tag, shown, 20, 110 + 40 * n, 300, label=label))
        return painted(*elements, windows=windows, focus=windows[0].id)

    def react(self, proposal):
        if proposal.step.action == "fill":
            self.fields[proposal.target.label] = proposal.step.text
        elif proposal.step.action in ("click", "double_click"):
            self.pressed.append(button := proposal.target.text)
            if not self.act(self, button):
                self.dialog = self.waiting.pop(0) if self.waiting else None


def runner_for(app, *, tree=False, chances=None, **settings):
    """`chances` stands in for the ranker's sense of meaning. Without it, paths are ranked by spelling."""

    def rank_paths(words, paths):
        if chances:
            return [chances.get(" > ".join(path), 0.0) for path in paths]
        return [0.5 * likeness(words, path[-1]) for path in paths]

    run = run_on(
        app,
        SimpleNamespace(rank_paths=rank_paths, locate=lambda *_, **__: Ranking("not_found", 0, ())),
        **{"look_seconds": 600} | settings,
    )
    run.engine.sender.hover = lambda approval, checkpoint: app.receive(approval.proposal)
    run.engine.tooltips.find = lambda *_: None
    run.engine.reader.menus = app.tree if tree else lambda window, only=(): []
    return StepRunner(run, Command(action="do", timeout=0))
