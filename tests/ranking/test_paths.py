import pytest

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
