"""Runs a job, and records what became of each row."""
