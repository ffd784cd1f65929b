"""Traces, and the report that shows them in a real browser."""

import base64
import io
import json
import random
import shutil
from contextlib import suppress
from datetime import datetime

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from deskhand.core.command import Command, Reply
from deskhand.core.errors import AmbiguousError, DeskhandError, StoppedError
from deskhand.core.paths import Paths
from deskhand.core.secrets import Secrets
from deskhand.jobs.plan import Draft
from deskhand.jobs.run.report import write_report
from deskhand.jobs.run.row_status import RowStatus, count
from deskhand.jobs.run.runs import Choices, Run
from deskhand.jobs.run.trace import Tracer, read_trace, shrunk, trace_of

SECRET = 'Tr0ub"4dor<3'
MARKUP = "</script><img src=x onerror=alert(1)>{{ 7 * 7 }}"
AMBIGUOUS = AmbiguousError(
    "“Post” is ambiguous.", candidates=["button <b>", "button “Post”"], fix="Write `nth: 2`."
)


class Camera:
    """A session whose pictures are all different, and about `size` squared bytes."""

    def __init__(self, size=40):
        self.size, self.taken, self.fetched = size, 0, []

    def keep_pictures(self, window, *, of_command, failed=False):
        self.taken += 1
        return self.taken

    def kept_pictures(self, number):
        self.fetched.append(number)
        return {side: self._picture(f"{side} {number}") for side in ("before", "after")}

    def _picture(self, seed):
        noise, content = random.Random(seed).randbytes(self.size**2), io.BytesIO()
        Image.frombytes("L", (self.size, self.size), noise).save(content, "WEBP")
        image = base64.b64encode(content.getvalue()).decode()
        return {"image": image, "width": 400, "height": 400, "marks": [[100, 200, 300, 240]]}


def enter(tracer, key, text="41", error=None, fills=1):
    tracer.begin(key)
    for _ in range(fills):
        with tracer.step(
            "/jobs/job.yaml:7", "fill", Command(action="fill", target="Invoice", text=text)
        ) as step:
            step.reply = Reply(candidates=("field “Invoice”",), read_back=text)
    with suppress(DeskhandError), tracer.step("job.yaml:9", "click", Command(action="click", target="Post")):
        if error:
            raise error
        tracer.committed()
    return tracer.failed(error, None, key) if error else tracer.done(key)


def pictured(trace):
    return [step["number"] for step in trace["steps"] if "after" in step]


def test_a_done_row_has_its_commit_pictured_and_a_failed_row_its_last_steps(tmp_path):
    tracer = Tracer(camera := Camera(), tmp_path, Secrets(), pytest.fail)
    enter(tracer, "done")
    trace = read_trace(tmp_path, "done")
    assert pictured(trace) == camera.fetched == [2]
    fill, click = trace["steps"]
    assert fill.items() >= {"place": "job.yaml:7", "target": "Invoice", "read_back": "41"}.items()
    assert click["commit"] and click["at"] >= fill["at"]
    enter(tracer, "failed", error=AMBIGUOUS, fills=299)
    trace = read_trace(tmp_path, "failed")
    assert pictured(trace) == list(range(289, 301))
    assert len(trace["steps"]) == 200 and trace["error"]["fix"] == AMBIGUOUS.fix


def test_a_stopped_desktop_is_asked_for_nothing(tmp_path):
    enter(Tracer(camera := Camera(), tmp_path, Secrets(), pytest.fail), "1", error=StoppedError("Stopped."))
    assert (camera.taken, camera.fetched) == (1, [])
    assert read_trace(tmp_path, "1")["steps"][-1]["failed"]


def test_a_trace_that_cant_be_written_is_told_once_and_fails_no_row(tmp_path):
    (tmp_path / "file").touch()
    tracer = Tracer(Camera(), tmp_path / "file" / "run", Secrets(), (told := []).append)
    for key in "123":
        enter(tracer, key)
    assert told == ["Part of the trace is missing: Not a directory"]


def test_secrets_and_what_goes_into_a_secret_field_are_masked(tmp_path):
    tracer = Tracer(Camera(), tmp_path, Secrets([SECRET]), pytest.fail)
    with tracer.step("", "fill", Command(action="fill", target="API key", text="sk-12345")) as step:
        step.reply = Reply(read_back="sk-12345", candidates=("field “sk-12345”",))
    with tracer.step(
        "", "expect", Command(action="expect", until={"equals": {"target": "A", "value": SECRET}})
    ):
        tracer.note("", "set", "x" * 1995 + SECRET)
    tracer.failed(DeskhandError(f"It shows {SECRET.replace('0', 'O')}."), None, "1")
    trace = json.dumps(json.loads(shrunk(trace_of(tmp_path, "1").read_bytes(), 0)), ensure_ascii=False)
    assert "12345" not in trace and "Tr" not in trace and trace.count("••••") == 5


def test_traces_stay_within_their_share_of_the_disk(tmp_path, home):
    home.mkdir(exist_ok=True)
    Paths.current().settings.write_text("[reports]\nkeep_megabytes = 0.5")
    tracer = Tracer(Camera(100), folder := tmp_path / "run", Secrets(), (told := []).append)
    for number in range(200):
        enter(tracer, f"done{number}")
    for number in range(200):
        enter(tracer, f"failed{number}", error=AMBIGUOUS)
    assert sum(file.stat().st_size for file in folder.iterdir()) < 2**18
    assert pictured(read_trace(folder, "done0")) and pictured(read_trace(folder, "failed0"))
    assert len(told) == 1


