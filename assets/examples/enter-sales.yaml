# An export that needs work on its way into the form:
#   deskhand run enter-sales.yaml --rows sales.csv --results sales-entered.csv --yes
version: 1
name: Enter sales
window: Ledger
rows: {key: "No", group_by: "No"}
retries: 2
reset:
  - click: New invoice
setup:
  - if: {gone: New invoice}
    steps:
      - launch: ["${run.python}", ledger.py, posted.jsonl]
steps:
  - set:
      total: ${{ 0 }}
  - for_each: line
    steps:
      - set:
          amount: ${{ line.Quantity | number * line.Price | number('1.234,56') }}
          total: ${{ var.total + var.amount }}
  - if: ${{ var.total == 0 }}
    steps: [skip: Nothing to pay]
  - click: New invoice
  - fill: Invoice
    with: ${{ row.No | pad(5) }}
  - fill: Customer
    with: ${{ row.Customer | trim | title }}
  - fill: Amount
    with: ${{ var.total | format('1234.56') }}
    verify: number
  - fill: Note
    with: Due ${{ row.Date | date('%d.%m.%Y') | add_days(30) }}
  - click: Post
    commit: true
    then: {visible: Posted}
  - read: {right_of: Reference}
    into: reference
