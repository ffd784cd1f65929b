"""The settings file."""

from __future__ import annotations

import difflib
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from deskhand.core.errors import BadInputError
from deskhand.core.keys import Chord, parse_chord

LARGEST_FILE = 64 * 1024
EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_CHOOSER = "off"


def _chord_text(text: str) -> str:
    try:
        return "+".join(parse_chord(text))
    except BadInputError as error:
        raise ValueError(str(error)) from error


def is_ordinary_typing(chord: Chord) -> bool:
    function_key = chord[-1] == "pause" or chord[-1][1:].isdigit()
    return not function_key and not set(chord[:-1]) - {"shift"}


def _web_address(url: str) -> str:
    """The message never repeats it, since it may hold a password."""
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_whole = False
    if url and not (is_whole and url.isascii() and url.isprintable() and " " not in url):
        raise ValueError('it is no web address. Write it like "http://localhost:11434/v1".')
    if url and "@" in parts.netloc:
        raise ValueError("it holds a user name or a password. Put the key in DESKHAND_CHOOSER_KEY instead.")
    return url


ChordText = Annotated[str, AfterValidator(_chord_text)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class HotkeySettings(Section):
    prompt: ChordText = "ctrl+alt+space"
    confirm: ChordText = "ctrl+alt+enter"
    confirm_rest: ChordText = "ctrl+alt+a"
    decline: ChordText = "escape"
    stop: ChordText = "ctrl+alt+x"

    def chords(self) -> dict[str, Chord]:
        return {name: parse_chord(text) for name, text in self}

    @model_validator(mode="after")
    def _are_deliberate(self) -> Self:
        chords = self.chords()
        for name, chord in chords.items():
            if sum(other == chord for other in chords.values()) > 1:
                raise ValueError(f"{'+'.join(chord)} is used twice. Give each hotkey a chord of its own.")
            if name != "decline" and is_ordinary_typing(chord):
                raise ValueError(
                    f"ordinary typing would press the {name} hotkey. Add ctrl, alt or super to it."
                )
        return self


class ApprovalSettings(Section):
    expires_after: float = Field(default=30, gt=0, le=3600)
    rest_expires_after: float = Field(default=600, gt=0, le=86400)


class InputSettings(Section):
    key_delay: float = Field(default=0.008, ge=0, le=2)


def _current_embedder(name: str) -> str:
    """A file that spells out the earlier default still gets the embedder that the ranker was fitted to."""
    return EMBEDDER if name == "sentence-transformers/all-MiniLM-L12-v2" else name


class ModelSettings(Section):
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    parser: str = Field(default="builtin", min_length=1)
    ranker: str = Field(default="builtin", min_length=1)
    embedder: Annotated[str, AfterValidator(_current_embedder)] = Field(default=EMBEDDER, min_length=1)
    predictor: bool = False
    chooser: str = Field(default=NO_CHOOSER, min_length=1)
    chooser_url: Annotated[str, AfterValidator(_web_address)] = ""
    chooser_candidates: int = Field(default=10, ge=2, le=10)
    chooser_timeout: float = Field(default=20, gt=0, le=600)


class AccessibilitySettings(Section):
    enabled: bool = True
    deadline: float = Field(default=1.5, gt=0, le=60)


class TooltipSettings(Section):
    seconds: float = Field(default=20, ge=0, le=600)


class TaskSettings(Section):
    most_steps: int = Field(default=30, ge=1, le=1000)
    most_seconds: float = Field(default=300, gt=0, le=86400)
    look_seconds: float = Field(default=7, ge=0, le=600)


class ReportSettings(Section):
    keep_days: float = Field(default=30, gt=0, le=36500)
    keep_megabytes: float = Field(default=500, gt=0)


class Settings(Section):
    version: Literal[1] = 1
    hotkeys: HotkeySettings = HotkeySettings()
    approval: ApprovalSettings = ApprovalSettings()
    input: InputSettings = InputSettings()
    models: ModelSettings = ModelSettings()
    accessibility: AccessibilitySettings = AccessibilitySettings()
    tooltips: TooltipSettings = TooltipSettings()
    tasks: TaskSettings = TaskSettings()
    reports: ReportSettings = ReportSettings()


def load_settings(path: Path) -> Settings:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise BadInputError(f"{path} is over {LARGEST_FILE // 1024} KiB. Keep only settings in it.")
        return Settings.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise BadInputError(f"Can't read {path}: {error.strerror}. Make it a readable file.") from error
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"{path} is not valid TOML: {error}. Mend or remove that line.") from error
    except ValidationError as error:
        raise BadInputError(f"{path}: {_explain(error)}") from error


def write_template(path: Path) -> None:
    """Gives a new user a file to edit. Its lines are comments, so that defaults can still improve."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(Path(__file__).with_name("settings.toml").read_bytes())


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    parts = [str(part) for part in first["loc"]]
    name = ".".join(parts)
    if name == "version":
        return "this Deskhand reads settings of version 1. Upgrade it, or set version = 1."
    if first["type"] == "extra_forbidden":
        defaults = Settings().model_dump()
        known = [*defaults, *(f"{s}.{key}" for s, keys in defaults.items() if s != "version" for key in keys)]
        close = [k for k in known if k.endswith(f".{parts[-1]}")] or difflib.get_close_matches(name, known, 1)
        return f"there is no setting “{name}”. " + (f"Did you mean “{close[0]}”?" if close else "Remove it.")
    if first["type"] == "value_error":
        return f"{name}: {first['ctx']['error']}"
    problem = (
        "it should be a [table]" if first["type"] == "model_type" else first["msg"].replace("Input", "it")
    )
    return f"{name} is {first['input']!r}, but {problem}. Change it, or remove it to get the default."
