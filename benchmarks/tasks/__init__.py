"""Whole tasks in real apps."""
