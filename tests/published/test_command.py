import json
import logging
import re
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub.utils import disable_progress_bars

from deskhand.core.settings import ModelSettings, load_settings
from deskhand_parsers.runtime import hub as fetching
from tests.published import tiny
from tests.support.person import deskhand

FILES = {name: name.encode() for name in ("config.json", "tokenizer.json", "model.safetensors")}


def lines(done):
    assert "Traceback" not in done.stderr, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def statuses(done):
    return {line["role"]: line["status"] for line in lines(done)}


def contents(folder):
    return {name: (folder / name).read_bytes() for name in fetching.names_in(folder)}


def test_the_documented_profile_is_fetched_and_runs_with_no_telemetry_and_no_installs(
    hub, home, omniparser, tmp_path
):
    manual = (Path(__file__).parents[2] / "docs" / "models.md").read_text()
    home.mkdir()
    (home / "settings.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1] + 'device = "cpu"')
    profile = load_settings(home / "settings.toml").models
    tiny.ranker(tmp_path / "julia", "modernbert")
    parser = contents(omniparser.folder)
    hub.repos = {
        "microsoft/Florence-2-base": {"tokenizer.json": parser.pop("icon_caption/tokenizer.json")},
        profile.parser: parser,
        profile.ranker: contents(tmp_path / "julia"),
    }
    commands = [f"models {verb} parser ranker --json" for verb in ("fetch", "check")]
    script = Path(__file__).with_name("watched.py")
    done = subprocess.run(
        [sys.executable, "-P", script, *commands], env=hub.env, cwd=hub.user, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    said = lines(done)
    assert [line["status"] for line in said if "status" in line] == ["present", "present", "works", "works"]
    assert said[2]["connections"] > 0
    assert said[5:] == [{"connections": 0}, {"stopped": []}]
    assert all(re.fullmatch(r"(HEAD|GET) \S+/resolve/\S+\.(json|safetensors|pt)", ask) for ask in hub.asked)
    assert [path.relative_to(hub.user).as_posix() for path in hub.user.glob("*/*")] == [".cache/huggingface"]


def test_a_new_user_is_told_what_is_missing_without_the_network_or_torch(hub):
    done = deskhand("models", env=hub.env | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert re.search(r"^detector +present +\d+\.\d MB  builtin$", done.stdout, re.M)
    assert re.search(rf"^embedder +missing +{ModelSettings().embedder}$", done.stdout, re.M)
    assert "deskhand models fetch" in done.stdout
    assert not re.search(r"\| +torch\n", done.stderr)
    done = deskhand("models", "--json", "check", "embedder", "adapter", env=hub.env)
    assert (done.returncode, statuses(done)) == (1, {"embedder": "missing", "adapter": "failed"})
    assert "Run `deskhand models fetch`" in done.stderr
    assert hub.asked == []


def test_fetch_goes_on_after_a_failure_and_check_finds_damage(hub, choose):
    hub.repos = {"some/ranker": FILES}
    choose(parser="some/nothing", ranker="some/ranker")
    done = deskhand("models", "fetch", "parser", "ranker", "--json", env=hub.env)
    parser, ranker = lines(done)
    assert (done.returncode, parser["status"], ranker["status"]) == (1, "failed", "present")
    assert "the hub lacks it" in parser["error"]
    assert ranker["bytes"] == sum(map(len, FILES.values()))
    assert "Downloading some/ranker" in done.stderr

    weights = Path(ranker["files"][-1]).resolve()
    weights.write_bytes(b"damaged")
    done = deskhand("models", "check", "ranker", env=hub.env)
    assert done.returncode == 1
    assert f"Delete {weights}, then run `deskhand models fetch`" in done.stdout
    weights.unlink()
    assert deskhand("models", "fetch", "ranker", env=hub.env).returncode == 0
    assert weights.read_bytes() == FILES["model.safetensors"]


@pytest.mark.parametrize("setting", ["some/yolo", "some/yolo/weights/best.pt"])
def test_a_checkpoint_on_the_hub_is_fetched_once(hub, choose, setting):
    hub.repos = {"some/yolo": {"weights/best.pt": b"best", "weights/last.pt": b"last", "README.md": b"x"}}
    choose(parser=setting)
    [parser] = lines(deskhand("models", "fetch", "parser", "--json", env=hub.env))
    assert [Path(file).read_bytes() for file in parser["files"]] == [b"best"]
    hub.asked.clear()
    assert lines(deskhand("models", "fetch", "parser", "--json", env=hub.env)) == [parser]
    assert hub.asked == []


def test_wrong_settings_and_roles(hub, choose, tmp_path):
    choose(parser="omniparser", ranker=tmp_path)
    listed = {line["role"]: line["error"] for line in lines(deskhand("models", "--json", env=hub.env))}
    assert "microsoft/OmniParser-v2.0" in listed["parser"]
    assert "lacks config.json" in listed["ranker"]
    done = deskhand("models", "fetch", "detecter", env=hub.env)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Choose from detector" in done.stderr


def test_the_default_models_work(choose):
    choose()
    assert deskhand("models", "fetch").returncode == 0
    done = deskhand("models", "check", "--json")
    assert (done.returncode, set(statuses(done).values())) == (0, {"works"}), done.stdout


def test_a_download_tells_its_progress_where_there_is_no_terminal(monkeypatch, caplog):
    disable_progress_bars()  # as loading another model does
    monkeypatch.setattr(fetching, "SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr(fetching, "log", logging.getLogger("downloads"))
    with caplog.at_level(logging.INFO), fetching._progress()(desc="model.pt", total=9e6, disable=None) as bar:
        bar.update(4e6)
    assert "model.pt: 4 of 9 MB" in caplog.messages


def test_all_the_files_of_a_download_share_one_bar():
    with fetching._progress()(total=30, disable=None) as bar:
        for size in (10, 20):
            with fetching._feeding(bar)(total=size, desc="file", disable=None) as part:
                part.update(size)
                assert part.disable
        assert bar.n == 30
