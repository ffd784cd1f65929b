"""A window with one button. It takes its colour from stdin, and prints what it painted or received."""

from __future__ import annotations

import sys

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication, QPushButton, QWidget


def recolour() -> None:
    window.setStyleSheet(f"#probe {{ background: {input()} }}")
    QTimer.singleShot(300, lambda: print("painted", flush=True))


if __name__ == "__main__":
    application = QApplication(["probe", "-style", "fusion"])
    window = QWidget()
    window.setObjectName("probe")
    window.setWindowTitle(sys.argv[1])
    window.resize(400, 300)
    button = QPushButton("Launch", window)
    button.setGeometry(20, 20, 110, 34)
    button.pressed.connect(lambda: print(application.keyboardModifiers().name, flush=True))
    notifier = QSocketNotifier(0, QSocketNotifier.Type.Read)
    notifier.activated.connect(recolour)
    window.show()
    sys.exit(application.exec())
