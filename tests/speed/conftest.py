import pytest

from deskhand_parsers.parser import Parser


@pytest.fixture(scope="session")
def parser():
    return Parser("cpu")
