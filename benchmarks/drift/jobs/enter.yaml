version: 1
name: Enter orders
window: Depot
timeout: 4
rows: {key: Id}
steps:
  - fill: Order
    with: ${row.Order}
  - fill: Customer
    with: ${row.Customer}
  - check: Urgent
  - click: Save
    commit: true
    then: {visible: Saved}
interruptions:
  - when: {visible: Update available}
    steps: [{click: Later}]
