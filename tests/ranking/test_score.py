import math

import pytest

from deskhand.ranking.request import Request
from deskhand.ranking.results import Listed
from deskhand.ranking.scene import scene_of
from deskhand.ranking.stages import LIST_BEAM, Stages
from deskhand_parsers.geometry import Box


def best(ranker, task, candidates, history=()):
    scores = ranker.score(task, history, candidates)
    assert len(scores) == len(candidates)
    assert all(map(math.isfinite, scores))
    return scores.index(max(scores))


def test_no_candidates(ranker):
    assert ranker.score("save", [], []) == []


@pytest.mark.parametrize("task", ["", "?", "the second icon below Save at the top right", "word " * 5000])
def test_odd_tasks_and_candidates_get_finite_scores(ranker, task):
    odd = [Listed(""), Listed("x-widget", text="a " * 50000), Listed("a", "Save", box=Box(9, 9, -4, -4))]
    assert best(ranker, task, odd) in range(3)


def test_attributes_name_a_candidate(ranker):
    candidates = [Listed("a", text="Deals"), Listed("input", attributes={"name": "destinationCity"})]
    assert best(ranker, "type Paris into the destination", candidates) == 1


def test_a_goal_moves_on_from_what_was_done(ranker):
    candidates = [Listed("a", text="Flights"), Listed("a", text="Hotels"), Listed("a", text="Careers")]
    task = "Find flights and hotels in Rome"
    first = best(ranker, task, candidates)
    assert best(ranker, task, candidates, [f"[link] {candidates[first].text} -> CLICK"]) == 1 - first


@pytest.mark.parametrize(
    ("task", "index"),
    [
        ("click the third image", 2),
        ("the image above Beach", 3),
        ("the first picture in the second row", 2),
        ("the icon at the top right", 1),
        ("select the second image from the bottom", 2),
        ("Beach", 4),
    ],
)
def test_boxes_give_positions(ranker, task, index):
    grid = [Listed("img", box=Box(x, y, x + 200, y + 200)) for y in (0, 220) for x in (0, 220)]
    assert best(ranker, task, [*grid, Listed("span", text="Beach", box=Box(220, 430, 420, 460))]) == index


def test_the_element_stage_reads_only_a_beam(ranker, monkeypatch):
    embedder, read = ranker.stages.embedder, set()
    vectors = embedder.vectors
    monkeypatch.setattr(embedder, "vectors", lambda texts: read.update(texts) or vectors(texts))
    candidates = [*(Listed("td", text=f"Row {n}") for n in range(2000)), Listed("a", text="Sign out")]
    assert best(ranker, "log out", candidates) == 2000
    assert "sign out" in read
    assert len(read - {"log out"}) <= LIST_BEAM[0][1]


PAGE = [
    Listed("a", text="Help"),
    Listed("a", text="Sign in"),
    Listed("input", attributes={"placeholder": "Search the catalogue"}),
    Listed("button", label="Search"),
    Listed("label", text="Paperback"),
    Listed("label", text="Hardcover"),
    Listed("a", text="Privacy policy"),
]
TYPED = "[textbox]  Search the catalogue -> TYPE: astronomy"


@pytest.mark.parametrize(
    ("history", "index"), [([TYPED], 3), ([TYPED, "[button]  Search -> CLICK"], 5)], ids=["submit", "filter"]
)
def test_a_goal_goes_step_by_step(ranker, history, index):
    assert best(ranker, "Get me a hardcover book on astronomy for beginners", PAGE, history) == index


def test_a_published_scorer_orders_the_beam_and_gets_the_candidates_as_they_came(ranker):
    class Backwards:
        def score(self, task, history, candidates):
            self.given = task, history, candidates
            return [-float(PAGE.index(candidate)) for candidate in candidates]

    published = Backwards()
    scored = Stages(ranker.stages.embedder, published).run(
        Request("sign in", [TYPED], listed=True), scene_of(PAGE), PAGE
    )
    assert list(scored.scores) == sorted(scored.scores, reverse=True)
    assert published.given[:2] == ("sign in", [TYPED])
    assert scored.confidence is None


def test_precedents_tell_the_step_that_no_word_of_the_goal_names(ranker):
    page = [Listed("a", text="Careers"), Listed("button", text="Add to basket"), Listed("a", text="Sign in")]
    history = ["[link]  Kettles -> CLICK", "[link]  Steel Kettle 1.7 L -> CLICK"]
    assert best(ranker, "Get me a steel kettle", page, history) == 1
