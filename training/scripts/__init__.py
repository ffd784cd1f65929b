"""Trains the reader of Cyrillic and Greek."""
