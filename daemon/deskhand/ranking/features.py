"""What the scorer knows of each way to read a request, and of each item that it could then mean.

A row of its table is one item under one reading, and, if the reading has a landmark, beside one item that may
be that landmark. Features that start with HEARD need our embedder's vector of the words, and those with READ
its vector of the item's name. The scorer was trained with and without each group.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from deskhand.core.text import mentions, same_stem, squashed
from deskhand.ranking.layout import Flags, Offsets, Scores, ranks
from deskhand.ranking.lexicon import Rows, cosines_to, lexicon, products
from deskhand.ranking.literal import Answer, Resolver
from deskhand.ranking.models import Embedder
from deskhand.ranking.purposes import SHARPNESS, Head, purposes
from deskhand.ranking.request import Description, Request, Split
from deskhand.ranking.scene import Scene
from deskhand.ranking.survey import Features, Survey, survey_of
from deskhand.ranking.vocabulary import ARROW, poles_in

HEARD, READ = "heard", "read"
MAX_ANCHORS = 3  # items that may be a reading's landmark
MAX_NEIGHBOURS = 14  # items that are considered beside each
WEAKEST_ANCHOR, ANCHOR_MARGIN, PEER_MARGIN = 0.4, 0.15, 0.12
WEAKEST_NAME = 0.55
SAME_CAPTION, SYNONYM = 0.98, 0.9  # cosines in the lexicon
LOOK_SHARPNESS = 40.0  # that of the icon model
SHORTEST_RUN = 5  # letters that must agree where spaces and endings are in doubt
UNLIKE = 0.5  # what a purpose loses as the name gets unlike that of the standard control
_SIDES = {"beside": ("right", "left"), "row": ("right", "left"), "column": ("below",)}
_PARTICLES = {"in": "out", "out": "in", "on": "off", "off": "on"}  # opposites only after the same word
_OF_AN_ANCHOR = (
    "fit",
    "request shared",
    "name shared",
    "sketch",
    "kind fits",
    "other number",
    "counted among peers",
)


@dataclass(frozen=True)
class Block:
    """The rows of one reading with one landmark, or with none."""

    description: Description
    items: NDArray[np.intp]
    features: Features
    split: Split | None = None
    anchor: int | None = None


class Evidence:
    def __init__(self, request: Request, scene: Scene, embedder: Embedder | None) -> None:
        """`embedder` is ours, or None."""
        self.request, self.scene, self._embedder = request, scene, embedder
        self.survey = survey_of(scene)
        self.overlap = Overlap(request, self.survey)
        self._described: dict[tuple[Description, str], Features] = {}

    @cached_property
    def literal(self) -> Answer | None:
        """What fits a strict reading of the words."""
        return Resolver(self.scene).answer(self.request.readings, field=self.request.field)

    @cached_property
    def blocks(self) -> list[Block]:
        """The first has every item, with all the words as its description."""
        request = self.request
        splits = [*request.splits, *self._implied()] if self.scene.frame.area else []
        if self._embedder:
            names = (each.name for split in splits for each in (split.head, *split.landmarks))
            self._embedder.vectors([request.gist.lower(), request.whole.name, *names])  # in one run
        shared = self.survey.features | self._request_features()
        related = [block for split in splits for block in self._related(split, shared)]
        fits = [float(block.features["anchor fit"]) for block in related if block.split in request.splits]
        whole = shared | self.described(request.whole, request.gist.lower())
        whole |= {"unsplit": 1.0, "landmark elsewhere": max(fits, default=0.0)}
        whole |= {"fit of its entry": self.survey.under_headlines(whole["fit"])}
        whole |= with_lead("spelt in it", self._spelt_in(request.gist))
        return [Block(request.whole, np.arange(len(self.scene.items)), whole), *related]

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """The item of each row."""
        return np.concatenate([block.items for block in self.blocks])

    def table(self, names: Sequence[str], beam: Sequence[int] = ()) -> Scores:
        """A column for each name. With a beam, it embeds the names of those items and fills READ."""
        columns, table = (
            {name: at for at, name in enumerate(names)},
            np.zeros((len(names), len(self.owners)), "f"),
        )
        start = 0
        for block, read in zip(self.blocks, self._read(beam), strict=True):
            end = start + len(block.items)
            for name, values in (block.features | read).items():
                if name in columns:
                    table[columns[name], start:end] = values
            start = end
        return table.T

    def names(self) -> list[str]:
        """Of the features that it has. Any other is 0."""
        groups = (*(block.features for block in self.blocks), *self._read([0]))
        return [name for group in groups for name in group]

    def row(self, number: int) -> tuple[Block, int]:
        """The block of a row, and the row's place in it."""
        for block in self.blocks:
            if number < len(block.items):
                return block, number
            number -= len(block.items)
        raise IndexError(number)

    def cosines(
        self, embedder: Embedder, texts: Sequence[str], beam: Sequence[int], head: Head | None = None
    ) -> Scores:
        """For each text and item, the cosine to the item's nearest name. It is 0 outside the beam."""
        survey = self.survey
        read = np.flatnonzero(np.isin(survey.owners, beam) & survey.is_named)
        vectors = embedder.vectors([*texts, *(survey.names[at] for at in read)])
        vectors = head(vectors) if head else vectors
        cosines = np.zeros((len(texts), len(survey.names)), np.float32)
        cosines[:, read] = products(vectors[: len(texts)], vectors[len(texts) :])
        return np.asarray(survey.best(cosines))

    def _read(self, beam: Sequence[int]) -> list[Features]:
        if not (self._embedder and len(beam)):
            return [{} for _ in self.blocks]
        texts = [self.request.gist.lower(), *(block.description.name for block in self.blocks)]
        read: list[Features] = [{READ: 1.0} for _ in self.blocks]
        for way, head in ((READ, None), (f"{READ} finely", purposes().head)):
            sentence, *names = self.cosines(self._embedder, texts, beam, head)
            for features, block, name in zip(read, self.blocks, names, strict=True):
                name = name * bool(block.description.name)
                both = with_lead(f"{way} name", name)
                both |= with_lead(f"{way} words", name if block.split else sentence)
                features |= _picked(both, block.items)
        return read

    def _spelt_in(self, text: str) -> Scores:
        """How well each name occurs in the text, whatever its spaces, and if it was cut off or misread."""
        said = squashed(text)
        return np.asarray(
            self.survey.best(
                [
                    fuzz.partial_ratio(key, said, score_cutoff=75) / 100 * min(1, len(key) / 10)
                    if SHORTEST_RUN <= len(key) <= len(said)
                    else 0
                    for key in self.survey.keys
                ]
            ),
            np.float32,
        )

    def _implied(self) -> Iterator[Split]:
        """A reading for each name on the screen that the words hold besides something else."""
        request, overlap = self.request, self.overlap
        landmarks = [set(each.places) for split in request.splits for each in split.landmarks]
        for places in overlap.mentions()[:2]:
            split = request.around(places)
            if (split.head.content or split.head.kind) and not any(places <= own for own in landmarks):
                yield split

    def _request_features(self) -> Features:
        request, survey = self.request, self.survey
        hinted = np.array([any(map(item.match, request.hinted)) for item in self.scene.items], np.float32)
        features: Features = {
            f"says {name}": request.says(name) for name in ("results", "pages", "negations")
        }
        # On a screen, a sure answer never comes to the scorer, which would learn nothing else from it.
        if (answer := self.literal) and (request.listed or not answer.sure):
            fits = np.array([item in answer.items for item in self.scene.items])
            features |= {"literal": fits, "surely literal": fits & answer.sure, "another literal": ~fits}
        return features | {
            "hinted": hinted,
            "another hinted": hinted.max() - hinted,
            "of a list": request.listed,
            "for typing": request.field,
            "names something": bool(request.named),
            "in English": request.vocabulary.language == "en",
            "gives a direction": any(split.relation not in ("in", "of") for split in request.splits),
            "asks for the address": survey.features["is the address"] * request.says("address_words"),
            "asks for the task bar": survey.features["in the task bar"] * request.says("task_bar_words"),
            "asks for a headline": survey.features["headline"]
            * (request.says("results") or request.says("pages")),
            HEARD: self._embedder is not None,
        }

    def described(self, description: Description, words: str = "") -> Features:
        """How well each item fits a description. `words` is all of its text, where that may be a purpose."""
        if (description, words) not in self._described:
            features = self.overlap.features(description) | _kind_features(description, self.survey)
            features |= self._meaning_features(description.name, words or description.name)
            sure = np.maximum(
                (features["name shared"] + 2 * features["request shared"]) / 3, features["sketch"]
            )
            vague = np.maximum(features.get(f"{HEARD} purpose", 0), 1.5 * features.get(f"{HEARD} look", 0))
            fit = np.maximum(sure, 0.8 * vague) * (1 - 0.6 * features["other number"])
            # Words that name nothing on the screen, as in "the little empty box", leave the kind to decide.
            is_a_name = bool(description.content) and (fit.max() >= WEAKEST_NAME or not description.kind)
            fit = (fit if is_a_name else 0.25 + 0.2 * fit) + 0.15 * features["kind fits"]
            fit += 0.15 * features["role fits"]
            features |= with_lead("fit", fit) | self._place_features(
                description, fit >= fit.max() - PEER_MARGIN
            )
            for side, (others, nearness) in self.survey.neighbours.items():
                features[f"fit {side}"] = nearness * (sure * self.survey.features["is written"])[others]
            self._described[description, words] = features
        return self._described[description, words]

    def _meaning_features(self, name: str, words: str) -> Features:
        survey, table = self.survey, purposes()
        if not words:
            return {"sketch": np.zeros(len(survey.items), np.float32)}
        sketches = lexicon().vectors([name, words])
        sketched = np.maximum(*(survey.best(cosines_to(survey.sketches, sketch)) for sketch in sketches))
        # Surname and Last name are one standard control, however far apart the lexicon has them.
        is_the_same = np.isin(survey.actions, table.called(name)) & (survey.likeness > SAME_CAPTION)
        if is_the_same.any() and not any(mentions(own.replace("-", " "), name) for own in survey.names):
            sketched = np.maximum(sketched, SYNONYM * survey.best(is_the_same.any(1)))
        features = with_lead("sketch", sketched) | self._purpose("said", table.by_words(sketches[1]))
        if self._embedder:
            vectors = self._embedder.vectors([name or words, words])
            meant = table.by_meaning(vectors[1])
            features |= self._purpose(f"{HEARD} purpose", meant)
            features |= self._purpose(f"{HEARD} name's purpose", table.by_meaning(vectors[0]))
            features |= self._look(f"{HEARD} look", table.unadapted(vectors[0]))
            features |= self._look(f"{HEARD} picture", table.picture(meant)) | self._resemblance(meant)
        return features

    def _purpose(self, name: str, meant: Rows) -> Features:
        survey = self.survey
        own = survey.best((meant[survey.actions] - UNLIKE * (1 - survey.likeness)).max(1) * survey.is_named)
        # Where "Export" fits far better than the "Import" that is there, Export is meant.
        return with_lead(name, own) | {f"{name} behind any": np.maximum(own - meant.max(), -0.5)}

    def _look(self, name: str, vector: Rows) -> Features:
        cosines = cosines_to(self.survey.looks, vector)
        return self._of_looks(name, cosines) | {f"{name} chance": self._chances(LOOK_SHARPNESS * cosines)}

    def _of_looks(self, name: str, values: Scores) -> Features:
        return {key: own * self.survey.features["has a look"] for key, own in with_lead(name, values).items()}

    def _chances(self, logits: Scores) -> Scores:
        """Among the items that have a look."""
        own = logits[self.survey.pictured]
        return self.survey.of_pictured(np.exp(own - np.logaddexp.reduce(own)))

    def _resemblance(self, meant: Rows) -> Features:
        """Takes what an icon looks like as its name."""
        survey = self.survey
        weights = np.exp(LOOK_SHARPNESS * (survey.look_likeness - survey.look_likeness[:, :1]))
        wanted = meant[survey.look_actions] - meant.max()
        shares = (weights * np.exp(SHARPNESS * wanted)).sum(1) / weights.sum(1)
        return self._of_looks(f"{HEARD} resemblance", survey.of_pictured(1 + np.log(shares + 1e-4) / 10))

    def _place_features(self, description: Description, peers: Flags) -> Features:
        survey, (across, down) = self.survey, description.sides
        features: Features = {
            "is a peer": peers,
            "peers": np.log(peers.sum()),
            "gives a side": bool(across or down),
        }
        features["counted among peers"] = 0.0
        if across or down:
            outward = across * survey.x + down * survey.y
            features |= {
                "on the named side": across * survey.x,
                "at the named end": down * survey.y,
                "outward in its window": across * survey.window_x + down * survey.window_y,
                "outermost peer": 1 / (1 + ranks(-500 * outward, peers)),
            }
        if any(
            self.request.words[place] in self.request.vocabulary["middle"] for place in description.places
        ):
            features["off centre"] = np.hypot(survey.x, survey.y) - 0.5
        if description.ordinal or description.row:
            ordinal, row = description.ordinal, description.row
            features |= {"gives a count": 1.0, "counted among peers": survey.counted(peers, ordinal)}
            features["counted headline"] = survey.counted(survey.features["headline"] > 0, ordinal)
            for name, (places, sizes) in survey.groups.items():
                features |= {
                    f"counted in its {name}": _is_at(places, sizes, ordinal),
                    f"its {name}": np.log(sizes),
                }
            features["in the counted row"] = _is_at(*survey.lines, row)
        return features

    def _related(self, split: Split, shared: Features) -> Iterator[Block]:
        survey, head = self.survey, self.described(split.head)
        landmarks = [self.described(landmark) for landmark in split.landmarks]
        first, last = (
            own["fit"] + 0.4 * own["counted among peers"] + 0.2 * own.get("outermost peer", 0)
            for own in (landmarks[0], landmarks[-1])
        )
        anchors = [at for at in np.argsort(-first)[:MAX_ANCHORS] if first[at] >= first.max() - ANCHOR_MARGIN]
        for anchor in anchors if first.max() >= WEAKEST_ANCHOR else ():
            features = shared | head | _pair_features(split, survey, anchor, head["fit"])
            if split.relation == "between":
                ends = survey.boxes[:, [anchor, last.argmax()]]
                span = np.concatenate([ends[:2].min(1), ends[2:].max(1)])
                features["between them"] = Offsets(survey.boxes, span).inside & (last < last.max())
            features |= {
                f"anchor {name}": np.broadcast_to(landmarks[0][name], first.shape)[anchor]
                for name in _OF_AN_ANCHOR
            }
            features |= {f"anchor {name}": survey.features[name][anchor] for name in survey.families}
            features |= {"anchor behind best": first[anchor] - first.max(), "anchors": np.log(len(anchors))}
            promise = 4 * head["fit"] + features["on that side"] + 2 * features["counted there"]
            items = np.argsort(0.7 * features["distance"] - promise)[:MAX_NEIGHBOURS]
            yield Block(split.head, items, _picked(features, items), split, int(anchor))


