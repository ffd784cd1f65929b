"""Runs one check, and prints its finding: python -m deskhand.doctor NAME"""

from __future__ import annotations

import json
import os
import re
import sys
from dataclasses import asdict

from deskhand.core.errors import DeskhandError
from deskhand.doctor import Finding
from deskhand.doctor.checks import CHECKS, Check
from deskhand_parsers.errors import ModelError
from deskhand_service.errors import ServiceError


def _finding(check: Check) -> Finding:
    try:
        return check.run()
    except (DeskhandError, ModelError, ServiceError) as error:  # these end with their fix
        cause, *rest = re.split(r"(?<=\.)\s(?=[A-Z])", str(error), maxsplit=1)
        return Finding(check.if_broken, cause, rest[0] if rest else check.fix)
    except ImportError as error:
        fix = "Install Deskhand again with pip. If a system library is named, install its package."
        return Finding(check.if_broken, f"A library can't be loaded: {error}.", fix)


if __name__ == "__main__":
    print(f"\n{json.dumps(asdict(_finding(CHECKS[sys.argv[1]])))}", flush=True)
    os._exit(0)  # a library that hangs at exit must not cost the finding
