"""Real programs' own words, from Debian's packages: captions with their help texts, and translations."""

from __future__ import annotations

import gettext
import html
import json
import re
import struct
import subprocess
import tomllib
from collections.abc import Container, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

from deskhand.core.text import likeness

APPS = tomllib.loads(Path(__file__).with_name("apps.toml").read_text("utf-8"))
LOCALES = {
    "de": "de",
    "es": "es",
    "fr": "fr",
    "pt": "pt",
    "pt_BR": "pt",
    "zh_CN": "zh",
    "ja": "ja",
    "ru": "ru",
}
MAX_HELP_WORDS = 26
# LibreOffice Writer is measured on.
_WRITER = re.compile(r"swriter|sglobal|sweb|swxform|swform|swreport|/sw\.mo|writer\.xcd")
_CAPTION = re.compile(r"[A-Z][\w'/-]*(?: [\w'/-]+){0,4}")
_HELP = re.compile(r"[A-Z][a-z]+,?(?: [\w'\",()/-]+){1,%d}" % (MAX_HELP_WORDS - 1))  # noqa: UP031
_NO_HELP = re.compile(
    r"(?i)\b(?:error|failed|cannot|can't|could|unable|invalid|must|please|sorry|was|has|not|you|unknown)\b"
)
_LITERAL = re.compile(rb"(?<=\0)[_&~A-Z][ -~]{1,300}(?=\0)")
_PYTHON = re.compile(r"""_\(\s*u?(?:"([^"\n]+)"|'([^'\n]+)')\s*\)""")
_LABEL = r"label|text|title|_label|iconText"
_TIP = r"tooltip.text|tooltip.markup|AtkObject::accessible-description|toolTip|whatsThis|statusTip|_tooltip"
_PROPERTY = re.compile(
    rf'<(?:property name="({_LABEL}|{_TIP})"[^>]*>\s*(?:<string[^>]*>)?|({_LABEL}|{_TIP})>)([^<]+)'
)
_OBJECT = re.compile(r'<(?:object class="(?!AtkObject)|widget |action |Action )')
_HEADING = re.compile(r"<h[1-4][^>]*>(.+?)</h[1-4]>\s*(?:<(?!h\d|p )[^>]*>\s*)*<p [^>]*>(.+?)</p>", re.DOTALL)
_COMMAND = re.compile(r'<node oor:name="\.uno:[^"]*"[^>]*>(.*?)</node>')
_COMMAND_TEXT = re.compile(r'"(?:Context|Tooltip|Popup)?Label"[^>]*><value xml:lang="en-US">([^<]+)')
_SCHEMAS = (".xml", ".kcfg")
_SETTING = re.compile(r"<(?:summary|label)>([^<]+)</\w+>\s*<(?:description|whatsthis|tooltip)>([^<]+)")
_RELOCATIONS, _RELATIVE = 4, 8  # ELF's SHT_RELA and R_X86_64_RELATIVE

Pair = tuple[str, str]


@dataclass
class AppTexts:
    helps: dict[str, list[Pair]]
    """For each app, its captions with a help text each, in the order of its files."""
    translations: dict[str, dict[str, dict[str, str]]]
    """For each app, English texts and what they are in each language."""


def app_texts(work: Path) -> AppTexts:
    """Fetches and reads every app once, and keeps the result in the work folder."""
    kept = work / "app-texts.json"
    if not kept.exists():
        folders = {app: unpacked(packages, work / "apps" / app) for app, packages in APPS["packages"].items()}
        files = {app: _files(folder) for app, folder in folders.items()}
        translations = {app: _translations(paths) for app, paths in files.items()}
        helps = {app: _helps(paths, translations[app]) for app, paths in files.items()}
        kept.write_text(json.dumps(asdict(AppTexts(helps, translations))), "utf-8")
    return AppTexts(**json.loads(kept.read_bytes()))


def unpacked(packages: str, folder: Path) -> Path:
    if not (folder / "usr").is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "-qq", "download", *packages.split()], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", package, folder], check=True)
            package.unlink()
    return folder


def cleaned(text: str) -> str:
    """Returns a text's first sentence, without markup, access keys and closing punctuation."""
    text = re.sub(r"<[^>]*>", "", html.unescape(text)).replace("%PRODUCTNAME", "the program")
    text = re.sub(r"\([_&~]\w\)|[_~]|&(?=\w)", "", text)
    return re.split(r"(?<=\w\w)\.\s", " ".join(text.split()))[0].strip(" .…:：。")


