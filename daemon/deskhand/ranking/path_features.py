"""What the scorer of menu paths reads: a shortlist, and how each side answers the other's words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from deskhand.core.text import squashed, words_of
from deskhand.ranking.lexicon import Rows, cosines_to, lexicon, plain, products, unit
from deskhand.ranking.models import Embedder
from deskhand.ranking.path_words import Usage, overlap, root, senses, split
from deskhand.ranking.purposes import purposes
from deskhand.ranking.request import Request
from deskhand.ranking.vocabulary import poles_in

Path = Sequence[str]
Places = NDArray[np.intp]

SHORTLIST = 16
MAX_ASKED, MAX_OWN = 16, 8  # words of a request, and of a path
RECALLED = 12  # the sayings and standard captions nearest to a request
UNLIKE = 0.6  # what a recalled saying loses as an entry gets unlike the one that it was said for
CAPTION, SUBMENU, TITLE = range(3)
_UNDOING = ("un", "de", "dis", "in", "counter", "anti")
_REASON = re.compile(r" (?:so|because|since|as i|damit|weil|para que|porque|pour que|afin|parce) ")


class Sayings(NamedTuple):
    """What people said for entries of other apps."""

    axes: Rows
    vectors: Rows
    """Each saying's embedding, along those axes."""
    entries: Rows
    """The `sketch` of the entry that each was said for."""
    usage: Usage


@dataclass(frozen=True)
class Table:
    """Every array's first axis is the shortlist. Word 0 is the empty one, which pads."""

    shortlist: Places
    words: list[str]
    asked_words: Places
    asked: Rows
    """For each word of the request, how the path answers it."""
    own_words: Places
    own: Rows
    """For each word of the path, how the request asks for it."""
    whole: Rows


class _Entry(NamedTuple):
    caption: str
    name: str
    """The caption after its nearest menu."""
    words: tuple[str, ...]
    levels: tuple[int, ...]
    senses: tuple[int, ...]
    sketch: Rows


def sketch(path: Path) -> Rows:
    """Returns the lexicon's vector of a caption, with a little of its menu's."""
    return _entry(tuple(path)).sketch


@lru_cache(maxsize=4096)
def _entry(path: tuple[str, ...]) -> _Entry:
    names = list(map(plain, path))
    rows = [
        (word, CAPTION if depth == len(path) - 1 else SUBMENU if depth else TITLE, sense)
        for depth, words in reversed(list(enumerate(map(split, names))))
        for word, sense in zip(words, senses(words), strict=True)
    ]
    words, levels, bits = zip(*rows[:MAX_OWN], strict=True)
    caption, menu = lexicon().vectors([names[-1], " ".join(names[-2:-1])])
    mixed = unit(caption + (0.6 if len(path) > 2 else 0.3) * menu)
    return _Entry(names[-1], " ".join(names[-2:]), words, levels, bits, mixed)


def _sides(asked: Sequence[str], name: str) -> tuple[bool, bool, bool]:
    """Whether a name takes a side that the words take, the opposite one, or one that they don't speak of."""
    ours, theirs = _poles(" ".join(asked)), _poles(name)
    roots, own = set(map(root, asked)), set(map(root, split(name)))
    undone = {prefix + word for word in roots ^ own for prefix in _UNDOING}
    is_opposite = any(-pole in ours for pole in theirs - ours) or not undone.isdisjoint(roots ^ own)
    return bool(ours & theirs), is_opposite, bool(theirs - ours)


@lru_cache(maxsize=4096)
def _poles(text: str) -> frozenset[int]:
    return poles_in(words_of(text))


def _held(words: Sequence[str], text: str) -> list[bool]:
    """Which words the text holds, if only inside a compound."""
    return [len(word) > 3 and squashed(word) in squashed(text) for word in words]


def _padded(rows: Sequence[Sequence[int]], length: int, filler: int = 0) -> Places:
    return np.array([[*row, *[filler] * (length - len(row))] for row in rows], np.intp)


