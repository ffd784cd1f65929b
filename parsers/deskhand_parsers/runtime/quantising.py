"""Turns an ONNX file's products with constant matrices into int8 ones."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

_LARGEST = 64
"""Not 127: without VNNI, x86 adds pairs of products in 16 bits, and larger weights would overflow them."""
_RUNTIME = "com.microsoft"


def quantise(path: Path) -> None:
    """In place. Each input is scaled as it comes, so a result depends on its whole batch."""
    model = onnx.load(path)
    graph = model.graph
    stored = {each.name: each for each in graph.initializer}
    adder_of = {name: node for node in graph.node if node.op_type == "Add" for name in node.input}
    for node in [each for each in graph.node if each.op_type == "MatMul" and each.input[1] in stored]:
        (source, name), adder = node.input, adder_of[node.output[0]]
        weights = numpy_helper.to_array(stored[name])
        scales = np.abs(weights).max(axis=0).clip(1e-12) / _LARGEST
        stored[name].CopyFrom(numpy_helper.from_array(np.rint(weights / scales).astype(np.int8), name))
        graph.initializer.append(numpy_helper.from_array(scales.astype(np.float32), f"{name}.scales"))
        bias = next(each for each in adder.input if each != node.output[0])
        inputs = [source, name, f"{name}.scales", "", bias]
        adder.CopyFrom(helper.make_node("DynamicQuantizeMatMul", inputs, adder.output, domain=_RUNTIME))
        graph.node.remove(node)
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))
    onnx.save(model, path)
