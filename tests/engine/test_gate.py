import contextlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import BadInputError, DeclinedError, DeskhandError, ExpiredError
from deskhand.core.settings import ApprovalSettings
from deskhand.engine import gate as gate_module
from deskhand.engine.gate import SEEN_AFTER, Consent, Gate, PromptApproval
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from tests.support.painted import at, painted

VIEW = painted(at("button", "Save", 10, 10), at("button", "Delete account", 300, 200))
SAVE, DELETE = (Proposal.at(Input("click", e.text), VIEW, e) for e in VIEW.screen.elements)


class Bench:
    """A gate whose clock moves half a second for each thing that the person does."""

    def __init__(self):
        self.now = 0.0
        self.shown = []
        self.visible = False
        self.gate = Gate(ApprovalSettings(expires_after=5, rest_expires_after=60), self, lambda: self.now)

    def show(self, question):
        self.shown.append(question)
        self.visible = True

    def clear(self):
        self.visible = False

    def approve(self, choices, consent, *answers, **details):
        pending = list(answers)

        def checkpoint():
            self.now += 0.5
            if pending:
                answer = pending.pop(0)
                answer() if callable(answer) else self.gate.hear(*answer)

        return self.gate.approve(choices, consent, checkpoint, **details)


@pytest.fixture(autouse=True, scope="module")
def _no_real_waiting():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gate_module, "POLL", 0)
        yield


def test_an_approval_works_once_and_expires():
    bench = Bench()
    approval = bench.approve([SAVE], Consent(), ["confirm"])
    approval.spend()
    with pytest.raises(DeskhandError, match="already used"):
        approval.spend()
    late = bench.approve([SAVE], Consent(), ["confirm"])
    bench.now += 6
    with pytest.raises(ExpiredError):
        late.spend()


def test_a_confirm_with_nothing_waiting_is_not_kept_for_later():
    bench = Bench()
    assert not bench.gate.hear("confirm")
    with pytest.raises(ExpiredError):
        bench.approve([SAVE], Consent())


def test_after_a_change_the_confirm_chord_is_deaf_for_a_moment_but_decline_is_not():
    with pytest.raises(ExpiredError):
        Bench().approve([SAVE], Consent(), ["confirm"], change="it moved")
    with pytest.raises(DeclinedError):
        Bench().approve([SAVE], Consent(), ["decline"], change="it moved")
    assert Bench().approve([SAVE], Consent(), ["confirm"], ["confirm"], change="it moved").proposal is SAVE


def test_approving_the_rest_lapses():
    bench, consent = Bench(), Consent()
    bench.approve([SAVE], consent, ["confirm_rest"])
    assert not bench.approve([SAVE], consent).asked
    bench.now += 61
    with pytest.raises(ExpiredError):
        bench.approve([SAVE], consent)


def test_confirming_one_of_several_needs_its_number():
    bench = Bench()
    with pytest.raises(BadInputError, match="--choice"):
        bench.approve(
            [SAVE, DELETE], Consent(), lambda: bench.gate.confirm(SAVE.id, None, False), unsure=True
        )
    second = bench.approve(
        [SAVE, DELETE], Consent(), lambda: bench.gate.confirm(SAVE.id, 2, False), unsure=True
    )
    assert second.proposal is DELETE


keys = st.sampled_from(
    [["confirm"], ["confirm_rest"], ["decline"], ["choose", 1], ["choose", 2], ["choose", 9]]
)
flags = st.booleans()


@given(st.sampled_from([[SAVE], [DELETE], [SAVE, DELETE]]), flags, flags, flags, st.lists(keys, max_size=5))
def test_whatever_is_pressed_nothing_passes_unapproved(choices, unattended, allow_risky, rest, answers):
    bench, unsure = Bench(), len(choices) > 1
    with contextlib.suppress(DeskhandError):
        approval = bench.approve(choices, Consent(unattended, allow_risky, rest), *answers, unsure=unsure)
        if approval.asked:
            assert ["confirm"] in answers or ["confirm_rest"] in answers
            assert list(bench.shown[-1].choices) == [approval.proposal]
        else:
            assert (unattended or rest) and not unsure
            assert approval.proposal is SAVE or allow_risky
    assert not (unattended and bench.shown)
    assert not bench.visible
    assert bench.gate.waiting is None


