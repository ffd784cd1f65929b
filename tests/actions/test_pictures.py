"""The pictures of steps, and what they hide."""

import base64
import io
from contextlib import suppress
from dataclasses import replace

import pytest
from PIL import Image

from deskhand.actions.pictures import MAX_KEPT_STEPS, Pictures
from deskhand.core.errors import AmbiguousError
from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from tests.support.in_memory import App, Still, perform, run_on
from tests.support.painted import at, painted

SECRET = "swordfish42"
CODE, POST = at("input", "", 130, 10, label="Code"), at("button", "Post", 10, 100)


class Form(App):
    def __init__(self):
        super().__init__()
        self.field = CODE

    def view(self):
        return painted(self.field, POST)

    def receive(self, proposal):
        if proposal.step.text:
            self.field = replace(CODE, text=proposal.step.text)


def session_on(app, *secrets):
    run = run_on(app)
    run.task.secrets = Secrets(secrets)
    return run, Pictures(run)


def pictures_of(run, pictures, action, **details):
    failed = True
    with suppress(AmbiguousError):
        perform(run, action, **details)
        failed = False
    pictures.remember_secret_fields()
    return pictures.kept(pictures.keep(None, of_command=True, failed=failed))


def is_hidden(picture, element):
    image = Image.open(io.BytesIO(base64.b64decode(picture["image"])))
    return image.convert("L").crop(element.box).getextrema()[1] < 30


def test_before_marks_the_target_and_after_shows_the_effect():
    kept = pictures_of(*session_on(Form()), "fill", target="Code", text="41")
    assert kept["before"]["marks"] == [CODE.box] and not kept["after"]["marks"]
    assert kept["before"]["image"] != kept["after"]["image"] and not is_hidden(kept["after"], CODE)


def test_a_failure_marks_its_candidates():
    twins = [POST, at("button", "Post", 200, 100)]
    kept = pictures_of(*session_on(Still(painted(*twins))), "click", target="Post")
    assert list(kept) == ["after"] and kept["after"]["marks"] == [twin.box for twin in twins]


def test_a_secret_is_hidden_wherever_it_can_be_read():
    echo = at("text", "Key: swordfi5h42", 200, 50)
    kept = pictures_of(*session_on(Still(painted(echo, POST)), SECRET), "click", target="Post")
    assert [(is_hidden(side, echo), is_hidden(side, POST)) for side in kept.values()] == [(True, False)] * 2


@pytest.mark.parametrize(("tag", "hidden"), [("input", True), ("text", False)])
def test_a_later_job_hides_the_field_that_got_a_secret_while_it_is_there(tag, hidden):
    kept = pictures_of(*session_on(form := Form(), SECRET), "fill", target="Code", text=SECRET)
    assert is_hidden(kept["after"], CODE) and SECRET not in Paths.current().secret_fields.read_text()
    form.field = replace(form.field, tag=tag)
    kept = pictures_of(*session_on(form), "click", target="Post")
    assert [is_hidden(side, CODE) for side in kept.values()] == [hidden] * 2


def test_only_the_last_steps_stay_in_memory():
    _, pictures = session_on(Form())
    first, *rest = (pictures.keep(None, of_command=False, failed=False) for _ in range(MAX_KEPT_STEPS + 1))
    assert not pictures.kept(first) and all(map(pictures.kept, rest))
