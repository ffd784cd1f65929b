"""Names icons."""