class Overlap:
    """Compares each word of a request with each word of a scene, by spelling and by the lexicon."""

    def __init__(self, request: Request, survey: Survey) -> None:
        self._request, self._survey = request, survey
        same = np.zeros((len(request.words), len(survey.words)), bool)
        for place, word in enumerate(request.words):
            alike = (at for at in survey.starting.get(word[:1], ()) if _are_kin(word, survey.words[at]))
            same[place, [*alike, *survey.compounds.get(word, ())]] = True
        near = np.maximum(same, products(lexicon().vectors(request.spelt), survey.word_sketches))
        self._same, self._near = same[:, survey.name_words.places], near[:, survey.name_words.places]
        self.held: Flags = survey.name_words.best(self._same)
        """For each word of the request and each name, whether the name has it."""
        self.nearly: Scores = survey.name_words.best(self._near)
        self._around = survey.context_words.best(near[:, survey.context_words.places])

    def shares(self, places: Sequence[int]) -> tuple[Scores, Scores]:
        """For each name, the share of its words that these places have, exactly and nearly."""
        mean = self._survey.name_words.mean
        return mean(self._same[list(places)].any(0)), mean(self._near[list(places)].max(0, initial=0))

    def mentions(self) -> list[frozenset[int]]:
        """Where the request has a whole name of the scene, longest first."""
        content = set(self._request.whole.content)
        whole = np.flatnonzero(self.shares(range(len(self._request.words)))[0] == 1)
        found = dict.fromkeys(frozenset(np.flatnonzero(self.held[:, name]).tolist()) for name in whole)
        return sorted((places for places in found if places & content), key=len, reverse=True)

    def features(self, description: Description) -> Features:
        survey, content = self._survey, list(description.content)
        exactly, nearly = (survey.best(share) for share in self.shares(description.places))
        held, near = survey.best(self.held[content]), survey.best(self.nearly[content])
        # A word that many items have says little.
        worth, count = 1 / np.sqrt(held.sum(1, keepdims=True).clip(1)), max(1, len(content))
        words = [self._request.words[place] for place in description.places]
        spare = [
            term.places[0]
            for term in self._request.terms
            if term.part in ("side", "ordinal", "kind", "relation")
        ]
        numbers = [place for place in content if self._request.words[place].isdigit()]
        return {
            "name shared": exactly,
            "whole name shared": (exactly == 1) & held.any(0),
            "request shared": held.sum(0) / count,
            "rare words shared": np.minimum(3, (held * worth).sum(0)),
            "first word shared": held[:1].any(0),
            "grammar shared": survey.best(self.held[[at for at in spare if at in description.places]]).any(0),
            "nearest word": near.max(0, initial=0),
            "context adds": (self._around[content] - np.maximum(near, 0.4)).clip(0).sum(0),
            "other number": ~survey.best(self.held[numbers]).all(0) & (survey.has_a_number | (count <= 2)),
            "opposite": survey.best(opposed(words, survey)),
            "words": np.log1p(len(content)),
            "has a name": bool(content),
            "points": description.points,
            **with_lead("name near", nearly),
            **with_lead("request near", near.sum(0) / count),
        }


