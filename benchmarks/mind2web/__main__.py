"""Measures a ranker on Mind2Web's task files: python -m benchmarks.mind2web FILES [--ranker NAME]"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.mind2web.acting import TOP_K, Actor
from benchmarks.mind2web.measure import Scorer, measure
from benchmarks.mind2web.reader import Step, read_steps
from deskhand.cli.output import print_json
from deskhand.cli.progress import progress
from deskhand.core.errors import DeskhandError, translate_errors
from deskhand.core.logs import log_to_stderr
from deskhand.core.paths import Paths
from deskhand.core.settings import NO_CHOOSER, load_settings
from deskhand.ranking.llm import Chooser, load_chooser
from deskhand.ranking.published import PublishedScorer
from deskhand.server.models import Models
from deskhand_parsers.published.files import BUILTIN
from deskhand_parsers.runtime.devices import choose_device

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def main(
    files: Annotated[list[Path], typer.Argument(help="Task files, or folders of them.")],
    ranker: Annotated[str, typer.Option(help="A published ranker's hub name or folder.")] = BUILTIN,
    negatives: Annotated[int | None, typer.Option(min=1, help="Wrong candidates to keep a step.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many steps.")] = None,
    seed: Annotated[int, typer.Option(help="Decides which wrong candidates are drawn.")] = 0,
    chooser: Annotated[
        str, typer.Option(help="The second stage's model: a hub name, a folder, or the one in the settings.")
    ] = NO_CHOOSER,
    top_k: Annotated[int, typer.Option(min=1, help="How many elements an action is chosen among.")] = TOP_K,
) -> None:
    """Print recall@k, MRR, element and one-in-eight accuracy, operation F1, step and task success as JSON."""
    log_to_stderr()
    try:
        with translate_errors():
            steps = islice(read_steps(files), limit)
            first = list(islice(steps, 1))  # a wrong file is told before a model is downloaded
            score, act = _scorer(ranker), Actor(_chooser(chooser), top_k)
            figures = measure(
                _counted(chain(first, steps), limit), score, seed=seed, negatives=negatives, act=act
            )
    except DeskhandError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(error.exit_code) from error
    print_json(
        {
            "ranker": ranker,
            "seed": seed,
            "negatives": negatives,
            "chooser": chooser,
            "top_k": top_k,
            **figures,
        }
    )


def _scorer(name: str) -> Scorer:
    """A published ranker scores every candidate by itself, as on its model card."""
    models = Models(load_settings(Paths.current().settings).models.model_copy(update={"ranker": BUILTIN}))
    return models.ranker.score if name == BUILTIN else PublishedScorer(name, models.device).score


def _chooser(name: str) -> Chooser | None:
    """The settings' URL serves only the model that they name."""
    settings = load_settings(Paths.current().settings).models
    if name != settings.chooser:
        settings = settings.model_copy(update={"chooser": name, "chooser_url": ""})
    return load_chooser(settings, choose_device(settings.device))


def _counted(steps: Iterable[Step], total: int | None) -> Iterator[Step]:
    with progress("Steps", total) as advance:
        for step in steps:
            yield step
            advance()


if __name__ == "__main__":
    app(prog_name="python -m benchmarks.mind2web")
