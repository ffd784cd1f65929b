"""Rebuilds the icon model: `python -m training.icons`."""

from __future__ import annotations

import argparse
import json
import shutil
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from deskhand_parsers.icons.crop import SIDE
from deskhand_parsers.icons.namer import GRAPH, VOCABULARY, WEIGHTS
from deskhand_parsers.icons.network import load_network
from training.export import export
from training.icons import harvested, library, measure
from training.icons.lessons import Lessons
from training.icons.sets import TESTING, TUNING
from training.icons.texts import Texts
from training.icons.train import train
from training.icons.wording import Wording

WORK = Path(__file__).parents[1] / "work" / "icons"
HARVEST = WORK.with_name("harvest")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.icons", description=__doc__)
    parser.add_argument("--steps", type=int, default=4400, help="0 only tunes and measures the checkpoint")
    parser.add_argument("--harvest", type=Path, default=HARVEST, help="what training.harvest wrote")
    parser.add_argument("--work", type=Path, default=WORK, help="where downloads and the checkpoint go")
    parser.add_argument("--resume", action="store_true", help="start from the shipped weights")
    options = parser.parse_args()
    checkpoint = options.work / WEIGHTS.name
    if options.steps <= 0 and not checkpoint.exists():
        parser.error(f"there is no checkpoint at {checkpoint}; give --steps above 0")
    if not (asked := measure.questions(options.harvest)):
        parser.error(f"{options.harvest} has no held-out app with icons; run python -m training.harvest")
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    sets, texts = library.load(options.work), Texts(options.work)
    learnt = {name: icons for name, icons in sets.items() if name not in TUNING + TESTING}
    if options.steps > 0:
        lessons = Lessons(learnt, harvested.crops(options.harvest, "train"), Wording(options.work))
        train(lessons, texts, WEIGHTS if options.resume else None, checkpoint, options.steps)
    # Themes borrow from each other, and a borrowed icon is not unseen.
    seen = {icon.pixels.tobytes() for icons in learnt.values() for icon in icons}
    unseen = {name: [i for i in sets[name] if i.pixels.tobytes() not in seen] for name in TUNING + TESTING}
    network = load_network(checkpoint)
    tuning = measure.trial(network, [unseen[name] for name in TUNING])
    vocabulary = measure.tuned(tuning)
    shutil.copyfile(checkpoint, WEIGHTS)
    write_graph()
    VOCABULARY.write_text(json.dumps(asdict(vocabulary), indent=1) + "\n", "utf-8")
    print(f"Least chance {vocabulary.least_chance}, most risk {vocabulary.most_risk}")
    print(f"{', '.join(TUNING)}: {measure.figures(tuning, vocabulary)}")
    for name in TESTING:
        print(f"{name}: {measure.figures(measure.trial(network, [unseen[name]]), vocabulary)}")
    print(f"Non-icons named: {measure.non_icons_named(network, vocabulary):.1%}")
    by_look, by_name = measure.right_first(network, vocabulary, asked, texts)
    print(f"Right first of {len(asked)} in held-out apps: {by_look:.1%} by look, {by_name:.1%} by names")


def write_graph() -> None:
    """Exports the network. Its matrices are stored in half precision, which is all that they have."""
    example, batch = torch.zeros(2, SIDE, SIDE, 3, dtype=torch.uint8), {0: "batch"}
    export(load_network(WEIGHTS), example, GRAPH, {"tiles": batch, "answers": batch})
    model = onnx.load(GRAPH)
    for tensor in model.graph.initializer:
        if len(tensor.dims) == 2:
            name, half = tensor.name, f"{tensor.name}.half"
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), half))
            model.graph.node.insert(0, helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, GRAPH)


if __name__ == "__main__":
    main()
