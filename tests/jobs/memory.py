"""A session on an app that lives in memory, and a bench to run jobs against it."""

import csv
import json
from contextlib import contextmanager, nullcontext
from textwrap import dedent

from deskhand.core.command import Reply
from deskhand.core.errors import DeskhandError, NotFoundError
from deskhand.jobs.plan import Draft
from deskhand.jobs.request import Request
from deskhand.jobs.run.database import open_database
from deskhand.jobs.run.history import past_runs, settle, uncertain_rows
from deskhand.jobs.run.runner import run_job

ENTER = """
    rows: {key: Invoice}
    reset: [click: Discard]
    steps:
      - click: New
      - fill: Invoice
        with: ${row.Invoice}
      - click: Post
        commit: true
        then: {visible: Posted}
      - read: Reference
        into: reference
"""


class App:
    """Post stores the form in a file, so that it outlives a killed run."""

    def __init__(self, store):
        self._store = store
        self.form, self.visible, self.inputs, self.commands = {}, set(), [], []
        self.pages, self.page = [], 0
        self.before, self.after = [], []
        self.is_open = True

    @property
    def posted(self):
        return (
            [json.loads(line) for line in self._store.read_text().splitlines()]
            if self._store.exists()
            else []
        )

    @property
    def invoices(self):
        return [form["Invoice"] for form in self.posted]

    def fail(self, name, invoice=None, *, after_input=False, kind=NotFoundError, message="It is not there."):
        def fault(command):
            if name_of(command) == name and invoice in (None, self.form.get("Invoice")):
                error = kind(message)
                error.input_sent = after_input
                raise error

        (self.after if after_input else self.before).append(fault)

    def mend(self):
        self.before, self.after = [], []

    @contextmanager
    def open(self, **options):
        self.options = options
        yield self

    def perform(self, command, *, before_input=lambda: None, interruptions=(), on_interruption=None):
        self.commands.append(command)
        for index, interruption in enumerate(interruptions):
            if self.holds(interruption.when):
                on_interruption(index)
        for fault in self.before:
            fault(command)
        if command.action == "read":
            return Reply(text=self.form.get(name_of(command), f"R-{len(self.posted)}"))
        if command.action == "read_table":
            return Reply(rows=self.pages[self.page])
        if command.action == "expect":
            if not self.holds(command.until):
                raise DeskhandError("It is still not true.")
            return Reply()
        before_input()
        self._take(command)
        for fault in self.after:
            fault(command)
        return Reply(input_sent=True)

    def holds(self, condition, window=None, settle=0):
        shown = self.visible | {f"Listed {invoice}" for invoice in self.invoices}
        if condition.disabled:
            return self.page == len(self.pages) - 1
        return condition.visible.text in shown if condition.visible else condition.gone.text not in shown

    def preview(self, command):
        return self.is_open, f"the {name_of(command)}"

    def picture(self, path, window=None, *, marked=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"picture")

    def keep_pictures(self, window, *, of_command, failed=False):
        return 1

    def kept_pictures(self, number):
        return {}

    def _take(self, command):
        name = name_of(command)
        self.inputs.append(name)
        if command.action == "fill":
            self.form[name] = command.text
        elif name == "Post":
            with self._store.open("a") as file:
                print(json.dumps(self.form), file=file)
        elif name == "Next":
            self.page += 1
        elif name in ("New", "Discard"):
            self.form = {}
        elif name == "Later":
            self.visible.discard("Update")


def name_of(command):
    return command.target.text if command.target else command.text or command.action


class Bench:
    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.app = folder, App(folder / "posted.jsonl")
        self.file, self.rows_file, self.results_file = (
            folder / n for n in ("job.yaml", "rows.csv", "out.csv")
        )
        self.job(ENTER)

    def job(self, *parts):
        self.file.write_text("version: 1\nname: Enter\n" + "\n".join(dedent(p).strip() for p in parts))

    def rows(self, *lines, header="Invoice"):
        self.rows_file.write_text("\n".join([header, *lines]) + "\n")

    def run(self, **options):
        usual = {"rows": self.rows_file if self.rows_file.exists() else None, "results": self.results_file}
        request = Request(self.file, **{"yes": True, **usual, **options})
        return run_job(Draft(self.file), request, self.app.open, lambda _: nullcontext(lambda _: None))

    @property
    def results(self):
        with self.results_file.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def statuses(self):
        return [row["status"] for row in self.results]

    def history(self):
        with open_database() as database:
            return past_runs(database, None, 100)

    def uncertain(self):
        with open_database() as database:
            return uncertain_rows(database, None)

    def settle(self, row, done):
        with open_database() as database:
            settle(database, [row.id], done=done)
