"""python -m benchmarks.temporal kills|histories|throughput|desktops [--rows N] [--seed N] [--folder PATH]"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.temporal import trials

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("trial", choices=["kills", "histories", "throughput", "desktops"])
parser.add_argument("--rows", type=int, help="for kills and histories")
parser.add_argument("--seed", type=int, help="for kills")
parser.add_argument("--folder", type=Path, help="keeps the logs, the ledger and the server's store")
options = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
with tempfile.TemporaryDirectory() as scratch:
    folder = options.pop("folder", Path(scratch)).absolute()
    folder.mkdir(exist_ok=True)
    print(json.dumps(getattr(trials, options.pop("trial"))(folder, **options), indent=1))
