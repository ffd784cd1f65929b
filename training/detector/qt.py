"""Pages of real Qt widgets."""

from __future__ import annotations

from collections.abc import Generator
from random import Random
from typing import Any

import numpy as np
from PIL import ImageQt
from PySide6 import QtWidgets
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QImage, QPalette
from PySide6.QtWidgets import QApplication, QStyle, QWidget

from deskhand_parsers.geometry import Box
from training.detector import materials, scenes
from training.detector.page import Mark, Page
from training.detector.scenes import Block, Scene, Widget


def render(rng: Random) -> Generator[Page, None, None]:
    while True:
        colours = materials.random_palette(rng)
        QApplication.setStyle(rng.choice(["Fusion"] * 3 + ["Windows"]))
        QApplication.setPalette(
            _palette(colours) if rng.random() < 0.7 else QApplication.style().standardPalette()
        )
        font = QFont(materials.random_family(rng, 0.03))
        font.setPixelSize(rng.choice([12, 12, 13, 13, 14, 15, 16, 20]))
        QApplication.setFont(font)
        yield _Form(rng).page(scenes.random_scene(rng))


def _palette(colours: materials.Palette) -> QPalette:
    palette, role = QPalette(QColor(*colours.button), QColor(*colours.window)), QPalette.ColorRole
    palette.setColor(role.Base, QColor(*colours.field))
    palette.setColor(role.Highlight, QColor(*colours.accent))
    palette.setColor(role.PlaceholderText, QColor(*colours.faint))
    for ink in (role.Text, role.ButtonText, role.WindowText):
        palette.setColor(ink, QColor(*colours.text))
        palette.setColor(QPalette.ColorGroup.Disabled, ink, QColor(*colours.faint))
    return palette


def _tab_parts(bar: Any, index: int) -> list[tuple[str, QRect]]:
    room = bar.tabRect(index).adjusted(5, 4, -5, -3)
    if cross := bar.tabButton(index, QtWidgets.QTabBar.ButtonPosition.RightSide):
        room.setRight(cross.x() - 1)
        return [("tab", room), ("cross", cross.geometry())]
    return [("tab", room)]


def _table_parts(table: Any) -> list[tuple[str, QRect]]:
    model, corner = table.model(), table.viewport().pos()
    places = [(row, column) for row in range(model.rowCount()) for column in range(model.columnCount())]
    cells = [table.visualRect(model.index(*place)).translated(corner) for place in places]
    headers = [QRect(cell.x(), 1, cell.width(), corner.y() - 1) for cell in cells[: model.columnCount()]]
    if not table.verticalHeader().isHidden():
        headers += [
            QRect(1, cell.y(), corner.x() - 1, cell.height()) for cell in cells[:: model.columnCount()]
        ]
    frames = [("header", room) for room in headers] + [("cell", room) for room in cells if table.showGrid()]
    return frames + [("td", room.adjusted(2, 2, -2, -2)) for room in cells + headers]


def _dock_parts(dock: Any) -> list[tuple[str, QRect]]:
    buttons = {
        kind: dock.findChild(QtWidgets.QAbstractButton, f"qt_dockwidget_{name}button").geometry()
        for kind, name in (("icon", "float"), ("cross", "close"))
    }
    title = QRect(3, 2, buttons["icon"].x() - 8, dock.widget().y() - 4)
    return [("text", title), *buttons.items()]


def _thumb(track: Any) -> Any:
    option, controls, parts = QtWidgets.QStyleOptionSlider(), QStyle.ComplexControl, QStyle.SubControl
    track.initStyleOption(option)
    if isinstance(track, QtWidgets.QSlider):
        return track.style().subControlRect(controls.CC_Slider, option, parts.SC_SliderHandle, track)
    return track.style().subControlRect(controls.CC_ScrollBar, option, parts.SC_ScrollBarSlider, track)


