"""Pages of real HTML controls in Chromium, plain and styled."""

from __future__ import annotations

import base64
import io
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Generator
from html import escape, unescape
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from PIL import Image

from deskhand_parsers.screen import Pixels
from training.detector import materials, scenes
from training.detector.materials import css
from training.detector.page import Mark, Page, scaled
from training.detector.scenes import Block, Widget

TILE, ACROSS, DOWN = 600, 5, 6

MEASURE = Path(__file__).with_name("measure.js").read_text("utf-8")


def render(rng: Random) -> Generator[Page, None, None]:
    while True:
        tiles = "".join(_tile(rng, index) for index in range(ACROSS * DOWN))
        scale = rng.choice([1, 1, 1, 1, 1, 1.25, 1.5, 2])
        html = f"<!doctype html><meta charset=utf-8><body style='margin:0'>{tiles}<script>{MEASURE}</script>"
        image, found = _photograph(html, scale)
        for index in range(ACROSS * DOWN):
            marks = [
                Mark(kind, scaled(box, scale), *rest)
                for tile, (kind, box, *rest) in found
                if tile == f"t{index}"
            ]
            x, y = index % ACROSS * TILE, index // ACROSS * TILE
            room = scaled((x, y, x + TILE, y + TILE), scale)
            bottom = min(room.y2, max((mark.box.y2 for mark in marks), default=room.y1) + 60)
            yield Page(image, marks).cropped(room._replace(y2=bottom)).tightened().with_rows()


def _photograph(html: str, scale: float) -> tuple[Pixels, list[Any]]:
    with tempfile.TemporaryDirectory() as folder:
        source, shot = Path(folder, "page.html"), Path(folder, "page.png")
        source.write_text(html, "utf-8")
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
        flags += " disable-component-update hide-scrollbars dump-dom" + " no-sandbox" * (os.geteuid() == 0)
        command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={folder}/profile"]
        command += [
            f"--screenshot={shot}",
            f"--force-device-scale-factor={scale}",
            f"--window-size={ACROSS * TILE},{DOWN * TILE + 200}",
            source.as_uri(),
        ]
        document = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return np.array(Image.open(shot).convert("RGB")), json.loads(
            unescape(re.findall("<title>(.*)</title>", document)[0])
        )


def _tile(rng: Random, index: int) -> str:
    scene, colours = scenes.random_scene(rng), materials.random_palette(rng)
    size, gap = rng.choice([13, 14, 15, 16, 16, 16, 18, 22]), rng.randint(2, 8)
    is_ruled = rng.random() < 0.5
    family = rng.choice(["Liberation Serif", *[materials.random_family(rng)] * 4])
    rules = f"""position:absolute; overflow:hidden; box-sizing:border-box; white-space:nowrap;
        left:{index % ACROSS * TILE}px; top:{index // ACROSS * TILE}px; width:{TILE}px; height:{TILE}px;
        padding:{rng.randint(8, 30)}px; font:{size}px '{family}';
        td, th {{padding:{gap // 2}px {gap + 2}px}} div {{margin:{gap * 2}px 0}} .off {{opacity:.45}}
        .row > * {{margin-right:{rng.choice([0, gap * 2])}px; vertical-align:middle}}
        .bar > * {{margin-right:{size + gap}px}}
        textarea {{line-height:{size + 4}px; overflow:hidden}} button img {{vertical-align:middle}}
        .data {{border-collapse:collapse; td, th {{padding:{gap}px 12px;
            border{"" if is_ruled else "-bottom"}:1px solid {css(colours.border)}}}
            th {{text-align:{rng.choice(["left", "center"])}; background:#8882}}}}
        .current {{padding-bottom:6px; border-bottom:3px solid {css(colours.accent)}}}"""
    ink = (0, 0, 0)
    if rng.random() < 0.5:
        rules += rng.choice(
            [
                "",
                "input, button, select {font:inherit}",
                f"input, button, select {{font:inherit; padding:{gap}px}}",
            ]
        )
        rules += f"background:{rng.choice(['#fff', '#fff', '#f4f4f6'])};"
    else:
        ink = colours.text
        face = rng.choice(
            [
                f"background:{css(colours.accent)}; color:#fff; border-color:transparent",
                f"background:{css(colours.button)}",
            ]
        )
        rules += f"""background:{css(colours.window)}; color:{css(ink)};
            a {{color:{css(colours.accent)}; text-decoration:{rng.choice(["none", "underline"])}}}
            .field, button {{font:inherit; color:inherit; padding:{gap + 1}px {gap + 5}px;
                background:{css(colours.field)}; border:1px solid {css(colours.border)};
                border-radius:{rng.choice([0, 3, 4, 6, 8])}px}}
            textarea.field {{line-height:{size + 6}px}} button {{{face}}} :disabled {{opacity:.5}}"""
    rules += (
        ".focused {outline:2px solid "
        + rng.choice(["#101010", css(colours.accent)])
        + "; outline-offset:-1px}"
    )
    body = f"<div class=bar>{''.join(_ink('menuitem', title) for title in scene.menubar[:5])}</div>" * (
        rng.random() < 0.3
    )
    body += f"<h2 style='margin:8px 0'>{_ink('text', scenes.phrase(rng))}</h2>" * (rng.random() < 0.5)
    body += "".join(_block(rng, block, ink) for block in scene.blocks)
    opening = f"<section id=t{index}{' class=ruled' * is_ruled}>"
    return f"<style>#t{index} {{{rules}}}</style>{opening}{body}</section>"


