"""What the compositors report, turned into a stack of windows."""

from deskhand.desktop.wayland.compositor import stack_from
from deskhand.desktop.wayland.sway import stack_of
from deskhand.ui.placement import Monitor
from deskhand_parsers.geometry import Box


def container(*nodes, floating=()):
    return {"nodes": list(nodes), "floating_nodes": list(floating)}


def view(number, **details):
    plain = {
        "name": "",
        "app_id": "editor",
        "visible": True,
        "focused": False,
        "fullscreen_mode": 0,
        "pid": 7,
    }
    place = {"rect": {"x": 10, "y": 45, "width": 300, "height": 200}, "deco_rect": {"height": 25}}
    return container() | plain | place | {"id": number} | details


def test_sway_stacks_floating_over_tiled_and_omits_the_hidden():
    left = container(view(1), container(view(2, visible=False), view(3)), floating=[view(4), view(5)])
    assert [window.id for window in stack_of(container(left, container(view(6)))).windows] == [5, 4, 1, 3, 6]


def test_on_sway_a_second_floating_document_or_another_program_is_no_dialog():
    small = {"x": 0, "y": 0, "width": 100, "height": 100}
    floating = [view(1), view(2), view(3, rect=small), view(4, rect=small, pid=8)]
    assert [w.id for w in stack_of(container(floating=floating)).windows if w.kind == "dialog"] == [3]


def test_sway_counts_the_title_bar_in_and_knows_dialogs_and_x_apps():
    dialog = view(2, app_id=None, window_properties={"class": "Tk"}, focused=True, name=None)
    stack = stack_of(container(view(1), floating=[dialog]))
    assert [(w.kind, w.app, w.title) for w in stack.windows] == [
        ("dialog", "Tk", ""),
        ("window", "editor", ""),
    ]
    assert (stack.windows[0].box, stack.windows[0].title_bar, stack.focus) == (Box(10, 20, 310, 245), 25, 2)


def test_the_prompt_is_no_window_to_act_in():
    prompt = view(2, app_id=None, window_properties={"class": "deskhand"}, focused=True)
    stack = stack_of(container(view(1), floating=[prompt]))
    assert ([window.id for window in stack.windows], stack.focus) == ([1], 2)


def test_a_report_keeps_tooltips_and_our_overlay_out():
    plain = {"box": [0, 0, 50, 20], "title": "", "app": "editor", "pid": 7, "owner": None, "title_bar": 0}
    windows = [
        plain | {"id": 1, "kind": "menu", "app": "deskhand"},
        plain | {"id": 2, "kind": "tooltip"},
        plain | {"id": 3, "kind": "menu", "owner": 4},
        plain | {"id": 4, "kind": "window", "pid": -1},
    ]
    stack = stack_from({"windows": windows, "focus": 4})
    assert [(w.id, w.owner, w.pid) for w in stack.windows] == [(3, 4, 7), (4, None, None)]
    assert stack.ignored == (Box(0, 0, 50, 20),)


def test_the_overlay_finds_a_box_on_an_enlarged_xwayland():
    """The second monitor starts at unit 1024, which is pixel 2048 of an XWayland that is twice as large."""
    area = Box(2048, 0, 3328, 800)
    assert Monitor(area, area, 2, zoom=2).to_qt(Box(1124, 50, 1224, 80)) == Box(2148, 50, 2248, 80)
