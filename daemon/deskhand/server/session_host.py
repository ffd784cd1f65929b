"""The daemon's side of a Session."""

from __future__ import annotations

import time
from pathlib import Path

from pydantic import BaseModel

from deskhand.actions.execute import execute, preview
from deskhand.actions.pictures import Pictures
from deskhand.actions.run import Callbacks, Run, TaskServices
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command, Interruption, Reply
from deskhand.core.errors import BadInputError, DeskhandError, StoppedError, translate_errors
from deskhand.core.secrets import Secrets
from deskhand.core.targets import WindowTitle
from deskhand.desktop import system
from deskhand.engine.task import Task
from deskhand.ipc.server import answer_requests
from deskhand.ipc.wire import Message, Wire, validated
from deskhand.tasks.planner import do_in_script

IDLE_POLL = 0.2


class CommandRequest(BaseModel):
    command: Command
    interruptions: tuple[Interruption, ...] = ()


class PictureRequest(BaseModel):
    path: Path
    window: WindowTitle | None = None


class KeepRequest(BaseModel):
    window: WindowTitle | None
    of_command: bool
    failed: bool


class KeptRequest(BaseModel):
    number: int


def serve_session(wire: Wire, services: TaskServices, task: Task, began: float) -> None:
    run = Run(services, task, do_in_script, began, scripted=True)
    pictures = Pictures(run)

    def call_back(call: Message) -> None:
        wire.send(call)
        if answer_requests(wire, handle, until=("resume", "abandon")) != "resume":
            raise StoppedError("Stopped on request.")

    def handle(request: Message, _: Wire) -> Message:
        match op := str(request.get("op")):
            case "picture":
                wanted = validated(PictureRequest, request)
                pictures.save(wanted.path, wanted.window)
                return {}
            case "keep_pictures":
                step = validated(KeepRequest, request)
                return {"number": pictures.keep(step.window, step.of_command, step.failed)}
            case "kept_pictures":
                return {"pictures": pictures.kept(validated(KeptRequest, request).number)}
        asked = validated(CommandRequest, request)
        callbacks = Callbacks(
            before_input=lambda: call_back({"call": "before_input"}),
            interrupt=lambda index: call_back({"call": "interruption", "index": index}),
            interruptions=asked.interruptions,
        )
        try:
            return _answer(op, StepRunner(run, asked.command, callbacks))
        finally:
            pictures.remember_secret_fields()

    def await_request() -> None:
        """A stop frees the desktop at once, and the client hears of it in answer to its next request."""
        while not wire.interrupted(IDLE_POLL):
            try:
                task.checkpoint()
            except StoppedError:
                if not wire.interrupted():  # which a checkpoint takes for a stop as well
                    raise

    answer_requests(wire, handle, between=await_request)


def _answer(op: str, runner: StepRunner) -> Message:
    task = runner.run.task
    try:
        with translate_errors(), system.desktop_may_vanish():
            if op == "perform":
                runner.run.found_in = None
                reply = _concealed(execute(runner, runner.command), task.secrets).model_dump(mode="json")
                task.consent.last_used = time.monotonic()  # a long wait within a step is no idleness
                return reply
            if op == "holds" and runner.command.until:
                return {"holds": runner.holds(runner.command.until)}
            if op == "preview":
                matched, description = preview(runner)
                return {"matched": matched, "description": task.secrets.conceal(description)}
    except DeskhandError as error:
        told = error.reworded(task.secrets.conceal)
        told.input_sent = runner.input_sent
        raise told from None
    raise BadInputError(f"A session knows no “{op}”. If Deskhand was upgraded, stop and start it.")


def _concealed(reply: Reply, secrets: Secrets) -> Reply:
    shown = tuple(map(secrets.conceal, reply.candidates))
    read_back = reply.read_back and secrets.conceal(reply.read_back)
    return reply.model_copy(
        update={"candidates": shown, "read_back": read_back, "unproven": secrets.conceal(reply.unproven)}
    )
