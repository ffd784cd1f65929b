"""Sample documents for the apps to open."""

from __future__ import annotations

import inspect
import shutil
import textwrap
import zipfile
from pathlib import Path
from random import Random

import xlsxwriter
from PIL import Image

from training.detector import materials

_WORDS = """Budget Invoice Travel Garden Meeting Summer Recipes Contract Letters Archive Project Notes Family
    Report Orders Supplies Training Customers Drafts Receipts Music Plans Taxes Slides Survey""".split()  # noqa: SIM905


def write(folder: Path, rng: Random) -> None:
    folder.mkdir(parents=True)
    for name in rng.sample(_WORDS, 6):
        (folder / name).mkdir()
        (folder / name / f"{rng.choice(_WORDS)}.txt").write_text(name)
    prose = (" ".join(rng.choices(_WORDS, k=rng.randint(6, 40))).capitalize() + "." for _ in range(20))
    notes = "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in prose)
    (folder / "notes.txt").write_text(notes)
    (folder / "page.html").write_text(f"<html>\n<body>\n<p>{notes}</p>\n</body>\n</html>\n")
    shutil.copy(inspect.getfile(textwrap), folder / "script.py")
    (folder / "shapes.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">'
        '<circle cx="120" cy="120" r="70" fill="teal"/><path d="M200 90h150v120H200z" fill="orange"/></svg>'
    )
    photos = [Image.fromarray(materials.picture(rng, 480, 320)) for _ in range(5)]
    for number, photo in enumerate(photos, 1):
        photo.save(folder / f"photo-{number}.png", compress_level=1)
    photos[0].save(folder / "report.pdf", save_all=True, append_images=photos[1:])
    with xlsxwriter.Workbook(folder / "orders.xlsx") as book:
        sheet = book.add_worksheet(rng.choice(_WORDS))
        sheet.set_column(0, 5, rng.randint(10, 16))
        sheet.write_row(0, 0, rng.sample(_WORDS, 5), book.add_format({"bold": True}))
        for row in range(1, rng.randint(8, 30)):
            numbers = [rng.randint(1, 99), rng.randint(100, 99999) / 100]
            sheet.write_row(row, 0, [1000 + row, *rng.sample(_WORDS, 2), *numbers])
    files = sorted(folder.rglob("*.*"))
    with zipfile.ZipFile(folder / "archive.zip", "w") as archive:
        for file in files:
            archive.write(file, file.relative_to(folder))
