"""Which files the setting `models.parser` means. Nothing here loads a model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from deskhand_parsers.errors import ModelError
from deskhand_parsers.runtime import hub

BUILTIN = "builtin"
Names = tuple[str, ...]

_OMNIPARSER = "microsoft/OmniParser-v2.0"
_OMNIPARSER_FILES = ("icon_detect/model.pt", "icon_caption/config.json", "icon_caption/model.safetensors")
_FLORENCE, _TOKENIZER = "microsoft/Florence-2-base", "tokenizer.json"
"""OmniParser is published without a tokenizer, and uses its base model's."""


class CaptionerFiles(NamedTuple):
    config: Path
    weights: Path
    tokenizer: Path


class ParserFiles(NamedTuple):
    detector: Path
    captioner: CaptionerFiles | None = None
    """Only OmniParser has one."""

    @property
    def paths(self) -> list[Path]:
        return [self.detector, *(self.captioner or ())]


def fetched(setting: str) -> ParserFiles:
    """Returns the files, downloading those that are not on this machine."""
    if files := present(setting):
        return files
    model, names = _plan(setting)
    names = names or _choose(model, hub.published_names(model, "its .pt file"))
    found = _files(model, names, hub.model_folder)
    assert found
    return found


def present(setting: str) -> ParserFiles | None:
    """Returns the files, or None where one has yet to be downloaded. Connects to nothing."""
    return _files(*_plan(setting), hub.local_folder)


def _files(model: str, names: Names, find: Callable[[str, Names], Path | None]) -> ParserFiles | None:
    if not names or not (folder := find(model, names)):
        return None
    if names != _OMNIPARSER_FILES:
        return ParserFiles(folder / names[0])
    detector, config, weights = (folder / name for name in names)
    beside = config.parent if config.with_name(_TOKENIZER).is_file() else find(_FLORENCE, (_TOKENIZER,))
    return ParserFiles(detector, CaptionerFiles(config, weights, beside / _TOKENIZER)) if beside else None


def _plan(setting: str) -> tuple[str, Names]:
    """A folder or hub name, and the files wanted from it: none if only the hub can tell."""
    path = Path(setting).expanduser()
    if path.is_file():
        return str(path.absolute().parent), (path.name,)
    if path.is_dir():
        return setting, _choose(setting, hub.names_in(path))
    parts = setting.split("/")
    names_a_file = setting.endswith(".pt")
    if path.is_absolute() or {"", ".", ".."} & set(parts) or len(parts) < 2 + names_a_file:
        raise ModelError(
            f'The parser "{setting}" is no file, folder or hub name. Set models.parser to "{BUILTIN}", '
            f'a full path, or a name such as "{_OMNIPARSER}".'
        )
    if names_a_file:
        return "/".join(parts[:2]), ("/".join(parts[2:]),)
    if setting == _OMNIPARSER:
        return setting, _OMNIPARSER_FILES
    cached = [name for name in hub.cached_names(setting) if name.endswith(".pt")]
    return setting, _choose(setting, cached) if cached else ()


def _choose(model: str, names: Sequence[str]) -> Names:
    if _OMNIPARSER_FILES[0] in names:
        return _OMNIPARSER_FILES
    checkpoints = [name for name in names if name.endswith(".pt")]
    # A training run leaves best.pt beside last.pt.
    checkpoints = [name for name in checkpoints if PurePosixPath(name).name == "best.pt"] or checkpoints
    if not checkpoints:
        raise ModelError(f"{model} holds no .pt file. Set models.parser to an ultralytics checkpoint.")
    if len(checkpoints) > 1:
        raise ModelError(
            f"{model} holds {len(checkpoints)} checkpoints. "
            f'Set models.parser to one of them, such as "{model.rstrip("/")}/{checkpoints[0]}".'
        )
    return (checkpoints[0],)
