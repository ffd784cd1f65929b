"""learnt: icon names that were read from tooltips, picks among alternatives, and menus."""

from __future__ import annotations

from typing import Annotated

import typer

from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.core.errors import BadInputError

app = typer.Typer(
    help="List or forget what was learnt from tooltips, picks and menus.", rich_markup_mode=None
)


@app.callback(invoke_without_command=True)
def _default(context: typer.Context, as_json: JsonFlag = False) -> None:
    if context.invoked_subcommand is None:
        list_entries(as_json)


def _entries() -> list[dict[str, str]]:
    from deskhand.core.paths import Paths
    from deskhand.engine.store.icon_names import LearntIcons
    from deskhand.engine.store.menus import MenuMemory
    from deskhand.engine.store.picks import Picks

    path = Paths.current().learnt
    apps = MenuMemory(Paths.current().menus).apps()
    menus = [{"id": f"menus-{app}", "app": app, "name": "its menus"} for app in apps]
    icons = [{"id": f"icon-{i.id}", "app": i.app, "name": i.name} for i in LearntIcons(path).listed()]
    picks = [
        {"id": f"pick-{p.id}", "app": p.control.app, "name": p.control.name, "words": p.words}
        for p in Picks(path).listed()
    ]
    return icons + picks + menus


@app.command("list")
def list_entries(as_json: JsonFlag = False) -> None:
    """List it all, by app."""
    named = [entry for entry in _entries() if entry["name"]]
    for entry in named:
        if as_json:
            print_json(entry)
        else:
            words = f"“{entry['words']}” means " if "words" in entry else ""
            print_text(f"{entry['id']:10}  {entry['app']:16}  {words}{entry['name']}")
    if not named and not as_json:
        print("Nothing has been learnt.")


@app.command()
def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="As `deskhand learnt` lists them.")] = None,
    of_app: Annotated[str | None, typer.Option("--app", help="Forget all of one app.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget everything, recent tasks too.")] = False,
) -> None:
    """Forget some of it, so that tooltips are read, or alternatives offered, again."""
    from deskhand.core.paths import Paths
    from deskhand.engine.store.icon_names import LearntIcons
    from deskhand.engine.store.menus import MenuMemory
    from deskhand.engine.store.picks import Picks

    if sum(map(bool, (ids, of_app, everything))) != 1:
        raise BadInputError("Say what to forget: give ids, or --app NAME, or --all.")
    wanted = set(ids or ()) if ids else {of_app.casefold()} if of_app else set()
    entries = [(entry["id"] if ids else entry["app"].casefold(), entry) for entry in _entries()]
    if unknown := wanted - {key for key, _ in entries}:
        raise BadInputError(f"Nothing was learnt for “{min(unknown)}”. `deskhand learnt` lists what was.")
    chosen = [entry for key, entry in entries if everything or key in wanted]
    numbers = [entry["id"].split("-", 1) for entry in chosen]
    path = Paths.current().learnt
    LearntIcons(path).forget([int(number) for kind, number in numbers if kind == "icon"])
    Picks(path).forget([int(number) for kind, number in numbers if kind == "pick"])
    for owner in (owner for kind, owner in numbers if kind == "menus"):
        MenuMemory(Paths.current().menus).forget(owner)
    if everything:
        Paths.current().recent.unlink(missing_ok=True)
    print(f"Forgot {sum(bool(entry['name']) for entry in chosen)}.")
