version: 1
name: Enter
rows: {key: Invoice}
reset: [click: Discard]
steps:
  - click: New
  - fill: Invoice
    with: ${row.Invoice}
  - click: Post
    commit: true
    then: {visible: Posted}
  - read: Reference
    into: reference