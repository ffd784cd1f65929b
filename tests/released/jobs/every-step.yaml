version: 1
name: Every step
window: Office
timeout: 2s
rows: {key: Invoice, group_by: Invoice}
on_row_failure: continue
deadline: 2h30m
interruptions:
  - when: {visible: Update}
    steps: [click: Later]
reset: [press: escape]
setup:
  - read: Period
    into: period
steps:
  - menu: [File, New]
  - double_click: Inbox
  - right_click: Inbox
  - hover: Help
  - focus: Amount
  - fill: Invoice
    with: ${row.Invoice} of ${var.period}
  - for_each: line
    steps:
      - type: "${line.Amount}; $${kept}"
  - press: ctrl+s
  - select: Currency
    option: EUR
  - check: Paid
  - uncheck: Draft
  - drag: Receipt
    to: Attachments
  - scroll: down
    notches: 3
  - do: click Preview
  - if: {visible: Warning}
    steps: [click: Ignore]
    else: [click: Continue]
  - repeat: {until: {gone: Busy}, max: 3}
    steps: [click: Refresh]
  - click: Post
    commit: true
    then: {visible: Posted}
  - expect: {gone: Error}
