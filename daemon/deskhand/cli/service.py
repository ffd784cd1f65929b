"""service: starting Deskhand at login."""

from __future__ import annotations

import os
import sys
from enum import StrEnum
from typing import Annotated

import typer

from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.core.errors import BadInputError, DeskhandError, NoDesktopError
from deskhand.core.paths import Paths
from deskhand.desktop import system
from deskhand.desktop.notify import notify
from deskhand_service.launcher import Launcher, variables_in
from deskhand_service.manager import REPAIR, Manager
from deskhand_service.supervisor import keep_running

app = typer.Typer(
    help="Start Deskhand at login, and again after a crash.", no_args_is_help=True, rich_markup_mode=None
)


class Platform(StrEnum):
    linux = "linux"
    macos = "macos"
    windows = "windows"


PlatformOption = Annotated[Platform | None, typer.Option(help="This system's by default.")]


@app.command()
def install(
    only_print: Annotated[bool, typer.Option("--print", help="Print the entry, and change nothing.")] = False,
    platform: PlatformOption = None,
    gnome_extension: Annotated[
        bool | None,
        typer.Option(help="On GNOME under Wayland, add the extension that lists windows. Asks by default."),
    ] = None,
) -> None:
    """Install or repair the login entry, and start Deskhand."""

    manager, launcher = _manager(platform, only_print), Launcher.current()
    if only_print:
        launcher.vet()
        # Only the main entry goes to stdout, so that it can be saved or piped as it is.
        for number, (place, text) in enumerate(manager.printed(launcher).items()):
            print(f"\nBeside it goes {place}:" if number else f"For {place}:", file=sys.stderr, flush=True)
            print(text, end="", file=sys.stderr if number else sys.stdout, flush=True)
        return
    for copy in manager.install(launcher):
        print_text(f"An entry wasn't as Deskhand wrote it, and is kept as {copy}.")
    print_text("\n  ".join(["Deskhand now starts at login:", *manager.places]))
    if system.name() == "wayland":
        _offer_extension(gnome_extension)
    _start_now(manager.is_for(launcher))


@app.command()
def uninstall(platform: PlatformOption = None) -> None:
    """Remove the login entry, and stop Deskhand. Settings and history stay."""
    from deskhand.server.launch import stop_daemon, stop_tray

    manager = _manager(platform)
    if manager.is_for(Launcher.current()):
        stop_daemon()
        stop_tray()
    if system.name() == "wayland":
        from deskhand.desktop.wayland.gnome import remove_extension

        remove_extension()
    print("Deskhand no longer starts at login." if manager.uninstall() else "The service wasn't installed.")


@app.command()
def status(platform: PlatformOption = None, as_json: JsonFlag = False) -> None:
    """Say whether the login entry is sound. Exits 1 if it is missing, stale or disabled."""
    from deskhand.server.launch import daemon_status

    manager = _manager(platform)
    found, running = manager.status(Launcher.current()), daemon_status() is not None
    if as_json:
        fault = {"problem": found.problem or None, "fix": REPAIR if found.problem else None}
        print_json({"status": found.state, **fault, "entries": manager.places, "running": running})
    else:
        if found.problem:
            print_text(f"The service is {found.state}: {found.problem}. {REPAIR}")
        else:
            print_text("\n  ".join(["The service is installed:", *manager.places]))
        print("Deskhand is running." if running else "Deskhand isn't running on this display.")
    if found.problem:
        raise typer.Exit(1)


@app.command()
def run() -> None:
    """Run the daemon in the foreground, as the login entry does."""
    from deskhand.server.background import run_as_service

    raise typer.Exit(run_as_service())


@app.command(hidden=True)
def login(assignments: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """What the autostart and logon entries run."""
    from deskhand.server.launch import stop_mark

    os.environ.update(variables_in(assignments or []))
    manager, paths = _manager(None), Paths.current()
    if not manager.start_at_login() and not keep_running(Launcher.current().run_command, stop_mark(paths)):
        notify("Deskhand keeps crashing", f"It is left stopped. See {paths.log}, and run `deskhand doctor`.")
        raise typer.Exit(1)


def _manager(platform: Platform | None, only_print: bool = False) -> Manager:
    from deskhand_service.platforms import THIS_PLATFORM, manager_for

    if platform not in (None, THIS_PLATFORM) and not only_print:
        raise BadInputError(
            f"This system is not {platform}. To see that entry, run "
            f"`deskhand service install --print --platform {platform}`."
        )
    return manager_for(platform or THIS_PLATFORM)


def _offer_extension(wanted: bool | None) -> None:
    from deskhand.desktop.wayland import desktop_is, gnome

    if wanted is None and gnome.needs_extension():
        print_text(gnome.OFFER)
        if not (wanted := sys.stdin.isatty() and typer.confirm("Install it?", default=True)):
            print_text("To install it later, run `deskhand service install --gnome-extension`.")
    if wanted and desktop_is("GNOME"):
        gnome.install_extension()
        print_text("The GNOME Shell extension starts at your next login.")


def _start_now(on_this_desktop: bool) -> None:
    from deskhand.server.launch import daemon_status, start_daemon

    try:
        system.require_desktop()
    except NoDesktopError as error:
        print_text(f"It can't start from here. {error}")
        return
    if daemon_status():
        print("It is running already. What changed applies from its next start.")
    elif on_this_desktop:
        try:
            start_daemon()
        except DeskhandError as error:
            raise type(error)(f"The service is installed, but Deskhand didn't start. {error}") from error
        print("It is ready.")
    else:
        print("Until your next login, start it with `deskhand start`.")
