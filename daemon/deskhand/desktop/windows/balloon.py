"""Shows a notification: python -m deskhand.desktop.windows.balloon TITLE BODY

It is a process of its own, because the notification goes with its icon, and the caller may end at once.
"""

import sys
import time

import win32con
import win32gui

SECONDS = 20

if __name__ == "__main__":
    title, body = sys.argv[1][:63], sys.argv[2][:255]  # all that Windows takes
    window = win32gui.CreateWindow("STATIC", "Deskhand", 0, 0, 0, 0, 0, 0, 0, 0, None)
    flags = win32gui.NIF_ICON | win32gui.NIF_TIP | win32gui.NIF_INFO
    icon = (window, 0, flags, 0, win32gui.LoadIcon(0, win32con.IDI_WARNING), "Deskhand")
    win32gui.Shell_NotifyIcon(win32gui.NIM_ADD, (*icon, body, SECONDS * 1000, title, win32gui.NIIF_WARNING))
    time.sleep(SECONDS)
    win32gui.Shell_NotifyIcon(win32gui.NIM_DELETE, (window, 0))
