# An export through menus and a file dialog:
#   deskhand run export-note.yaml --set folder="$PWD" --yes
version: 1
name: Export a note
window: Mousepad
timeout: 30
setup:
  - launch: [mousepad, --disable-server]
steps:
  - fill: {tag: textarea}
    with: Stock counted on ${run.date}
  - menu: [File, Save As]
  - fill: Name
    with: ${var.folder}/note-${run.date}.txt
  - click: Save
  - expect: {file: "${var.folder}/note-${run.date}.txt"}
