from deskhand.core.errors import error_for
from deskhand.ipc.client import HungError


def test_a_failure_that_crosses_the_socket_keeps_its_words():
    error = error_for("failed")("Nothing was recorded.")
    assert str(error) == "Nothing was recorded."
    assert not isinstance(error, HungError)
