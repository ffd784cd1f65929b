"""Builds the visual predictor from the harvested frames before and after each click."""
