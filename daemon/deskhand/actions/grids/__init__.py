"""The drivers for tables and spreadsheets: reading their rows, and working one cell."""