def _stacked(*columns: object) -> Rows:
    return np.stack(np.broadcast_arrays(*map(np.asarray, columns)), -1).astype(np.float32)


class Comparison:
    """A request against all of an app's paths, by what takes no network to read."""

    def __init__(self, request: Request, paths: Sequence[Path]) -> None:
        self._request, self._paths = request, paths
        self.text = request.gist.lower()
        self._wish = _REASON.split(self.text)[0]
        """The request without a reason such as "so that it fits"."""
        self._asked = split(self.text)[:MAX_ASKED]
        self._in_wish = np.arange(len(self._asked)) < len(split(self._wish))
        self._entries = [_entry(tuple(path)) for path in paths]
        known = {"": 0}
        self._own = _padded(
            [[known.setdefault(w, len(known)) for w in e.words] for e in self._entries], MAX_OWN
        )
        self._levels = _padded([entry.levels for entry in self._entries], MAX_OWN, -1)
        self._words = list(known)
        spelt = process.cdist(*([*map(squashed, own)] for own in (self._asked, known)), scorer=fuzz.ratio)
        self._spelt = ((spelt - 60) / 40).clip(0)
        self._near = products(lexicon().vectors(self._asked), lexicon().vectors(self._words)).clip(0)
        self._is_content = np.array(
            [request.vocabulary.key(w) not in request.vocabulary.empty for w in self._asked]
        )
        self._synonymous = np.zeros((len(self._asked), *self._own.shape), np.float32)
        any_of_ours = reduce(or_, ours := senses(self._asked))
        for row, entry in enumerate(self._entries):
            for place, bits in enumerate(entry.senses):
                if bits & any_of_ours:
                    self._synonymous[:, row, place] = [overlap(bits, own) for own in ours]
        self._sketches = np.array([entry.sketch for entry in self._entries])

    def by_words(self) -> Rows:
        """Scores each path by the words that it shares with the request, from 0 to about 2."""
        alike = np.maximum(
            np.maximum(self._near, self._spelt)[:, self._own] ** 2, 0.8 * (self._synonymous > 0)
        )
        covered = (alike.max(2) * self._is_content[:, None]).sum(0) / max(1, self._is_content.sum())
        in_caption = self._levels == CAPTION
        said = (alike.max(0) * in_caption).sum(1) / in_caption.sum(1)
        return np.asarray(self._sketched(self.text) + 0.7 * covered + 0.3 * said, np.float32)

    def table(self, embedder: Embedder, sayings: Sayings) -> Table:
        """Shortlists the paths, and has the embedder read only those."""
        meanings = embedder.vectors([self.text, self._wish])
        standard = purposes().by_meaning(meanings[0])
        heard = cosines_to(sayings.vectors, cosines_to(sayings.axes, meanings[0]))
        by_words, usual, recalled = self.by_words(), self._usual(standard), self._recalled(heard, sayings)
        shortlist = np.argsort(-(by_words + 1.5 * (usual + recalled)), kind="stable")[:SHORTLIST]

        entries = [self._entries[at] for at in shortlist]
        read = embedder.vectors([text for entry in entries for text in (entry.caption, entry.name)])
        known = [purposes().known(entry.caption, False) for entry in entries]
        likeness = products(self._sketches[shortlist], sayings.entries)
        scores = _stacked(
            *products(meanings, read[::2]),
            *products(meanings, read[1::2]),
            *(each[shortlist] for each in (by_words, usual, recalled, self._sketched(self._wish))),
            [(standard[each.actions] - UNLIKE * (1 - each.likeness)).max() for each in known],
            (heard - UNLIKE * (1 - likeness)).max(1),
        )
        # Words that surely mean some standard command, which isn't this one, speak for "none of these".
        familiar = standard.max(), heard.max(), [each.likeness.max() for each in known], likeness.max(1)
        others = _stacked(*familiar, *self._plain_facts(shortlist))
        whole = np.hstack([scores, scores - scores.max(0), others])
        return self._word_by_word(embedder, sayings.usage, shortlist, whole)

    def _sketched(self, text: str) -> Rows:
        return cosines_to(self._sketches, lexicon().vectors([text])[0])

    def _usual(self, standard: Rows) -> Rows:
        """Scores each path by the standard captions that the request means most."""
        named = purposes().for_names(standard)
        nearest = np.argsort(-named)[: 2 * RECALLED]
        return self._like(lexicon().vectors([purposes().names[at] for at in nearest]), named[nearest])

    def _recalled(self, heard: Rows, sayings: Sayings) -> Rows:
        """Scores each path by the entries that the likest sayings were said for."""
        nearest = np.argsort(-heard)[:RECALLED]
        return self._like(sayings.entries[nearest], heard[nearest])

    def _like(self, sketches: Rows, strengths: Rows) -> Rows:
        return np.asarray((strengths - UNLIKE * (1 - products(self._sketches, sketches))).max(1))

    def _plain_facts(self, shortlist: Places) -> list[object]:
        entries = [self._entries[at] for at in shortlist]
        depths = np.array([len(self._paths[at]) for at in shortlist])
        return [
            *np.array([_sides(self._asked, e.caption) + _sides(self._asked, e.name) for e in entries]).T,
            depths == 1,
            depths > 2,
            np.log(len(self._paths)) / 4,
            np.log1p(self._is_content.sum()) / 2,
            self._request.says("negations"),
        ]

    def _word_by_word(self, embedder: Embedder, usage: Usage, shortlist: Places, whole: Rows) -> Table:
        used, own = np.unique(np.append(self._own[shortlist], 0), return_inverse=True)
        own, words = own[:-1].reshape(-1, MAX_OWN), [self._words[at] for at in used]
        meant = products(embedder.vectors(self._asked), embedder.vectors(words)).clip(0)
        kinds = self._spelt[:, used], self._near[:, used], meant, *usage.between(self._asked, words)
        synonymous = self._synonymous[:, shortlist]
        # Its axes are the path, the request's word, the path's word and the kind of likeness.
        pairs = _stacked(*(kind[:, own] for kind in kinds), synonymous, synonymous > 0).swapaxes(0, 1)
        pairs *= (own > 0)[:, None, :, None]

        in_caption = (pairs * (self._levels[shortlist] == CAPTION)[:, None, :, None]).max(2)
        in_path, by_wish = pairs.max(2), (pairs * self._in_wish[:, None, None]).max(1)
        asked = [in_caption, in_path, in_path.max(0) - in_path, self._about_asked(usage, shortlist)]
        said = [pairs.max(1), by_wish, self._about_own(usage, shortlist, used, own)]
        return Table(
            shortlist,
            [*words, *self._asked],
            np.tile(len(words) + np.arange(len(self._asked)), (len(shortlist), 1)),
            np.concatenate(asked, -1),
            own,
            np.concatenate(said, -1),
            whole,
        )

    def _about_asked(self, usage: Usage, shortlist: Places) -> Rows:
        return _stacked(
            [_held(self._asked, self._entries[at].caption) for at in shortlist],
            self._is_content,
            self._in_wish,
            np.arange(len(self._asked)) == self._is_content.argmax(),
            list(map(str.isdigit, self._asked)),
            self._spelt.max(1),
            list(map(bool, senses(self._asked))),
            *usage.about(self._asked).T,
            1 / max(1, self._is_content.sum()),
        )

    def _about_own(self, usage: Usage, shortlist: Places, used: Places, own: Places) -> Rows:
        words, levels = [self._words[at] for at in used], self._levels[shortlist]
        rarity = 1 / np.sqrt(np.bincount(self._own.ravel())[used].clip(1))
        each = _stacked(_held(words, self.text), list(map(str.isdigit, words)), rarity, *usage.about(words).T)
        return _stacked(
            *(levels == level for level in (CAPTION, SUBMENU, TITLE)),
            *each.T[:, own],
            1 / (levels == CAPTION).sum(1, keepdims=True),
        )
