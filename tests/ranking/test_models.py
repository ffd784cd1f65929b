import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from deskhand.core.settings import EMBEDDER, ModelSettings
from deskhand.language.unigram import UNKNOWN
from deskhand.ranking import models
from deskhand.ranking.checkpoints import FILES, checkpoint, fingerprint, is_base
from deskhand.ranking.lexicon import lexicon
from deskhand.ranking.models import Embedder
from deskhand.ranking.ranker import Ranker
from deskhand_parsers.errors import ModelError
from deskhand_parsers.geometry import Box
from deskhand_parsers.parse_cache import Recent
from deskhand_parsers.runtime import loaders
from deskhand_parsers.screen import Element, Screen
from tests.published import tiny

# Unequal lengths, so that padding is compared too.
TEXTS = ["Save", "Zoom In", "Größe ändern", "", "Send a copy of this message to everyone on the list " * 20]


@pytest.fixture
def hub():
    """A hub that has nothing, and notes what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

        do_GET = do_POST = do_HEAD  # noqa: N815

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.asked = asked
        yield server
        server.shutdown()


def run_against(hub, code):
    env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    env["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=120)


def test_torch_agrees_with_onnx_and_both_have_the_adapter(ranker, monkeypatch, capfd):
    ours, cosines = (
        ranker.stages.embedder.vectors(TEXTS),
        ranker.stages.embedder.similarity("save the file", TEXTS),
    )
    monkeypatch.setattr(models, "_onnx", lambda folder, adapter: models._torch(folder, adapter, "cpu"))
    original = Embedder(EMBEDDER, "cpu")
    assert (ours * original.vectors(TEXTS)).sum(axis=1).min() > 0.99  # the graph is in int8
    np.testing.assert_allclose(original.similarity("save the file", TEXTS), cosines, atol=0.02)
    assert cosines.argmax() == 0

    monkeypatch.setattr(models, "_merge", lambda adapter, model: None)
    stock = Embedder(EMBEDDER, "cpu")
    gain = [each.similarity("make it bigger", ["zoom in"])[0] for each in (stock, ranker.stages.embedder)]
    assert gain[1] > gain[0] + 0.1
    assert capfd.readouterr().out == ""


def test_the_earlier_default_stands_for_the_present_one():
    assert ModelSettings(embedder="sentence-transformers/all-MiniLM-L12-v2").embedder == EMBEDDER
    assert ModelSettings(embedder="some/model").embedder == "some/model"


def test_the_kept_pieces_cut_common_words_as_the_whole_tokenizer_does():
    whole = loaders.tokenizer(checkpoint(EMBEDDER) / "tokenizer.json")
    for text in (
        "größe ändern",
        "où est l'aperçu",
        "as configurações",
        "打印预览",
        "сохранить файл",
        "",
        "zoom 100%",
    ):
        assert (
            lexicon().rows[lexicon().tokens(text.upper() if text.isascii() else text)].tolist()
            == whole.encode(text).ids
        )
    assert lexicon().tokens("\ud83d\U000f0000").count(UNKNOWN) == 1


def test_a_copy_of_the_base_model_gets_the_adapter_and_a_changed_one_does_not(tmp_path):
    with (checkpoint(EMBEDDER) / "model.safetensors").open("rb") as weights:
        weights.seek(-(2 << 20), os.SEEK_END)
        end = weights.read()
    (tmp_path / "model.safetensors").write_bytes(end)
    assert is_base(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(end[:-1] + bytes([end[-1] ^ 1]))
    assert not is_base(tmp_path)


def test_cached_models_need_no_network_and_no_torch(ranker, hub):
    done = run_against(
        hub,
        f"""
import json, sys
from deskhand.ranking.ranker import Ranker
from deskhand.ranking.results import Listed
Ranker("cpu", {EMBEDDER!r}).score("save", [], [Listed("a", text="Keep")])
print(json.dumps([name for name in ("torch", "transformers") if name in sys.modules]))
""",
    )
    assert json.loads(done.stdout) == []
    assert hub.asked == []


def test_a_model_that_the_hub_lacks(hub):
    done = run_against(hub, "from deskhand.ranking.checkpoints import checkpoint; checkpoint('some/model')")
    assert "ModelError: Can't fetch the model some/model: the hub lacks it" in done.stderr
    assert hub.asked == ["/some/model/resolve/main/config.json"]
    assert done.stdout == ""


def test_no_connection(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("Connection refused")

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", refuse)
    with pytest.raises(ModelError, match=r"Connection refused\. Check the network.*folder"):
        checkpoint("some/model")


def test_a_path_that_is_not_there(tmp_path):
    with pytest.raises(ModelError, match="neither a folder nor a hub name"):
        checkpoint(str(tmp_path / "gone"))


def test_a_folder_with_only_a_pickle(tmp_path):
    for name in ("config.json", "tokenizer.json", "pytorch_model.bin"):
        (tmp_path / name).touch()
    with pytest.raises(ModelError, match=r"lacks model\.safetensors"):
        checkpoint(str(tmp_path))


def test_broken_files_in_a_folder(tmp_path):
    for name in FILES:
        (tmp_path / name).write_text("broken")
    with pytest.raises(ModelError, match=r"tokenizer\.json"):
        Embedder(str(tmp_path), "cpu")
    before = fingerprint(tmp_path)
    shutil.copy(checkpoint(EMBEDDER) / "config.json", tmp_path)
    tiny.tokenizer().save(str(tmp_path / "tokenizer.json"))
    assert fingerprint(tmp_path) != before
    with pytest.raises(ModelError, match="files are whole"):
        Embedder(str(tmp_path), "cpu")


def test_the_embedding_cache_is_bounded(ranker, monkeypatch):
    embedder = ranker.stages.embedder
    monkeypatch.setattr(embedder, "_cache", Recent(3))
    first = embedder.similarity("save", TEXTS)
    assert len(embedder._cache) == 3
    np.testing.assert_allclose(embedder.similarity("save", TEXTS), first, atol=1e-5)


def test_a_vector_does_not_depend_on_its_batch(ranker):
    embed = ranker.stages.embedder._embed
    np.testing.assert_allclose(embed(TEXTS), [embed([text])[0] for text in TEXTS], atol=2e-3)


def test_a_lazy_ranker_loads_its_embedder_only_for_a_meaning(ranker, monkeypatch):
    loads = []
    monkeypatch.setattr("deskhand.ranking.ranker._load_stages", lambda *_: loads.append(1) or ranker.stages)
    lazy, screen = (
        Ranker("cpu", EMBEDDER, lazy=True),
        Screen((99, 99), (Element("button", Box(0, 0, 60, 20), "Print"),)),
    )
    assert (lazy.locate("Print", screen).status, loads) == ("found", [])
    for _ in range(2):
        assert lazy.locate("I need this on paper", screen) == ranker.locate("I need this on paper", screen)
    assert loads == [1]
