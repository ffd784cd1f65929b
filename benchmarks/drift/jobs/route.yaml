version: 1
name: Route orders
window: Depot
timeout: 4
rows: {key: Id}
steps:
  - click: {text: Open, row_with: "${row.Order}"}
  - select: Carrier
    option: ${row.Carrier}
  - click: Save
    commit: true
    then: {gone: Carrier}
interruptions:
  - when: {visible: Update available}
    steps: [{click: Later}]
