"""The words, icons, photos and sites that pages are made of."""

from __future__ import annotations

import gettext
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from random import Random
from typing import Any

from training.harvest.looks import FONTS

PAGES = Path(__file__).with_name("pages")
_CATALOGUES = ("gimp20", "inkscape", "gedit", "kate", "okular", "caja", "nautilus")
_NAMED = """add add_square alert arrow_clockwise arrow_down_right arrow_left arrow_right arrow_up caret_down
    caret_right checkbox_checked checkbox_unchecked checkmark chevron_down chevron_left chevron_right
    chevron_up dismiss home info lock_closed math_formula maximize more_horizontal more_vertical navigation
    power search speaker_2 square_multiple star subtract subtract_square wifi_1"""
# Not `apps`, which holds the icons of programs that are kept for measuring.
_THINGS = ("oxygen/base/48x48/{}/*.png", "elementary-xfce/{}/48/*.png", "breeze/{}/32/*.svg")
_THING_KINDS = ("places", "places", "devices", "categories")
_SITES = (
    "startbootstrap-*/dist/*.html",
    "startbootstrap-sb-admin-2/*.html",
    "admin-lte/pages/[efmt]*/*.html",
)


def prepare(folder: Path) -> None:
    """Installs the libraries, bundles a script for each kit, and unpacks the office icons."""
    shutil.copytree(PAGES, folder, dirs_exist_ok=True)
    if not (folder / "node_modules").exists():
        flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *flags], cwd=folder, check=True)
    bundle = ["--bundle", "--minify", "--jsx=automatic", "--outdir=built", "--log-level=error"]
    subprocess.run(["node_modules/.bin/esbuild", "kits/*.jsx", *bundle], cwd=folder, check=True)
    if not (plugins := folder / "node_modules/admin-lte/plugins").exists():
        plugins.symlink_to("../@fortawesome")
    for theme in ("colibre_svg", "colibre_dark_svg"):
        if not (folder / theme).exists():
            with zipfile.ZipFile(f"/usr/share/libreoffice/share/config/images_{theme}.zip") as icons:
                icons.extractall(folder / theme, [name for name in icons.namelist() if "cmd/lc_" in name])


def gather(folder: Path, rng: Random, language: str, with_sites: bool) -> dict[str, Any]:
    """What random.js calls `stock`."""
    modules = folder / "node_modules"
    fluent, bootstrap = modules / "@fluentui/svg-icons/icons", modules / "bootstrap-icons/icons"

    def title(path: Path) -> str:
        return re.sub(r"^lc_|_\d+_[a-z]+$", "", path.stem)

    def glyphs(root: Path, pattern: str) -> list[tuple[str, str]]:
        return [(title(path), path.read_text()) for path in rng.sample(sorted(root.glob(pattern)), 500)]

    def pictures(root: Path, *patterns: str) -> list[tuple[str, str]]:
        found = (path for pattern in patterns for path in sorted(root.glob(pattern)))
        return [(title(path), path.as_uri()) for path in found if not path.is_symlink()]

    themes = Path("/usr/share/icons")
    things = pictures(themes, *(pattern.format(kind) for pattern in _THINGS for kind in _THING_KINDS))
    named = {name: (fluent / f"{name}_20_regular.svg").read_text() for name in _NAMED.split()}
    photos = pictures(modules, "startbootstrap-*/dist/assets/img/*/**/*.jpg", "admin-lte/dist/img/p*.jpg")
    return _wording(language) | {
        "modules": modules.as_uri(),
        "fonts": ["Open Sans"] * 4 + FONTS,
        "named": named | {"start": (bootstrap / "microsoft.svg").read_text()},
        "glyphs": {
            "line": glyphs(fluent, "*_20_regular.svg"),
            "filled": glyphs(fluent, "*_20_filled.svg"),
            "bootstrap": glyphs(bootstrap, "*.svg"),
        },
        "pictures": {
            "office": pictures(folder, "colibre_svg/cmd/*.svg"),
            "officeDark": pictures(folder, "colibre_dark_svg/cmd/*.svg"),
            "things": things,
            "apps": pictures(fluent, "*_color.svg") + things[::2],
        },
        "photos": [address for _, address in photos],
        "sites": [address for _, address in pictures(modules, *_SITES)] * with_sites,
    }


def _wording(language: str) -> dict[str, list[str]]:
    """Real captions, from harvested apps' translations. The English ones are any catalogue's keys."""
    texts = set()
    for domain in _CATALOGUES:
        found = gettext.translation(domain, "/usr/share/locale", ["de" if language == "en" else language])
        catalogue = vars(found)["_catalog"]
        texts |= {text for text in (catalogue if language == "en" else catalogue.values()) if text}
    bare = sorted({re.sub("[_&]", "", text) for text in texts if isinstance(text, str)})
    clean = [text for text in bare if re.fullmatch(r"[A-ZÀ-Ý][\w ,.'-]+", text)]
    return {
        "words": [text for text in clean if text.isalpha() and len(text) < 12],
        "phrases": [text for text in clean if " " in text and len(text) < 24],
        "sentences": [text for text in clean if 30 < len(text) < 90],
    }
