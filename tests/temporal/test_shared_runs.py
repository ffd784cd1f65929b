"""A real Temporal server, with workers on apps that live in memory."""

import asyncio
import itertools
import json
import socket
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest
from temporalio import activity
from temporalio.client import Client
from typer.testing import CliRunner

from benchmarks.temporal.server import Server
from benchmarks.temporal.trials import Site
from deskhand.cli.main import app as cli
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.rows.batch import Entry
from deskhand.jobs.rows.table import Cell, Record, raw_of
from deskhand.jobs.run.trace import trace_of
from deskhand.jobs.temporal import starter, worker
from deskhand.jobs.temporal.connection import connect
from deskhand.jobs.temporal.messages import Row
from tests.jobs.memory import ENTER, App, Bench, name_of
from tests.support.person import until


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


class Team(Bench):
    """Its workers each have an app of their own, and all post to one store."""

    def __init__(self, folder, address, pool):
        self.address, self.pool, self.name = address, pool, uuid.uuid4().hex
        self.leaving = threading.Event()
        super().__init__(folder)

    def job(self, *parts):
        super().job(*parts)
        self.file.write_text(self.file.read_text().replace("name: Enter", f"name: Job {self.name}"))

    def desk(self):
        app = App(self.folder / "posted.jsonl")
        app.visible.add("Posted")
        return app

    def join(self, app=None, files=(), **options):
        jobs, app = worker.load_jobs([*files, self.file]), app or self.desk()
        return self.pool.submit(
            worker.RemoteWorker(self.address, jobs, app.open, self.leaving, **options).serve
        )

    def share(self, progress=lambda ended: None, **options):
        request = Request(
            self.file, self.rows_file, self.results_file, yes=True, temporal=self.address, **options
        )
        return starter.run_shared(Draft(self.file), request, lambda _: nullcontext(progress))

    def ask_server(self, question):
        async def ask():
            return await question(await Client.connect(self.address))

        return asyncio.run(ask())


@pytest.fixture
def team(tmp_path, server, monkeypatch):
    monkeypatch.setattr(starter, "TICK", 0.05)
    with ThreadPoolExecutor(8) as pool:
        team = Team(tmp_path / "work", server.address, pool)
        yield team
        team.leaving.set()


class Killed(BaseException):
    """Ends a starter with no chance to tidy up."""


def die(ended):
    raise Killed


def test_rows_are_shared_and_no_second_run_repeats_them(team, monkeypatch, tmp_path):
    monkeypatch.setattr(starter, "MAX_ROWS_OUT", 4)
    team.rows(*"ABCDEF")
    both_at_work = threading.Barrier(2)
    for app in team.desk(), team.desk():
        app.before.append(lambda command, app=app: app.inputs or both_at_work.wait(60))
        team.join(app)
    ending = team.share()
    assert (ending.run.status, ending.run.report.exists()) == ("done", True)
    assert all(row["status"] == "done" and row["reference"].startswith("R-") for row in team.results)
    assert team.share().run.counts["skipped"] == team.run().run.counts["skipped"] == 6
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "another machine"))
    assert team.share().run.status == "done"
    assert sorted(team.app.invoices) == list("ABCDEF")


def test_again_repeats_once_even_from_another_machine(team, monkeypatch, tmp_path):
    team.rows("A")
    team.join()
    team.share()
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "another machine"))
    assert team.share(again=True).run.status == "done"
    assert team.app.invoices == ["A", "A"]


def test_a_failure_before_the_commit_is_tried_again_and_one_after_it_is_not(team):
    team.job(ENTER, "on_row_failure: continue")
    team.rows("A", "B", "C")
    team.join(app := team.desk())
    app.fail("Post", "A")
    app.fail("Post", "B", after_input=True)
    ending = team.share()
    assert team.statuses == ["failed", "uncertain", "done"]
    assert "row 2: It is not there" in team.results[0]["problem"]
    traces = [path.read_text() for path in ending.run.folder.glob(trace_of(team.folder, "*").name)]
    assert sum("It is not there" in trace for trace in traces) == 2
    app.mend()
    team.share()
    assert sorted(app.invoices) == ["A", "B", "C"]
    team.settle(*team.uncertain(), done=False)
    assert team.share().run.status == "done"
    assert sorted(app.invoices) == ["A", "B", "B", "C"]


