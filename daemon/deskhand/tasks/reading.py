"""Decides how an instruction is to be read."""

from __future__ import annotations

from deskhand.tasks.words import read_steps


def check_words(words: str) -> None:
    """Refuses bad words before any model loads."""
    read_steps(words)
