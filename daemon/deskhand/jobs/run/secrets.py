"""Fetches a job's secrets from the environment or the keyring."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from deskhand.core.diagnostics import Mistakes, SourceLocation
from deskhand.core.errors import BadInputError
from deskhand.core.keys import typable

SERVICE = "deskhand"
PREFIX = "DESKHAND_SECRET_"


def take_secrets(wanted: Mapping[str, SourceLocation]) -> dict[str, str]:
    """Also takes every secret out of the environment, so that no program started from here inherits one."""
    given = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(PREFIX)}
    mistakes = Mistakes()
    secrets = {}
    for name, place in wanted.items():
        variable = PREFIX + re.sub(r"\W", "_", name).upper()
        secrets[name] = given.get(variable) or _from_keyring(name)
        if not secrets[name]:
            mistakes.add(
                place,
                f"the secret “{name}” isn't set. Set {variable}, "
                f"or store it with `keyring set {SERVICE} {name}`.",
            )
        try:
            typable(secrets[name])
        except BadInputError:
            mistakes.add(place, f"the secret “{name}” holds a control character. Set it again without.")
    mistakes.refuse()
    return secrets


def _from_keyring(name: str) -> str:
    import keyring
    from keyring.errors import KeyringError

    try:
        return keyring.get_password(SERVICE, name) or ""
    except KeyringError:  # locked, or there is none
        return ""
