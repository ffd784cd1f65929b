# A paged table out to CSV:
#   deskhand run read-orders.yaml --results orders.csv --yes
version: 1
name: Read orders
window: Order book
timeout: 30
setup:
  - launch: [chromium, --new-window, orders.html]
steps:
  - repeat: {until: {disabled: Next}, max: 200}
    steps:
      - read_table: {columns: [Order, Item, Total], key: Order}
      - click: Next
        then: {changed: {below: Order}}
