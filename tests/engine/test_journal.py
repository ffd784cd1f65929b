import sqlite3

from deskhand.core.secrets import Secrets
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.journal import Journal
from deskhand.engine.task import StepResult
from tests.support.painted import at, painted

FIELD = at("input", "old words", 10, 10, label="Name")
STEP = Input("type", "Name", "new words")
RESULT = StepResult(STEP, Proposal.at(STEP, painted(FIELD), FIELD), input_sent=True)


def test_it_keeps_the_step_but_no_text(tmp_path):
    path = tmp_path / "journal.sqlite"
    Journal(path).record(RESULT, "done", Secrets())
    query = "SELECT action, target, status, input_sent, verified FROM steps"
    assert sqlite3.connect(path).execute(query).fetchall() == [("type", "field “Name”", "done", 1, 0)]
    assert b"words" not in path.read_bytes()


def test_a_journal_it_cannot_read_is_left_alone(tmp_path):
    path = tmp_path / "journal.sqlite"
    path.write_text("something else " * 20)
    Journal(path).record(RESULT, "done", Secrets())
    assert path.read_text() == "something else " * 20
