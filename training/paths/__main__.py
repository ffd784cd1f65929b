"""Rebuilds assets/paths.npz: python -m training.paths"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from deskhand.core.settings import EMBEDDER
from deskhand.ranking.models import Embedder
from deskhand.ranking.paths import WEIGHTS, PathScorer
from deskhand.ranking.request import Request
from training.paths import corpus, measure

NETWORKS = 2

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def main(
    output: Annotated[Path, typer.Option(help="Where the weights go.")] = WEIGHTS,
    folds: Annotated[
        int, typer.Option(min=0, help="Also measure, holding out this many groups of apps in turn.")
    ] = 0,
) -> None:
    """Train the scorer of menu paths on all apps."""
    from training.paths import fitting

    cases, embedder = corpus.cases(), Embedder(EMBEDDER, "cpu")
    sayings = fitting.sayings_of(cases, embedder)
    examples = fitting.examples_of(cases, embedder, sayings)
    tensors = fitting.Tensors(examples)

    def scorer_without(held_out: list[str]) -> PathScorer:
        chosen = [at for at, example in enumerate(examples) if example.case.family not in held_out]
        return PathScorer(sayings, [tensors.fit(chosen, seed) for seed in range(NETWORKS)])

    fitting.save(scorer_without([]), output)
    outcomes: dict[bool, list[measure.Outcome]] = {True: [], False: []}
    for held_out in (sorted({case.family for case in cases})[fold::folds] for fold in range(folds)):
        scorer = scorer_without(held_out)
        for e in (e for e in examples if e.case.family in held_out and not measure.is_named(e.case)):
            chances = scorer.chances(Request(e.case.words), e.paths, e.table)
            outcomes[e.is_written].append((e.case, dict(zip(e.paths, chances, strict=True))))
    if folds:
        typer.echo(
            f"As written: {measure.report(outcomes[True])}\nChanged: {measure.report(outcomes[False])}"
        )


if __name__ == "__main__":
    app(prog_name="python -m training.paths")
