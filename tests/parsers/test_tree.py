import json
import os
import sys
from types import SimpleNamespace

import pytest

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Window
from deskhand_parsers.tree import reader as tree
from deskhand_parsers.tree.fusion import fuse as enrich
from deskhand_parsers.tree.fusion import place
from deskhand_parsers.tree.reader import TreeNode, TreeReader
from deskhand_parsers.tree.worker import describe

WINDOW = Window(1, Box(0, 0, 400, 300), "Editor", pid=7)
ICON = Element("icon", Box(18, 48, 34, 64))
OPEN = TreeNode("button", "Open", Box(10, 40, 42, 72), pid=7, window="Editor")

# Answers with its own process id; pid 1 makes it hang and pid 2 makes it crash.
STAND_IN = """
import json, os, sys, time
for line in sys.stdin:
    pid = json.loads(line)["pid"]
    if pid == 1: time.sleep(60)
    if pid == 2: os._exit(9)
    node = dict(tag="button", name=str(pid), box=[0, 0, 9, 9], state=["checked"], pid=os.getpid())
    print(json.dumps([node]), flush=True)
"""


def fuse(elements, nodes, window):
    return enrich(elements, place(elements, nodes, window))


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(tree, "_WORKER", (sys.executable, "-c", STAND_IN))
    made = TreeReader(deadline=20)
    yield made
    made.close()


def walk(reader, pid):
    reader.start(pid)
    return reader.collect()


def test_the_worker_is_reused(reader):
    first, second = walk(reader, 5), walk(reader, 6)
    assert first == [TreeNode("button", "5", Box(0, 0, 9, 9), frozenset({"checked"}), second[0].pid)]
    assert reader.collect() == []


def test_a_crash_gives_nothing_and_the_next_walk_works(reader):
    assert walk(reader, 2) == []
    assert walk(reader, 5)[0].name == "5"


def test_a_hung_walk_is_killed_at_the_deadline(reader, monkeypatch):
    worker = walk(reader, 5)[0].pid
    monkeypatch.setattr(reader, "_deadline", 0.1)
    assert walk(reader, 1) == []
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_an_uncollected_walk_never_answers_for_the_next(reader):
    reader.start(5)
    assert walk(reader, 6)[0].name == "6"


