"""do, confirm and cancel."""

from __future__ import annotations

import gc
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.cli.record import ForceFlag, report
from deskhand.core.diagnostics import tell
from deskhand.core.errors import (
    BadInputError,
    DeskhandError,
    ExpiredError,
    NoDesktopError,
    error_for,
    translate_errors,
)
from deskhand.core.paths import Paths
from deskhand.recorder.destination import checked_destination

YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Approve ordinary steps without asking.")]
RiskyFlag = Annotated[
    bool,
    typer.Option("--allow-risky", help="Let that approval cover payments, deletion and account changes."),
]


def do(
    words: Annotated[str, typer.Argument(help="Such as 'click Save' or 'type \"Zoë\" into Name'.")],
    yes: YesFlag = False,
    allow_risky: RiskyFlag = False,
    as_json: JsonFlag = False,
    save: Annotated[
        Path | None, typer.Option(metavar="JOB", help="Once it is done, write it down as a job.")
    ] = None,
    force: ForceFlag = False,
) -> None:
    """Do what the words say, once you confirm it on the overlay."""
    gc.disable()  # loading makes no garbage, and looking for some would take a tenth of a second
    from deskhand.server.access import acting

    client = None
    try:
        with translate_errors():
            _refuse_bad_words(words)
            if force and not save:
                raise BadInputError("--force goes with --save JOB. To skip the questions, use --yes.")
            saving = {"job": str(checked_destination(save, force)), "force": force} if save else None
            with acting() as client:
                gc.freeze()
                gc.enable()
                outcome = client.ask("do", words=words, yes=yes, allow_risky=allow_risky, save=saving)
    except DeskhandError as error:
        steps = client.abandoned_result.get("steps", []) if client else []
        outcome = {"status": error.status, "reason": str(error), "steps": steps}
    saved, unsaved = outcome.pop("saved", None), outcome.pop("unsaved", None)
    if as_json:
        print_json(outcome)
    if outcome["status"] != "done":
        sent = [str(number) for number, step in enumerate(outcome["steps"], 1) if step["input_sent"]]
        tail = f"\nInput was sent for step {', '.join(sent)}." if sent else "\nNo input was sent."
        raise error_for(outcome["status"])(outcome["reason"] + (tail if outcome["steps"] else ""))
    if not as_json:
        print_text(outcome["reason"])
    if saved:
        (tell if as_json else print_text)(report(saved))
    elif save:
        why = unsaved or "If Deskhand was upgraded, stop and start it."
        raise DeskhandError(f"The task is done, but no job was written. {why}")


def _refuse_bad_words(words: str) -> None:
    """Spares the loading of every model for them. A daemon has its reader loaded, and refuses sooner."""
    if not Paths.current().socket.exists():
        from deskhand.language.intents import read_intents

        read_intents(words)


def confirm(
    proposal_id: Annotated[str, typer.Argument(metavar="ID", help="As `deskhand status` shows it.")],
    choice: Annotated[int | None, typer.Option(help="Which of several numbered controls.")] = None,
    rest: Annotated[
        bool, typer.Option("--rest", help="Approve the task's later ordinary steps too.")
    ] = False,
) -> None:
    """Approve the waiting proposal."""
    from deskhand.ipc.client import ask_daemon

    if ask_daemon("confirm", id=proposal_id, choice=choice, rest=rest) is None:
        raise ExpiredError(
            "No proposal is waiting, since Deskhand isn't running. Give the instruction again."
        )
    print("Confirmed.")


def cancel() -> None:
    """Decline the waiting proposal, or stop the running task or recording."""
    from deskhand.ipc.client import ask_daemon

    answer = ask_daemon("cancel")
    print("Cancelled." if answer and answer["cancelled"] else "There is nothing to cancel.")


def hotkey(
    name: Annotated[str, typer.Argument(help="prompt, confirm, confirm-rest, decline, stop, or 1 to 9.")],
) -> None:
    """Do what one of the hotkeys does. For desktops where you bind the keys yourself."""
    from deskhand.ipc.client import ask_daemon

    if ask_daemon("hotkey", name=name.replace("-", "_"), age=_process_age()) is None:
        raise NoDesktopError("Deskhand isn't running on this display.", fix="Run `deskhand start`.")


def _process_age() -> float:
    import psutil

    began = psutil.Process().create_time()
    if sys.platform == "linux":  # there `began` is counted from a boot time that is only exact to a second
        return time.clock_gettime(time.CLOCK_BOOTTIME) - (began - psutil.boot_time())
    return time.time() - began
