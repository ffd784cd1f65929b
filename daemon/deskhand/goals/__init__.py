"""Whole tasks from one sentence."""
