"""Reads text."""
