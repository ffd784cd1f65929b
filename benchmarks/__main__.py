"""Runs the speed, ranking and drift benchmarks in turn, and exits 1 if any of them misses a target."""

from __future__ import annotations

import argparse
import subprocess
import sys

BENCHMARKS = ("speed", "ranking", "drift")


def main() -> int:
    argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__).parse_args()
    # Each has its own process, since two of them move theirs onto a private desktop.
    codes = {name: subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]) for name in BENCHMARKS}
    for name, code in codes.items():
        print(f"{name}: {'MISS' if code else 'pass'}")
    return int(any(codes.values()))


if __name__ == "__main__":
    sys.exit(main())
