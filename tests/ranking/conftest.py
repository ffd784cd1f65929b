import pytest

from deskhand.core.settings import EMBEDDER
from deskhand.ranking.ranker import Ranker


@pytest.fixture(scope="session")
def ranker():
    return Ranker("cpu", EMBEDDER)
