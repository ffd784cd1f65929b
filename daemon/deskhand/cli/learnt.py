"""learnt: icon names that were read from tooltips, picks among alternatives, taught words, and menus."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.core.errors import BadInputError
from deskhand.core.paths import Paths

app = typer.Typer(
    help="List or forget what was learnt from tooltips, picks, teaching and menus.", rich_markup_mode=None
)


@app.callback(invoke_without_command=True)
def _default(context: typer.Context, as_json: JsonFlag = False) -> None:
    if context.invoked_subcommand is None:
        list_entries(as_json)


def _entries() -> Iterator[tuple[dict[str, str], Callable[[], None]]]:
    """Yields each entry with the function that forgets it."""
    from deskhand.engine.store.icon_names import LearntIcons
    from deskhand.engine.store.lessons import Lessons
    from deskhand.engine.store.menus import MenuMemory
    from deskhand.engine.store.picks import Picks

    paths = Paths.current()
    icons, picks, menus = LearntIcons(paths.learnt), Picks(paths.learnt), MenuMemory(paths.menus)
    for icon in icons.listed():
        yield {"id": f"icon-{icon.id}", "app": icon.app, "name": icon.name}, partial(icons.forget, [icon.id])
    for p in picks.listed():
        entry = {"id": f"pick-{p.id}", "app": p.control.app, "name": p.control.name, "words": p.words}
        yield entry, partial(picks.forget, [p.id])
    for t in (lessons := Lessons(paths.learnt)).listed():
        entry = {"id": f"taught-{t.id}", "app": t.lesson.app, "name": t.lesson.summary, "words": t.phrase}
        yield entry, partial(lessons.forget, t.id)
    for owner in menus.apps():
        yield {"id": f"menus-{owner}", "app": owner, "name": "its menus"}, partial(menus.forget, owner)


@app.command("list")
def list_entries(as_json: JsonFlag = False) -> None:
    """List it all, by app."""
    named = [entry for entry, _ in _entries() if entry["name"]]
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
    if sum(map(bool, (ids, of_app, everything))) != 1:
        raise BadInputError("Say what to forget: give ids, or --app NAME, or --all.")
    wanted = set(ids or ()) if ids else {of_app.casefold()} if of_app else set()
    entries = [(e["id"] if ids else e["app"].casefold(), e["name"], drop) for e, drop in _entries()]
    if unknown := wanted - {key for key, _, _ in entries}:
        raise BadInputError(f"Nothing was learnt for “{min(unknown)}”. `deskhand learnt` lists what was.")
    chosen = [(name, drop) for key, name, drop in entries if everything or key in wanted]
    for _, drop in chosen:
        drop()
    if everything:
        Paths.current().recent.unlink(missing_ok=True)
    print(f"Forgot {sum(bool(name) for name, _ in chosen)}.")