def test_a_failure_halts_the_run_and_resume_goes_on(team):
    team.rows("A", "B", "C")
    team.join(app := team.desk())
    app.fail("Post")
    ending = team.share()
    assert "That was on the worker" in ending.run.message
    assert (sorted(team.statuses), app.inputs.count("New")) == (["failed", "waiting", "waiting"], 1)
    app.mend()
    assert team.share(resume=True).run.status == "done"
    assert sorted(app.invoices) == ["A", "B", "C"]


@pytest.mark.parametrize(("after_input", "status"), [(False, "done"), (True, "uncertain")])
def test_a_worker_that_is_stopped_leaves_and_the_run_goes_on(team, after_input, status):
    team.rows("A")
    (app := team.desk()).fail("Post", after_input=after_input, kind=StoppedError)
    first, run = team.join(app), team.pool.submit(team.share)
    assert isinstance(first.exception(60), StoppedError)
    team.join()
    run.result(60)
    assert (team.statuses, team.app.invoices) == ([status], ["A"])


@pytest.mark.parametrize(("hooks", "status"), [("before", "done"), ("after", "uncertain")])
def test_a_worker_that_is_cut_off_can_never_add_a_second_entry(team, monkeypatch, hooks, status):
    monkeypatch.setattr(starter, "LEASE", 2)
    beat, activities = activity.heartbeat, []

    def beat_unless_first():
        activities.append(activity.info().task_token)
        if activities[-1] != activities[0]:
            beat()

    monkeypatch.setattr(activity, "heartbeat", beat_unless_first)
    team.rows("A")
    app, stuck, back = team.desk(), threading.Event(), threading.Event()
    getattr(app, hooks).append(lambda command: name_of(command) == "Post" and (stuck.set(), back.wait(60)))
    first, run = team.join(app), team.pool.submit(team.share)
    assert stuck.wait(60)
    until(lambda: activities)
    team.join()
    run.result(60)
    back.set()
    team.leaving.set()
    first.result(60)
    assert (team.statuses, team.app.invoices) == ([status], ["A"])


def test_workers_go_on_without_the_starter_and_only_a_shared_run_may_follow(team):
    team.rows("A", "B")
    team.join(app := team.desk())
    dead = threading.Event()
    app.before.append(lambda command: dead.wait(60))
    with pytest.raises(Killed):
        team.share(lambda ended: app.commands and die(ended))
    dead.set()
    until(lambda: app.invoices)
    with pytest.raises(DeskhandError, match=f"2 rows .* went to the workers(?s:.*)--temporal {team.address}"):
        team.run()
    assert team.share(resume=True).run.counts["done"] == 2
    assert sorted(app.invoices) == ["A", "B"]


def test_rows_that_a_server_has_forgotten_are_uncertain(team):
    team.rows("A")
    team.join(app := team.desk())
    app.after.append(lambda command: name_of(command) == "Post" and team.leaving.wait(60))
    ticks = itertools.count()  # by the second, the starter knows that the server has the row
    with pytest.raises(Killed):
        team.share(lambda ended: app.invoices and next(ticks) and die(ended))
    with Server() as empty:
        team.address = empty.address
        team.share(resume=True)
    assert (team.statuses, team.results[0]["problem"]) == (["uncertain"], starter.FORGOTTEN)


def test_a_worker_runs_only_its_own_copy_of_the_job(team, monkeypatch, capfd):
    monkeypatch.setattr(starter, "QUIET", 0.5)
    team.rows("A")
    team.join(app := team.desk())
    team.job(ENTER.replace("New", "Delete"))
    told = []

    def stop_once_told(ended):
        told.append(capfd.readouterr().err)
        if "Waiting for a worker" in "".join(told):
            raise StoppedError("Interrupted.")

    assert team.share(stop_once_told).run.status == "stopped"
    assert (team.statuses, app.commands) == (["waiting"], [])
    team.app.visible.add("Posted")
    assert team.run().run.status == "done"  # the row was taken back


def test_secrets_stay_on_the_worker_and_risk_needs_its_operator(team, monkeypatch, tmp_path):
    team.job("""
        steps:
          - {fill: Password, with: "${secret.pin}"}
          - {read: Password, into: echo}
          - click: Post
    """)
    team.rows("Zoë")
    (other := tmp_path / "other.yaml").write_text("version: 1\nname: Other\nsteps: [click: Save]")
    monkeypatch.setenv("DESKHAND_SECRET_PIN", "hunter2pass")
    team.join(app := team.desk(), [other])
    app.fail("Post", after_input=True, message="It says hunter2pass.")
    team.share(allow_risky=True)
    assert (app.posted, app.options["allow_risky"]) == ([{"Password": "hunter2pass"}], False)

    async def stored(client):
        query = f"WorkflowId STARTS_WITH 'deskhand/job {team.name}'"
        return [history async for history in client.list_workflows(query).map_histories()]

    (history,) = until(lambda: team.ask_server(stored))
    content = b"".join(event.SerializeToString() for event in history.events)
    assert "Zoë".encode() in content and b"It says" in content and b"hunter" not in content
    assert len(history.events) < 50


