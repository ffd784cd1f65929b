"""What the encoder and the lexicon learn from: candidates, each with the requests that mean it."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from random import Random
from typing import Any, TypeVar

import torch
from torch.nn import functional

from deskhand.core.text import likeness
from deskhand.ranking.lexicon import key_of, plain
from deskhand.ranking.vocabulary import LANGUAGES
from training.ranker.actions import Action
from training.ranker.app_texts import APPS, AppTexts
from training.ranker.wording import misread, wish

NEIGHBOURS = 8  # controls of one region that stay together, as each other's hard negatives
PARAPHRASES = 0.3  # the weight of telling which other request means the same
SCREEN_LANGUAGES = (*LANGUAGES[1:], "zh", "zh", "ja", "ru")

# Each text comes back in every pass, and there are more than the daemon's caches hold.
_key, _plain, _likeness = cache(key_of), cache(plain), cache(likeness)


@dataclass(frozen=True)
class Lesson:
    requests: list[str]
    candidate: str
    keys: frozenset[str]
    """Lessons that share one are not wrong answers for each other."""


T = TypeVar("T")
Group = list[Lesson]
Embed = Callable[[Sequence[str]], Any]


class Lessons:
    """Draws groups of lessons from the written actions and from the apps that aren't held out."""

    def __init__(self, actions: Sequence[Action], texts: AppTexts, random: Random) -> None:
        self._actions, self.random = actions, random
        self.helps = {app: pairs for app, pairs in texts.helps.items() if app not in APPS["held_out"]}
        self.translations: dict[str, dict[str, list[str]]] = {}
        self._users: Counter[str] = Counter()
        for app in self.helps:
            for english, others in texts.translations[app].items():
                self._users[english.lower()] += 1
                for language, text in others.items():
                    self.translations.setdefault(english.lower(), {}).setdefault(language, []).append(text)

    def texts(self) -> Iterator[str]:
        """All that a lesson may hold. What was written comes three times, since each of its words matters."""
        for english, others in self.translations.items():
            yield from (english, *(text for own in others.values() for text in own))
        yield from (text for pairs in self.helps.values() for _, text in pairs)
        yield from 3 * [text for action in self._actions for text in (*action.sayings, *action.captions)]

    def translated(self, text: str, language: str) -> str:
        """As some app has it in that language, or else in English."""
        return self.random.choice(self.translations.get(text.lower(), {}).get(language, [text])) or text

    def shown(self, caption: str, language: str) -> str:
        """The same each time, so that a label and its field keep one name."""
        return (
            self.translations.get(caption.rstrip(".…: ").lower(), {}).get(language, [caption])[0] or caption
        )

    def sayings(self) -> Iterator[Group]:
        """One pass over every taught saying, two of an action at a time, so that it meets many neighbours."""
        random = self.random
        left = {action: random.sample(action.taught, len(action.taught)) for action in self._actions}
        while left := {action: sayings for action, sayings in left.items() if sayings}:
            for _, members in groupby(left, lambda action: action.region):
                # The files list opposites and near misses side by side, so the order is only loosened.
                places = {action: place + random.gauss(0, 2) for place, action in enumerate(members)}
                yield from self._cut(
                    [self._said(a, left[a][:2]) for a in sorted(places, key=places.__getitem__)]
                )
            left = {action: sayings[2:] for action, sayings in left.items()}

    def help_texts(self, max_words: int, *, easy: float = 1) -> Iterator[Group]:
        """One pass over the help texts. Of those that repeat their caption, it keeps the share `easy`."""
        random = self.random
        for pairs in self.helps.values():
            lessons = []
            for name, text in pairs:
                if len(text.split()) <= max_words and (
                    _likeness(name, text) < 0.55 or random.random() < easy
                ):
                    language = random.choice(LANGUAGES) if random.random() < 0.4 else "en"
                    candidate = self.translated(name, self._screen_language(language))
                    keys = frozenset([_key(name), _key(text)])
                    lessons.append(Lesson([self.translated(text, language)], candidate, keys))
            yield from self._cut(lessons)

    def captions(self, max_words: int, *, min_apps: int = 1) -> Iterator[Group]:
        """One pass over the translated texts, each in two of its languages."""
        random, lessons = self.random, []
        for english in sorted(self.translations):
            if len(english.split()) <= max_words and self._users[english] >= min_apps:
                other = self.translated(english, random.choice(list(self.translations[english])))
                asked = self.translated(english, random.choice(("en", "en", "en", *LANGUAGES)))
                if asked.lower() != other.lower():
                    lessons.append(Lesson([asked], other, frozenset([_key(english), _key(other)])))
        yield from self._cut(lessons)

    def _cut(self, lessons: Group) -> Iterator[Group]:
        for start in range(-self.random.randrange(NEIGHBOURS), len(lessons), NEIGHBOURS):
            yield lessons[max(0, start) : start + NEIGHBOURS]

    def _said(self, action: Action, sayings: list[str]) -> Lesson:
        random = self.random
        caption = random.choice([action.captions[0], *action.captions])
        requests = [wish(action, saying, random) for saying in sayings]
        if (other := random.choice(action.captions)) != caption and random.random() < 0.3:
            requests.append(other)
        caption = self.translated(caption, self._screen_language(action.languages.get(sayings[0], "en")))
        return Lesson(requests, misread(caption, random), action.keys)

    def _screen_language(self, spoken: str) -> str:
        return self.random.choices(["en", spoken, self.random.choice(SCREEN_LANGUAGES)], [5, 3, 1.5])[0]


