"""A Tk app with closed menus, tabs, a drop-down, a long list and a login. It logs what takes effect."""

import json
import sys
import tkinter as tk
from pathlib import Path
from tkinter import ttk

LOG = Path(sys.argv[1])
root = tk.Tk()
root.title("Studio")
root.geometry("520x420+200+120")
root.option_add("*Font", "{DejaVu Sans} 11")
ttk.Style().configure(".", font="{DejaVu Sans} 11")
status = tk.Label(root, text="Ready", anchor="w")
status.pack(side="bottom", fill="x", padx=10, pady=8)


def log(event, shown=True):
    with LOG.open("a", encoding="utf-8") as file:
        file.write(json.dumps(event) + "\n")
    if shown:
        status.config(text=f"Change {LOG.stat().st_size} was made")


def form(title, labels, caption, submit):
    top = tk.Toplevel(root)
    top.title(title)
    top.transient(root)
    top.geometry("+300+260")
    fields = []
    for row, label in enumerate(labels):
        tk.Label(top, text=label).grid(row=row, column=0, padx=12, pady=10, sticky="w")
        fields.append(tk.Entry(top, show="*" if label == "Password" else ""))
        fields[-1].grid(row=row, column=1, padx=12)
    answer = tk.Label(top)
    answer.grid(row=5, columnspan=2)

    def send():
        complaint = submit(*(field.get() for field in fields))
        answer.config(text=complaint) if complaint else top.destroy()

    tk.Button(top, text="Cancel", command=top.destroy).grid(row=6, column=0, pady=10)
    tk.Button(top, text=caption, command=send).grid(row=6, column=1, pady=10)


def log_in(user, password):
    return log(f"in as {user}") if password == "x1-Zebra" else "Wrong name or password"


def menu(parent, title, entries):
    own = tk.Menu(parent, tearoff=False)
    parent.add_cascade(label=title, menu=own)
    for label, command in entries.items():
        if isinstance(command, dict):
            menu(own, label, command)
        else:
            own.add_command(label=label, command=command or (lambda label=label: log(label)))
    return own


bar = tk.Menu(root)
root.config(menu=bar)
file_entries = {
    "Save As...": lambda: form("Save As", ["File name"], "Save", lambda name: log(f"saved {name}")),
    "Export": {"PNG": None, "PDF": None},
    "Log In...": lambda: form("Account", ["User", "Password"], "Log in", log_in),
    "Sync": lambda: log("ignored", shown=False),
}
menu(bar, "File", file_entries).config(postcommand=lambda: log("opened File", shown=False))
menu(bar, "Edit", {"Delete": {"Rows": None}, "Close Other Tabs": None})
menu(bar, "Help", {"Manual": None})

book = ttk.Notebook(root)
book.pack(fill="both", expand=True, padx=10, pady=10)
pages = {name: ttk.Frame(book) for name in ("General", "Paper", "Places")}
for name, page in pages.items():
    book.add(page, text=name, padding=12)
book.bind("<<NotebookTabChanged>>", lambda _: log(f"tab {book.tab('current', 'text')}", shown=False))
ttk.Label(pages["General"], text="Colour").grid(row=0, column=0, padx=8)
colour = ttk.Combobox(pages["General"], values=["Red", "Green", "Violet"], state="readonly")
colour.set("Red")
colour.grid(row=0, column=1)
colour.bind("<<ComboboxSelected>>", lambda _: log(colour.get()))
ttk.Button(pages["Paper"], text="Landscape", command=lambda: log("Landscape")).pack(anchor="w")
places = tk.Listbox(pages["Places"], height=8, selectmode="extended", exportselection=False)
places.insert("end", *"Aberdeen Bergen Cadiz Dijon Essen Faro Ghent Haifa Izmir Jena Kyoto Lyon".split())  # noqa: SIM905
places.pack(anchor="w")
places.bind("<<ListboxSelect>>", lambda _: log(" ".join(map(places.get, places.curselection()))))
root.mainloop()
