"""Rebuilds assets/spans.npz: python -m training.spans"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from deskhand.language.spans import VERSION, WEIGHTS, Lexicon

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def main(
    output: Annotated[Path, typer.Option(help="Where the weights go.")] = WEIGHTS,
    goals: Annotated[int, typer.Option(min=1000, help="How many goals to generate.")] = 100_000,
    epochs: Annotated[int, typer.Option(min=1)] = 3,
) -> None:
    """Train the span ranker."""
    import torch

    from training.ranker.actions import PHRASES
    from training.spans import words
    from training.spans.fitting import fit
    from training.spans.goals import SOURCES, Generator

    torch.manual_seed(0)
    generated = list(Generator(words.common_words(), seed=0).goals(goals))
    written = " ".join(path.read_text("utf-8") for path in [*SOURCES, *sorted(PHRASES.glob("*.txt"))])
    chosen = words.chosen_words((goal.text for goal in generated[:10_000]), written)
    vectors = words.shrunk(words.embedded(chosen))
    network = fit(generated, Lexicon(chosen, vectors), epochs)
    weights = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    spelt = np.frombuffer("\n".join(chosen).encode(), np.uint8)
    np.savez_compressed(output, version=VERSION, words=spelt, vectors=vectors, **weights)


if __name__ == "__main__":
    app(prog_name="python -m training.spans")