def test_approving_the_rest_does_not_cover_what_replaces_this_steps_control():
    bench, consent = Bench(), Consent()
    first = bench.approve([SAVE], consent, ["confirm_rest"])
    with pytest.raises(ExpiredError):
        bench.approve([SAVE], consent, change="it moved", was_asked=first.asked)


def test_keys_whose_window_lost_the_focus_are_refused_in_plain_words():
    keys = Proposal.at_focus(Input("press", keys=("f5",)), VIEW)
    with pytest.raises(DeskhandError, match="Another window took the keyboard"):
        Bench().approve([keys], Consent(unattended=True), unsure=True)


def test_a_seen_outline_approves_its_click_once_and_a_failed_recheck_asks():
    bench, consent = Bench(), Consent(sighting=PromptApproval(SAVE, SEEN_AFTER))
    approval = bench.approve([Proposal.at(SAVE.step, VIEW, SAVE.target)], consent)
    assert approval.asked and not bench.shown
    with pytest.raises(ExpiredError):
        bench.approve([SAVE], consent)
    with pytest.raises(ExpiredError):  # the chord is deaf, as after any change
        bench.approve([SAVE], consent, ["confirm"], change="it moved", was_asked=approval.asked)
    bench.now += 6
    with pytest.raises(ExpiredError):
        approval.spend()


PUBLISH = replace(SAVE, target=replace(SAVE.target, text="Publish"))
NEVER_BY_OUTLINE = [
    DELETE,
    replace(SAVE, target=replace(SAVE.target, state=frozenset({"disabled"}))),
    replace(SAVE, target=replace(SAVE.target, source="icon")),
    replace(SAVE, target=None),
    replace(SAVE, step=replace(SAVE.step, from_guest=True)),
    *(
        replace(SAVE, step=Input(action, "Save"))
        for action in ("right_click", "double_click", "type", "fill")
    ),
]
LOOK_ALIKES = [
    PUBLISH,
    replace(SAVE, step=Input("click", "Sav")),
    replace(SAVE, view=replace(VIEW)),
    replace(SAVE, target=replace(SAVE.target, box=SAVE.box.moved(0, 40))),
]
proposals = st.sampled_from([SAVE, *LOOK_ALIKES, *NEVER_BY_OUTLINE])
doubts = st.sampled_from(
    [{}, {}, {}, {"unsure": True}, {"change": "it moved"}, {"more_steps": True}, {"was_asked": True}]
)


@given(proposals, st.none() | proposals, st.floats(-1, 1) | st.just(float("nan")) | st.just(9), doubts, flags)
def test_enter_confirms_just_the_ordinary_click_that_was_seen(seen, other, seconds, doubt, allow_risky):
    bench, proposed = Bench(), other or seen
    consent = Consent(allow_risky=allow_risky, sighting=PromptApproval(seen, seconds))
    with contextlib.suppress(DeclinedError):
        bench.approve([proposed], consent, ["decline"], **doubt)
    confirmed = proposed is seen and seen not in NEVER_BY_OUTLINE and seconds >= SEEN_AFTER and not doubt
    assert bool(bench.shown) != confirmed
    assert consent.sighting is None and not consent.rest_approved


@pytest.mark.parametrize("proposed", [*LOOK_ALIKES, *NEVER_BY_OUTLINE])
def test_an_outline_covers_no_look_alike_and_nothing_but_an_ordinary_click(proposed):
    assert not PromptApproval(SAVE, 9).covers(proposed)
    assert PromptApproval(proposed, 9).covers(proposed) == (proposed in LOOK_ALIKES)
