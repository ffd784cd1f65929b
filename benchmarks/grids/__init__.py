"""Reads and fills grids in several toolkits, and compares the result with what each app holds."""
