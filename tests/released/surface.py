"""Prints the public interface, one fact a line, using only what a user of any version can reach.

surface.txt is its output at the released commit, ed5144c. To make it again, with that commit's Python:

    xvfb-run -a env DESKHAND_HOME=$(mktemp -d) python tests/released/surface.py > tests/released/surface.txt
"""

import dataclasses
import inspect
import json
import os
import subprocess
import sys
import tempfile
import time
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer
from typer.testing import CliRunner

import deskhand
from deskhand.cli.main import app
from deskhand.mcp.tools import TOOLS, Call

APP = """
import tkinter as tk
root = tk.Tk()
root.title("Office")
root.geometry("400x200+100+100")
root.option_add("*Font", "{DejaVu Sans} 11")
status = tk.Label(root, text="Ready")
status.place(x=20, y=120)
for x, name in ((20, "Save"), (140, "Save as")):
    tk.Button(root, text=name, command=lambda: status.config(text=status["text"] + " again")).place(x=x, y=40)
root.wait_visibility()
root.update()
print(flush=True)
root.mainloop()
"""
JOB = """
version: 1
name: Save
window: Office
rows: {key: Name}
steps:
  - {screenshot: screen.png}
  - {expect: {visible: Save}, commit: true}
  - {expect: {visible: "${row.Name}"}, timeout: 0}
"""


def api():
    for name in deskhand.__all__:
        yield f"api {name}"
        value = getattr(deskhand, name)
        if inspect.isfunction(value):
            yield from signature(name, value)
        elif typing.is_typeddict(value):
            yield from (f"api {name} key {key}" for key in value.__annotations__)
        elif dataclasses.is_dataclass(value):
            yield from signature(name, value)
        elif not inspect.isclass(value):
            for option in filter(typing.is_typeddict, typing.get_args(value)):
                yield from (f"api {name} key {key}" for key in option.__annotations__)
        elif issubclass(value, Exception):
            yield f"api {name} is a DeskhandError: {issubclass(value, deskhand.DeskhandError)}"
            yield f"api {name} status {value.status}, exit code {value.exit_code}"
        else:
            for member, method in inspect.getmembers(value, inspect.isfunction):
                if not member.startswith("_") or member in ("__enter__", "__exit__"):
                    yield from signature(f"{name}.{member}", method)


def signature(name, function):
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    required = [p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    yield f"api {name} requires {', '.join(required) or 'nothing'}"
    for position, parameter in enumerate(parameters):
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = typing.get_args(parameter.annotation)
            yield from (f"api {name} keyword {key}" for key in options.__annotations__)
            continue
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"argument {position}"
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"api {name} {place} {parameter.name}{default}"


def commands(command, name):
    required = sum(parameter.required for parameter in command.params)
    yield f"cli {name} requires {required}"
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    yield from (f"cli {name} argument {n} takes {argument.nargs}" for n, argument in enumerate(arguments))
    for option in (parameter for parameter in command.params if parameter not in arguments):
        kind = "flag" if option.is_flag else "values" if option.multiple else "value"
        yield from (f"cli {name} {flag} {kind}" for flag in option.opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def tools():
    for name, tool in TOOLS.items():
        schema = tool.model_json_schema()
        yield f"mcp {name} requires {', '.join(schema.get('required', ())) or 'nothing'}"
        yield from (f"mcp {name} argument {key}: {p['type']}" for key, p in schema["properties"].items())


def keys(prefix, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{prefix}.{key}"
            yield from keys(f"{prefix}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from keys(f"{prefix}[]", inner)


def run(*words):
    return CliRunner().invoke(app, words).stdout


def printed(name, *words):
    for line in run(*words).splitlines():
        yield from keys(f"json {name} ", json.loads(line))


def answered(name, **arguments):
    return keys(f"json mcp {name} ", TOOLS[name](**arguments).run(Call(True)))


def answers():
    Path("job.yaml").write_text(JOB)
    Path("rows.csv").write_text("Name\nSave\nMissing\n")
    Path("locate.jsonl").write_text('{"id": 1, "image": "screen.png", "instruction": "Save"}\n[]\n')
    Path("rank.jsonl").write_text('{"id": 1, "task": "save", "candidates": [{"text": "Save"}]}\n')
    job = ("job.yaml", "--rows", "rows.csv", "--json")
    yield from printed("status, stopped", "status", "--json")
    yield from printed("models", "models", "--json")
    yield from printed("service status", "service", "status", "--json")
    run("start")
    yield from printed("parse", "parse", "--json", "--targets")
    yield from printed("locate", "locate", "Save", "--targets")
    yield from printed("rank", "rank", "--batch", "rank.jsonl")
    yield from printed("do", "do", "click Save", "--yes", "--json")
    yield from printed("do, refused", "do", "", "--json")
    yield from printed("check", "check", *job)
    yield from printed("check, refused", "check", "missing.yaml", "--json")
    yield from printed("run, refused", "run", "missing.yaml", "--json")
    yield from printed("run --dry-run", "run", *job, "--dry-run")
    yield from printed("run", "run", *job, "--yes", "--results", "results.jsonl")
    yield from keys("json results ", json.loads(Path("results.jsonl").read_text().splitlines()[0]))
    yield from printed("parse PICTURE", "parse", "screen.png", "missing.png", "--json")
    yield from printed("locate --batch", "locate", "--batch", "locate.jsonl")
    yield from printed("history", "history", "--json")
    run("schedule", "add", *job[:-1])
    yield from printed("schedule", "schedule", "--json")
    yield from answered("locate", words="Save")
    yield from answered("list_jobs")
    with ThreadPoolExecutor() as pool:
        step = pool.submit(answered, "propose_step", words="click Save")
        while not ((status := json.loads(run("status", "--json")))["proposal"] or step.done()):
            time.sleep(0.1)
        yield from keys("json status ", status)
        run("cancel")
        yield from step.result()
    stored = Path(__file__).with_name("home") / "learnt.sqlite"
    Path(os.environ["DESKHAND_HOME"], stored.name).write_bytes(stored.read_bytes())
    yield from printed("learnt", "learnt", "--json")


def doctor():
    """Its checks take long, and the first line has every key."""
    command = [sys.executable, "-m", "deskhand", "doctor", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        yield from keys("json doctor ", json.loads(process.stdout.readline()))
        process.terminate()


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([sys.executable, "-c", APP], stdout=subprocess.PIPE) as window,
    ):
        os.chdir(folder)
        os.environ["XDG_CONFIG_HOME"] = folder
        try:
            window.stdout.readline()
            facts = {*api(), *commands(typer.main.get_command(app), "deskhand"), *tools(), *answers()}
        finally:
            run("stop")
            window.terminate()
        print(*sorted({*facts, *doctor()}), sep="\n")


if __name__ == "__main__":
    main()
