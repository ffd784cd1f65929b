"""Writes the ONNX files that a CPU runs into assets/: `python -m training.export [NAME...]`.

Each rebuild of a model ends with this. Users never run it, which is why they need no torch.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch.nn import functional

from deskhand.ranking.bert import MAX_WEIGHT
from deskhand_parsers.detect import network as detector
from deskhand_parsers.detect.grid import FEATURES
from deskhand_parsers.detect.incremental import PICTURE
from deskhand_parsers.ocr import network as recogniser
from deskhand_parsers.ocr.line_models import QUICK_FILE, characters_of
from deskhand_parsers.ocr.recogniser import FIRST_EAST_ASIAN, model_file
from deskhand_parsers.runtime.devices import onnx_session

ANY_OTHER = 10.0
"""The quick look's logit for all that it lacks. Lower, Chinese can vanish; higher, more is doubted."""
_RUNTIME = "com.microsoft"


def export(network: Any, example: Any, path: Path, axes: dict[str, dict[int, str]]) -> None:
    """Traces a network. `axes` names its input and then its outputs, each with the axes that may vary."""
    first, *rest = axes
    names = {"input_names": [first], "output_names": rest}
    torch.onnx.export(network, (example,), path, dynamic_axes=axes, opset_version=17, dynamo=False, **names)


def export_detector() -> None:
    network = detector.build_network(detector.WEIGHTS)
    network.forward = network.stages
    rows = {PICTURE: 2, **{stage.name: 2 for stage in detector.STAGES}, "cells": 3}
    axes = {name: {at: f"{name}_rows", at + 1: f"{name}_columns"} for name, at in rows.items()}
    with tempfile.TemporaryDirectory() as folder:
        export(network, torch.zeros(1, FEATURES, 64, 64), whole := Path(folder, "whole.onnx"), axes)
        for stage, path in detector.STAGE_FILES.items():
            onnx.utils.extract_model(whole, path, list(stage.inputs), [stage.name])


def export_recogniser() -> None:
    """Writes the quick look: int8, with the western characters and one more answer for all the others."""
    characters = characters_of(onnx_session(model_file()))
    kept = [place for place, character in enumerate(characters) if character < FIRST_EAST_ASIAN]
    network = recogniser.load_network(model_file())
    head = network.head
    head.weight.data = functional.pad(head.weight.data[kept], (0, 0, 0, 1))
    head.bias.data = functional.pad(head.bias.data[kept], (0, 1), value=ANY_OTHER)
    network.forward = lambda lines: (network.odds(shapes := network.shapes(lines)), shapes)
    axes = {"x": {2: "height", 3: "width"}, "odds": {1: "steps"}, "shapes": {3: "steps"}}
    export(network, torch.zeros(1, 1, 32, 64), QUICK_FILE, axes)
    model = onnx.load(QUICK_FILE)
    _quantise(model)
    helper.set_model_props(model, {"character": "\n".join(characters[place] for place in kept[1:-1])})
    onnx.save(model, QUICK_FILE)


def _quantise(model: Any) -> None:
    """Makes the products with constant matrices int8. A result then depends on its whole batch."""
    graph = model.graph
    stored = {each.name: each for each in graph.initializer}
    adder_of = {name: node for node in graph.node if node.op_type == "Add" for name in node.input}
    for node in [each for each in graph.node if each.op_type == "MatMul" and each.input[1] in stored]:
        (source, name), adder = node.input, adder_of[node.output[0]]
        weights = numpy_helper.to_array(stored[name])
        scales = np.abs(weights).max(axis=0).clip(1e-12) / MAX_WEIGHT
        stored[name].CopyFrom(numpy_helper.from_array(np.rint(weights / scales).astype(np.int8), name))
        graph.initializer.append(numpy_helper.from_array(scales.astype(np.float32), f"{name}.scales"))
        bias = next(each for each in adder.input if each != node.output[0])
        inputs = [source, name, f"{name}.scales", "", bias]
        adder.CopyFrom(helper.make_node("DynamicQuantizeMatMul", inputs, adder.output, domain=_RUNTIME))
        graph.node.remove(node)
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))


EXPORTS = {"detector": export_detector, "recogniser": export_recogniser}

if __name__ == "__main__":
    options = argparse.ArgumentParser(prog="python -m training.export", description=__doc__)
    options.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(EXPORTS)}")
    names = options.parse_args().names or list(EXPORTS)
    if unknown := set(names) - set(EXPORTS):
        options.error(f"there is no model called {min(unknown)}; give any of {', '.join(EXPORTS)}")
    for name in names:
        EXPORTS[name]()