def _parts(made: Any, spec: Widget) -> list[tuple[str, QRect]]:
    """Each part's kind, and its room within the widget."""
    whole, inner = made.rect(), made.rect().adjusted(3, 3, -3, -3)
    if spec.kind in ("checkbox", "radio"):
        option = QtWidgets.QStyleOptionButton()
        made.initStyleOption(option)
        parts = QStyle.SubElement
        part = parts.SE_CheckBoxIndicator if spec.kind == "checkbox" else parts.SE_RadioButtonIndicator
        indicator = made.style().subElementRect(part, option, made)
        return [(spec.kind, indicator), ("text", whole.adjusted(indicator.right() + 3, 0, 0, 0))]
    if spec.kind == "menubar":
        return [("menuitem", made.actionGeometry(action).adjusted(2, 1, -2, -2)) for action in made.actions()]
    if spec.kind == "tabs":
        return [part for index in range(made.count()) for part in _tab_parts(made, index)]
    if spec.kind == "dock":
        return _dock_parts(made)
    if spec.kind == "table":
        return [(kind, room.intersected(whole.adjusted(1, 1, -1, -1))) for kind, room in _table_parts(made)]
    if spec.kind in ("slider", "scrollbar"):
        return [(spec.kind, whole), ("thumb", _thumb(made))]
    if spec.kind == "textarea":
        lines = (made.document().findBlockByNumber(number) for number in range(made.blockCount()))
        rooms = [made.blockBoundingGeometry(line).translated(made.contentOffset()).toRect() for line in lines]
        return [("textarea", whole), *(("text", room.translated(1, 1).intersected(inner)) for room in rooms)]
    return {
        "button": [("button", whole), ("text", inner.adjusted(2, 1, -2, -1))],
        "icon_button": [("button", whole), ("icon", inner)],
        "input": [("input", whole), ("hint" if spec.hint else "text", inner)],
        "password": [("input", whole), ("dots", inner)],
        "spin": [("input", whole), ("text", inner.adjusted(0, 0, -18, 0))],
        "select": [("select", whole), ("text", inner.adjusted(0, 0, -18, 0))],
        "label": [("text", whole)],
        "toolbar": [("toolbar", made.childrenRect())],
    }.get(spec.kind, [])


