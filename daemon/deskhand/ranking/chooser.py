"""MindAct's second stage: a language model chooses among the ranker's best candidates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from deskhand.ranking.chooser_questions import GROUP, LETTERS, Conceal, describe, question, without_typing
from deskhand.ranking.ranker import MOST_RIVALS, STRETCHED
from deskhand.ranking.results import Candidate, Ranking
from deskhand.settings import NO_CHOOSER, ModelSettings
from deskhand_parsers.runtime import Device
from deskhand_parsers.screen import FIELD_TAGS, Screen

Ask = Callable[[str, str], str | None]
"""From a question and its options' letters to one of those letters, or None for any other reply."""


def load_chooser(settings: ModelSettings, device: Device) -> Chooser | None:
    """None while it is off. A local model imports torch; a remote one connects only when asked."""
    if settings.chooser == NO_CHOOSER:
        return None
    if settings.chooser_url:
        from deskhand.ranking.chooser_remote import RemoteModel

        ask: Ask = RemoteModel(settings.chooser_url, settings.chooser, settings.chooser_timeout).ask
    else:
        from deskhand.ranking.chooser_local import LocalModel

        ask = LocalModel(settings.chooser, device).ask
    return Chooser(ask, settings.chooser_candidates)


class Chooser:
    def __init__(self, ask: Ask, most: int) -> None:
        self._ask, self._most = ask, most

    def reconsider(
        self,
        ranking: Ranking,
        screen: Screen,
        task: str,
        history: Sequence[str],
        conceal: Conceal,
        *,
        wants: Literal["any", "field"] = "any",
    ) -> Ranking:
        """The same candidates, perhaps in another order and with another status. Raises ModelError."""
        # No confidence at all means that the words rule the screen out, as with a landmark that is absent.
        if ranking.literal or not ranking.confidence:
            return ranking
        offered = [
            candidate
            for candidate in ranking.candidates[: self._most]
            if wants == "any" or candidate.element.tag in FIELD_TAGS
        ]
        # In reading order, so that a model's taste for "A" is not taken for agreeing with the ranker.
        offered.sort(key=lambda candidate: screen.elements.index(candidate.element))
        options = describe([candidate.element for candidate in offered], screen, conceal)
        task, history = conceal(task), [conceal(without_typing(action)) for action in history]
        winner = self.choose(task, history, options)
        if winner is None:
            return replace(ranking, status="ambiguous", rivals=1) if ranking.status == "found" else ranking
        if offered[winner] is not ranking.candidates[0]:
            return _offered_first(ranking, offered[winner])
        if ranking.status == "not_found":
            return replace(ranking, status="ambiguous", rivals=1)
        if (
            wants == "any"
            and _lacks_only_confidence(ranking)
            and options.count(options[winner]) == 1
            and self.choose(task, history, options[::-1]) == len(options) - 1 - winner
        ):
            return replace(ranking, status="found", rivals=0)
        return ranking

    def choose(self, task: str, history: Sequence[str], options: Sequence[str]) -> int | None:
        """The place of the option that wins its group and then against the other winners, if one does."""
        left = list(range(len(options)))
        while left:
            winners = []
            for start in range(0, len(left), GROUP):
                group = left[start : start + GROUP]
                asked = question(task, history, [options[place] for place in group])
                answers = dict(zip(LETTERS, group, strict=False))
                if (reply := self._ask(asked, LETTERS[: len(group) + 1])) in answers:
                    winners.append(answers[reply])
            if len(winners) == 1:
                return winners[0]
            left = winners
        return None


def _lacks_only_confidence(ranking: Ranking) -> bool:
    """The ranker holds a match that it has a reason to doubt at STRETCHED, and no model may lift that."""
    element = ranking.candidates[0].element
    is_plain_control = bool(element.name) and element.interactive and element.tag not in FIELD_TAGS
    return ranking.status == "ambiguous" and ranking.confidence > STRETCHED and is_plain_control


def _offered_first(ranking: Ranking, chosen: Candidate) -> Ranking:
    """The two stages disagree, so a person gets both answers."""
    contenders = ranking.candidates[: 1 if ranking.status == "found" else ranking.rivals]
    order = [chosen, *(candidate for candidate in ranking.candidates if candidate is not chosen)]
    candidates = (replace(new, score=old.score) for new, old in zip(order, ranking.candidates, strict=True))
    rivals = min(len({chosen, *contenders}), MOST_RIVALS)
    return Ranking("ambiguous", min(ranking.confidence, chosen.score), tuple(candidates), rivals)
