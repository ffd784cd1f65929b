import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import BadInputError
from deskhand.language.spans import SpanRanker
from deskhand_parsers.errors import ModelError
from training.spans.goals import Generator

SPANS = SpanRanker()


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("Log in as ada with password x1", [("ada", "user", "Username"), ("x1", "password", "Password")]),
        ("sign in as bob with password s3cret!", [("bob", "user", "Login"), ("s3cret!", "password", "")]),
        ("Save this as report.txt.", [("report.txt", "file", "Name:")]),
        ("replace cat with dog", [("cat", "search", "Find"), ("dog", "replacement", "Replace with")]),
        ("search for red pandas and open the second result", [("red pandas", "search", "")]),
        ("go to line 40", [("40", "number", "Line number")]),
        ("rename it to Q3 plan", [("Q3 plan", "name", "Name")]),
        ("new folder called Tax 2026", [("Tax 2026", "name", "Folder name")]),
        ("set the tab width to 4", [("4", "number", "Tab width:")]),
        (
            "add a customer named Zoë Ray from Lyon with email z@example.org",
            [("Zoë Ray", "name", "Name"), ("Lyon", "other", "City"), ("z@example.org", "email", "E-mail")],
        ),
        (
            "book a flight from Oslo to Rome on 3 May",
            [("Oslo", "other", "From"), ("Rome", "other", "To"), ("3 May", "date", "Date")],
        ),
        (r'type "say \"hi\", then go" and press "OK"', [('say "hi", then go', "other", "")]),
    ],
)
def test_values_and_their_fields(goal, expected):
    for text, role, field in expected:
        best = SPANS.rank(goal, field, secret=role == "password")[0]
        assert (best.text, best.chance > 0.5) == (text, True)


def test_a_field_that_the_goal_has_nothing_for():
    for goal, field in (("save this as report.txt", "Search"), ("set the tab width to 4", "Right margin")):
        assert sum(span.chance for span in SPANS.rank(goal, field)) < 0.2


def test_a_password_goes_into_no_other_field_and_no_log():
    goal = "log in as ada with password hunter2"
    for field in ("Username", "Search", "Email", ""):
        assert next(span.chance for span in SPANS.rank(goal, field) if span.text == "hunter2") < 0.05
    assert "hunter2" not in repr(SPANS.rank(goal, "Password"))


@given(
    st.lists(st.sampled_from(["save", "as", "Zoë", "x1", "'", "a.b", *' .,!:()=\n"“”']) | st.text(max_size=3))
)
def test_spans_are_the_goals_own_characters(pieces):
    goal = "".join(pieces).replace("\\", "")
    spans = SPANS.rank(goal, goal)
    assert all(span.text == goal[span.start : span.end] for span in spans)
    assert [span.chance for span in spans] == sorted((span.chance for span in spans), reverse=True)
    assert sum(span.chance for span in spans) <= 1.0001


def test_limits():
    quotation = " ".join(["quoted"] * 30)
    texts = [span.text for span in SPANS.rank(f"{'word ' * 200}“{quotation}”", "")]
    assert len(texts) == 800
    assert [text for text in texts if "quoted" in text] == [quotation]
    assert max(len(span.text.split()) for span in SPANS.rank("word " * 20, "")) == 16
    with pytest.raises(BadInputError, match="over 4000 characters"):
        SPANS.rank("x" * 4001, "")


def test_damaged_weights(tmp_path):
    np.savez(tmp_path / "later.npz", version=2)
    (tmp_path / "cut.npz").write_bytes((tmp_path / "later.npz").read_bytes()[:50])
    for name in ("later.npz", "cut.npz", "gone.npz"):
        with pytest.raises(ModelError, match="Install Deskhand again"):
            SpanRanker(tmp_path / name).rank("save", "")


def test_generated_goals_are_whole():
    for goal in Generator(["word"] * 200, seed=0).goals(500):
        assert not set("[]{}|<`") & set(goal.text)
        assert all(goal.text[start:end].strip() == goal.text[start:end] != "" for start, end in goal.roles)
