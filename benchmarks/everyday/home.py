"""Makes the home folder that every task starts from, once, with the slow first starts behind it."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import tempfile
import tomllib
from html import escape
from pathlib import Path

from filelock import FileLock
from openpyxl import Workbook
from PIL import Image, ImageDraw
from platformdirs import user_cache_path

from benchmarks.tasks.__main__ import QUIET_OFFICE

CONTENTS = Path(__file__).with_name("fixtures") / "home.toml"
LOCALES = {"en": "en_US", "de": "de_DE", "es": "es_ES", "fr": "fr_FR", "pt": "pt_BR"}
NAMESPACES = {name: name for name in ("office", "text", "style")} | {
    "draw": "drawing",
    "svg": "svg-compatible",
    "fo": "xsl-fo-compatible",
}
SLIDE = """<draw:page><draw:frame svg:x="2cm" svg:y="2cm" svg:width="20cm" svg:height="3cm">
<draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"""
NEW_PAGE = """<office:automatic-styles><style:style style:name="Page" style:family="paragraph">
<style:paragraph-properties fo:break-before="page"/></style:style></office:automatic-styles>"""


def template() -> Path:
    """A folder that holds `home` and `locales`."""
    version = hashlib.sha256(CONTENTS.read_bytes() + Path(__file__).read_bytes()).hexdigest()[:12]
    folder = user_cache_path("deskhand-everyday", ensure_exists=True) / version
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                _build(Path(scratch))
                shutil.copytree(scratch, folder, ignore=shutil.ignore_patterns("draft.*"))
    return folder


def _build(folder: Path) -> None:
    home, contents = folder / "home", tomllib.loads(CONTENTS.read_text(encoding="utf-8"))

    def run(*command: str | Path) -> None:
        env = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        subprocess.run(command, env=env, cwd=folder, check=True, capture_output=True)

    def convert(draft: str, name: str) -> None:
        run("soffice", "--headless", "--convert-to", Path(name).suffix[1:], draft)
        (folder / draft).with_suffix(Path(name).suffix).rename(home / name)

    for name in contents["folders"]:
        (home / name).mkdir(parents=True)
    for name, text in contents["texts"].items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")
    for name, size in contents["pictures"].items():
        _picture(*size).save(home / name)
    for name, lines in contents["documents"].items():
        (folder / "draft.xml").write_text(_document(Path(name).suffix, lines), encoding="utf-8")
        convert("draft.xml", name)
    for name, sheets in contents["workbooks"].items():
        _workbook(sheets).save(folder / "draft.xlsx")
        convert("draft.xlsx", name)
    # This also drops the tiny window size that the conversions left.
    (home / ".config/libreoffice/4/user/registrymodifications.xcu").write_text(QUIET_OFFICE)
    run("gimp", "--no-interface", "--batch", "(gimp-quit 0)")
    (folder / "locales").mkdir()
    for locale in LOCALES.values():
        run("localedef", "-i", locale, "-f", "UTF-8", folder / f"locales/{locale}.UTF-8")


def _picture(width: int, height: int) -> Image.Image:
    image = Image.new("RGB", (width, height), "#3070d0")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, height * 0.6, width, height), "#e0c070")
    draw.rectangle((0, height * 0.6, width * 0.4, height), "#30a050")
    draw.ellipse((width * 0.65, height * 0.12, width * 0.85, height * 0.38), "#fff0e0")
    return image


def _document(suffix: str, lines: list[str]) -> str:
    """Flat ODF in which each line is a paragraph, a slide or a PDF's page."""
    kind, part = {
        ".odt": ("text", "<text:p>{}</text:p>"),
        ".pdf": ("text", '<text:p text:style-name="Page">{}</text:p>'),
        ".odp": ("presentation", SLIDE),
    }[suffix]
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in NAMESPACES.items()
    )
    body = "".join(part.format(escape(line)) for line in lines)
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {spaces} office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">{NEW_PAGE}'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def _workbook(sheets: dict[str, list[list[str | float]]]) -> Workbook:
    workbook = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook
