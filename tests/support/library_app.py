"""A tree whose rows open on a double click, and a table in pages, in Qt: library_app.py EVENTS"""

import sys
from pathlib import Path

from PySide6 import QtWidgets as widgets  # noqa: N813
from PySide6.QtCore import Qt

PAGES = [[("39I502", 412), ("K-17", 96), ("K-52", 230)], [("K-80", 158), ("K-91", 77)]]


def tell(event):
    with Path(sys.argv[1]).open("a") as events:
        print(event, file=events)


def main():
    app, window = widgets.QApplication([]), widgets.QWidget(windowTitle="Library")
    tree, table = widgets.QTreeWidget(headerHidden=True), widgets.QTableWidget(0, 2)
    for shelf, books in {"Fiction": ["Dune", "Emma"], "History": ["Rome"]}.items():
        widgets.QTreeWidgetItem(tree, [shelf]).addChildren([widgets.QTreeWidgetItem([b]) for b in books])
    tree.itemExpanded.connect(lambda item: tell(f"expanded {item.text(0)}"))
    tree.itemDoubleClicked.connect(
        lambda item: (tell(f"opened {item.text(0)}"), window.setWindowTitle("Reader"))
    )
    table.setHorizontalHeaderLabels(["Code", "Pages"])
    table.horizontalHeader().sortIndicatorChanged.connect(
        lambda column, order: tell(f"{column} {order.name}")
    )
    table.horizontalHeader().sortIndicatorChanged.connect(table.sortItems)
    following, pages = widgets.QPushButton("Next"), list(PAGES)

    def turn():
        table.setRowCount(len(rows := pages.pop(0)))
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                table.setItem(row, column, item := widgets.QTableWidgetItem())
                item.setData(Qt.ItemDataRole.DisplayRole, value)
        following.setEnabled(bool(pages))

    following.clicked.connect(turn)
    turn()
    layout = widgets.QGridLayout(window)
    layout.addWidget(tree, 0, 0)
    layout.addWidget(table, 0, 1)
    layout.addWidget(following, 1, 1, Qt.AlignmentFlag.AlignRight)
    window.resize(560, 260)
    window.show()
    app.exec()


if __name__ == "__main__":
    main()