def test_skip_retries_and_variables_work_as_on_one_machine(team):
    team.job("""
        retries: {max: 1, wait: 0}
        steps:
          - if: ${{ row.Invoice == 'B' }}
            steps: [skip: Not ours]
          - {fill: Invoice, with: "${row.Invoice} ${var.month}"}
          - {click: Post, commit: true}
    """)
    team.rows("A", "B")
    team.join(app := team.desk())
    faults = [DeskhandError("It is covered.")]

    def fail_once(command):
        if name_of(command) == "Post" and faults:
            raise faults.pop()

    app.before.append(fail_once)
    assert team.share(variables={"month": "May"}).run.status == "done"
    assert (app.invoices, faults, team.results[1]["problem"]) == (["A May"], [], "Not ours")


def test_a_worker_whose_desktop_is_busy_leaves_the_row_to_others(team):
    @contextmanager
    def busy(**options):
        raise DeskhandError("Deskhand is busy.")
        yield

    team.rows("A")
    (app := team.desk()).open = busy
    first, run = team.join(app), team.pool.submit(team.share)
    assert "busy" in str(first.exception(60))
    team.join()
    assert run.result(60).run.status == "done"


def test_a_cell_keeps_its_stored_value():
    entry = Entry("1#1", "A", (Record(2, [Cell("1,200", "1199.5"), "A"]),), "digest")
    arrived = Row.model_validate_json(Row.of(entry).model_dump_json()).entry()
    assert (arrived, [*map(raw_of, arrived.cells)]) == (entry, ["1199.5", "A"])


@pytest.mark.parametrize(
    ("flags", "fix"),
    [
        ("--rows rows.csv", "Add --yes"),
        ("--yes", "Give some with --rows"),
        ("--rows rows.csv --yes --workers 2", "Leave out --virtual"),
        ("--rows rows.csv --yes --set note=hunter2pass", "holds a secret"),
    ],
)
def test_flags_that_cannot_work_are_refused(team, monkeypatch, flags, fix):
    team.rows("A")
    monkeypatch.chdir(team.folder)
    monkeypatch.setenv("DESKHAND_SECRET_PIN", "hunter2pass")
    error = CliRunner().invoke(cli, f"run job.yaml --temporal {team.address} {flags}").exception
    assert isinstance(error, BadInputError) and fix in str(error)


def test_without_the_sdk_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "temporalio", None)
    error = CliRunner().invoke(cli, "worker --temporal 127.0.0.1:1 --allow job.yaml").exception
    assert "deskhand[temporal]" in str(error)


def test_a_row_that_the_server_could_not_take_is_refused_before_any_is_offered(team):
    team.rows("A,", "B," + "x" * 100_000 + ("," + "x" * 100_000) * 5, header="Invoice,a,b,c,d,e,f")
    ending = team.share()
    assert (ending.run.status, team.statuses) == ("invalid", ["waiting"] * 2)
    assert "Row 3 is too large" in ending.run.message


def test_a_server_that_cannot_be_used_is_named_with_the_cause(server, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(DeskhandError, match=f"{address}: Connection refused"), connect(address):
            pass
    with pytest.raises(BadInputError, match="localhost:7233"), connect("no port"):
        pass
    for name, value, cause in ("NAMESPACE", "books", "books is not found"), ("TLS", "true", "TEMPORAL_TLS"):
        with monkeypatch.context() as patch, pytest.raises(DeskhandError, match=cause):
            patch.setenv(f"TEMPORAL_{name}", value)
            with connect(server.address):
                pass


def test_the_commands_outlast_kills_of_a_worker_and_the_starter(server, tmp_path):
    with Site(tmp_path / "kills", server.address, rows=4, seconds=0.3, lease=3) as site:
        processes = site.worker(), site.starter()
        until(site.posted, 120)
        for process in processes:
            process.kill()
        staying, resumed = site.worker(), site.starter()
        counts = json.loads(resumed.communicate(timeout=120)[0])["rows"]
        assert site.faults() == {"lost": 0, "twice": 0}
        assert counts["done"] + counts["uncertain"] == 4 and counts["uncertain"] <= 1
        staying.terminate()
        assert staying.wait(60) == 0
