"""Everyday requests in real apps, judged by what the apps saved or show."""
