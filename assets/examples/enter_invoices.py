"""Enters invoices.csv from Python. Start `python ledger.py` first. Running it again repeats no row."""

import deskhand

with deskhand.connect(yes=True, window="Ledger") as desk:
    rows = desk.rows(
        "invoices.csv", name="Enter invoices", key="Invoice", results="references.csv", commit="marked"
    )
    for row in rows:
        with row:
            desk.click("New invoice")
            for field in ("Invoice", "Customer", "Note"):
                desk.fill(field, row[field])
            desk.fill("Amount", row["Amount"], verify="number")
            desk.select("Currency", row["Currency"])
            desk.click("Post", commit=True, then={"visible": "Posted"})
            row.results["reference"] = desk.read({"right_of": "Reference"})
    print(rows.counts, rows.report)
