"""parse, locate and rank: questions that only look. The daemon and a lone command answer them alike."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from deskhand.actions.matching import Matcher
from deskhand.actions.selectors import unique_target, written
from deskhand.core.errors import BadInputError, translate_errors
from deskhand.core.paths import Paths
from deskhand.desktop.frame import Frame
from deskhand.engine.inputs import Input
from deskhand.engine.store.picks import Picks
from deskhand.engine.view import Snapshot, View
from deskhand.ipc.wire import Message, validated
from deskhand.language.intents import commands_in
from deskhand.language.verbs import MAX_INSTRUCTION_LENGTH
from deskhand.ranking.results import Candidate, Listed
from deskhand.server.models import Models
from deskhand_parsers.geometry import Box
from deskhand_parsers.images import draw, load_image
from deskhand_parsers.markup import screen_html
from deskhand_parsers.screen import Element

MAX_CANDIDATES = 10_000
REMEMBERED_IMAGES = 64


class Query(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class ParseQuery(Query):
    image: Path | None = None
    html: bool = False
    draw: Path | None = None
    targets: bool = False


class LocateQuery(Query):
    image: Path | None = None
    instruction: str = Field(max_length=MAX_INSTRUCTION_LENGTH)
    targets: bool = False


class ListedCandidate(Query):
    tag: str | None = None
    label: str | None = None
    text: str | None = None
    box: tuple[float, float, float, float] | None = None
    attributes: dict[str, Any] | None = None

    def listed(self) -> Listed:
        box = Box(*map(round, self.box)) if self.box else None
        attributes = {
            name: str(value).encode(errors="replace").decode()  # JavaScript cuts text amid a surrogate pair
            for name, value in (self.attributes or {}).items()
            if value is not None
        }
        return Listed(self.tag or "", self.label or "", self.text or "", box, attributes)


class RankQuery(Query):
    task: str = Field(max_length=MAX_INSTRUCTION_LENGTH)
    history: list[str] | None = None
    candidates: list[ListedCandidate] = Field(max_length=MAX_CANDIDATES)


class Queries:
    def __init__(self, models: Models, look: Callable[[], View]) -> None:
        self._models = models
        self._look = look
        self._lock = threading.Lock()
        self._views: dict[tuple[Path, int, int], View] = {}

    def answer(self, op: str, request: Message) -> Message:
        with self._lock, translate_errors():
            if op == "parse":
                return self._parse(validated(ParseQuery, request))
            if op == "locate":
                return self._locate(validated(LocateQuery, request))
            return self._rank(validated(RankQuery, request))

    def _parse(self, query: ParseQuery) -> Message:
        view = self._see(query.image)
        screen, frame = view.screen, view.snapshot.frame
        if query.draw:
            try:
                draw(frame.image, screen).save(query.draw)
            except (OSError, ValueError) as error:
                raise BadInputError(
                    f"Can't write {query.draw}: {error}. Give a writable .png path."
                ) from error
        if query.html:
            return {"html": screen_html(screen)}
        answer: Message = {
            "size": screen.size,
            "elements": [_element_json(element) for element in screen.elements + screen.empty_cells],
            "regions": [
                {"id": r.id, "kind": r.kind, "name": r.name, "box": r.box, "parent": r.parent}
                for r in screen.regions
            ],
        }
        if query.targets:
            for element, entry in zip(screen.elements, answer["elements"], strict=False):
                entry["target"] = self._target_for(element, view)
        if query.image is None:
            answer["monitors"] = [
                {"box": m.pixels, "origin": m.origin, "scale": m.scale} for m in frame.monitors
            ]
        return answer

    def _locate(self, query: LocateQuery) -> Message:
        words, writes = target_of(query.instruction)
        view = self._recall(query.image)
        ranking = self._models.ranker.locate(
            words, view.screen, wants="field" if writes else "any", image=view.snapshot.frame.image
        )
        if query.image is None:
            ranking = Picks(Paths.current().learnt).prefer(words, writes, view, ranking)
        candidates = [_candidate_json(candidate) for candidate in ranking.candidates]
        if query.targets:
            for candidate, entry in zip(ranking.candidates, candidates, strict=True):
                entry["target"] = self._target_for(candidate.element, view)
        return {
            "status": ranking.status,
            "confidence": round(ranking.confidence, 3),
            "best": candidates[0] if candidates else None,
            "alternatives": candidates[1:],
        }

    def _rank(self, query: RankQuery) -> Message:
        listed = [candidate.listed() for candidate in query.candidates]
        scores = self._models.ranker.score(query.task, query.history or [], listed)
        return {"ranking": sorted(range(len(scores)), key=lambda index: -scores[index]), "scores": scores}

    def _see(self, path: Path | None) -> View:
        if path is None:
            return self._look()
        image = load_image(path)
        frame = Frame.of([(Box(0, 0, image.shape[1], image.shape[0]), image)])
        return View(Snapshot(frame), self._models.parser.parse(image))

    def _recall(self, path: Path | None) -> View:
        """A batch asks about the same picture many times. Only its parse is kept, not its pixels."""
        try:
            found = path.stat() if path else None
        except (OSError, ValueError):  # loading it will say what is wrong
            found = None
        if path is None or found is None:
            return self._see(path)
        key = (path, found.st_mtime_ns, found.st_size)
        if key not in self._views:
            if len(self._views) >= REMEMBERED_IMAGES:
                del self._views[next(iter(self._views))]
            view = self._see(path)
            blank = np.broadcast_to(np.uint8(0), view.snapshot.frame.image.shape)
            self._views[key] = View(Snapshot(replace(view.snapshot.frame, image=blank)), view.screen)
        return self._views[key]

    def _target_for(self, element: Element, view: View) -> str:
        return written(unique_target(element, Matcher(view, self._models.ranker)))


def _element_json(element: Element) -> Message:
    return {
        "tag": element.tag,
        "text": element.text,
        "label": element.label,
        "box": element.box,
        "interactive": element.interactive,
        "region": element.region,
        "state": sorted(element.state),
        "source": element.source,
        "html": element.html,
        "role": element.role,
        "thumb": element.thumb,
        "words": [{"text": w.text, "box": w.box} for w in words] if len(words := element.words) > 1 else [],
    }


def _candidate_json(candidate: Candidate) -> Message:
    element = candidate.element
    return {"box": element.box, "point": element.box.centre, "html": element.html}


def target_of(instruction: str) -> tuple[str, bool]:
    """Returns the words that name an instruction's control, and whether text is to go into it."""
    if not instruction.strip():
        raise BadInputError('The instruction is empty. Say what to find, such as "the Save button".')
    try:
        commands = commands_in(instruction)
    except BadInputError:  # too loose to carry out, but it may still point at something
        return instruction, False
    # In "Confirm the options, and click Export", only the clause with a verb of its own names a control.
    first = Input.of(next((each for each in commands if each.after_verb or each.writes), commands[0]))
    names_one = first.target and first.target.casefold() not in ("it", "this", "that")
    return (first.query, first.writes) if names_one else (instruction, False)
