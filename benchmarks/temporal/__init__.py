"""Rows on many machines: kills, the size of histories, and throughput, on a real Temporal server."""
