"""Mistakes in a job file are found with no display, and say where they are."""

import json
import subprocess
import sys
from importlib.resources import files

import jsonschema
import pytest
from ruamel.yaml import YAML

from deskhand.core.errors import BadInputError
from deskhand.jobs.plan import Draft
from scripts.job_schema import job_schema
from tests.jobs.memory import ENTER

ASSETS = files("deskhand_assets")
EXAMPLES = [path for path in (ASSETS / "examples").iterdir() if path.name.endswith(".yaml")]
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps:\n  - clik: A", ":4: there is no step “clik”. Did you mean “click”?"),
        ("steps:\n  - click: A\n    comit: true", ":5: `click` has no key “comit”. Did you mean “commit”?"),
        ("steps: [click: {txt: A}]", "no key “txt”. Did you mean “text”?"),
        ("steps: [click: {below: {txt: A}}]", "no key “txt”. Did you mean “text”?"),
        ("steps: [check: {txt: A}]", "no key “txt”. Did you mean “text”?"),
        ("steps: [check: [View, {txt: A}]]", "no key “txt”. Did you mean “text”?"),
        ("steps: [{read: A, into: a, pattern: '('}]", "no regular expression"),
        ("steps: [press: ctrl+entr]", "Did you mean “enter”?"),
        ("steps: [press: ctrl+alt+enter]", "Deskhand's own confirm hotkey"),
        ("steps: [fill: A]", "`fill` needs `with`"),
        ("steps: [sleep: 1]", "each step waits for its target"),
        ("steps: [click: {regex: '('}]", "no regular expression"),
        ("steps: [click: {text: A, nth: 0}]", "a number from 1, or last"),
        ("steps: [{click: A, timeout: soon}]", "number of seconds"),
        ("steps: [click: {image: none.png}]", "there is no picture"),
        ('steps: [type: "${row.Invoic}"]', "has no column “Invoic”. Did you mean “Invoice”?"),
        ('steps: [type: "${var.x}"]', "--set x=VALUE"),
        ('steps: [type: "${line.Invoice}"]', "inside `for_each: line`"),
        ('steps: [click: "${secret.x}"]', "could be shown"),
        ("steps: [type: ${row.Invoice}]", "put a placeholder in quotes"),
        ("steps: [click: A]\nsetup: [{click: B, commit: true}]", "`commit` is about a row"),
        ("steps: [click: A]\ndone_if: {visible: Posted}", "says nothing about the row"),
        ("steps: [click: A]\ndeadline: tonight", "such as 90s"),
        ("steps: [click: A]\nsteps: [click: B]", "given twice"),
        ("steps: [click: A]\nrows: {key: Amount}", "row 3: the key “5” is also in row 2"),
        ("steps: [run: missing.yaml]", "there is no file “missing.yaml”"),
        ("steps: [click: {image: job.yaml}]", "is not a picture"),
        (f"steps: [click: {{image: {'a' * 300}}}]", "there is no picture"),
        ("steps: [click: {regex: 'a{99999999999999}'}]", "too large"),
        ('steps: [scroll: "${row.Invoice}"]', "can't hold a placeholder"),
        ("steps: [clik: A, press: entr]", "2 mistakes"),
        ("window:\xa0Ledger\nsteps: [click: A]", "no-break space"),
    ],
)
def test_mistakes(bench, text, message):
    bench.job(text)
    bench.rows("1,5", "2,5", header="Invoice,Amount")
    with pytest.raises(BadInputError) as caught:
        Draft(bench.file).checked(bench.rows_file, {})
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "over 20,000 values"),
        ("steps: [run: job.yaml]", "includes itself"),
        ("steps: [run: other.yaml]", "includes itself"),
        ("# padding\n" * 20_000, "over 128 KiB"),
        ("steps: " + "[" * 50_000, "levels deep"),
    ],
    ids=["alias bomb", "itself", "through another", "size", "depth"],
)
def test_a_file_past_the_limits_is_refused_before_anything_heavy_loads(bench, text, message):
    bench.job(text)
    (bench.folder / "other.yaml").write_text("- run: job.yaml")
    command = [sys.executable, "-X", "importtime", "-m", "deskhand", "run", bench.file]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and message in done.stderr.splitlines()[-1]
    assert "deskhand.jobs.file.grammar" not in done.stderr and "numpy" not in done.stderr


def test_a_job_that_was_pasted_with_its_code_fence_keeps_its_line_numbers(bench):
    bench.file.write_text(f"```yaml\n{bench.file.read_text()}\n```\n")
    assert [step.place.line for step in Draft(bench.file).checked(None, {}).job.steps] == [7, 8, 10, 13]


def test_the_published_schema_is_current():
    """Renew it with: python scripts/job_schema.py > assets/job.schema.json"""
    assert json.loads((ASSETS / "job.schema.json").read_text()) == job_schema()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_the_schema_and_the_checker_accept_the_examples(path):
    jsonschema.validate(YAML(typ="safe").load(path.read_text()), job_schema())
    assert Draft(path).checked(None, {"folder": "."}).job.steps


@pytest.mark.parametrize(
    ("old", "new", "valid"),
    [
        ("click: New", "{click: 1004, timeout: 2m, window: {regex: A}}", True),
        ("click: New", "click: {below: Amount, nth: '${var.n}'}", True),
        ("click: New", "check: [View, Status bar]", True),
        ("click: New", "check: Paid", True),
        ("click: New", "{click: New, then: Posted}", False),
        ("click: New", "clik: New", False),
        ("click: New", "click: {txt: New}", False),
        ("click: New", "fill: New", False),
        ("visible: Posted", "shown: Posted", False),
    ],
)
def test_the_schema_tells_right_from_wrong(bench, old, new, valid):
    bench.job(ENTER.replace(old, new))
    assert jsonschema.Draft7Validator(job_schema()).is_valid(YAML(typ="safe").load(bench.file)) == valid


def test_held_keys_apps_and_windows_become_commands(bench):
    steps = "[{click: A, held: shift+ctrl}, {middle_click: B}, {start_app: Files}, {arrange: tile_left}]"
    bench.job(f"steps: {steps}\n")
    click, middle, start, tile = (s.command(str) for s in Draft(bench.file).checked(None, {}).job.steps)
    assert (click.held, middle.action) == (("ctrl", "shift"), "middle_click")
    assert (start.text, tile.arrangement) == ("Files", "tile_left")
    bench.job("steps: [{click: A, held: q}]\n")
    with pytest.raises(BadInputError, match="can't be held"):
        Draft(bench.file).checked(None, {})
