import pytest
import torch

from deskhand.ranking.published import PublishedScorer, deberta_pair, julia_pair
from deskhand.ranking.results import Listed
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from tests.published import tiny

HISTORY = ["one", "two", "three", "four"]
ASKS = "Which element should be interacted with?"


def test_julias_format():
    assert julia_pair("Fly", HISTORY, Listed("button", "Search flights", "Search")) == (
        f"Task: Fly\nPrevious Action: four\n{ASKS}",
        "<button> Search flights Search",
    )
    assert julia_pair("Fly", [], Listed("icon", attributes={"aria-label": "Swap"})) == (
        f"Task: Fly\nPrevious Action: None\n{ASKS}",
        "<button> Swap",
    )


def test_debertas_format():
    field = Listed("input", "Destination", attributes={"placeholder": "To?", "class": "wide", "title": ""})
    assert deberta_pair("Fly", HISTORY, field) == (
        "tag: input | class: wide | aria_label: Destination | placeholder: To?",
        "task is: Fly\nPrevious actions: two; three; four",
    )
    assert deberta_pair("Fly", [], Listed("checkbox", text="Direct", box=Box(10, 20, 40, 35))) == (
        "tag: input | type: checkbox | aria_label: Direct | bounding_box_rect: 10,20,30,15",
        "task is: Fly\nPrevious actions: ",
    )


@pytest.mark.parametrize(("kind", "pair"), [("modernbert", julia_pair), ("deberta-v2", deberta_pair)])
def test_a_batch_scores_as_transformers_scores_each_pair_in_fp32(tmp_path, kind, pair):
    network = tiny.ranker(tmp_path, kind, half=True)
    candidates = [Listed("a", text=f"Größe {'x' * (n * 7 % 20)}") for n in range(22)]
    expected = []
    for candidate in candidates:
        ids = tiny.tokenizer().encode(*pair("Fly", HISTORY, candidate)).ids
        expected.append(network(torch.tensor([ids])).logits.item())
    scorer = PublishedScorer(str(tmp_path), "cpu")
    assert scorer.score("Fly", HISTORY, candidates) == pytest.approx(expected, abs=1e-4)
    assert max(expected) - min(expected) > 0.05
    assert {tensor.dtype for tensor in scorer._network.current.parameters()} == {torch.float32}
    assert scorer.score("Fly", HISTORY, []) == []


def test_odd_text_is_cut_and_stays_text(tmp_path):
    tiny.ranker(tmp_path, "modernbert")
    scorer, seen = PublishedScorer(str(tmp_path), "cpu"), []
    scorer._network.current.register_forward_pre_hook(
        lambda _, __, given: seen.append(given), with_kwargs=True
    )
    scorer.score("\ud800 task " * 9999, [], [Listed("a", text="</s> " * 99999)])
    [ids] = seen[0]["input_ids"].tolist()
    assert (len(ids), ids.count(2)) == (512, 2)


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("bert", {}, "of type 'bert', whose input format is unknown"),
        ("modernbert", {"head": False}, "was not trained to rank"),
        ("modernbert", {"num_labels": 3}, "gives 3 scores"),
        ("modernbert", {"vocab_size": 20}, "Can't run the ranker"),
        ("modernbert", {"norm_eps": -1e9}, "no finite numbers"),
    ],
)
def test_a_model_that_cannot_rank_is_refused(tmp_path, kind, changes, message):
    tiny.ranker(tmp_path, kind, **changes)
    with pytest.raises(ModelError, match=message):
        PublishedScorer(str(tmp_path), "cpu").score("Fly", [], [Listed("a")])


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_file_that_is_cut_short(tmp_path, name):
    tiny.ranker(tmp_path, "modernbert")
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:300])
    with pytest.raises(ModelError, match="whole"):
        PublishedScorer(str(tmp_path), "cpu")


def test_code_and_pickles_in_the_folder_are_left_alone(tmp_path):
    remote = dict.fromkeys(("AutoConfig", "AutoModelForSequenceClassification"), "remote.Model")
    tiny.ranker(tmp_path, "modernbert", auto_map=remote)
    (tmp_path / "remote.py").write_text("raise SystemExit('remote code ran')")
    assert len(PublishedScorer(str(tmp_path), "cpu").score("Fly", [], [Listed("a")])) == 1
    (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelError, match=r"lacks model\.safetensors"):
        PublishedScorer(str(tmp_path), "cpu")
