"""One suite of scenarios for every desktop: python -m benchmarks.desktops"""
