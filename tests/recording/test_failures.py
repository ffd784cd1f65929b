from deskhand.control.client import HungError
from deskhand.errors import error_for


def test_a_failure_that_crosses_the_socket_keeps_its_words():
    error = error_for("failed")("Nothing was recorded.")
    assert str(error) == "Nothing was recorded."
    assert not isinstance(error, HungError)
