import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.command import Command
from deskhand.core.errors import BadInputError
from deskhand.engine.inputs import Input
from deskhand.language.intents import commands_in, read_intents
from deskhand.server.queries import target_of


def read_steps(words):
    return [Input.of(command) for command in commands_in(words)]


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("click Save", Input("click", "Save")),
        ("Please click on the Save button", Input("click", "the Save button")),
        ("export as pdf", Input("click", "export as pdf")),
        ("Find and click Save", Input("click", "Save")),
        ("click Don't Save", Input("click", "Don't Save")),
        ("click Save and close", Input("click", "Save and close")),
        ('click "Then and now"', Input("click", '"Then and now"')),
        ("Double click report.pdf", Input("double_click", "report.pdf")),
        ("right-click Inbox", Input("right_click", "Inbox")),
        ('type "Zoë" into Name', Input("type", "Name", "Zoë")),
        ("type “a  b” in the search box", Input("type", "the search box", "a  b")),
        ("type 'it's' into Note", Input("type", "Note", "it's")),
        ('type "x into y then click Pay" into Note', Input("type", "Note", "x into y then click Pay")),
        (r'type "C:\new \"x\""', Input("type", None, 'C:\\new "x"')),
        ("type Zoë into Name", Input("type", "Name", "Zoë")),
        ('fill Name with ""', Input("fill", "Name", "")),
        ('set Ship to to "Lyon"', Input("fill", "Ship to", "Lyon")),
        ("press Shift+Ctrl+S", Input("press", keys=("ctrl", "shift", "s"))),
        ("press ctrl++", Input("press", keys=("ctrl", "+"))),
        ("hit the return key", Input("press", keys=("enter",))),
        ("press the Save button", Input("click", "Save button")),
        ("scroll up 5 in Orders", Input("scroll", "Orders", direction="up", notches=5)),
        ("hover over Save", Input("hover", "Save")),
        ("Don't Save", Input("click", "Don't Save")),
        ('fill the field next to "Name" with "x"', Input("fill", 'the field next to "Name"', "x")),
        ("scroll the list down", Input("scroll", "the list")),
    ],
)
def test_one_step(words, step):
    assert read_steps(words) == [step]


@pytest.mark.parametrize(
    ("words", "given"),
    [
        ("ctrl+click a.txt", {"action": "click", "words": "a.txt", "held": ("ctrl",)}),
        ("middle-click Docs", {"action": "middle_click", "words": "Docs"}),
        ("drag report.pdf to Archive", {"action": "drag", "words": "report.pdf", "to_words": "Archive"}),
    ],
)
def test_other_uses_of_the_pointer(words, given):
    assert commands_in(words) == [Command(**given, after_verb=True)]


def test_several_steps():
    steps = read_steps('click File, then Open and type "a, b"; press enter')
    assert [(s.action, s.target) for s in steps] == [
        ("click", "File"),
        ("click", "Open"),
        ("type", None),
        ("press", None),
    ]


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        (" ", "Say what to do"),
        ("click", "Say what to click"),
        ("type log in now into Note", "in quotes"),
        ('type "unclosed into Name', "in quotes"),
        ('type "\x1b"', "U\\+001B"),
        ("press ctrl+entr", "Did you mean “enter”"),
        ("press hyper+a", "no modifier"),
        ("scroll down 5000", "1 to 100"),
        ("don't click Save", "only what is to be done"),
        ("triple-click Save", "no such click"),
        ("press enter in Name", "step of its own"),
        ("x" * 5000, "Split it up"),
    ],
)
def test_unclear_words_are_refused_with_the_fix(words, fix):
    with pytest.raises(BadInputError, match=fix):
        read_steps(words)


@pytest.mark.parametrize("words", ["click Save and close the window", "click Save. Click Close"])
def test_every_caller_reads_the_same_steps(words):
    assert len(commands_in(words)) == len(read_intents(words)) == 2


@pytest.mark.parametrize(
    "words", ["click the zoom button to make the page larger", "click the title box to select the title"]
)
def test_the_reason_for_a_click_is_no_second_step(words):
    assert [command.words for command in commands_in(words)] == [words.removeprefix("click ")]


@pytest.mark.parametrize("words", ["the button after Find Previous", "the arrow before Next Document"])
def test_a_landmark_stays_with_its_control(words):
    assert target_of(words) == (words, False)


def test_locating_takes_loose_words_too():
    assert target_of('type "x" into Name') == ("Name", True)
    assert target_of("type in the box in the corner") == ("type in the box in the corner", False)


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Co", "Cn"]), min_size=1))
def test_quoted_text_is_only_ever_text(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    assert read_steps(f'type "{escaped}" into Name') == [Input("type", "Name", text)]


@given(
    st.lists(
        st.sampled_from(["click", "type", "then", "into", '"', "'", "press", "+", "scroll", "up", ",", "x"])
    )
)
def test_any_words_give_steps_or_a_clear_error(pieces):
    with contextlib.suppress(BadInputError):
        assert read_steps(" ".join(pieces))
