"""Shows a sheet in a ttk.Treeview, which has no rules and no accessibility tree: tk_app.py SHEET.json"""

import json
import sys
import tkinter as tk
from pathlib import Path
from tkinter import ttk


def main() -> None:
    sheet, root = json.loads(Path(sys.argv[1]).read_text()), tk.Tk()
    root.title("Grid trial")
    root.geometry("{}x{}".format(*sheet["size"]))
    ttk.Style().configure("Treeview", font=(sheet["font"], sheet["points"]), rowheight=26)
    ttk.Label(root, text=f"{len(sheet['rows'])} records").pack(side="bottom")
    table = ttk.Treeview(root, columns=sheet["columns"], show="headings")
    for name in sheet["columns"]:
        table.heading(name, text=name)
        table.column(
            name, width=sheet["column_width"], stretch=False, anchor="e" if name == "Amount" else "w"
        )
    for cells in sheet["rows"]:
        table.insert("", "end", values=cells)
    table.pack(fill="both", expand=True, padx=10, pady=10)
    root.mainloop()


if __name__ == "__main__":
    main()
