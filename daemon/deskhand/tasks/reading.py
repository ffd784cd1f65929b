"""Decides how an instruction is to be read."""

from __future__ import annotations

from deskhand.errors import BadInputError
from deskhand.tasks.step import Step
from deskhand.tasks.words import read_steps


def check_words(words: str) -> None:
    """Refuses bad words before any model loads."""
    read_steps(words)


def single_step(words: str) -> Step | None:
    """The one step that the words ask for, unless they are several steps, a whole goal or bad."""
    try:
        step, *more = read_steps(words)
    except BadInputError:
        return None
    return None if more else step
