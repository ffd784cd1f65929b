"""parse, locate and rank. None of them sends input."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from deskhand.cli.output import JsonFlag, print_json, print_text
from deskhand.cli.progress import progress
from deskhand.core.errors import BadInputError, NotFoundError

BATCH_HELP = "A JSON Lines file of questions, or - for standard input."
TargetsFlag = Annotated[
    bool, typer.Option("--targets", help="Give each control a unique target, ready to paste into a job.")
]


def parse(
    images: Annotated[list[Path] | None, typer.Argument(help="Pictures. With none, the live screen.")] = None,
    as_json: JsonFlag = False,
    html: Annotated[bool, typer.Option("--html", help="Print pseudo-HTML, nested by region.")] = False,
    draw: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Save a picture with the boxes.")
    ] = None,
    targets: TargetsFlag = False,
) -> None:
    """List the controls on the screen or in pictures."""
    from deskhand.server.access import looking

    sources: list[Path | None] = [*images] if images else [None]
    if as_json and html:
        raise BadInputError("--json and --html exclude each other. Give one of them.")
    if draw and (len(sources) > 1 or (images and draw.resolve() == images[0].resolve())):
        raise BadInputError("--draw takes one picture, and writes to another file. Give one of each.")
    failures = []
    with looking() as ask, progress("Parsing", len(sources)) as advance:
        for source in sources:
            name = source and str(source)
            try:
                answer = ask(
                    "parse",
                    {"image": _absolute(source), "html": html, "draw": _absolute(draw), "targets": targets},
                )
            except BadInputError as error:
                failures.append(str(error))
                if as_json:
                    print_json({"image": name, "error": str(error)})
            else:
                if as_json:
                    print_json({"image": name, **answer})
                elif html:
                    print_text(answer["html"])
                else:
                    print_text(f"Wrote {draw}" if draw else _listing(name or "The screen", answer))
            advance()
    if failures:
        raise BadInputError("\n".join(failures))


def locate(
    words: Annotated[str | None, typer.Argument(help='Such as "the Save button".')] = None,
    image: Annotated[Path | None, typer.Argument(help="A picture. With none, the live screen.")] = None,
    batch: Annotated[Path | None, typer.Option(metavar="FILE", help=BATCH_HELP)] = None,
    targets: TargetsFlag = False,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,  # it always prints JSON
) -> None:
    """Find the control that the words mean, and print it as JSON."""
    from deskhand.cli.batch import run_batch
    from deskhand.server.access import looking

    if (words is None) == (batch is None):
        raise BadInputError('Give either words, as in `deskhand locate "Save"`, or --batch FILE.')
    with looking() as ask:
        if batch:
            run_batch(
                batch,
                "Locating",
                lambda line: ask("locate", _locate_request(line, batch) | {"targets": targets}),
            )
            return
        answer = ask("locate", {"instruction": words, "image": _absolute(image), "targets": targets})
    print_json({"id": None, **answer})
    if answer["status"] != "found":
        raise typer.Exit(NotFoundError.exit_code)


def rank(batch: Annotated[Path, typer.Option(metavar="FILE", help=BATCH_HELP)]) -> None:
    """Rank candidates that come from a DOM or another parser."""
    from deskhand.cli.batch import run_batch
    from deskhand.server.access import looking

    fields = ("task", "history", "candidates")
    with looking() as ask:
        run_batch(
            batch, "Ranking", lambda line: ask("rank", {key: line[key] for key in fields if key in line})
        )


def _locate_request(line: dict[str, Any], batch: Path) -> dict[str, Any]:
    image = line.get("image")
    if not isinstance(image, str) or not image or "\0" in image:
        raise BadInputError("“image” is missing or is no path. Give the picture's path as a string.")
    path = Path(image)
    with suppress(OSError):  # reading it will say what is wrong
        path = path if path.exists() or str(batch) == "-" else batch.parent / image
    return {"image": _absolute(path)} | {key: line[key] for key in ("instruction",) if key in line}


def _absolute(path: Path | None) -> str | None:
    """Returns the absolute path, since the daemon's current folder isn't ours."""
    return str(path.absolute()) if path else None


def _listing(title: str, answer: dict[str, Any]) -> str:
    lines = [f"{title}: {len(answer['elements'])} elements in {len(answer['regions'])} regions"]
    lines += ["{:5}{:5}{:5}{:5}  ".format(*e["box"]) + e.get("target", e["html"]) for e in answer["elements"]]
    return "\n".join(lines)
