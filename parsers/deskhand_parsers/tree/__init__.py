"""Accessibility trees."""