def _files(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sorted(path for path in paths if not _WRITER.search(str(path)))


def _translations(paths: Iterable[Path]) -> dict[str, dict[str, str]]:
    table: dict[str, dict[str, str]] = {}
    for path in paths:
        if path.suffix == ".mo" and (language := LOCALES.get(path.parents[1].name)):
            with path.open("rb") as file:
                catalogue = gettext.GNUTranslations(file)._catalog  # type: ignore[attr-defined]
            for source, translated in catalogue.items():
                if isinstance(source, str) and 1 < len(source) < 400:
                    english = cleaned(source.rpartition("\x04")[2])
                    if english and len(english) < 120 and not re.search(r"[%${}\\|=]", english):
                        table.setdefault(english, {})[language] = cleaned(translated)
    return table


def _helps(paths: list[Path], translated: Container[str]) -> list[Pair]:
    guessed = _usable(pair for path in paths for pair in _neighbours(path, translated))
    likely = [(name, text) for name, text in guessed if _is_prose(text) and _explains(text, name)]
    return list(dict.fromkeys(_usable(_stated_pairs(paths)) + likely))


def _stated_pairs(paths: Iterable[Path]) -> Iterator[Pair]:
    """Pairs that a file itself states: in a form, a list of actions, a command registry or a help page."""
    for path in paths:
        if path.suffix in (".ui", ".glade", ".action", *_SCHEMAS) or _is_program(path):
            text = path.read_bytes()
            for part in _OBJECT.split(text.decode(errors="ignore")) if re.search(b"ool[tT]ip", text) else ():
                found = [
                    (bool(re.fullmatch(_TIP, a or b)), value)
                    for a, b, value in _PROPERTY.findall(part[:3000])
                ]
                names = [value for is_tip, value in found if not is_tip]
                yield from ((names[0], value) for is_tip, value in found if is_tip and names)
            yield from _action_entries(text)
            yield from _SETTING.findall(text.decode(errors="ignore")) if path.suffix in _SCHEMAS else ()
        elif path.suffix == ".xcd":
            for command in _COMMAND.findall(path.read_text("utf-8")):
                yield from pairwise(sorted(_COMMAND_TEXT.findall(command), key=len))
        elif path.suffix == ".html" and "/help/en-US/" in str(path) and "/sbasic/" not in str(path):
            yield from _HEADING.findall(path.read_text("utf-8"))


def _is_program(path: Path) -> bool:
    return ".so" in path.suffixes or path.parent.name in ("bin", "sbin")


def _neighbours(path: Path, translated: Container[str]) -> Iterator[Pair]:
    """A compiler keeps texts in the order of the source, where a help text mostly follows its caption."""
    if _is_program(path):
        texts = [text.decode() for text in _LITERAL.findall(path.read_bytes())]
    elif path.suffix == ".py":
        texts = [one or other for one, other in _PYTHON.findall(path.read_text("utf-8", "ignore"))]
    else:
        return
    shown = [text for text in texts if cleaned(text) in translated]
    yield from ((name, text) for name, text in pairwise(shown) if not re.search(r"[?:!]\s*$|\.\.\.$", text))


def _usable(pairs: Iterable[Pair]) -> list[Pair]:
    clean = dict.fromkeys((cleaned(name), cleaned(text)) for name, text in pairs)
    return [
        (name, text)
        for name, text in clean
        if _CAPTION.fullmatch(name) and _HELP.fullmatch(text) and len(text) > len(name)
    ]


def _is_prose(text: str) -> bool:
    """False for a message, and for what may be the next caption."""
    words = text.split()
    return len(words) > 2 and sum(map(str.istitle, words)) <= len(words) / 3 and not _NO_HELP.search(text)


def _explains(text: str, name: str) -> bool:
    """True if a text is about the name, and isn't just the next of several settings that are worded alike."""
    is_a_caption = sum(map(str.islower, name.split())) < 2
    return is_a_caption and likeness(name, text) > 0.4 and len(text) > 1.5 * len(name)


def _action_entries(program: bytes) -> Iterator[Pair]:
    """In a GtkActionEntry, the pointer to the help text stands two after that to the caption."""
    if not (program.startswith(b"\x7fELF") and b"_action_group_" in program):
        return
    texts = {
        place: program[target : target + 200].partition(b"\0")[0].decode(errors="replace")
        for place, target in _pointers(program)
    }
    for place, name in texts.items():
        if name.count("_") == 1 and _is_prose(text := texts.get(place + 16, "")) and "_" not in text:
            yield name, text


def _pointers(program: bytes) -> Iterator[tuple[int, int]]:
    table, count = struct.unpack_from("<Q12xH", program, 0x28)
    for section in range(count):
        kind, start, size = struct.unpack_from("<4xI16xQQ", program, table + 64 * section)
        if kind == _RELOCATIONS:
            entries = struct.iter_unpack("<QQq", program[start : start + size])
            yield from ((place, target) for place, how, target in entries if how == _RELATIVE)