def test_a_trace_shrinks_from_its_earliest_picture(tmp_path):
    enter(Tracer(Camera(100), tmp_path, Secrets(), pytest.fail), "1", error=AMBIGUOUS, fills=4)
    content = shrunk(whole := trace_of(tmp_path, "1").read_bytes(), len(whole) // 2)
    assert len(content) <= len(whole) // 2 and pictured(json.loads(content))[0] > 2
    assert pictured(json.loads(content))[-1] == 5


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    context, faults = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request))
    yield page
    context.close()
    assert not faults


def report_of(bench, invoices):
    """The last row is ambiguous, and the one before it uncertain. The first three and the last are traced."""
    bench.rows(*(f"{invoice},hunter2" for invoice in invoices), header="Invoice,Password")
    plan = Draft(bench.file).checked(bench.rows_file, {})
    *done, uncertain, failed = plan.batch.entries
    rows = [RowStatus(entry, "done", run=1) for entry in done]
    rows += [
        RowStatus(uncertain, "uncertain", "", "Cut off.", 1, 17),
        RowStatus(failed, "failed", "", "?", 1),
    ]
    run = Run(1, "enter", MARKUP, datetime.now(), Choices(), "failed", "", count(rows), datetime.now())
    tracer = Tracer(Camera(), run.folder, Secrets(), pytest.fail)
    for entry in (*done[:3], failed):
        enter(tracer, entry.key, entry.label, AMBIGUOUS if entry is failed else None)
    write_report(run, plan, rows, Secrets())
    return run.report


def picture_in(page):
    picture = page.locator("#viewer img")
    expect(picture).to_have_js_property("naturalWidth", 40)
    return picture.get_attribute("src")


def test_a_person_finds_the_failure_and_steps_through_it(bench, page):
    report = report_of(bench, ["1", "2", MARKUP])
    assert "hunter2" not in report.read_text()
    page.goto(shutil.move(report, bench.folder / "mailed.html").as_uri())
    detail = page.locator("#detail")
    expect(detail).to_contain_text("deskhand history settle 17 --done")
    page.keyboard.press("ArrowDown")
    expect(detail.locator("h2")).to_contain_text(f"Row 4: {MARKUP}")
    expect(detail.locator(".card li")).to_have_text(AMBIGUOUS.candidates)
    expect(detail.locator(".card code")).to_have_text("nth: 2")
    seen = [picture_in(page)]
    for key in ("b", "ArrowLeft"):
        page.keyboard.press(key)
        seen.append(picture_in(page))
    assert len(set(seen)) == 3
    expect(page.locator("dt:text('Read back') + dd")).to_have_text(MARKUP)
    picture, mark = (page.locator(f"#viewer {part}").bounding_box() for part in ("img", ".mark"))
    assert (mark["x"] - picture["x"], mark["y"] - picture["y"], mark["width"]) == pytest.approx(
        (100, 200, 200), abs=1
    )
    page.locator("#viewer img").click()
    expect(page.locator("#zoom img")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="1 done").click()
    expect(page.locator(".step[aria-current=true]")).to_contain_text("commit")


def test_ten_thousand_rows_are_searched_and_only_those_in_view_drawn(bench, page, monkeypatch):
    monkeypatch.setattr("deskhand.jobs.run.report.MAX_EMBEDDED_SIZE", 0)
    report = report_of(bench, [f"INV-{n:05}" for n in range(10_000)])
    page.goto(f"{report.as_uri()}#row=7002")
    expect(page.locator(".item[aria-selected=true]")).to_contain_text("INV-07000")
    expect(page.locator(".item[aria-selected=true]")).to_be_in_viewport()
    assert page.locator(".item").count() < 40
    page.get_by_role("searchbox").fill("inv-0000")
    expect(page.locator("#shown")).to_have_text("10 of 10,000 rows")
    assert picture_in(page).endswith(".webp")
    page.get_by_role("searchbox").fill("nothing")
    expect(page.locator("#detail")).to_have_text("No row matches.")


def test_a_failure_of_the_setup_and_a_job_without_rows(bench, app, page):
    bench.job("steps: [{read: Reference, into: reference}]")
    page.goto(bench.run().run.report.as_uri())
    expect(page.locator("#detail td")).to_have_text("R-0")
    bench.job("setup: [click: Log in]", "steps: [click: A]")
    app.fail("Log in")
    page.goto(bench.run().run.report.as_uri())
    expect(page.locator("#detail .card")).to_contain_text("It is not there.")


def test_a_job_traces_its_steps_and_what_stayed_unproven_can_be_listed(bench, app, page, monkeypatch):
    def perform(command, **callbacks):
        reply = sure(command, **callbacks)
        return reply.model_copy(update={"unproven": "It is masked." * (command.text == "2")})

    sure = app.perform
    monkeypatch.setattr(app, "perform", perform)
    bench.rows("1", "2")
    page.goto(bench.run().run.report.as_uri())
    page.get_by_role("button", name="1 with a note").click()
    expect(page.locator("#detail h2")).to_contain_text("Row 3: 2")
    expect(page.locator("#detail .card")).to_have_text("It is masked.")
    expect(page.locator(".step b")).to_have_text(["click", "fill", "click", "read"])
    expect(page.locator(".step[aria-current=true]")).to_contain_text("Post")


def test_failures_can_be_read_without_a_script(bench, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto(report_of(bench, ["1", "2", MARKUP]).as_uri())
    assert page.locator("article h3").all_text_contents() == ["Row 3: 2", f"Row 4: {MARKUP}"]
    page.close()
