import pytest

from deskhand.actions.captions import fit


@pytest.mark.parametrize(
    ("words", "path"),
    [
        ("save the file", "File > Save"),
        ("export as pdf", "File > Export > PDF"),
        ("change to upper case", "Edit > Convert > To Uppercase"),
        ("duplicate the line", "Edit > Commands > Duplicate Line or Selection"),
        ("change the line ending to DOS", "Document > Line Ending > DOS / Windows (CR LF)"),
        ("create a new folder", "File > Create New > Folder"),
        ("replace", "Search > Find and Replace..."),
        ("status bar", "View > Show Statusbar"),
        ("hide the column", "Format > Columns > Hide"),
        ("reset the filter", "Data > Filters > Reset"),
        ("delivery texts", "Alerts > Text Deliveries"),
        ("I want another window", "File > New Window"),
    ],
)
def test_sure(words, path):
    assert fit(words, path.split(" > ")).sure


@pytest.mark.parametrize(
    ("words", "path"),
    [
        ("save", "File > Save As..."),
        ("save as", "File > Save"),
        ("save", "File > Save and Quit"),
        ("save the file", "File > Save All Files"),
        ("close tab", "File > Close Other Tabs"),
        ("go to line", "Edit > Duplicate Line / Selection"),
        ("the selection", "Edit > Delete Line / Selection"),
        ("the rows", "Table > Delete > Rows"),
        ("rows", "Table > Delete > Rows"),
        ("export as pdf", "File > Import > PDF"),
        ("set the tab size to 4", "Document > Tab Size > 14"),
        ("open invoice 1004", "File > Open > Invoice 1001"),
        ("delete account", "Edit > Delete"),
        ("don't save", "File > Save"),
        ("undo", "Edit > Redo"),
        ("I need a table", "Tools > Update > Indexes and Tables"),
        ("create sheet", "Sheet > Named Ranges > Create..."),
        ("convert the tabs", "View > Show Tabs"),
    ],
)
def test_a_look_alike_is_not_sure(words, path):
    assert not fit(words, path.split(" > ")).sure
