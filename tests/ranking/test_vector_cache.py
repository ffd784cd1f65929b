import sys

import numpy as np
import pytest

from deskhand.ranking import bert, models
from deskhand.ranking.checkpoints import BASE, checkpoint
from deskhand.ranking.models import cached_vectors


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(models.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def vectors(value, texts=("save", "open"), model="one"):
    return cached_vectors(texts, model, lambda some: np.full((len(some), 3), value, np.float32))


def test_they_are_embedded_again_only_for_other_texts_or_another_model(folder):
    assert [vectors(1).max(), vectors(2).max()] == [1, 1]
    assert [vectors(3, model="two").max(), vectors(4, texts=["save"]).max()] == [3, 4]


@pytest.mark.parametrize("left", [0, 20, 135])
def test_a_file_that_was_cut_short_is_made_again(folder, left):
    vectors(1)
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes()[:left])
    assert [vectors(2).max(), vectors(3).max()] == [2, 2]


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("")
    assert vectors(1).shape == (2, 3)


def test_a_kept_vector_is_the_one_that_the_model_gives(ranker):
    embedder, names = ranker.stages.embedder, ["save as", "zoom in", "left arrow"]
    assert set(names) <= set(embedder._kept)
    assert np.allclose(embedder.vectors(names), embedder._embed(names), atol=1e-3)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows doesn't let an open file be deleted")
def test_word_vectors_outlast_their_cache_file(tmp_path):
    path, rows = tmp_path / "words.npy", [5, 900, 70_000]
    bert.write_words(checkpoint(BASE), rows, path)
    words = bert.read_words(path)
    path.unlink()
    np.testing.assert_allclose(words([2, 0]), bert.Weights(checkpoint(BASE)).words([70_000, 5]), atol=0.01)
