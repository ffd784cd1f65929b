"""Shows each form in Qt: qt_app.py FOLDER"""

from collections.abc import Callable
from typing import Any

from PySide6 import QtWidgets as widgets  # noqa: N813
from PySide6.QtCore import QDate, Qt, QTimer
from PySide6.QtGui import QFont

from benchmarks.forms.rules import Exchange, on_leaving


def widget_for(field: dict[str, Any]) -> tuple[widgets.QWidget, Callable[[], str]]:
    kind, start = field["kind"], field["start"]
    if kind == "switch":
        (box := widgets.QCheckBox()).setChecked(start == "on")
        return box, lambda: "on" if box.isChecked() else "off"
    if kind == "slider":
        slider, number, both = (
            widgets.QSlider(Qt.Orientation.Horizontal),
            widgets.QLabel(start),
            widgets.QWidget(),
        )
        slider.setRange(0, 100)
        slider.setValue(int(start))
        slider.valueChanged.connect(number.setNum)
        number.setMinimumWidth(40)
        (line := widgets.QHBoxLayout(both)).setContentsMargins(0, 0, 0, 0)
        line.addWidget(slider)
        line.addWidget(number)
        return both, number.text
    if kind == "spin":
        (spin := widgets.QSpinBox()).setValue(int(start))
        return spin, spin.text
    if kind == "date":
        (day := widgets.QDateEdit(QDate.fromString(start, "yyyy-MM-dd"))).setDisplayFormat("MM/dd/yyyy")
        return day, lambda: day.date().toString("yyyy-MM-dd")
    if kind == "combo":
        (combo := widgets.QComboBox()).setEditable(True)
        combo.addItems(field["words"][::-1])
        return combo, combo.currentText
    edit = widgets.QLineEdit(start)
    if field["words"]:
        edit.setCompleter(completer := widgets.QCompleter(field["words"], edit))
        if kind == "inline":
            completer.setCompletionMode(widgets.QCompleter.CompletionMode.InlineCompletion)
    edit.editingFinished.connect(lambda: edit.setText(on_leaving(field, edit.text())))
    return edit, edit.text


def main() -> None:
    exchange, app = Exchange(), widgets.QApplication([])
    (window := widgets.QMainWindow()).setWindowTitle("Consignment")
    window.setGeometry(200, 120, 480, 380)

    def watch() -> None:
        if (form := exchange.new_form()) is None:
            return
        while popup := app.activePopupWidget():
            popup.close()
        window.setFont(QFont("DejaVu Sans", form["points"]))
        window.setCentralWidget(page := widgets.QWidget())
        (layout := widgets.QFormLayout(page)).setSpacing(18)
        layout.setContentsMargins(24, 24, 24, 24)
        made = [widget_for(field) for field in form["fields"]]
        for field, (widget, _) in zip(form["fields"], made, strict=True):
            layout.addRow(field["label"], widget)
        layout.addRow("", button := widgets.QPushButton("Store"))
        button.setMaximumWidth(110)
        button.clicked.connect(lambda: exchange.tell(stored=[value() for _, value in made]))
        window.show()
        QTimer.singleShot(100, lambda: exchange.tell(shown=form["seed"]))

    (timer := QTimer()).timeout.connect(watch)
    timer.start(100)
    app.exec()


if __name__ == "__main__":
    main()
