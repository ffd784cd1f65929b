"""Trains the reader of sentences."""
