"""`python -m ... WHOLE.onnx INPUT,INPUT NAME OUTPUT.onnx` cuts one stage out of a network."""

from __future__ import annotations

import sys

import onnx.utils

if __name__ == "__main__":
    whole, inputs, name, output = sys.argv[1:]
    onnx.utils.extract_model(whole, output, inputs.split(","), [name])