def test_an_app_without_a_tree_gives_nothing(desktop, monkeypatch):
    for name in ("DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.setenv(name, desktop.env.get(name, ""))
    real = TreeReader(deadline=20)
    assert walk(real, os.getpid()) == []
    real.close()


def test_a_password_is_flagged_and_its_value_stays_behind():
    def node(role, children=(), **more):
        bounds = SimpleNamespace(x=1, y=2, width=30, height=10)
        usual = {
            "name": "PIN",
            "description": None,
            "visible": True,
            "enabled": True,
            "checked": "off",
            "raw": {},
        } | dict.fromkeys(("value", "numeric_value", "min_value", "max_value", "expanded", "focused"))
        return SimpleNamespace(role=role, bounds=bounds, children=lambda: children, **usual | more)

    secret = node("text_field", value="hunter2", raw={"atspi_role": "password text"})
    app = node("application", [node("window", [secret, node("button", visible=False)], name="Login")])
    rows = list(describe(app, 7))
    assert [(row["name"], row["state"], row["value"]) for row in rows] == [("PIN", ["password"], None)]
    assert "hunter2" not in json.dumps(rows)


def test_the_tree_names_an_icon_and_the_pixels_keep_the_box():
    assert fuse([ICON], [OPEN], WINDOW) == [Element("icon", ICON.box, label="Open", source="tree")]


def test_a_tree_whose_captions_lie_elsewhere_is_ignored():
    seen = [ICON, Element("button", Box(100, 140, 160, 170), "Save")]
    assert (
        fuse(seen, [OPEN, TreeNode("button", "Save", Box(100, 40, 160, 70), window="Editor")], WINDOW) == seen
    )


def test_covered_nodes_name_nothing():
    assert fuse([ICON], [OPEN], Window(2, WINDOW.box, "Other app", pid=8)) == [ICON]
    assert fuse([ICON], [OPEN], Window(2, WINDOW.box, "Confirm", kind="dialog", pid=7)) == [ICON]
    assert fuse([ICON], [OPEN, TreeNode("button", "Delete", OPEN.box, window="Editor")], WINDOW) == [ICON]


def test_a_visible_label_outranks_the_tree_and_a_password_loses_its_text():
    box = Box(10, 10, 200, 40)
    node = TreeNode("input", "Account", box, frozenset({"password"}))
    (result,) = fuse([Element("input", box, "xxxx", "PIN")], [node], WINDOW)
    assert (result.label, result.text, result.state) == ("PIN", "", {"password"})


@pytest.mark.parametrize(
    ("scale", "from_corner"), [(1, False), (1, True), (2, False), (4, True), (1.5, False)]
)
def test_a_tree_lines_up_at_any_scale_and_from_either_origin(scale, from_corner):
    window = Window(1, Box(300, 200, 900, 700), "Editor", pid=7, title_bar=20)
    seen = [
        Element("input", Box(340, 260, 700, 308), "IOI101"),
        Element("button", Box(400, 500, 520, 548), "Save"),
    ]

    def told(box):
        return Box(*(round(edge / scale) for edge in (box.moved(-300, -220) if from_corner else box)))

    nodes = [
        TreeNode("input", "Code", told(seen[0].box), pid=7, value="lOI101"),
        TreeNode("button", "Save", told(seen[1].box), frozenset({"disabled"}), pid=7),
    ]
    field, button = fuse(seen, nodes, window)
    assert (field.label, field.value, button.state) == ("Code", "lOI101", {"disabled"})


def test_a_hidden_text_that_the_toolkit_tells_is_dropped():
    box = Box(10, 10, 200, 40)
    node = TreeNode("input", "", box, value="hunter2", may_be_masked=True)
    for unread in (Element("input", box), Element("input", box, state=frozenset({"password"}))):
        assert [each.value for each in place([unread], [node], WINDOW)] == [None]
    assert fuse([Element("input", box, "hunter2")], [node], WINDOW)[0].value == "hunter2"


@pytest.mark.parametrize(
    ("seen", "told", "value"),
    [
        ("Ref 707808", "Ref 7078O8", "Ref 7078O8"),
        ("12", "Морская 12", "Морская 12"),
        ("Paid", "Status icon", None),
    ],
)
def test_a_label_gets_its_exact_text_unless_the_tree_calls_it_something_else(seen, told, value):
    box = Box(10, 10, 90, 26)
    node = TreeNode("text", told, box, role="static_text", value=told)
    assert fuse([Element("text", box, seen)], [node], WINDOW)[0].value == value


def test_a_sign_in_a_node_of_its_own_is_not_lost():
    parts = [("-", Box(10, 10, 15, 26)), ("1200.50", Box(15, 10, 90, 26))]
    nodes = [TreeNode("text", text, box, role="static_text", value=text) for text, box in parts]
    assert fuse([Element("text", Box(9, 10, 90, 26), "-1200.50")], nodes, WINDOW)[0].value is None


def test_a_hidden_twin_of_each_caption_doesnt_unseat_the_tree():
    seen = [ICON, Element("menuitem", Box(10, 10, 40, 26), "File")]
    twins = [TreeNode("menuitem", "File", Box(5, y, 45, y + 20), window="Editor") for y in (8, 200)]
    assert fuse(seen, [OPEN, *twins], WINDOW)[0].label == "Open"


@pytest.mark.parametrize(
    ("shown", "focused", "is_added"),
    [("notes.txt", False, True), ("Other", True, True), ("Other", False, False)],
)
def test_a_field_that_the_pixels_missed_needs_a_witness(shown, focused, is_added):
    node = TreeNode(
        "input", "Name", Box(10, 100, 390, 130), window="Editor", value="notes.txt", focused=focused
    )
    fused = fuse([Element("tab", Box(14, 108, 80, 122), shown)], [node], WINDOW)
    assert [(e.tag, e.name) for e in fused] == [("input", "Name") if is_added else ("tab", shown)]
