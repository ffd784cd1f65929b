version: 1
name: Ship orders
window: Depot
timeout: 4
rows: {key: Id}
steps:
  - click: {text: Ship, row_with: "${row.Order}"}
    commit: true
    then: {visible: "Shipped ${row.Order}"}
interruptions:
  - when: {visible: Update available}
    steps: [{click: Later}]
