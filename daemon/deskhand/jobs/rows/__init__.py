"""Reads and checks a rows file."""
