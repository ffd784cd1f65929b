"""Trains the span ranker on generated goals."""
