from random import Random

import pytest

from deskhand.core.secrets import Secrets
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from tests.support.painted import at, painted


def test_a_secret_that_a_quotation_cut_short_is_concealed():
    secret = Random(0).randbytes(200).hex()
    message = f"{'The field shows other text. ' * 20}{quote(secret)} was typed."
    assert secret[:12] not in Secrets([secret]).conceal(message)


@pytest.mark.parametrize("shown", ["hunter2pass", "hunter2pa5s", "hunt…"])
def test_a_secret_is_masked_whole_misread_or_cut_and_the_rest_is_kept(shown):
    message = f"The text “{shown}” is cut off. Widen the window."
    assert Secrets(["hunter2pass"]).conceal(message) == "The text “••••” is cut off. Widen the window."


@pytest.mark.parametrize("name", ["API key", "OTP", "pwd", "Password", "Kennwort"])
def test_the_overlay_hides_what_goes_into_any_secret_field(name):
    field = at("input", "", 0, 0, label=name)
    assert "sk-12345" not in Proposal.at(Input("fill", "it", "sk-12345"), painted(field), field).summary