class _Form:
    def __init__(self, rng: Random) -> None:
        self.rng, self.icon_size = rng, rng.choice([16, 22, 24])
        self.made: list[tuple[Any, Widget]] = []

    def page(self, scene: Scene) -> Page:
        window = QWidget()
        column = QtWidgets.QVBoxLayout(window)
        if scene.menubar:
            bar = QtWidgets.QMenuBar()
            for title in scene.menubar:
                bar.addMenu(f"&{title}")
            column.setMenuBar(self._note(bar, Widget("menubar")))
        for block in scene.blocks:
            made = self._block(block)
            column.addWidget(self._docked(made) if self.rng.random() < 0.2 else made)
        window.resize(self.rng.randint(400, 600), 10)
        page = self._photograph(window).with_rows()
        if scene.menu:
            page.paste(self._menu(scene), self.rng.randint(0, 200), self.rng.randint(20, 40))
        return page

    def _docked(self, content: QWidget) -> Any:
        dock = QtWidgets.QDockWidget(scenes.phrase(self.rng))
        dock.setWidget(content)
        return self._note(dock, Widget("dock"))

    def _menu(self, scene: Scene) -> Page:
        menu = QtWidgets.QMenu()
        for item, _ in scene.menu:
            action = menu.addAction(f"&{item.text}")
            action.setEnabled(not item.disabled)
            if item.kind == "button" and self.rng.random() < 0.7:
                action.setIcon(self._icon())
            if self.rng.random() < 0.2:
                menu.addSeparator()
        menu.setMinimumWidth(menu.sizeHint().width() + self.rng.randint(0, 100))
        menu.adjustSize()
        self.made, marks = [], []
        for action in menu.actions():
            row = menu.actionGeometry(action)
            x, y, width, height = row.x(), row.y(), row.width(), row.height()
            split = x + (22 if any(not each.icon().isNull() for each in menu.actions()) else 4)
            if action.text():
                marks.append(Mark("icon", Box(x + 2, y + 1, split, y + height - 1), not action.isEnabled()))
                text = Box(split + 1, y + 1, x + width - 3, y + height - 1)
                marks.append(Mark("menuitem", text, not action.isEnabled()))
        return Page(self._photograph(menu).image, marks).tightened().as_a("menu")

    def _icon(self) -> QIcon:
        ink = QApplication.palette().text().color()
        icon = materials.random_icon(self.rng, self.icon_size, (ink.red(), ink.green(), ink.blue()))
        return QIcon(ImageQt.toqpixmap(icon))

    def _photograph(self, window: QWidget) -> Page:
        shot = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        pixels = np.frombuffer(shot.constBits(), np.uint8).reshape(shot.height(), shot.width(), 4)
        marks = []
        for made, spec in self.made:
            for kind, room in _parts(made, spec):
                room = room.translated(made.mapTo(window, QPoint()))
                box = Box(room.left(), room.top(), room.right() + 1, room.bottom() + 1)
                checked = spec.checked and kind in ("checkbox", "radio")
                marks.append(Mark(kind, box, spec.disabled, checked, spec.text * (spec.kind == kind)))
        return Page(pixels[..., :3].copy(), marks).tightened()

    def _note(self, made: Any, spec: Widget) -> Any:
        made.setEnabled(not spec.disabled)
        self.made.append((made, spec))
        return made

    def _block(self, block: Block) -> Any:
        if block.kind == "table":
            return self._table(*block.texts)
        if block.kind == "textarea":
            editor = QtWidgets.QPlainTextEdit("\n".join(line[:30] for line in block.texts[0]))
            editor.setFixedHeight(self.rng.randint(130, 220))
            return self._note(editor, Widget("textarea"))
        if block.kind == "tabs":
            book = QtWidgets.QTabWidget(usesScrollButtons=False, tabsClosable=self.rng.random() < 0.5)
            for title in block.texts[0]:
                book.addTab(QWidget(), title)
            book.setFixedHeight(60)
            self._note(book.tabBar(), Widget("tabs"))
            return book
        holder = QtWidgets.QGroupBox() if block.kind == "form" and self.rng.random() < 0.3 else QWidget()
        grid = QtWidgets.QGridLayout(holder)
        grid.setSpacing(1 if block.kind == "toolbar" else self.rng.choice([3, 6, 6]))
        grid.setContentsMargins(4, 4, 4, 4)
        rows = block.widgets or [[Widget("label", line)] for line in block.texts[0]]
        for row, widgets in enumerate(rows):
            for column, spec in enumerate(widgets):
                grid.addWidget(self._widget(spec, flat=block.kind == "toolbar"), row, column)
        grid.setColumnStretch(grid.columnCount(), int(block.kind == "toolbar" or self.rng.random() < 0.6))
        return self._note(holder, Widget("toolbar")) if block.kind == "toolbar" else holder

    def _table(self, header: list[str], *rows: list[str]) -> Any:
        table = QtWidgets.QTableWidget(len(rows), len(header))
        table.setHorizontalHeaderLabels(header)
        table.verticalHeader().setHidden(self.rng.random() < 0.5)
        filled = self.rng.choice([1, 1, 0.5])
        table.setShowGrid(self.rng.random() < 0.6)
        table.setAlternatingRowColors(self.rng.random() < 0.3)
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                table.setItem(row, column, QtWidgets.QTableWidgetItem(text * (self.rng.random() < filled)))
        table.resizeColumnsToContents()
        for column in range(len(header)):
            table.setColumnWidth(column, table.columnWidth(column) + self.rng.randint(8, 50))
        table.selectRow(self.rng.randrange(2 * len(rows)))
        table.setMinimumSize(table.horizontalHeader().length() + 40, table.verticalHeader().length() + 50)
        return self._note(table, Widget("table"))

    def _widget(self, spec: Widget, flat: bool) -> Any:
        made: Any
        if spec.kind == "icon_button":
            made = QtWidgets.QToolButton(autoRaise=flat)
            made.setIcon(self._icon())
            made.setIconSize(QSize(self.icon_size, self.icon_size))
        elif spec.kind in ("checkbox", "radio"):
            made = (QtWidgets.QCheckBox if spec.kind == "checkbox" else QtWidgets.QRadioButton)(spec.text)
            made.setAutoExclusive(False)
            made.setChecked(spec.checked)
        elif spec.kind in ("input", "password"):
            made = QtWidgets.QLineEdit("" if spec.hint else spec.text, placeholderText=spec.text)
            made.setMinimumWidth(7 * spec.width)
            if spec.kind == "password":
                made.setEchoMode(QtWidgets.QLineEdit.EchoMode.Password)
        elif spec.kind in ("slider", "switch"):  # Qt has no switch
            spec = Widget("slider" if spec.kind == "slider" else "scrollbar", disabled=spec.disabled)
            made = (QtWidgets.QSlider if spec.kind == "slider" else QtWidgets.QScrollBar)()
            made.setPageStep(40)
            made.setOrientation(self.rng.choice([Qt.Orientation.Horizontal] * 2 + [Qt.Orientation.Vertical]))
            made.setValue(self.rng.choice([0, self.rng.randrange(100)]))
            if made.orientation() == Qt.Orientation.Vertical:
                made.setFixedSize(made.sizeHint().width(), 110)
            else:
                made.setMinimumWidth(130)
        elif spec.kind == "spin":
            made = QtWidgets.QSpinBox(maximum=999, value=int(spec.text))
        elif spec.kind == "select":
            made = QtWidgets.QComboBox(editable=self.rng.random() < 0.25)
            made.addItem(spec.text)
        elif spec.kind == "button":
            made = QtWidgets.QPushButton(spec.text, default=spec.checked)
            if spec.width == 3:
                made.setFixedWidth(56)
        else:
            made, spec = QtWidgets.QLabel(spec.text), Widget("label", disabled=spec.disabled)
        return self._note(made, spec)