def _are_kin(one: str, other: str) -> bool:
    """True for two forms of a word, and for Install and installation."""
    short, long = sorted((one, other), key=len)
    return same_stem(one, other) or (len(short) > SHORTEST_RUN and short.isalpha() and long.startswith(short))


def opposed(words: Sequence[str], survey: Survey) -> Flags:
    """Marks the names that have the opposite of one of the words, where neither has the other's own."""
    ours = poles_in([*words, *_orders(words)])
    against = {-pole for pole in ours} - ours
    turned = {
        f"{word} {_PARTICLES[particle]}" for word, particle in pairwise(words) if particle in _PARTICLES
    }
    prefixed = {prefix + word for word in words for prefix in ("un", "dis", "de")}
    bare = {word.removeprefix(prefix) for word in words for prefix in ("un", "dis", "de") if len(word) > 5}
    turned |= (prefixed | bare) - set(words)
    return np.array(
        [
            any(-pole not in poles for pole in poles & against) or not turned.isdisjoint(terms)
            for poles, terms in survey.senses
        ]
    )


def _orders(words: Sequence[str]) -> list[str]:
    """Names the sort order that is asked for: an embedding can't tell "high to low" from its reverse."""
    low, high = (
        ("small", "low", "old", "cheap", "earl", "short"),
        ("large", "big", "high", "new", "late", "long"),
    )
    ends = [(one, other) for one, to, other in zip(words, words[1:], words[2:], strict=False) if to == "to"]
    rises = any(
        (one, other) == ("a", "z") or (one.startswith(low) and other.startswith(high)) for one, other in ends
    )
    falls = any(
        (one, other) == ("z", "a") or (one.startswith(high) and other.startswith(low)) for one, other in ends
    )
    return ["ascending"] * rises + ["descending"] * falls


