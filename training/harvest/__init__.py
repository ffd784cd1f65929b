"""Harvests labelled screens from real apps and web component libraries."""
