"""Jobs on real apps, judged by what each app stored. The benchmarks run the same trials at full size."""

import base64
import csv
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from unittest import mock

import psutil
import pytest

from benchmarks.jobs import trials
from benchmarks.jobs.trial import EXAMPLES, Trial
from deskhand.jobs.request import Request
from deskhand.jobs.run.trace import read_trace
from deskhand.jobs.saved import forget_job, save_job
from tests.support.person import deskhand, until

QUIET_CHROMIUM = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --test-type"
)


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def all_exact(rows):
    return {"rows": rows, "exact": rows, "wrong": 0, "repeated": 0, "missing": 0}


@pytest.fixture
def examples(tmp_path):
    """Ends the apps that the jobs started there, which outlive their runs."""
    yield (folder := Path(shutil.copytree(EXAMPLES, tmp_path / "examples")))
    for process in psutil.process_iter(["cwd"]):
        if process.info["cwd"] == str(folder):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def test_the_invoice_example_on_two_private_desktops(examples):
    arguments = ["enter-invoices.yaml", "--rows", "invoices.csv", "--results", "out.csv", "--yes"]
    done = deskhand("run", *arguments, "--virtual", "--workers", 2, cwd=examples)
    assert done.returncode == 0, done.stderr
    posted = [json.loads(line) for line in (examples / "posted.jsonl").read_text().splitlines()]
    posted.sort(key=lambda form: form["Invoice"])
    references = [form.pop("Reference") for form in posted]
    assert posted == read_csv(examples / "invoices.csv")
    assert [row["reference"] for row in read_csv(examples / "out.csv")] == references


def test_the_sales_example_computes_its_values(person, examples):
    done = person.run("run", examples / "enter-sales.yaml", "--rows", examples / "sales.csv", "--yes")
    assert done.returncode == 0 and "2 done, 1 skipped" in done.stdout, done.stderr
    posted = [
        list(json.loads(line).values())[:4] for line in (examples / "posted.jsonl").read_text().splitlines()
    ]
    assert posted == [
        ["00017", "Café Zoë", "3612.60", "Due 2026-03-02"],
        ["00019", "Müller & Co", "99.90", "Due 2026-03-17"],
    ]


def test_the_script_example_repeats_no_row(person, examples):
    trial = Trial(person.desktop, examples)
    trial.give(rows := read_csv(examples / "invoices.csv")[:1])
    (examples / "rows.csv").replace(examples / "invoices.csv")
    try:
        for _ in range(2):
            subprocess.run([sys.executable, "enter_invoices.py"], cwd=examples, env=person.env, check=True)
    finally:
        trial.app.terminate()
    assert trial.posted() == rows
    assert [(row["reference"], row["status"]) for row in read_csv(examples / "references.csv")] == [
        ("R-5001", "done")
    ]


def test_the_paged_table_example(person, examples, tmp_path):
    flags = f"{QUIET_CHROMIUM} --user-data-dir={tmp_path}/profile {'--no-sandbox' * (os.geteuid() == 0)}"
    (wrapper := tmp_path / "chromium").write_text(
        f'#!/bin/sh\nexec {shutil.which("chromium")} {flags} "$@"\n'
    )
    wrapper.chmod(0o755)
    env = person.env | {"PATH": f"{tmp_path}:{person.env['PATH']}"}
    done = deskhand("run", "read-orders.yaml", "--results", "orders.csv", "--yes", env=env, cwd=examples)
    assert done.returncode == 0, done.stderr
    items = ["Paper", "Desk lamp", "Toner", "Cable ties", "Stapler"]
    orders = [[str(1001 + n), items[n % 5], f"{12.5 + 37.25 * n:.2f}", "done", ""] for n in range(13)]
    assert [list(row.values()) for row in read_csv(examples / "orders.csv")] == orders


def test_the_export_example(person, examples, tmp_path):
    env = person.env | {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "CACHE")}
    days = {date.today()}
    done = deskhand("run", examples / "export-note.yaml", "--set", f"folder={tmp_path}", "--yes", env=env)
    assert done.returncode == 0, done.stderr
    [note] = tmp_path.glob("note-*.txt")
    saved = {(f"note-{day}.txt", f"Stock counted on {day}") for day in days | {date.today()}}
    assert (note.name, note.read_text().strip()) in saved


