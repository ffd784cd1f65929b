from copy import copy

import pytest

from deskhand.ranking.path_features import SHORTLIST
from deskhand.ranking.path_words import Usage, counted, overlap, senses
from deskhand.ranking.paths import path_scorer
from deskhand.ranking.request import Request
from deskhand.tasks.menu_index import SURE
from training.paths import corpus

PATHS = [
    ("File", "Print…"),
    ("File", "Import…"),
    ("Edit", "Preferences"),
    ("Image", "Transform", "Flip Horizontally"),
    ("Image", "Transform", "Flip Vertically"),
    ("Layer", "Transform", "Flip Horizontally"),
    ("Windows", "Workspace 2"),
    *(("Filters", f"Effect {number}") for number in range(300)),
]


@pytest.mark.parametrize(
    ("words", "place"),
    [("I need this on paper", 0), ("die Einstellungen ändern", 2), ("flip the layer horizontally", 5)],
)
def test_the_meant_path_is_the_likeliest(ranker, words, place):
    chances = ranker.rank_paths(words, PATHS)
    assert (len(chances), chances.index(max(chances))) == (len(PATHS), place)
    assert sum(chances) <= 1


@pytest.mark.parametrize("words", ["export the data to a file", "don't print it", "go to workspace 3"])
def test_an_opposite_or_another_number_is_never_sure(ranker, words):
    assert max(ranker.rank_paths(words, PATHS)) <= 0.6


def test_no_paths(ranker):
    assert ranker.rank_paths("print", []) == []


def test_other_words_are_sure_only_while_the_app_has_the_command(ranker):
    words, siblings = "use a different typeface", [("Format", "Bold"), ("Format", "Paragraph…"), *PATHS]
    assert ranker.rank_paths(words, [("Format", "Font…"), *siblings])[0] >= SURE
    assert max(ranker.rank_paths(words, siblings)) < 0.5


@pytest.mark.parametrize("words", ["add a new recipe", "start a new playlist", "create a new calendar"])
def test_a_bare_new_is_not_sure_for_a_thing_that_another_menu_may_have(ranker, words):
    assert (
        max(ranker.rank_paths(words, [("File", name) for name in ("New…", "Open…", "Save", "Quit")])) < SURE
    )


@pytest.mark.parametrize("words", ["", "  ", "?!", "打印", "print " * 500])
def test_odd_words_and_captions_still_get_chances(ranker, words):
    chances = ranker.rank_paths(
        words, [("",), ("Edit", "⋆⋆"), ("a " * 200,), ("File", "Print"), ("File", "Print")]
    )
    assert len(chances) == 5 and min(chances) >= 0 and sum(chances) <= 1 + 1e-6


def test_only_a_shortlist_is_embedded(ranker, monkeypatch):
    embedder, texts = ranker.stages.embedder, set()
    embed = embedder.vectors
    monkeypatch.setattr(embedder, "vectors", lambda wanted: texts.update(wanted) or embed(wanted))
    ranker.rank_paths("apply an effect", PATHS)
    assert SHORTLIST < len(texts) < 5 * SHORTLIST


def test_another_embedder_ranks_but_is_never_sure(ranker):
    embedder = copy(ranker.stages.embedder)
    embedder.adapted = False
    chances = path_scorer().rank(Request("change the settings"), PATHS, embedder)
    assert chances[2] == max(chances) <= 0.6


def test_each_word_of_a_phrase_has_its_synonyms():
    (delete,), asked = senses(["deleting"]), senses(["get", "rid", "of", "bananas"])
    assert [overlap(delete, word) > 0 for word in asked] == [True, True, True, False]


def test_a_word_stands_only_for_what_the_saying_left_unsaid():
    shares, _ = Usage.of(counted([("clone the layer", "Duplicate Layer")])).between(
        ["clone"], ["duplicate", "layer"]
    )
    assert (shares > 0).tolist() == [[True, False]]


def test_every_training_request_names_entries_that_exist():
    cases = corpus.cases()
    assert len({case.family for case in cases}) >= 25
    assert 0.2 < sum(not case.right for case in cases) / len(cases) < 0.4
