"""A run's theme, icons, font, scale and language, and the throwaway home that sets them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from random import Random

FONTS = ["Open Sans", "DejaVu Sans", "Liberation Sans", "Cantarell", "Roboto", "Lato", "Carlito", "Inter"]
_GTK_THEMES = [
    "Adwaita", "Adwaita", "Adwaita:dark", "Arc", "Arc-Dark", "Breeze", "Greybird", "Materia-compact", "Numix",
    "Yaru", "Yaru-dark",
]  # fmt: skip
_THEMES = {
    "gtk3": _GTK_THEMES,
    "libreoffice": _GTK_THEMES,
    "gtk4": ["Adwaita", "Adwaita", "Adwaita:dark"],
    "qt": ["Breeze", "Breeze", "Breeze:dark", "Fusion", "Fusion", "Fusion:dark", "Windows", "Cleanlooks"],
}
_ICONS = ["Adwaita", "breeze", "elementary-xfce", "gnome", "oxygen", "Tango"]
_FRAMES = ["Clearlooks", "Bear2", "Breeze-ob", "Greybird", "Greybird-dark", "Numix", "Onyx", "Natura"]
_SCREENS = [(1024, 768), (1024, 768), (1280, 720), (1280, 800), (1366, 768), (1440, 900)]


@dataclass(frozen=True)
class Look:
    theme: str
    icons: str
    frame: str
    font: str
    points: int
    subpixel: bool
    scale: float
    size: tuple[int, int]
    """Of the screen, in pixels."""
    language: str

    @classmethod
    def choose(cls, rng: Random, toolkit: str, language: str) -> Look:
        theme = rng.choice(_THEMES.get(toolkit, [""]))
        icons = rng.choice(["breeze", "breeze", "oxygen"] if toolkit == "qt" else _ICONS)
        if toolkit == "gtk4":
            icons = "Adwaita"
        if icons == "breeze" and "dark" in theme.lower():
            icons = "breeze-dark"
        scale = rng.choice([1] * 8 + ([1.25, 1.5, 1.5] if toolkit in ("qt", "web") else [1, 2]))
        if toolkit in ("wine", "libreoffice"):
            scale = 1
        width, height = rng.choice(_SCREENS[:3] if scale > 1 else _SCREENS)
        if toolkit == "wine":  # whose windows are small
            width, height = 800, 600
        size = round(width * scale), round(height * scale)
        font, points = rng.choice(FONTS), rng.choice([9, 9, 10, 10, 11])
        return cls(theme, icons, rng.choice(_FRAMES), font, points, rng.random() < 0.5, scale, size, language)

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.theme, self.icons, f"{self.font} {self.points}"]))

    @property
    def dark(self) -> bool:
        return "dark" in self.theme.lower()

    @property
    def em(self) -> float:
        """The font's size in pixels."""
        return self.points * 96 / 72 * self.scale

    def furnish(self, home: Path) -> dict[str, str]:
        """Writes the settings, and gives the environment that goes with them."""
        for name, text in self._files().items():
            (path := home / ".config" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        return {
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "LANGUAGE": self.language,
            "GDK_SCALE": str(int(self.scale)),
            "GTK_OVERLAY_SCROLLING": "0",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "GIO_USE_VFS": "local",
            "QT_SCALE_FACTOR": str(self.scale),
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            # Qt 5 and 6 then both read kdeglobals.
            "XDG_CURRENT_DESKTOP": "KDE",
            "KDE_SESSION_VERSION": "5",
        }

    def _files(self) -> dict[str, str]:
        theme, font = self.theme.partition(":")[0], f"{self.font} {self.points}"
        gtk = f"""[Settings]
gtk-theme-name={theme}
gtk-application-prefer-dark-theme={int(self.dark)}
gtk-icon-theme-name={self.icons}
gtk-font-name={font}
gtk-enable-animations=0
gtk-cursor-blink=0
gtk-decoration-layout=:minimize,maximize,close
"""
        qt_font = f"{self.font},{self.points},-1,5,50,0,0,0,0,0"
        colours = Path(
            f"/usr/share/color-schemes/Breeze{'Dark' if self.dark else 'Light'}.colors"
        ).read_text()
        kde = f"""{colours}
[General]
font={qt_font}
menuFont={qt_font}
toolBarFont={qt_font}
[Icons]
Theme={self.icons}
[KDE]
widgetStyle={theme}
AnimationDurationFactor=0
CursorBlinkRate=0
SingleClick=false
"""
        title_font = f"<name>{self.font}</name><size>{round(self.points * self.scale)}</size>"
        titles = "".join(f'<font place="{of}Window">{title_font}</font>' for of in ("Active", "Inactive"))
        rgba = "rgb" if self.subpixel else "none"
        return {
            "gtk-3.0/settings.ini": gtk,
            "gtk-4.0/settings.ini": gtk,
            # With no compositor, a shadow would be black.
            "gtk-4.0/gtk.css": "popover > contents { box-shadow: none; }",
            "kdeglobals": kde,
            "breezerc": "[Style]\nAnimationsEnabled=false\n",
            "openbox/rc.xml": f"""<openbox_config xmlns="http://openbox.org/3.4/rc"><theme>
<name>{self.frame}</name><titleLayout>NLIMC</titleLayout>{titles}</theme></openbox_config>""",
            "fontconfig/fonts.conf": f"""<fontconfig><match target="font">
<edit name="rgba" mode="assign"><const>{rgba}</const></edit></match></fontconfig>""",
        }