def batches(groups: Sequence[Group], size: int, random: Random) -> Iterator[Group]:
    batch: Group = []
    for group in random.sample(groups, len(groups)):
        batch += group
        if len(batch) >= size:
            yield batch
            batch = []


def by_the_clock(steps: Iterable[T], minutes: float) -> Iterator[tuple[T, float]]:
    """Yields each step with the share of the time that is left, until none is."""
    start = time.monotonic()
    for count, step in enumerate(steps):
        if (left := 1 - (time.monotonic() - start) / (60 * minutes)) <= 0:
            print(f"{count} steps", flush=True)
            return
        yield step, left


def listwise_loss(embed: Embed, batch: Group, sharpness: float) -> Any:
    """Each request chooses among all the batch's candidates, and among its other requests."""
    requests = [request for lesson in batch for request in lesson.requests]
    owner = torch.tensor([place for place, lesson in enumerate(batch) for _ in lesson.requests])
    vectors = embed([*requests, *(_plain(lesson.candidate) for lesson in batch)])
    asked, offered = vectors.split([len(requests), len(batch)])
    holders: dict[str, list[int]] = {}
    for place, lesson in enumerate(batch):
        for key in lesson.keys:
            holders.setdefault(key, []).append(place)
    pairs = torch.tensor([(one, other) for places in holders.values() for one in places for other in places])
    alike = torch.zeros(len(batch), len(batch), dtype=torch.bool).index_put(
        tuple(pairs.T), torch.tensor(True)
    )
    cosines = (asked @ offered.T).masked_fill(alike.clone().fill_diagonal_(False)[owner], -9)
    twins = (owner[:, None] == owner).fill_diagonal_(False)
    paired = twins.any(1)
    among = (asked[paired] @ asked.T).masked_fill(alike[owner[paired]][:, owner] & ~twins[paired], -9)
    paraphrases = (sharpness * among).log_softmax(1)[twins[paired]].sum() / max(1, int(twins.sum()))
    return functional.cross_entropy(sharpness * cosines, owner) - PARAPHRASES * paraphrases


@torch.no_grad()  # type: ignore[untyped-decorator]
def held_out_accuracy(embed: Embed, actions: Sequence[Action]) -> str:
    """How often a held-out saying is nearest to its own English caption among those of its region."""
    cases = [(action, saying) for action in actions for saying in action.held_out]
    texts = [saying for _, saying in cases] + [plain(action.captions[0]) for action in actions]
    vectors = torch.cat([embed(texts[start : start + 200]) for start in range(0, len(texts), 200)])
    hits: dict[str, list[bool]] = {}
    for (action, saying), row in zip(cases, vectors[: len(cases)] @ vectors[len(cases) :].T, strict=True):
        rivals = torch.tensor([other.region == action.region for other in actions])
        kind = f"{'other-language' if saying in action.languages else 'English'} sayings"
        kind += " for new controls" if action.unseen else ""
        hits.setdefault(kind, []).append(actions[row.masked_fill(~rivals, -1).argmax()] is action)
    return ", ".join(f"{sum(own) / len(own):.1%} of {len(own)} {kind}" for kind, own in sorted(hits.items()))
