from collections import Counter

import pytest

from benchmarks.everyday.apps import apps
from benchmarks.everyday.judge import BrokenTaskError, check_start, unasked, unmet
from benchmarks.everyday.tasks import HALVES, Task, load

MOVE = Task(id="move", app="nautilus", words="move a", expect={"file a": "", "file b/a": {"was": "file a"}})
BEFORE = {"file a": "one", "file c": "two", "title": "Home"}


def test_the_halves_load_and_have_the_same_make_up(tmp_path):
    # Only counts are compared, so that a failure shows nothing of a sealed task.
    first, second = (Counter((task.app, task.language) for task in load(half)) for half in HALVES)
    assert first == second
    assert first.total() >= 60
    assert {app for app, _ in first} == {*apps(tmp_path), "desktop"}
    assert sum(count for (_, language), count in first.items() if language != "en") >= first.total() / 10


def test_a_judge_wants_all_that_was_asked_and_no_other_change():
    moved = {"file b/a": "one", "file c": "two", "title": "b"}
    assert unmet(MOVE, BEFORE, moved) == unasked(MOVE, BEFORE, moved) == []
    assert unmet(MOVE, BEFORE, moved | {"file a": "one"}) == ["file a is 'one'"]
    assert unmet(MOVE, BEFORE, moved | {"file b/a": "two"}) == ["file b/a is 'two'"]
    assert unasked(MOVE, BEFORE, {"file b/a": "one"}) == ["file c became '' unasked"]


@pytest.mark.parametrize(
    "expect", [{"title": "Home"}, {"file a": {"replace": {"absent": "x"}}, "title": "b"}]
)
def test_a_task_that_proves_nothing_is_refused(expect):
    check_start(MOVE, BEFORE)
    with pytest.raises(BrokenTaskError):
        check_start(Task(id="idle", app="nautilus", words="wait", expect=expect), BEFORE)