def _ink(kind: str, text: str) -> str:
    return f"<span data-ink={kind}>{escape(text)}</span>"


def _icon(rng: Random, colour: materials.Colour) -> str:
    packed = io.BytesIO()
    materials.random_icon(rng, rng.choice([16, 20, 24]), colour).save(packed, "PNG")
    return f"<img data-ink=icon src='data:image/png;base64,{base64.b64encode(packed.getvalue()).decode()}'>"


def _widget(rng: Random, spec: Widget, ink: materials.Colour) -> str:
    off, text = " disabled" * spec.disabled, escape(spec.text)
    field = f"class='field{' focused' * (not off and rng.random() < 0.2)}'{off}"
    if spec.kind in ("button", "icon_button"):
        content = _ink("text", spec.text) if spec.kind == "button" else _icon(rng, ink)
        return f"<button data-frame=button style='min-width:{spec.width}ch'{off}>{content}</button>"
    if spec.kind in ("checkbox", "radio"):
        box = f"<input type={spec.kind} data-frame={spec.kind}{' checked' * spec.checked}{off}>"
        box += rng.choice(["", " ", " "])
        return f"<label>{box}<span class={'off' if off else 'on'}>{_ink('text', spec.text)}</span></label>"
    if spec.kind == "select":
        style = f"style='min-width:{spec.width}ch'"
        return f"<select data-frame=select data-inner=text {style} {field}><option>{text}</select>"
    if spec.kind in ("input", "password", "spin"):
        inner = "dots type=password" if spec.kind == "password" else "hint" if spec.hint else "text"
        content = f'{"placeholder" if spec.hint else "value"}="{text}"'
        return f"<input data-frame=input data-inner={inner} size={spec.width} {content} {field}>"
    if spec.kind == "link":
        return f"<a href=#x>{_ink('a', spec.text)}</a>"
    if spec.kind == "label":
        return _ink("text", spec.text)
    return f"<input type=range data-frame=slider value={rng.randrange(101)}{off}>"


def _block(rng: Random, block: Block, ink: materials.Colour) -> str:
    rows = [[_widget(rng, spec, ink) for spec in row] for row in block.widgets if block.kind != "toolbar"]
    if block.kind == "toolbar":
        icons = "".join(_icon(rng, ink) for _ in block.widgets[0][:8])
        return f"<div class=bar data-frame=toolbar style='width:fit-content'>{icons}</div>"
    if block.kind == "table":
        cells = [[_ink("td", text) for text in row] for row in block.texts]
        head = "".join(f"<th>{cell}" for cell in cells[0])
        body = "".join("<tr><td>" + "<td>".join(row) for row in cells[1:])
        return f"<table class=data><tr>{head}{body}</table>"
    if block.kind == "tabs":
        first, *rest = (_ink("tab", title) for title in block.texts[0])
        style = "style='padding-bottom:8px; border-bottom:1px solid #8888'"
        return f"<div class=bar {style}><span class=current>{first}</span>{''.join(rest)}</div>"
    if block.kind == "textarea":
        lines = escape("\n".join(line[:30] for line in block.texts[0]))
        size = f"cols={rng.randint(36, 50)} rows={len(block.texts[0]) + rng.randint(2, 4)}"
        marked = "data-frame=textarea data-inner=text"
        return f"<div><textarea class=field {marked} wrap=off {size}>{lines}</textarea></div>"
    if block.kind == "prose":
        link = _widget(rng, Widget("link", scenes.phrase(rng)), ink)
        return f"<div>{'<br>'.join(_ink('text', line) for line in block.texts[0])}<br>{link}</div>"
    if rng.random() < 0.5:
        return f"<table>{''.join('<tr><td>' + '<td>'.join(row) for row in rows)}</table>"
    return "".join(f"<div class=row>{' '.join(row)}</div>" for row in rows)
