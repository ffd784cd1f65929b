"""demo, start, stop, status, doctor and mcp."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.output import JsonFlag, print_json, print_text


def demo(
    pictures: Annotated[Path, typer.Option(help="The folder for a picture of each step.")] = Path(
        "deskhand-demo"
    ),
    private: Annotated[
        bool, typer.Option("--private", help="Use a private display even if you have one.")
    ] = False,
) -> None:
    """Show the main job on a sample app."""
    from deskhand.demo.tour import run_demo

    run_demo(pictures, private)


def start() -> None:
    """Start the daemon and the tray, and return once they are ready."""
    from deskhand.core.paths import Paths
    from deskhand.core.settings import load_settings
    from deskhand.desktop.system import require_desktop
    from deskhand.server.launch import start_daemon

    keys = load_settings(Paths.current().settings).hotkeys
    require_desktop()
    start_daemon()
    print(f"Deskhand is ready. Press {keys.prompt} and say what to do; {keys.stop} stops anything.")


def stop() -> None:
    """Stop the daemon and the tray."""
    from deskhand.server.launch import stop_daemon, stop_tray

    print("Deskhand has stopped." if any([stop_daemon(), stop_tray()]) else "Deskhand wasn't running.")


def status(as_json: JsonFlag = False) -> None:
    """Show the daemon's state and the waiting proposal. Exits 1 if no daemon runs."""
    from deskhand.server.launch import daemon_status

    state = daemon_status() or {"running": False, "state": "stopped", "proposal": None}
    if as_json:
        print_json(state)
    elif not state["running"]:
        print("Deskhand is stopped. Start it with `deskhand start`.")
    else:
        print(f"Deskhand is {state['state']} (process {state['pid']}).")
        if problem := state.get("settings_problem"):
            print_text(f"It goes on with its old settings. {problem}")
        if isinstance(proposal := state["proposal"], dict):
            print_text(f"Proposal {proposal['id']}: {proposal['summary']}")
            for number, choice in enumerate(proposal["choices"], 1):
                risk = f" (risky: {choice['risk']})" if choice["risk"] else ""
                print_text(f"  {number}. {choice['name']} {choice['where']}{risk}")
    if not state["running"]:
        raise typer.Exit(1)


def doctor(as_json: JsonFlag = False) -> None:
    """Check everything that Deskhand needs, and say how to mend what is wrong. Sends no input."""
    from dataclasses import asdict

    from deskhand.doctor.runner import examine

    failed = False
    for name, finding in examine():
        failed |= finding.status == "failed"
        if as_json:
            print_json({"check": name, **asdict(finding)})
        else:
            print_text(f"{finding.status:9}{name:15}{finding.detail}")
            if finding.fix:
                print_text(f"{'':24}Fix: {finding.fix}")
    if failed:
        raise typer.Exit(1)


def mcp() -> None:
    """Serve an AI agent over MCP on stdin and stdout. You confirm each of its steps on the overlay."""
    from deskhand.mcp.server import serve

    serve()
