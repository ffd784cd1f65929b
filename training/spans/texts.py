"""Makes up the texts that goals ask to have typed, by the %names in `kinds.toml`."""

from __future__ import annotations

import random
import re
import string
from collections.abc import Callable, Sequence

from training.ranker.actions import written_actions

_SYLLABLES = [
    start + vowel + end
    for start in ["", "br", "ch", "st", *"bdfghjklmnprstvz"]
    for vowel in [*"aeiouaeioaeio", "é", "ë", "ia"]
    for end in ["", "", *"nlrs"]
]


def without_values(sayings: list[str]) -> list[str]:
    """Those of the ranker's paraphrases with no number, name, quotation or thing to search for."""
    plain = re.compile(r"(?!find|search|look (?:for|up))(?:I|[a-z',-]+)(?: (?:I|[a-z',-]+))*")
    return list(filter(plain.fullmatch, sayings))


def makers(chance: random.Random, common: Sequence[str]) -> dict[str, Callable[[], str]]:
    content = common[150:]  # the commonest are grammar
    sayings = without_values([saying for action in written_actions() for saying in action.taught])

    def drawn(characters: str, fewest: int, most: int) -> Callable[[], str]:
        return lambda: "".join(chance.choices(characters, k=chance.randint(fewest, most)))

    def odd() -> str:
        return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3)))

    def word() -> str:
        return odd() if chance.random() < 0.12 else chance.choice(content)

    return {
        "word": word,
        "Word": lambda: word().capitalize(),
        "saying": lambda: chance.choice(sayings),
        "odd": odd,
        "Odd": lambda: odd().capitalize(),
        "d": drawn(string.digits, 1, 1),
        "n": lambda: str(int(10 ** chance.uniform(0, 2.6))),
        "digits": drawn(string.digits, 3, 6),
        "day": lambda: str(chance.randint(1, 28)),
        "year": lambda: str(chance.randint(1950, 2035)),
        "letter": drawn(string.ascii_lowercase, 1, 1),
        "CAPS": drawn(string.ascii_uppercase, 1, 4),
        "jumble": drawn(string.ascii_letters + string.digits * 2, 2, 9),
        "mark": drawn("!!!?#$%&*@_-", 1, 1),
    }