def _kind_features(description: Description, survey: Survey) -> Features:
    features: Features = {"kind fits": 0.0, "role fits": 0.0}
    if kind := description.kind:
        features |= {
            f"asks {kind.name}": 1.0,
            "kind fits": survey.tagged(kind.tags),
            "kind may fit": survey.tagged(kind.tags | kind.mistaken_for),
            "role fits": survey.playing(kind.role),
        }
    if kind is ARROW:
        features["role fits"] |= survey.best(np.array([name.endswith("arrow") for name in survey.names]))
    if area := description.area:
        inside = [any(region.kind in area.regions for region in item.regions[:2]) for item in survey.items]
        features |= {"gives an area": 1.0, "in that area": np.array(inside)}
    return features


def _pair_features(split: Split, survey: Survey, anchor: int, fit: Scores) -> Features:
    """How each item stands to the anchor. The anchor itself stands so to its own label."""
    is_anchor = np.arange(len(survey.items)) == anchor
    offsets = Offsets(
        survey.boxes, np.where(is_anchor, survey.labels[:, [anchor]], survey.extents[:, [anchor]])
    )
    sides = (
        [split.relation] if split.relation in offsets.in_line else _SIDES.get(split.relation, offsets.in_line)
    )
    with_it = survey.windows == survey.windows[anchor]
    on_side = np.any([offsets.in_line[side] for side in sides], axis=0) & with_it
    roughly = np.any([offsets.roughly[side] for side in sides], axis=0) & with_it
    peers = (fit >= fit[with_it].max() - PEER_MARGIN) & with_it & ~is_anchor
    headed, ordinal = survey.headed_by(anchor), split.head.ordinal
    if split.relation in ("in", "of", "implied") and headed.any():
        counted = survey.counted(peers & headed, ordinal)
    else:
        counted = (peers & on_side) * _is_at(
            1 + ranks(offsets.distance, peers & on_side), (peers & on_side).sum(), ordinal
        )
    return {
        f"relation {split.relation}": 1.0,
        "is the anchor": is_anchor,
        "is its labelled control": is_anchor & survey.is_labelled,
        "in its window": with_it,
        "in its region": survey.regions == survey.regions[anchor],
        "under its heading": headed,
        "inside it": offsets.inside & ~is_anchor,
        "on that side": on_side,
        "roughly on that side": roughly,
        "first on that side": on_side / (1 + ranks(offsets.distance, on_side & ~is_anchor)),
        "first peer on that side": on_side / (1 + ranks(offsets.distance, on_side & peers)),
        "first peer roughly there": roughly / (1 + ranks(offsets.distance, roughly & peers)),
        "nearest peer": 1 / (1 + ranks(offsets.distance, peers)),
        "counted there": counted,
        "distance": np.log1p(offsets.distance / survey.line_height),
        "indent": np.arcsinh(offsets.indent / survey.line_height),
        "drop": np.arcsinh(offsets.drop / survey.line_height),
        **{f"in line {side}": flags for side, flags in offsets.in_line.items()},
    }


def _is_at(places: Scores, sizes: Scores, ordinal: int) -> Flags:
    return np.asarray(((places == ordinal) | (places - sizes - 1 == ordinal)) & bool(ordinal))


def with_lead(name: str, values: Scores) -> Features:
    """The values, and by how much each leads the best of the others."""
    second, best = np.sort(np.append(values, 0))[-2:]
    return {name: values, f"{name} lead": values - np.where(values == best, second, best)}


def _picked(features: Features, items: NDArray[np.intp]) -> Features:
    return {name: values[items] if np.ndim(values) else values for name, values in features.items()}
