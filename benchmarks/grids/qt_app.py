"""Shows a sheet in a QTableWidget: qt_app.py SHEET.json EDITS.jsonl"""

import json
import sys
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QApplication,
    QLabel,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)


def main() -> None:
    sheet, app = json.loads(Path(sys.argv[1]).read_text()), QApplication([])
    app.setFont(QFont(sheet["font"], sheet["points"]))
    first, count = int(sheet["filters"]), len(sheet["rows"])
    table = QTableWidget(first + count, len(sheet["columns"]))
    table.setHorizontalHeaderLabels(sheet["columns"])
    table.setVerticalHeaderLabels([""] * first + [str(n + 1) for n in range(count)])
    table.verticalHeader().setVisible(sheet["numbered"])
    table.setShowGrid(sheet["ruled"])
    table.setAlternatingRowColors(not sheet["ruled"])
    for column in range(table.columnCount()):
        table.setColumnWidth(column, sheet["column_width"])
        if first:
            table.setCellWidget(0, column, QLineEdit(placeholderText="Filter"))
        for row, cells in enumerate(sheet["rows"], first):
            table.setItem(row, column, QTableWidgetItem(cells[column]))

    def log(item: QTableWidgetItem) -> None:
        with Path(sys.argv[2]).open("a") as edits:
            print(json.dumps([item.row() - first, item.column(), item.text()]), file=edits)

    table.itemChanged.connect(log)
    window = QWidget()
    window.setWindowTitle("Grid trial")
    layout = QVBoxLayout(window)
    layout.addWidget(table)
    layout.addWidget(QLabel(f"{count} records"))
    window.resize(*sheet["size"])
    window.show()
    app.exec()


if __name__ == "__main__":
    main()
