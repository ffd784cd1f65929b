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
    icon = (0, win32gui.LoadIcon(0, win32con.IDI_WARNING), "Deskhand")
    win32gui.Shell_NotifyIcon(win32gui.NIM_ADD, (window, 0, win32gui.NIF_ICON | win32gui.NIF_TIP, *icon))
    message = (body, SECONDS * 1000, title, win32gui.NIIF_WARNING)
    win32gui.Shell_NotifyIcon(win32gui.NIM_MODIFY, (window, 0, win32gui.NIF_INFO, *icon, *message))
    time.sleep(SECONDS)
    win32gui.Shell_NotifyIcon(win32gui.NIM_DELETE, (window, 0))
