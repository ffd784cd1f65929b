# Rows into a form:
#   deskhand run enter-invoices.yaml --rows invoices.csv --results references.csv --yes
version: 1
name: Enter invoices
window: Ledger
rows: {key: Invoice}
reset:
  - if: {visible: New invoice}
    steps: [press: escape]    # closes a list that was left open
setup:
  - if: {gone: New invoice}
    steps:
      - launch: ["${run.python}", ledger.py, posted.jsonl]
steps:
  - click: New invoice
  - fill: Invoice
    with: ${row.Invoice}
  - fill: Customer
    with: ${row.Customer}
  - fill: Amount
    with: ${row.Amount}
    verify: number
  - fill: Note
    with: ${row.Note}
  - select: Currency
    option: ${row.Currency}
  - click: Post
    commit: true
    then: {visible: Posted}
  - read: {right_of: Reference}
    into: reference
