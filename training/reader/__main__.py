"""Rebuilds assets/reader.npz: python -m training.reader"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from deskhand.language.encoder import VERSION, Pieces, unpacked
from deskhand.language.reader import WEIGHTS, words_in
from deskhand_parsers.runtime.hub import model_folder
from training.reader import corpus, vocabulary

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def main(
    output: Annotated[Path, typer.Option(help="Where the weights go.")] = WEIGHTS,
    minutes: Annotated[float, typer.Option(min=0.01, help="How long to train, in CPU time.")] = 30,
    start: Annotated[Path | None, typer.Option(help="Earlier weights to go on from.")] = None,
) -> None:
    """Train the reader on all writers but those that are held out."""
    import torch
    from safetensors.torch import load_file

    from training.reader.fitting import Trainer
    from training.reader.network import Network

    torch.manual_seed(0)
    lines = [line for line in corpus.lines() if line.writer not in corpus.HELD_OUT]
    folder = model_folder(BASE, ("model.safetensors", "tokenizer.json"))
    words = (word for line in lines if line.language != "other" for word in words_in(line.labels()[0])[1])
    tokenizer, kept = vocabulary.trimmed(folder, words)
    base = load_file(folder / "model.safetensors")
    nibbles, scales = vocabulary.packed(base["embeddings.word_embeddings.weight"][kept].numpy())
    network = Network()
    network.start_from(base)
    if start:
        network.resume(dict(np.load(start)))
    trainer = Trainer(network, Pieces(tokenizer), torch.from_numpy(unpacked(nibbles, scales)), 60 * minutes)

    # The few sentences that cover the manual and each goal's plainest wordings count twice.
    trainer.fit(lines + [line for line in lines if line.writer.endswith("-00")])
    spelt = np.frombuffer(tokenizer.encode(), np.uint8)
    arrays = network.arrays()
    arrays |= {"pieces": nibbles, "pieces.scale": scales, "tokenizer": spelt}
    np.savez(output, version=VERSION, **arrays)


if __name__ == "__main__":
    app(prog_name="python -m training.reader")
