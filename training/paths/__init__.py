"""Trains the scorer of menu paths."""
