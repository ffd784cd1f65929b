"""The scenarios. Each is judged by what the app received or saved, and raises if that is wrong."""

from __future__ import annotations

import csv
import io
import json
import time

from benchmarks.desktops.person import Person, expect, until

JOB = "version: 1\nname: {name}\nwindow: Sample contacts\ntimeout: {timeout}\nsteps:\n{steps}"
SAVE_ROW = "  - fill: Name\n    with: ${row.Name}\n  - click: Save\n    commit: true\n"
ADD_NOTE = "  - menu: [File, Add note]\n  - fill: Subject\n    with: For ${row.Name}\n  - click: OK\n"


def doctor(person: Person) -> None:
    """`doctor` finds nothing broken."""
    findings = map(json.loads, person.run("doctor", "--json").splitlines())
    expect([f for f in findings if f["status"] in ("failed", "skipped")], [], "It reported")


def text(person: Person) -> None:
    """`do` types letters that the keyboard lacks, and prints them into a pipe."""
    name = "Zoë Łoś <a@b>"
    with person.contacts() as received:
        printed = person.run("do", f'type "{name}" into Name', "--yes")
        person.run("do", "click Save", "--yes")
        expect(received(), [("Save", name)], "The app received")
        expect(name in printed, True, f"The name is in {printed!r}")


def hotkey(person: Person) -> None:
    """A task at the prompt is confirmed by hotkey, and another is declined."""
    with person.contacts() as received:
        person.say("click Save")
        person.say("click Delete account", answer="decline")
        expect(received(), [("Save", "")], "The app received")


def menu(person: Person) -> None:
    """A task at the prompt finds Save As in a real editor's menus, and the file is on disk."""
    # Some editors offer the file's folder, and others their working folder.
    (draft := person.desktop.folder / "draft.txt").write_text("Quarterly figures")
    saved = draft.with_name("report.txt")
    with person.opened([*person.desktop.editor, person.desktop.native_path(draft)], "draft"):
        person.say("save this as report.txt")
        expect(saved.exists() and saved.read_text("utf-8-sig"), "Quarterly figures", "The file holds")


def job(person: Person) -> None:
    """A job that is held to one window enters rows through a form, a menu and a dialog."""
    names = ["Ada Byron", "Zoë Hart"]
    file = person.file("job.yaml", JOB.format(name="rows", timeout=60, steps=SAVE_ROW + ADD_NOTE))
    rows = person.file("rows.csv", "\n".join(["Name", *names]))
    with person.contacts() as received:
        printed = person.run("run", file, "--rows", rows, "--yes", "--results", "-")
        wanted = [entry for name in names for entry in (("Save", name), ("OK", f"For {name}"))]
        expect(received(), wanted, "The app received")
    results = [line[:2] for line in csv.reader(io.StringIO(printed, newline=""))]
    expect(results, [["Name", "status"], *([name, "done"] for name in names)], "The results are")


def stop(person: Person) -> None:
    """A saved job starts at its hotkey and ends at the stop chord, with results that match the app's."""
    file = person.file("job.yaml", JOB.format(name="long", timeout=60, steps=SAVE_ROW))
    rows = person.file("rows.csv", "\n".join(["Name", *(f"Guest {number}" for number in range(200, 400))]))
    results = person.folder / "results.csv"
    person.run(
        "schedule", "add", file, "--rows", rows, "--results", results, "--yes", "--hotkey", "ctrl+alt+j"
    )
    with person.contacts() as received:
        person.desktop.press("ctrl+alt+j")
        until(lambda: len(received()) > 1, "two rows")
        person.desktop.press(person.hotkeys.stop)
        until(results.exists, "the results")
        person.await_state("idle")
        entered = {name for _, name in received()}
        time.sleep(3)
        expect(len(received()), len(entered), "The number of rows, some seconds after the stop, is")
    status = {
        row["Name"]: row["status"] for row in csv.DictReader(results.read_text("utf-8-sig").splitlines())
    }
    done, uncertain = ({name for name in status if status[name] == each} for each in ("done", "uncertain"))
    expect(entered - uncertain, done, "The app received")
    expect(len(entered) < 20, True, "It stopped early")


def notice(person: Person) -> None:
    """A saved job that fails raises a notification."""
    file = person.file("job.yaml", JOB.format(name="doomed", timeout=1, steps="  - click: Launch rocket\n"))
    person.run("schedule", "add", file, "--yes", "--hotkey", "ctrl+alt+k")
    notifications = person.desktop.watch_notifications()
    with person.contacts() as received:
        person.desktop.press("ctrl+alt+k")
        until(lambda: "Launch rocket" in notifications(), "a notification")
        expect(received(), [], "The app received")


def record(person: Person) -> None:
    """What the person does is recorded, and the job does it again."""
    file = person.folder / "recorded.yaml"
    with person.contacts() as received:
        places = [json.loads(person.run("locate", words, "--json")) for words in ("Name field", "Save")]
        field, button = (tuple(place["best"]["point"]) for place in places)
        recording = person.begin("record", file)
        person.await_state("recording")
        time.sleep(3)
        person.desktop.click(field)
        time.sleep(1)
        person.desktop.demonstrate("Grace Hopper")
        time.sleep(1)
        person.desktop.click(button)
        expect(until(received, "the click"), [("Save", "Grace Hopper")], "From the person, the app received")
        time.sleep(2)
        person.desktop.press(person.hotkeys.stop)
        person.finish(recording)
    with person.contacts() as received:
        person.run("run", file, "--yes")
        expect(received(), [("Save", "Grace Hopper")], "The app received")


def demo(person: Person) -> None:
    """`deskhand demo` runs on this desktop. It judges by what its own app received."""
    printed = person.run("demo", "--pictures", person.folder)
    expect("private display" in printed, False, "It fell back to a private display")


SCENARIOS = {each.__name__: each for each in (doctor, text, hotkey, menu, job, stop, notice, record, demo)}
