from random import Random

from deskhand.core.secrets import Secrets
from deskhand.core.text import quote


def test_a_secret_that_a_quotation_cut_short_is_concealed():
    secret = Random(0).randbytes(200).hex()
    message = f"{'The field shows other text. ' * 20}{quote(secret)} was typed."
    assert secret[:12] not in Secrets([secret]).conceal(message)
