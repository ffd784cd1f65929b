"""LibreOffice's settings, which it takes from no theme."""

from __future__ import annotations

from pathlib import Path

from training.harvest.runs import Run

_ICONS = ("colibre", "elementary", "colibre", "breeze", "sifr", "sukapura")


def configure(home: Path, run: Run) -> None:
    """No greetings. No ribbon either, since the tree misplaces its tabs and lacks its buttons."""
    icons = run.rng.choice(_ICONS[::2] if run.look.dark else _ICONS) + "_dark" * run.look.dark
    settings = [
        ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
        ("Office.Common/Misc", "SymbolStyle", icons),
        ("Setup/Product", "ooSetupLastVersion", "99.0"),
        ("Setup/L10N", "ooLocale", run.look.language.replace("en", "en-US")),
    ]
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in settings
    )
    (folder := home / ".config/libreoffice/4/user").mkdir(parents=True)
    (folder / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