def test_awkward_rows_then_sorted_with_more(desktop, tmp_path):
    figures = trials.sort_and_append(Trial(desktop, tmp_path), count=2, added=1, seed=5)
    assert figures == all_exact(3) | {"entered_later": 1, "skipped": 2}


def test_a_last_character_that_the_field_cuts_is_brought_into_view(person, examples):
    trial = Trial(person.desktop, examples)
    name = "Société Générale des Très Longs Noms et Compagnie, Département Ouest 880"
    trial.give(rows := [{"Invoice": "1", "Customer": name, "Amount": "1", "Note": "", "Currency": "EUR"}])
    try:
        assert trial.run()["status"] == "done"
    finally:
        trial.app.terminate()
    assert trial.posted() == rows


def test_rows_through_a_delayed_vnc_link(desktop, tmp_path):
    figures = trials.enter(Trial(desktop, tmp_path, delay=0.05), count=2, seed=1)
    assert figures == all_exact(2) | {"reported_done": 2}


def test_the_process_that_sends_input_is_killed(desktop, tmp_path):
    figures = trials.kill_and_resume(Trial(desktop, tmp_path), kills=2, seed=1)
    assert figures.items() >= (all_exact(figures["rows"]) | {"kills": 2, "lost_silently": 0}).items()
    assert figures["most_uncertain_a_kill"] <= 1


def test_a_dry_run_and_a_failure_with_a_secret_on_the_screen(person, examples):
    trial = Trial(person.desktop, examples)
    trial.job.write_text(
        "version: 1\nname: Secret\nwindow: Ledger\nsteps:\n"
        '  - {fill: Customer, with: "${secret.word}"}\n  - {click: {tag: button}, timeout: 0}\n'
    )
    env = person.env | {"DESKHAND_SECRET_WORD": "swordfish42"}
    try:
        shown = deskhand("run", trial.job, "--dry-run", env=env).stdout.splitlines()
        done = deskhand("run", trial.job, "--yes", "--json", env=env)
    finally:
        trial.app.terminate()
    assert shown[0].startswith("✓") and "Customer" in shown[0] and "is ambiguous" in shown[1]
    assert done.returncode == 3 and f"{trial.job}:6: " in done.stderr and "button “Post”" in done.stderr
    report = Path(json.loads(done.stdout)["report"])
    shown_last = read_trace(report.parent, "steps")["steps"][-1]["after"]["image"]
    (picture := examples / "failure.webp").write_bytes(base64.b64decode(shown_last))
    seen = person.run("parse", picture).stdout
    assert "Customer" in seen and "sword" not in seen
    assert not [
        path for path in person.home.rglob("*.*") if path.is_file() and b"swordfish" in path.read_bytes()
    ]


def test_a_hotkey_starts_a_saved_job_and_the_stop_chord_ends_it(person, office, tmp_path):
    (job := tmp_path / "job.yaml").write_text(
        "version: 1\nname: Saved\nsteps: [press: f5, {expect: {file: never}, timeout: 5m}]\n"
    )

    def runs():
        lines = person.run("history", "--job", "Saved", "--json").stdout.splitlines()
        return [json.loads(line)["status"] for line in lines]

    assert person.run("schedule", "add", job, "--hotkey", "ctrl+alt+j", "--yes").returncode == 0
    try:
        until(lambda: person.keys("ctrl+alt+j") or runs(), every=1)
        until(lambda: "F5" in office.keys)
        person.keys("ctrl+alt+x")
        until(lambda: runs() != ["running"])
    finally:
        person.run("schedule", "remove", "Saved")
    assert runs() == ["stopped"] and office.keys.count("F5") == 1


def test_the_daemon_starts_a_job_that_is_due(person, office, tmp_path, monkeypatch):
    (job := tmp_path / "job.yaml").write_text("version: 1\nname: Timed\nsteps: [press: f6]\n")
    monkeypatch.setenv("DESKHAND_HOME", str(person.home))
    now = datetime.now().astimezone()
    with mock.patch("deskhand.jobs.saved.now", return_value=now - timedelta(minutes=2)):
        save_job("Timed", "Timed", Request(job, yes=True), f"{now.minute} * * * *", None)
    try:
        until(lambda: '"done"' in person.run("schedule", "--json").stdout.partition('"rows"')[0])
    finally:
        forget_job("Timed")
    assert office.keys == ["F6"]
