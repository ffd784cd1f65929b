"""Reads the task files."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

HALVES = ("open", "sealed")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Line(Strict):
    """One of the fact's lines matches."""

    line: re.Pattern[str]


class Earlier(Strict):
    """The fact reads as it did before the task, or as the fact `was` did, but for the replacements."""

    was: str = ""
    replace: dict[str, str] = {}


Expectation = re.Pattern[str] | Line | Earlier


class Task(Strict):
    id: str
    app: str
    words: str
    language: Literal["en", "de", "es", "fr", "pt"] = "en"
    opens: list[str] = []
    windows: list[str] = []
    before: list[str] = []
    after: list[str] = []
    risky: bool = False
    expect: dict[str, Expectation]
    may_change: list[str] = []


def load(half: str) -> list[Task]:
    tables = tomllib.loads(Path(__file__).with_name(f"{half}.toml").read_text(encoding="utf-8"))
    return [Task(id=name, **table) for name, table in tables.items()]
