"""A few desktop entries, in place of the machine's own apps."""

ENTRIES = {
    "org.example.Sums": "Name=Calculator\nExec=sums\nCategories=Calculator;\nKeywords=maths;",
    "suite-writer": "Name=Suite Writer\nExec=suite --writer %U\nCategories=Office;WordProcessor;",
    "suite-calc": "Name=Suite Calc\nExec=suite --calc %U\nCategories=Office;Spreadsheet;",
    "pad": "Name=Pad\nGenericName=Text Editor\nExec=pad %F\nCategories=TextEditor;\nKeywords=notes;text;",
    "vi": "Name=Vi\nGenericName=Text Editor\nExec=vi\nTerminal=true\nCategories=TextEditor;\nKeywords=text;",
    "burrow": "Name=Burrow\nName[de]=Bau\nGenericName[fr]=Classeur\nExec=burrow\nCategories=FileManager;",
    "surf": "Name=Surf Web Browser\nExec=env A=1 surf\nCategories=WebBrowser;",
    "shell": "Name=Shell Window\nExec=sh -c term\nStartupWMClass=Term\nCategories=TerminalEmulator;",
    "far": "Name=Far Viewer\nExec=far\nCategories=RemoteAccess;",
    "leave": "Name=Log Out\nExec=xfce4-session-logout",
    "helper": "Name=Helper\nExec=helper\nNoDisplay=true",
    "gone": "Name=Gone\nExec=gone\nTryExec=/no/such/program",
}


def install(folder, monkeypatch, **more):
    (apps := folder / "share/applications").mkdir(parents=True, exist_ok=True)
    for name, lines in (ENTRIES | more).items():
        (apps / f"{name}.desktop").write_text(f"[Desktop Entry]\nType=Application\n{lines}\n", "utf-8")
    monkeypatch.setenv("XDG_DATA_DIRS", str(apps.parent))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "own"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
